from django.db import migrations

# The actions keep these rules too. The database keeps them against code that goes around the actions.
GUARDS = """
CREATE FUNCTION review_revision_frozen() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD.state <> 'draft' AND (
        NEW.state = 'draft'
        OR (OLD.state <> 'submitted' AND NEW.state <> OLD.state)
        OR (NEW.item_id, NEW.number, NEW.content, NEW.joins, NEW.content_hash, NEW.author_id, NEW.title,
            NEW.groups, NEW.sensitivity, NEW.valid_from, NEW.valid_until)
           IS DISTINCT FROM
           (OLD.item_id, OLD.number, OLD.content, OLD.joins, OLD.content_hash, OLD.author_id, OLD.title,
            OLD.groups, OLD.sensitivity, OLD.valid_from, OLD.valid_until)
    ) THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'A revision is frozen at submission.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER frozen BEFORE UPDATE ON review_revision FOR EACH ROW EXECUTE FUNCTION review_revision_frozen();

CREATE FUNCTION review_publication_approved() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (
        SELECT FROM review_revision WHERE id = NEW.revision_id AND item_id = NEW.item_id AND state = 'approved'
    ) THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'Only an approved revision can be published.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER approved BEFORE INSERT OR UPDATE ON review_publication
    FOR EACH ROW EXECUTE FUNCTION review_publication_approved();
"""


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]

    operations = [
        migrations.RunSQL(GUARDS, "DROP FUNCTION review_revision_frozen, review_publication_approved CASCADE")
    ]
