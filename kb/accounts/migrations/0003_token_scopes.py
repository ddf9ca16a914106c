from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_email")]

    operations = [
        migrations.AddField("token", "name", models.CharField(blank=True, db_default="", max_length=100)),
        migrations.AddField("token", "scopes", ArrayField(models.CharField(max_length=20), null=True, size=None)),
        migrations.AddField("token", "expires_at", models.DateTimeField(null=True)),
    ]
