"""Reads a question into a choice of approved template and its values."""

from kb.sql_templates.reading.checking import check_filling
from kb.sql_templates.reading.describing import describe, parameters
from kb.sql_templates.reading.follow_up import read_follow_up
from kb.sql_templates.reading.question import read_question, read_sequel
from kb.sql_templates.reading.result import Fit, Reading
from kb.sql_templates.reading.steps import read_step, without_values

__all__ = [
    "Fit",
    "Reading",
    "check_filling",
    "describe",
    "parameters",
    "read_follow_up",
    "read_question",
    "read_sequel",
    "read_step",
    "without_values",
]
