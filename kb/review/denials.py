"""Refusing someone a revision. They are told only that it is not found; the audit log knows better."""

from django.db import transaction
from django.http import Http404

from kb.accounts.models import User
from kb.audit.chain import record
from kb.audit.models import Happening
from kb.review.models import RevisionQuerySet


def record_denial(user: User, asked_for: RevisionQuerySet, what: str) -> None:
    """`asked_for` is what the request names, whoever asks. If that does not exist, nothing was denied."""
    if revision := asked_for.only("pk").order_by("number").last():
        with transaction.atomic():
            record(Happening.DENIED, actor=user, subject=revision, what=what)


def not_found(user: User, asked_for: RevisionQuerySet, what: str) -> Http404:
    """Records the denial, and gives the error to raise."""
    record_denial(user, asked_for, what)
    return Http404()
