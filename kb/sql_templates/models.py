from django.db import models

from kb.review.models import Item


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
    held = models.JSONField()  # text and numbers, each of the type that binds back to it
    scanned_at = models.DateTimeField()
    tried_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "location", "column"], name="one_scan_each")]
