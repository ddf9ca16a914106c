from django.db import models

from kb.accounts.models import User
from kb.jobs.models import Job
from kb.review.models import Revision


class Batch(models.Model):
    """One analyst's latest candidates for one source. They are no items, so nothing reviews or serves them."""

    source = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    source_hash = models.CharField(max_length=64)  # a draft of a source can still change
    analyst = models.ForeignKey(User, models.CASCADE, related_name="+")
    tables = models.JSONField()
    chat_model = models.TextField(blank=True)  # empty if none was asked
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    findings = models.JSONField(default=dict)
