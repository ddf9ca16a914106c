import json
from datetime import timedelta

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone

from kb.audit.chain import Altered
from kb.audit.models import Event
from kb.celery import app
from kb.errors import Forbidden, Invalid, Stale
from kb.planner.models import Conversation, Receipt, Turn
from kb.quality.gaps.feedback import give_feedback
from kb.records import erasing, keeping, tasks
from kb.records.models import LegalHold, OwedErasure, Retention
from kb.records.verifying import verify
from kb.review import deleting
from tests.content import publish
from tests.records.conftest import asked, exported, page, questions
from tests.review.console.pages import as_user, decide
from tests.shop import publish_document

pytestmark = pytest.mark.usefixtures("agent")


def post(user, name, /, *arguments, **fields):
    return as_user(user).post(reverse(f"records:{name}", args=arguments), fields, follow=True)


def tables_with(word):
    rows = {model._meta.label: list(model._base_manager.values()) for model in apps.get_models()}
    return {label for label, values in rows.items() if word in json.dumps(values, default=str)}


def test_a_user_views_exports_and_deletes_only_their_own(asker, outsider):
    first, other = asked(asker, "=Is rhubarb <b>safe</b>?"), asked(asker, "And quince?")
    asked(outsider, "Someone else's?")
    give_feedback(first, actor=asker, helpful=False, comment="I need rhubarb")
    listed = page(asker, "mine").text
    assert "&lt;b&gt;safe" in listed and "quince" in listed and "Someone else" not in listed
    assert "no verified answer" in page(asker, "conversation", first.conversation_id).text
    row, _ = exported(asker, "mine")
    assert (row["question"], row["trace"], row["reply"]) == (first.question, first.trace, first.reply)
    assert row["feedback"] == {"helpful": False, "wants_person": False, "comment": "I need rhubarb"}
    assert [row["question"] for row in exported(asker, "mine", "csv", q="rhubarb")] == [f"'{first.question}"]

    assert page(outsider, "conversation", first.conversation_id).status_code == 404
    assert post(outsider, "delete-conversation", first.conversation_id).status_code == 404
    assert "This removes 1 question," in page(asker, "delete-conversation", first.conversation_id).text
    assert len(tables_with("rhubarb")) == 4
    assert "Deleted 1 question." in post(asker, "delete-conversation", first.conversation_id).text
    assert tables_with("rhubarb") == set() and other.question in questions()
    post(asker, "delete-mine")
    assert questions() == questions(Receipt) == {"Someone else's?"}
    assert (verify().answers, verify().receipts) == (3, 1)


def test_retention_ends_traces_then_conversations_then_receipts(asker, admin, monkeypatch):
    monkeypatch.setattr(erasing, "BATCH", 1)
    turn = None
    for days in (100, 40, 10, 1):
        turn = asked(asker, str(days), days_ago=days, after=turn)
    tasks.apply_retention()
    assert len(questions()) == 4
    assert "Saved" in post(admin, "retention", trace_days=7, conversation_days=30, receipt_days=90).text
    tasks.apply_retention()
    assert {each.question: bool(each.trace) for each in Turn.objects.all()} == {"10": False, "1": True}
    assert Conversation.objects.get().title == "10"
    assert questions(Receipt) == {row["question"] for row in exported(asker, "mine")} == {"40", "10", "1"}
    assert as_user(asker).get(reverse("chat:conversation", args=["desk", turn.conversation_id])).status_code == 200
    before = verify()
    tasks.apply_retention()
    assert verify() == before
    assert [row["sentence"] for row in exported(admin, "events", happening="erased")] == [
        f"The operator erased 1 {what}" for what in ("question", "question", "trace", "receipt")
    ]
    assert tasks.apply_retention.name in {each["task"] for each in app.conf.beat_schedule.values()}


def test_only_an_admin_sets_periods_and_they_must_agree(admin, auditor):
    with pytest.raises(Forbidden):
        keeping.set_retention(actor=auditor, minimum_days=1)
    assert post(auditor, "retention", minimum_days=1).status_code == 403
    for periods, cause in [
        ({"trace_days": 5, "minimum_days": 6}, "less than the minimum"),
        ({"conversation_days": 9, "receipt_days": 8}, "at least as long"),
        ({"receipt_days": 8}, "at least as long"),
        ({"conversation_days": 0}, "greater than or equal to 1"),
        ({"minimum_days": 10**12}, "less than or equal to"),
    ]:
        assert cause in post(admin, "retention", **periods).text
    assert not Retention.objects.exists()


def test_the_minimum_outranks_the_askers_wish(asker, admin):
    asked(asker, "young", days_ago=29, after=asked(asker, "old", days_ago=31))
    keeping.set_retention(actor=admin, minimum_days=30)
    told = post(asker, "delete-mine").text
    assert "Deleted 1 question." in told and "1 question cannot be deleted yet" in told
    assert questions() == questions(Receipt) == {"young"} and verify()


@pytest.mark.parametrize(
    ("fields", "held"),
    [
        ({"on": "user", "user": "Asker"}, {"asker desk", "asker yard"}),
        ({"on": "agent:yard"}, {"asker yard", "outsider yard"}),
        ({"on": "everything"}, {"asker desk", "asker yard", "outsider desk", "outsider yard"}),
    ],
)
def test_a_hold_outranks_retention_and_the_askers_wish(asker, outsider, admin, auditor, fields, held):
    publish("agent", "yard", name="Yard")
    for user in (asker, outsider):
        for slug in ("desk", "yard"):
            asked(user, f"{user.username} {slug}", agent=slug, days_ago=9)
    assert "The hold is in force" in post(auditor, "holds", reason="Inquiry", **fields).text
    keeping.set_retention(actor=admin, conversation_days=1, trace_days=1, receipt_days=1)
    erasing.apply_retention()
    told = post(asker, "delete-mine").text
    assert "cannot be deleted yet" in told and "legal hold" not in told.lower()
    assert questions() == questions(Receipt) == held and not Turn.objects.filter(trace=[])
    assert "The hold is released" in post(admin, "release", LegalHold.objects.get().pk, reason="Closed").text
    erasing.apply_retention()
    assert not questions() | questions(Receipt) and verify().answers == 4
    assert "Inquiry" not in str(list(Event.objects.values()))


def test_holds_need_a_role_a_reason_and_someone_else_to_release_them(asker, admin, auditor):
    with pytest.raises(Forbidden):
        keeping.place_hold(actor=asker, reason="Mine")
    with pytest.raises(Invalid, match="Say why"):
        keeping.place_hold(actor=admin, reason=" ")
    assert "There is no user named" in post(auditor, "holds", on="user", user="nobody", reason="Inquiry").text
    hold = keeping.place_hold(actor=auditor, reason="Inquiry", user=admin)
    assert "Inquiry" in page(auditor, "holds").text and "Inquiry" not in page(admin, "holds").text
    assert post(admin, "release", hold.pk, reason="Not me").status_code == 404
    with pytest.raises(Forbidden, match="Someone else"):
        keeping.release_hold(hold, actor=admin, reason="Not me")
    keeping.release_hold(hold, actor=auditor, reason="Closed")
    with pytest.raises(Stale):
        keeping.release_hold(hold, actor=auditor, reason="Closed")


def test_a_document_and_its_quotes_go_only_as_holds_and_the_minimum_allow(
    agent, asker, outsider, admin, auditor, reviewer
):
    care = publish_document("care", "Use citric acid.")
    free, altered, held = (asked(user, "How?", quoting=care, days_ago=9) for user in (outsider, outsider, asker))
    young = asked(outsider, "How?", quoting=care)

    def quoting():
        rows = [*Turn.objects.values("id", "reply", "trace"), *Receipt.objects.values("id", "reply")]
        return {row["id"] for row in rows if "citric" in str(row)}

    deleting.place_hold(care, actor=auditor, reason="Inquiry")
    assert erasing.delete_own(actor=outsider) == (0, 3)
    deleting.release_hold(care, actor=auditor, reason="Closed")
    for on in (None, agent.item):
        hold = keeping.place_hold(actor=auditor, reason="Inquiry", agent=on)
        assert "legal hold" in decide(reviewer, care, "delete", reason="Old").text
        assert care.item.live() and care.chunks.exists() and len(quoting()) == 4
        keeping.release_hold(hold, actor=auditor, reason="Closed")

    hold = keeping.place_hold(actor=auditor, reason="Inquiry", user=asker)
    keeping.set_retention(actor=admin, minimum_days=5)
    Receipt.objects.filter(pk=altered.pk).update(question="Other?")
    deleting.delete(care, actor=reviewer, reason="Old")
    OwedErasure.objects.update(at=timezone.now() - timedelta(days=2))
    erasing.apply_retention()
    assert quoting() == {held.pk, young.pk}
    shown = page(auditor, "receipt", free.pk).text
    assert "has been deleted" in shown and "Matches its hash" in shown
    with pytest.raises(Altered, match="receipt of answer 2"):
        verify()

    erasing.delete_own(actor=outsider, conversation_id=altered.conversation_id)
    keeping.release_hold(hold, actor=auditor, reason="Closed")
    keeping.set_retention(actor=admin)
    erasing.apply_retention()
    assert not quoting() and not OwedErasure.objects.exists() and verify().receipts == 3
