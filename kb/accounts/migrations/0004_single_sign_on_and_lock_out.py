import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_token_scopes")]

    operations = [
        migrations.AddField("user", "issuer", models.TextField(blank=True, db_default="", default="")),
        migrations.AddField("user", "subject", models.CharField(blank=True, db_default="", default="", max_length=255)),
        migrations.AddConstraint(
            "user",
            models.UniqueConstraint(
                condition=models.Q(("subject", ""), _negated=True),
                fields=("issuer", "subject"),
                name="one_user_for_an_identity",
            ),
        ),
        migrations.CreateModel(
            name="Tries",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name_hash", models.CharField(max_length=64)),
                ("place", models.CharField(max_length=40)),
                ("count", models.PositiveIntegerField()),
                ("ends_at", models.DateTimeField(db_index=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("name_hash", "place"), name="one_count_for_a_place")]
            },
        ),
    ]
