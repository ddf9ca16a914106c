from django.contrib.postgres.fields import ArrayField
from django.db import models

from kb.accounts.models import User
from kb.jobs.models import Job
from kb.review.models import Revision


class Run(models.Model):
    """One request to draft from a document, and what came of it. It holds none of the document's words."""

    document = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    joins = ArrayField(models.CharField(max_length=100), default=list)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    finished = models.BooleanField(default=False)
    chat_model = models.TextField(blank=True)  # empty if the rules made the drafts
    prompt = models.CharField(max_length=50, blank=True)
    remark = models.TextField(blank=True)
    drafts = models.ManyToManyField(Revision, related_name="+")
    duplicates = models.PositiveIntegerField(default=0)
    dropped = models.PositiveIntegerField(default=0)
    left = models.PositiveIntegerField(default=0)  # past the limit of one run

    @property
    def is_working(self) -> bool:
        return not self.finished and self.job is not None and self.job.state != Job.State.FAILED
