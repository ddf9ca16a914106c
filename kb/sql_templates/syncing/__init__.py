"""Keeping a source's semantic layer, its value lists and its templates in step with the database."""
