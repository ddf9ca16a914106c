import json

import pytest
from django.db import IntegrityError, connection, transaction

from kb.accounts.actions import change_user
from kb.audit.chain import verify
from kb.audit.models import Event
from kb.errors import Problem
from tests.content import publish


def test_events_cannot_be_changed_or_removed(agent):
    for change in (lambda: Event.objects.update(actor_id=0), lambda: Event.objects.all().delete()):
        with pytest.raises(IntegrityError, match="only be added"), transaction.atomic():
            change()


@pytest.mark.parametrize(
    ("tampering", "message"),
    [
        ("UPDATE audit_event SET actor_id = 0 WHERE number = 2", "event 2 does not match"),
        ("UPDATE audit_event SET details = '{}' WHERE number = 1", "event 1 does not match"),
        ("DELETE FROM audit_event WHERE number = 3", "event 3 is missing"),
    ],
)
def test_verify_names_the_first_altered_event(agent, tampering, message):
    assert verify() == 4
    connection.check_constraints()
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE audit_event DISABLE TRIGGER append_only")
        cursor.execute(tampering)
    with pytest.raises(Problem, match=message):
        verify()


def test_events_hold_no_words_or_names(agent, person):
    person("marmalade", full_name="Quince Marmalade", groups=["preserves"])
    publish("qa", "jam", questions=["Is there rhubarb?"], answer="Only gooseberry.")
    logged = json.dumps(list(Event.objects.values()), default=str).lower()
    assert not [word for word in ("marmalade", "preserves", "jam", "rhubarb", "gooseberry") if word in logged]


def test_change_of_attributes_or_clearance_shows_in_the_log(asker, admin):
    same = {"actor": admin, "full_name": "", "roles": [], "groups": ["sales"]}
    change_user(asker, attributes=asker.attributes, **same)
    change_user(asker, attributes={"clearance": ["restricted"]}, **same)
    events = Event.objects.filter(subject_type="accounts.user", subject_id=asker.pk).order_by("number")
    added, unchanged, changed = (event.details for event in events)
    assert added == unchanged
    assert (changed["clearance"], changed["attributes_hash"] == added["attributes_hash"]) == (3, False)
