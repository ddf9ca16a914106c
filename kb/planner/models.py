import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models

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
    asked_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["asked_at"]

    def as_json(self) -> dict[str, object]:
        return {"id": str(self.id), "conversation": str(self.conversation_id), **self.reply}
