"""Every row that holds an asker's words hangs on their turn, and goes when the conversation is deleted."""

from typing import Self, TypeVar

from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from pgvector.django import VectorField

from kb.accounts.models import User
from kb.planner.models import Turn
from kb.review import kinds
from kb.review.models import Item, Revision

M = TypeVar("M", bound=models.Model)


class Feedback(models.Model):
    """What an asker said of one reply."""

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="feedback")
    helpful = models.BooleanField(null=True)
    wants_person = models.BooleanField(default=False)
    comment = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)


class Seen(models.Model):
    """A turn that has been gathered. A time would not do as the mark: a turn can commit after a later one."""

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="gap_seen")


class Baseline(models.Model):
    """What some askers could be served by one agent, when their questions were last tried."""

    digest = models.CharField(max_length=64, primary_key=True)
    setting = models.CharField(max_length=64)  # a hash of the agent's settings and the asker's attributes
    revisions = ArrayField(models.BigIntegerField())


class AskedQuerySet(models.QuerySet[M]):
    def visible_to(self, viewer: User) -> Self:
        """From agents that the viewer may use, and resting on nothing that is hidden from them."""
        visible = Revision.objects.visible_to(viewer)
        hidden = Revision.objects.exclude(models.Exists(visible.filter(pk=models.OuterRef("pk")))).values("pk")
        agents = visible.of(kinds.AGENT).live().values("item")
        return self.filter(agent__in=agents).exclude(rests_on__overlap=ArraySubquery(hidden))


class Miss(models.Model):
    """A turn that fell short. Those that mean the same share a `gap`.

    Each has a state of its own, since whoever acts on a gap may see only some of them.
    """

    class State(models.TextChoices):
        OPEN = "open", "Open"
        HANDLED = "handled", "Acted on"
        ANSWERED = "answered", "Answered"
        DISMISSED = "dismissed", "Dismissed"

    class Remedy(models.TextChoices):
        DRAFT = "draft", "A new answer"
        PHRASING = "phrasing", "A new phrasing"
        NOT_QUESTION = "not_question", "A “not this question” example"
        CASE = "case", "A stored case"

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="miss")
    agent = models.ForeignKey(Item, models.PROTECT, related_name="+")
    gap = models.UUIDField(db_index=True)
    question = models.TextField()  # standing alone
    after = models.TextField(blank=True)  # the question before it, if it is a follow-up
    wording = models.CharField(max_length=32, db_index=True)  # a hash that ignores case and punctuation
    model = models.CharField(max_length=500)
    embedding = VectorField()
    rests_on = ArrayField(models.BigIntegerField(), default=list)  # revisions
    asked_at = models.DateTimeField()

    unanswered = models.BooleanField(default=False)
    disliked = models.BooleanField(default=False)
    wants_person = models.BooleanField(default=False)

    state = models.CharField(max_length=12, choices=State, default=State.OPEN)
    remedy = models.CharField(max_length=12, choices=Remedy, blank=True)
    revision = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="+")  # that holds the remedy
    baseline = models.ForeignKey(Baseline, models.SET_NULL, null=True, related_name="misses")
    failed_at = models.DateTimeField(null=True)  # when trying it last met a fault
    answered_by = ArrayField(models.BigIntegerField(), default=list)  # items
    answered_at = models.DateTimeField(null=True)

    objects = AskedQuerySet["Miss"].as_manager()

    class Meta:
        indexes = [models.Index(fields=["agent", "state"])]


class Proposal(models.Model):
    """An asker was offered an item for their question, and picked it."""

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="proposal")  # the pick
    agent = models.ForeignKey(Item, models.PROTECT, related_name="+")
    item = models.ForeignKey(Item, models.PROTECT, related_name="+")
    question = models.TextField()
    wording = models.CharField(max_length=32)
    rests_on = ArrayField(models.BigIntegerField(), default=list)
    asked_at = models.DateTimeField()
    decided = models.BooleanField(default=False)

    objects = AskedQuerySet["Proposal"].as_manager()
