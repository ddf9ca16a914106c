from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0003_case_events"),
    ]

    operations = [
        migrations.AlterField(
            model_name="event",
            name="happening",
            field=models.CharField(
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
                    ("deleted", "Deleted"),
                    ("hold_placed", "Hold placed"),
                    ("hold_released", "Hold released"),
                    ("denied", "Access denied"),
                    ("previewed", "Rows previewed"),
                    ("exported", "Exported"),
                    ("case_added", "Case added"),
                    ("case_removed", "Case removed"),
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
    ]
