from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from django.db import IntegrityError, connection, transaction

from kb.audit import chain
from kb.audit.models import AnswerEvent, Event, Happening
from kb.cli import kb
from kb.errors import Invalid
from kb.planner.models import Receipt
from kb.records import erasing
from kb.records.verifying import Tally, verify
from tests.records.conftest import asked, page

SWAP = "UPDATE {0} SET number = -number WHERE number IN (2, 3); UPDATE {0} SET number = number + 5 WHERE number < 0"


@pytest.fixture
def turns(agent, asker):
    made = [asked(asker, f"Question {n}?") for n in range(3)]
    connection.check_constraints()
    return made


def run(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)


def as_owner_of_the_database(sql):
    for table in ("audit_event", "audit_answerevent", "audit_head"):
        run(f"ALTER TABLE {table} DISABLE TRIGGER USER")
    run(sql)


def test_the_database_refuses_all_but_adding(turns):
    for table in ("audit_event", "audit_answerevent", "audit_head"):
        for sql in (f"UPDATE {table} SET hash = ''", f"DELETE FROM {table}", f"TRUNCATE {table}"):
            with pytest.raises(IntegrityError, match="only be added"), transaction.atomic():
                run(sql)
    assert verify() == Tally(events=5, answers=3, receipts=3)


def test_verify_names_what_was_edited_removed_or_reordered(turns):
    first = "WHERE question = 'Question 0?'"
    for sql, finding in {
        "UPDATE audit_event SET at = at - interval '1 day' WHERE number = 4": "event 4 does not match its hash",
        "DELETE FROM audit_event WHERE number = 5": "event 5 is missing, and the log once ran to event 5",
        SWAP.format("audit_event"): "event 2 does not match its hash",
        "UPDATE audit_answerevent SET actor_id = 0 WHERE number = 2": "answer 2 does not match its hash",
        "DELETE FROM audit_answerevent WHERE number = 1": "answer 1 is missing",
        SWAP.format("audit_answerevent"): "answer 2 does not match its hash",
        f"UPDATE planner_receipt SET question = 'Other?' {first}": "receipt of answer 1 .* does not match",
        f"UPDATE planner_receipt SET reply = '{{}}' {first}": "receipt of answer 1 .* does not match",
        f"DELETE FROM planner_receipt {first}": "receipt of answer 1 .* is missing, and no event deleted it",
        "DELETE FROM audit_answerevent WHERE number = 3; DELETE FROM audit_head": "is not in the chain of answers",
    }.items():
        with pytest.raises(chain.Altered, match=finding), transaction.atomic():
            as_owner_of_the_database(sql)
            verify()


def test_a_kept_head_finds_a_log_that_was_cut_short_or_written_again(turns, asker):
    def command(*words):
        return CliRunner().invoke(kb, ["audit", *words], catch_exceptions=False).stdout

    head = command("head").strip()
    asked(asker, "And later?")
    assert command("verify", "--head", head).splitlines() == [
        "The audit log is intact: 5 events, 4 answers, 4 receipts.",
        "It agrees with the head that you kept.",
    ]
    connection.check_constraints()
    as_owner_of_the_database("DELETE FROM audit_event WHERE number = 5; DELETE FROM audit_head")
    assert verify().events == 4
    with pytest.raises(chain.Altered, match="event 5 is missing"):
        command("verify", "--head", head)
    chain.record(Happening.EXPORTED, actor=asker, subject=asker)
    with pytest.raises(chain.Altered, match="event 5 does not match the head"):
        verify([head])
    for bad in ("", head[:-1], head.split("/")[0], f"{head}/0:"):
        with pytest.raises(Invalid, match="whole line"):
            verify([bad])


def test_an_altered_or_restored_receipt_is_noticed(turns, asker, person):
    auditor, saved = person("auditor", roles=["auditor"]), Receipt.objects.get(pk=turns[0].pk)
    erasing.delete_own(actor=asker, conversation_id=turns[0].conversation_id)
    assert page(auditor, "receipt", turns[0].pk).status_code == 410
    saved.save()
    with pytest.raises(chain.Altered, match="has been put back"):
        verify()
    assert "Matches its hash" not in page(auditor, "receipt", turns[0].pk).text
    assert "Matches its hash" in page(auditor, "receipt", turns[1].pk).text
    Receipt.objects.filter(pk=turns[1].pk).update(question="Other?")
    assert "do not rely on it" in page(auditor, "receipt", turns[1].pk).text


@pytest.mark.django_db(transaction=True)
def test_concurrent_writers_and_erasers_keep_one_chain(agent, asker):
    def work(n):
        try:
            for _ in range(4):
                turn = asked(asker, f"Question {n}?")
                with transaction.atomic():
                    chain.record(Happening.EXPORTED, actor=asker, subject=asker)
                if n % 2:
                    erasing.delete_own(actor=asker, conversation_id=turn.conversation_id)
                verify()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert verify() == Tally(events=5 + 16 + 2 * 8, answers=16, receipts=8)
    ends = [each.objects.latest("number") for each in (Event, AnswerEvent)]
    assert chain.read_head(chain.head()) == tuple((end.number, end.hash) for end in ends)
