from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from kb.accounts.models import User
from kb.review.models import Revision


class Recall(models.Model):
    """A wrong answer, and what those who were given it are told."""

    revision = models.OneToOneField(Revision, models.PROTECT, related_name="+")
    # That revision, and those of its item that were recalled with it because they say the same.
    revisions = ArrayField(models.BigIntegerField())
    message = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    # Until it is, an answer that was under way may still add a recipient.
    settled = models.BooleanField(default=False)

    class Meta:
        indexes = [GinIndex(fields=["revisions"], name="recall_revisions")]


class Telling(models.Model):
    """One person was sent the notice of a recall."""

    recall = models.ForeignKey(Recall, models.CASCADE, related_name="tellings")
    to = models.ForeignKey(User, models.CASCADE, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recall", "to"], name="told_once")]
