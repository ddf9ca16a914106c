from django.conf import settings
from django.db import models


class Target(models.TextChoices):
    AGENT = "agent", "Agent"
    SOURCE = "source", "Data source"
    ALL_AGENTS = "all-agents", "Every agent"
    MODELS = "models", "All calls to the chat model"


class Stop(models.Model):
    """Until it is lifted, its target does no work. An agent or a source is named by its key."""

    target = models.CharField(max_length=12, choices=Target)
    key = models.CharField(max_length=100, blank=True)
    reason = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    lifted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["target", "key"], condition=models.Q(lifted_at=None), name="one_stop")
        ]
