import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models

from kb.accounts.models import User
from kb.jobs.models import Job


class Upload(models.Model):
    """A file between its preview and its import. Only its uploader reaches it, and importing empties it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    by = models.ForeignKey(User, models.CASCADE, related_name="+")
    agent = models.CharField(max_length=100)
    name = models.CharField(max_length=255)
    data = models.BinaryField()
    day_first = models.BooleanField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    summary = models.CharField(max_length=100, blank=True)  # empty until it is imported
    drafts = ArrayField(models.CharField(max_length=64), default=list)  # their content hashes
    submitting = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
