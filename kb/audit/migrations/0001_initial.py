from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("number", models.BigIntegerField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField(db_index=True)),
                (
                    "happening",
                    models.CharField(
                        choices=[
                            ("drafted", "Drafted"),
                            ("submitted", "Submitted for review"),
                            ("withdrawn", "Withdrawn"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("published", "Published"),
                            ("imported", "Published as reviewed elsewhere"),
                            ("suspended", "Suspended"),
                            ("retired", "Retired"),
                            ("exported", "Exported"),
                            ("credentials_set", "Credentials set"),
                            ("user_added", "User added"),
                            ("user_changed", "User changed"),
                            ("user_deactivated", "User deactivated"),
                            ("user_reactivated", "User reactivated"),
                            ("link_issued", "Sign-in link issued"),
                            ("password_set", "Password set"),
                            ("token_issued", "API token issued"),
                            ("token_revoked", "API token revoked"),
                        ],
                        max_length=40,
                    ),
                ),
                ("actor_id", models.BigIntegerField(db_index=True)),
                ("subject_type", models.CharField(max_length=60)),
                ("subject_id", models.CharField(max_length=40)),
                ("details", models.JSONField(default=dict)),
                ("hash", models.CharField(max_length=64)),
            ],
            options={
                "indexes": [models.Index(fields=["subject_type", "subject_id"], name="audit_event_subject_a7685a_idx")],
            },
        ),
    ]
