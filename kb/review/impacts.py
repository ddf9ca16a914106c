"""What approval requires of a revision's impact preview."""

from kb.review.models import Revision


def request(revision: Revision) -> None:
    """Called when a revision is submitted."""


def broken_cases(revision: Revision) -> int:
    """How many stored cases publishing it would break. Raises Problem if it could break some and that is not known."""
    return 0
