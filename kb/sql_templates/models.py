from django.db import models

from kb.jobs.models import Job
from kb.review.models import Item, Revision


class Credentials(models.Model):
    """The account for one source at one location. A revision that points elsewhere does not get it."""

    # Not a foreign key: a source is connected before its first draft is saved.
    source_key = models.CharField(max_length=100)
    location = models.CharField(max_length=1000)
    sealed = models.TextField()
    set_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source_key", "location"], name="one_account_each")]


class ValueScan(models.Model):
    """The distinct values of one column, as the database last held them."""

    source = models.ForeignKey(Item, models.CASCADE, related_name="+")
    location = models.CharField(max_length=1000)
    column = models.CharField(max_length=601)
    # Empty for every row. Otherwise a hash of the row filter, and of the attribute values that it was read with.
    audience = models.CharField(max_length=64, default="")
    held = models.JSONField()  # text and numbers, each of the type that binds back to it
    changed_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "location", "column", "audience"], name="one_scan_each")
        ]


class ColumnTypes(models.Model):
    """The types that a template's columns had when it was submitted."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="+")
    types = models.JSONField()  # table -> column -> type


class Sync(models.Model):
    """How the last sync of a source went."""

    source = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    reached_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    # A hash of what the layer lists and the database lacks, so that the owner is told of it once.
    gone = models.CharField(max_length=64, blank=True)
