import pytest
from django.urls import reverse

from kb.audit.models import Event
from kb.documents.console.flags import Flag
from kb.review import impacts
from kb.review.desk import flags
from kb.review.desk.passages import passage_for
from kb.review.models import Revision
from tests.content import publish, submitted
from tests.documents.samples import CARE, stored
from tests.review.console.pages import QA, address, as_user
from tests.review.desk.pages import card, many, send, states

EVIDENCE = {"document": "care", "quote": "lasts three years"}


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def test_the_card_has_the_changed_words_and_the_passage(reviewer):
    publish("document", "care", **stored(CARE))
    publish("qa", "warranty", **QA)
    revision = submitted("qa", "warranty", **QA | {"answer": "Three years."}, evidence=EVIDENCE)
    text = card(reviewer, revision).text
    assert "<del>Ten</del>" in text
    assert "<ins>Three</ins>" in text
    assert "Warranty" in text
    for shown in (text, as_user(reviewer).get(address("revision", revision)).text):
        assert "The warranty on the KT-40 <mark>lasts three years</mark>. It doesn" in shown


def test_a_long_passage_is_cut_between_words(reviewer):
    publish("document", "care", **stored("Größe 12345 " * 60 + "lasts three years " + "😀 67890 " * 90))
    passage = passage_for(submitted("qa", "warranty", **QA, evidence=EVIDENCE), reviewer)
    assert passage.quote == "lasts three years"
    assert set(passage.before.split()) == {"…", "Größe", "12345"}
    assert set(passage.after.split()) == {"…", "😀", "67890"}


def test_a_restricted_document_shows_no_passage(reviewer, stranger):
    publish("document", "care", **stored(CARE), groups=["sales"])
    revision = submitted("qa", "warranty", **QA, evidence=EVIDENCE)
    assert "three years" in card(reviewer, revision).text
    assert "three years" not in card(stranger, revision).text
    assert "three years" not in as_user(stranger).get(address("revision", revision)).text


def test_a_restricted_revision_is_not_found(stranger):
    revision = submitted("qa", "secret", **QA, groups=["sales"])
    responses = [card(stranger, revision)]
    responses += [
        send(stranger, name, revision, action="approve", text="Hm") for name in ("decide", "comment", "assign")
    ]
    assert [response.status_code for response in responses] == [404] * 4
    assert Event.objects.filter(happening="denied").count() == 4


def test_warnings_are_in_the_list_and_on_the_card(reviewer):
    publish("qa", "warranty", **QA, groups=["sales"])
    revision = submitted("qa", "warranty", **QA)
    Revision.objects.filter(pk=revision.pk).update(flags=["secret", "new_code"])
    listed = as_user(reviewer).get(reverse("console:queue")).text
    assert "data-careful" in listed
    for text in (listed, card(reviewer, revision).text):
        assert all(words in text for words in ("Password or key", "New code", "to more people"))


def test_flags_have_the_words_that_documents_give_them():
    assert [flags.label(flag) for flag in Flag.values] == Flag.labels


def test_the_first_of_two_approvals_is_shown(reviewer, second):
    publish("agent", "desk", name="Desk", approvals=2)
    revision = submitted("qa", "warranty", **QA, joins=["desk"])
    assert "waiting for a second approval" in send(reviewer, "decide", revision, action="approve")["HX-Trigger"]
    assert "First approval: reviewer" in as_user(second).get(reverse("console:queue")).text
    assert "reviewer gave the first approval" in card(second, revision).text
    assert 'id="approve"' not in card(reviewer, revision).text
    assert "Approved and published" in send(second, "decide", revision, action="approve")["HX-Trigger"]


def test_a_change_that_starts_later_is_said_to_be_scheduled(reviewer):
    publish("qa", "warranty", **QA)
    revision = submitted("qa", "warranty", **QA, valid_from="2999-01-01")
    assert "Approved and scheduled" in send(reviewer, "decide", revision, action="approve")["HX-Trigger"]


def test_breaking_a_case_asks_for_a_reason(author, reviewer, monkeypatch):
    monkeypatch.setattr(impacts, "broken_cases", lambda revision: 2)
    (revision,) = many(1, author)
    assert 'name="override"' not in card(reviewer, revision).text
    asked = send(reviewer, "decide", revision, action="approve").text
    assert 'name="override"' in asked
    assert "breaks 2 stored cases" in asked
    assert send(reviewer, "decide", revision, action="approve", override="They are old.").status_code == 204
    assert revision.approvals.get().override == "They are old."


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"action": "reject", "reason": " "}, "Say why"),
        ({"action": "reject", "reason": "\x00"}, "Null characters"),
        ({"action": "approve", "seen_hash": "0" * 64}, "Someone changed this revision"),
        ({"action": "retire"}, "Choose one of the buttons"),
    ],
)
def test_a_bad_decision_changes_nothing(author, reviewer, fields, message):
    (revision,) = many(1, author)
    response = send(reviewer, "decide", revision, headers={}, **fields)
    assert (response.status_code, states([revision])) == (409, ["submitted"])
    assert message in response.text
