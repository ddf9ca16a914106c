import django.contrib.postgres.fields
import django.db.models.deletion
import pgvector.django.vector
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("matching", "0001_initial"),  # creates the vector extension
        ("review", "0002_guards"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredText",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="stored_text",
                        serialize=False,
                        to="review.revision",
                    ),
                ),
                ("text", models.TextField()),
                ("stretches", models.JSONField()),
                ("chunk_count", models.PositiveIntegerField()),
                ("term_count", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("page", models.PositiveIntegerField(null=True)),
                ("headings", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ("table_header", models.TextField(blank=True)),
                ("model", models.CharField(max_length=500)),
                ("embedding", pgvector.django.vector.VectorField()),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="review.revision"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "chunk", "term", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("term", models.CharField(max_length=60)),
                ("revision_id", models.BigIntegerField()),
                ("count", models.PositiveIntegerField()),
                ("length", models.PositiveIntegerField()),
                (
                    "chunk",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="postings",
                        to="documents.chunk",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["term", "revision_id"], include=("chunk", "count", "length"), name="postings")
                ],
            },
        ),
    ]
