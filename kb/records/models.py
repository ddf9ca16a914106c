from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from kb.accounts.models import User
from kb.review.models import Item


class Retention(models.Model):
    """How long records are kept, from the moment of asking. Null is for ever. There is at most one row."""

    conversation_days = models.PositiveIntegerField(null=True)
    trace_days = models.PositiveIntegerField(null=True)
    receipt_days = models.PositiveIntegerField(null=True)
    minimum_days = models.PositiveIntegerField(default=0)

    @classmethod
    def current(cls) -> "Retention":
        return cls.objects.first() or cls(pk=1)


class LegalHold(models.Model):
    """Keeps the records of one user, of one agent or, if it names neither, of everything."""

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    agent = models.ForeignKey(Item, models.PROTECT, null=True, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
    released_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    release_reason = models.TextField(blank=True)
    released_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(user=None) | Q(agent=None), name="hold_on_one_thing")]


class OwedErasure(models.Model):
    """A deleted document's revisions, for as long as a record may still quote them."""

    revisions = ArrayField(models.BigIntegerField())
    at = models.DateTimeField(auto_now_add=True)
