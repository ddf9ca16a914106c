from django.db import migrations, models

from kb.audit.chain import CHAIN_LOCK

# Triggers write the editions, so that no code can change what is served and forget to say so.
TRIGGERS = f"""
CREATE FUNCTION review_next_edition() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE settled timestamptz;
BEGIN
    -- Every state change holds this lock already. With it, editions are numbered in the order of their commits.
    PERFORM pg_advisory_xact_lock({CHAIN_LOCK});
    SELECT settled_at INTO settled FROM review_edition ORDER BY id DESC LIMIT 1;
    IF TG_TABLE_NAME = 'review_publication' THEN
        settled := greatest(settled, NEW.starts_at, NEW.ends_at);
    END IF;
    INSERT INTO review_edition (stamp, settled_at) VALUES (gen_random_uuid(), coalesce(settled, now()));
    RETURN NULL;
END $$;
CREATE TRIGGER edition AFTER INSERT OR UPDATE OR DELETE ON review_publication
    FOR EACH ROW EXECUTE FUNCTION review_next_edition();
CREATE TRIGGER edition AFTER UPDATE ON review_bundle FOR EACH ROW EXECUTE FUNCTION review_next_edition();
CREATE TRIGGER edition AFTER UPDATE ON review_item FOR EACH ROW EXECUTE FUNCTION review_next_edition();
INSERT INTO review_edition (stamp, settled_at)
    SELECT gen_random_uuid(), greatest(max(starts_at), max(ends_at)) FROM review_publication HAVING count(*) > 0;
"""


class Migration(migrations.Migration):
    dependencies = [("review", "0006_schedules_and_recalls")]

    operations = [
        migrations.CreateModel(
            name="Edition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stamp", models.UUIDField()),
                ("settled_at", models.DateTimeField()),
            ],
        ),
        migrations.RunSQL(TRIGGERS, "DROP FUNCTION review_next_edition CASCADE"),
    ]
