from django.db import models

from kb.accounts.models import User
from kb.jobs.models import Job
from kb.review.models import Revision


class Sweep(models.Model):
    """Many revisions to submit, and perhaps to approve, each as its actor saw it."""

    actor = models.ForeignKey(User, models.CASCADE, related_name="+")
    seen = models.JSONField()  # [revision id, content hash], in order
    approves = models.BooleanField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    failures = models.JSONField(default=dict)  # revision id -> cause


class PutAway(models.Model):
    """A revision of the removed demo. It stays for the log's sake, and lists leave it out."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="put_away")


class PutAwayUser(models.Model):
    """A user of the removed demo. The list of users leaves them out while they are deactivated."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="put_away")
