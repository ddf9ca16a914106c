import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("review", "0002_guards"), ("sql_templates", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("valuescan", "one_scan_each"),
        migrations.RemoveField("valuescan", "tried_at"),
        migrations.RenameField("valuescan", "scanned_at", "changed_at"),
        migrations.AddField("valuescan", "audience", models.CharField(default="", max_length=64)),
        migrations.AddConstraint(
            "valuescan",
            models.UniqueConstraint(fields=("source", "location", "column", "audience"), name="one_scan_each"),
        ),
        migrations.CreateModel(
            "ColumnTypes",
            [
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="review.revision",
                    ),
                ),
                ("types", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            "Sync",
            [
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="review.item",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
                    ),
                ),
                ("reached_at", models.DateTimeField(null=True)),
                ("failed_at", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("gone", models.CharField(blank=True, max_length=64)),
            ],
        ),
    ]
