from django.db import models
from pgvector.django import VectorField

from kb.review.models import Revision


class Phrasing(models.Model):
    """One way to ask for a revision."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="phrasings")
    text = models.TextField()
    model = models.CharField(max_length=500)
    embedding = VectorField()
