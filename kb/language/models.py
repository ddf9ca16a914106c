from django.db import models


class DailySpending(models.Model):
    """What the chat model was used for on one day, by UTC. It includes what is set aside for calls under way."""

    day = models.DateField(primary_key=True)
    tokens = models.BigIntegerField(default=0)
    cost = models.DecimalField(max_digits=24, decimal_places=10, default=0)
