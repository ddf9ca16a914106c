from django.contrib.postgres.fields import ArrayField
from django.db import models

from kb.jobs.models import Job
from kb.review.models import Item


class Connector(models.Model):
    """A place from which files are submitted for review, and what their documents start with."""

    class Type(models.TextChoices):
        FOLDER = "folder", "Folder"
        BUCKET = "bucket", "Bucket"

    class Schedule(models.IntegerChoices):
        QUARTER_HOURLY = 15, "Every 15 minutes"
        HOURLY = 60, "Every hour"
        DAILY = 1440, "Every day"
        NEVER = 0, "Only when asked"

    name = models.CharField(max_length=100)
    type = models.CharField(max_length=10, choices=Type)
    folder = models.TextField(blank=True)
    endpoint = models.TextField(blank=True)
    region = models.CharField(max_length=63, blank=True)
    bucket = models.CharField(max_length=255, blank=True)
    prefix = models.TextField(blank=True)
    sealed_keys = models.TextField(blank=True)

    groups = ArrayField(models.CharField(max_length=100), default=list)
    sensitivity = models.CharField(max_length=20, default="internal")
    authority = models.CharField(max_length=20, default="official")
    joins = ArrayField(models.CharField(max_length=100), default=list)
    minutes = models.PositiveIntegerField(choices=Schedule, default=Schedule.HOURLY)
    # Raised by each change of the settings, so that a run or a form which began before it can tell.
    edition = models.PositiveIntegerField(default=0)

    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    ran_at = models.DateTimeField(null=True)
    summary = models.TextField(blank=True)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def location(self) -> str:
        return self.folder if self.type == self.Type.FOLDER else f"{self.endpoint}/{self.bucket}/{self.prefix}"

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.state in (Job.State.WAITING, Job.State.RUNNING)

    @property
    def trouble(self) -> str:
        """What went wrong in the last run, also if the worker died before it could say so."""
        return self.job.error if self.job and self.job.state == Job.State.FAILED else self.error


class File(models.Model):
    """What a connector last saw at one path."""

    class State(models.TextChoices):
        SYNCED = "synced", "Synced"
        WAITING = "waiting", "Waiting"
        FAILED = "failed", "Failed"
        REMOVED = "removed", "Removed"

    connector = models.ForeignKey(Connector, models.CASCADE, related_name="files")
    path = models.TextField()
    # The document's key. It stands for the path, which can be too long for an index.
    key = models.CharField(max_length=100, unique=True)
    item = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="+")
    # The version that needs no second look. Empty makes the next run read the file.
    version = models.TextField(blank=True)
    # The SHA-256 of the bytes last put up for review.
    digest = models.CharField(max_length=64, blank=True)
    state = models.CharField(max_length=10, choices=State)
    note = models.TextField(blank=True)
