from django.db import migrations

GUARDS = """
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON audit_answerevent
    FOR EACH ROW EXECUTE FUNCTION audit_append_only();
CREATE TRIGGER append_only BEFORE DELETE ON audit_head FOR EACH ROW EXECUTE FUNCTION audit_append_only();
CREATE TRIGGER only_forward BEFORE UPDATE ON audit_head
    FOR EACH ROW WHEN (NEW.number <= OLD.number OR NEW.chain <> OLD.chain) EXECUTE FUNCTION audit_append_only();

-- Emptying the whole database in one statement, as Django's flush does, leaves no installation to deceive.
CREATE FUNCTION audit_never_emptied() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE in_use boolean;
BEGIN
    EXECUTE format('SELECT EXISTS (SELECT FROM %I.accounts_user)', TG_TABLE_SCHEMA) INTO in_use;
    IF in_use THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'Audit events can only be added.';
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER never_emptied AFTER TRUNCATE ON audit_event EXECUTE FUNCTION audit_never_emptied();
CREATE TRIGGER never_emptied AFTER TRUNCATE ON audit_answerevent EXECUTE FUNCTION audit_never_emptied();
CREATE TRIGGER never_emptied AFTER TRUNCATE ON audit_head EXECUTE FUNCTION audit_never_emptied();

-- At the commit, and for the last link alone: each update of one row in one transaction is slower than the one before.
CREATE FUNCTION audit_move_head() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE followed boolean;
BEGIN
    EXECUTE format('SELECT EXISTS (SELECT FROM %s WHERE number = $1)', TG_RELID::regclass)
        INTO followed USING NEW.number + 1;
    IF NOT followed THEN
        INSERT INTO audit_head (chain, number, hash) VALUES (TG_TABLE_NAME, NEW.number, NEW.hash)
        ON CONFLICT (chain) DO UPDATE SET number = NEW.number, hash = NEW.hash WHERE audit_head.number < NEW.number;
    END IF;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER move_head AFTER INSERT ON audit_event
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION audit_move_head();
CREATE CONSTRAINT TRIGGER move_head AFTER INSERT ON audit_answerevent
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION audit_move_head();
INSERT INTO audit_head (chain, number, hash)
    SELECT 'audit_event', number, hash FROM audit_event ORDER BY 2 DESC LIMIT 1;
"""
UNDO = """
DROP FUNCTION audit_move_head, audit_never_emptied CASCADE;
DROP TRIGGER append_only ON audit_answerevent;
DROP TRIGGER append_only ON audit_head;
DROP TRIGGER only_forward ON audit_head;
DELETE FROM audit_head;
"""


class Migration(migrations.Migration):
    dependencies = [("audit", "0007_chain_of_answers"), ("accounts", "0001_initial")]

    operations = [migrations.RunSQL(GUARDS, UNDO)]
