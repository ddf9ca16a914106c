import uuid

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils import timezone

from kb.accounts.models import User
from kb.planner.exact_json import ExactDecoder, ExactEncoder
from kb.review.models import Item


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    agent = models.ForeignKey(Item, models.PROTECT, related_name="+")
    asker = models.ForeignKey(User, models.CASCADE, related_name="conversations")
    title = models.CharField(max_length=200)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        indexes = [models.Index(fields=["asker", "agent", "-updated_at"])]


class Turn(models.Model):
    """A question, its reply as it was given, and how that came about."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns")
    question = models.TextField()
    reply = models.JSONField(encoder=ExactEncoder, decoder=ExactDecoder)
    trace = models.JSONField()
    memory = models.JSONField()
    # What the reply rests on. It is shown again only while the asker would still be served all of them.
    revisions = ArrayField(models.BigIntegerField())
    # The asker's attributes, if the reply depended on the rows that they may see.
    attributes = models.JSONField(null=True)
    # "kind:key" of the option that the asker chose, if the question was one.
    picked = models.CharField(max_length=121, blank=True, db_default="", default="")
    asked_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["asked_at"]

    def as_json(self) -> dict[str, object]:
        return {"id": str(self.id), "conversation": str(self.conversation_id), **self.reply}


class Receipt(models.Model):
    """The record of one turn, which outlives it. The chain of answers holds its hash."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # the turn's
    conversation_id = models.UUIDField(db_index=True)
    agent = models.ForeignKey(Item, models.PROTECT, related_name="+")
    agent_revision_id = models.BigIntegerField(null=True)
    asker = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now, db_index=True)
    question = models.TextField()
    reply = models.JSONField(encoder=ExactEncoder, decoder=ExactDecoder)
    outcome = models.CharField(max_length=12)
    reason = models.CharField(max_length=30, blank=True)
    layers = ArrayField(models.CharField(max_length=20), default=list)
    # Those whose text or rows were given.
    revisions = ArrayField(models.BigIntegerField(), default=list)
    # Those too that were offered, linked or only listed. Reading the receipt takes the right to see each.
    mentions = ArrayField(models.BigIntegerField(), default=list)
    # The asker's attributes, if they decided which rows were given.
    attributes = models.JSONField(null=True)
    milliseconds = models.PositiveIntegerField(default=0)
    cost = models.DecimalField(max_digits=12, decimal_places=6, default=0)
    salt = models.CharField(max_length=32, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["agent", "-at"]),
            GinIndex(fields=["revisions"], name="receipt_revisions"),
            GinIndex(fields=["mentions"], name="receipt_mentions"),
        ]
