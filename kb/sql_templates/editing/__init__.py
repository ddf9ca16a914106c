"""What helps an analyst to write a template, and a reviewer to judge it."""
