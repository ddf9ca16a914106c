from django.db import models

from kb.accounts.models import User
from kb.planner.models import Turn
from kb.review.models import Item


class SavedPlan(models.Model):
    """An asker's wish for a workflow. It outlives its turn, so that deleting a conversation lifts no limit."""

    turn = models.OneToOneField(Turn, models.SET_NULL, null=True, related_name="+")
    asker = models.ForeignKey(User, models.CASCADE, related_name="+")
    agent = models.ForeignKey(Item, models.PROTECT, related_name="+")
    # Askers who save the same steps wait for the same workflow.
    workflow = models.ForeignKey(Item, models.PROTECT, related_name="+")
    saved_at = models.DateTimeField(auto_now_add=True)
    told_at = models.DateTimeField(null=True, db_index=True)
