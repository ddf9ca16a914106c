from django.contrib.postgres.fields import ArrayField
from django.db import models
from pgvector.django import VectorField

from kb.documents.blocks import Shape
from kb.review.models import Revision


class StoredText(models.Model):
    """A revision's file as it was parsed. Citations are offsets into it, so it never changes."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="stored_text")
    text = models.TextField()
    stretches = models.JSONField()
    # For BM25, which needs the size of what this asker may search.
    chunk_count = models.PositiveIntegerField()
    term_count = models.PositiveIntegerField()


class Chunk(models.Model):
    """A run of sentences or table rows under one heading, or a figure: what search finds."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="chunks")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    # The whole table, with its header, that these rows belong to. For prose and figures, `start` and `end`.
    unit_start = models.PositiveIntegerField(default=0)
    unit_end = models.PositiveIntegerField(default=0)
    shape = models.CharField(max_length=10, default=Shape.PROSE.value)  # prose, table or figure
    text = models.TextField()  # empty for a figure with no caption
    description = models.TextField(blank=True, default="")  # of a table or figure: searched, never quoted
    page = models.PositiveIntegerField(null=True)
    headings = ArrayField(models.TextField())
    table_header = models.TextField(blank=True)  # empty for prose
    model = models.CharField(max_length=500)
    embedding = VectorField()


class Posting(models.Model):
    """How often a term occurs in a chunk. It repeats the revision and the length, so that a search reads one index."""

    pk = models.CompositePrimaryKey("chunk", "term")
    chunk = models.ForeignKey(Chunk, models.CASCADE, db_index=False, related_name="postings")
    term = models.CharField(max_length=60)
    revision_id = models.BigIntegerField()
    count = models.PositiveIntegerField()
    length = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["term", "revision_id"], include=["chunk", "count", "length"], name="postings")]
