from django.db import models

from kb.accounts.models import User
from kb.review.models import Item, Notice, Revision


class Charge(models.Model):
    """Who answers for an item, and how often it is reviewed. It outlasts the item's revisions."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="charge")
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # null: the revision's author
    interval_days = models.PositiveSmallIntegerField(null=True)


class Confirmation(models.Model):
    """Someone read a published revision again, and found it still right."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="confirmations")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)


class Reminder(models.Model):
    """A warning that was given, so that it is not given again."""

    class About(models.TextChoices):
        EXPIRING = "expiring", "Expires soon"
        EXPIRED = "expired", "Expired"
        REVIEW_NEAR = "review_near", "Review due soon"
        REVIEW_OVERDUE = "review_overdue", "Review overdue"

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="reminders")
    about = models.CharField(max_length=20, choices=About)
    day = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["revision", "about", "day"], name="one_reminder")]


class Bounce(models.Model):
    """The mail server refused this notice for good, so it is not offered again."""

    notice = models.OneToOneField(Notice, models.CASCADE, primary_key=True, related_name="bounce")
