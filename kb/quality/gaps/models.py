from django.db import models
from django.utils import timezone

from kb.planner.models import Turn


class Feedback(models.Model):
    """What an asker said of one reply."""

    turn = models.OneToOneField(Turn, models.CASCADE, primary_key=True, related_name="feedback")
    helpful = models.BooleanField(null=True)
    wants_person = models.BooleanField(default=False)
    comment = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)
