"""Countersign: verified answers, approved numbers and cited documents."""
