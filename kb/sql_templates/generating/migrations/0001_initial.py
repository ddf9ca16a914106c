import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

CASCADE, SET_NULL = django.db.models.deletion.CASCADE, django.db.models.deletion.SET_NULL


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("review", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source_hash", models.CharField(max_length=64)),
                ("tables", models.JSONField()),
                ("chat_model", models.TextField(blank=True)),
                ("findings", models.JSONField(default=dict)),
                ("analyst", models.ForeignKey(on_delete=CASCADE, related_name="+", to=settings.AUTH_USER_MODEL)),
                ("job", models.ForeignKey(null=True, on_delete=SET_NULL, related_name="+", to="jobs.job")),
                ("source", models.ForeignKey(on_delete=CASCADE, related_name="+", to="review.revision")),
            ],
        ),
    ]
