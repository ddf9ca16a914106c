"""Reads a question into a choice of approved template and its values."""

from kb.sql_templates.reading.result import Fit, Reading

__all__ = ["Fit", "Reading"]
