from django.db import models


class Job(models.Model):
    """Work to do. The row is the truth; the broker only carries its id."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    name = models.CharField(max_length=60)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Past this moment an unfinished job counts as lost, and is sent again.
    lease_until = models.DateTimeField()
    # The job on another queue that this one has stepped aside for.
    after = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    stage = models.CharField(max_length=100, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["lease_until"], condition=models.Q(state__in=["waiting", "running"]), name="job_open")
        ]
