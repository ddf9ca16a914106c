from django.contrib.postgres.fields import ArrayField
from django.db import models

from kb.accounts.models import User
from kb.jobs.models import Job
from kb.quality.cases import Case
from kb.review.models import Item, Revision


class StoredCase(models.Model):
    """A case that an agent keeps. Read them through `store.cases_for`, which hides the restricted ones."""

    agent = models.ForeignKey(Item, models.PROTECT, related_name="+")
    name = models.CharField(max_length=150)
    content = models.JSONField()
    items = models.ManyToManyField(Item, related_name="+")  # those that its steps name
    # It may tell of an item that it does not name: it forbids some words, or expects rows from any template.
    guarded = models.BooleanField(default=False)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "name"], name="case_name")]

    def read(self) -> Case:
        return Case.model_validate(self.content)


class Measurement(models.Model):
    """How sure the matcher was of some questions whose answers are known, over the items that `by` may see."""

    agent = models.ForeignKey(Item, models.PROTECT, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    finished_at = models.DateTimeField(null=True)
    agent_revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    revisions = ArrayField(models.BigIntegerField(), default=list)
    cases = ArrayField(models.BigIntegerField(), default=list)
    trials = models.JSONField(default=list)
