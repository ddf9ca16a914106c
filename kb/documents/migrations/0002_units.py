from django.db import migrations, models

# A table that was cut before this has only its own rows as its unit.
FILL = """
    UPDATE documents_chunk
    SET unit_start = start, unit_end = "end", shape = CASE table_header WHEN '' THEN 'prose' ELSE 'table' END
"""


class Migration(migrations.Migration):
    dependencies = [("documents", "0001_initial")]

    operations = [
        migrations.AddField("chunk", "unit_start", models.PositiveIntegerField(default=0)),
        migrations.AddField("chunk", "unit_end", models.PositiveIntegerField(default=0)),
        migrations.AddField("chunk", "shape", models.CharField(default="prose", max_length=10)),
        migrations.AddField("chunk", "description", models.TextField(blank=True, default="")),
        migrations.RunSQL(FILL, migrations.RunSQL.noop),
    ]
