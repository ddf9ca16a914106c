import uuid
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from kb.planner.answering import answer
from kb.planner.models import Receipt
from kb.quality.dashboard import charts
from kb.quality.gaps.models import Feedback
from kb.review.models import Revision
from tests.content import publish, submitted
from tests.review.console.pages import as_user, queries

PAGE = "/console/agents/desk/dashboard/"
QA = {"questions": ["How long is the warranty?"], "answer": "Ten years."}


@pytest.fixture
def receipts(agent, asker):
    def add(*each):
        usual = {"agent": agent.item, "asker": asker, "reply": {}, "outcome": "answered", "layers": ["qa"]}
        Receipt.objects.bulk_create(Receipt(conversation_id=uuid.uuid4(), **usual | fields) for fields in each)

    return add


def utc(*moment):
    return datetime(2025, *moment, tzinfo=UTC)


def test_figures_by_the_agents_days_across_a_clock_change(receipts, reviewer):
    # Sydney's 6 April ran for 25 hours, from 13:00 on the 5th to 14:00 on the 6th in UTC.
    other = publish("agent", "other", name="Other")
    receipts(
        {"at": utc(4, 5, 12, 59)},
        {"at": utc(4, 5, 13), "milliseconds": 100, "cost": Decimal("0.0015"), "layers": ["qa", "sql"]},
        {"at": utc(4, 6, 1), "milliseconds": 200, "outcome": "clarify", "layers": []},
        {"at": utc(4, 6, 2), "agent": other.item},
        {"at": utc(4, 6, 13, 59), "milliseconds": 1200, "outcome": "refused", "layers": []},
        {"at": utc(4, 8, 13, 59), "milliseconds": 400, "cost": Decimal(2), "layers": ["documents"]},
        {"at": utc(4, 8, 14)},
    )
    page = as_user(reviewer).get(f"{PAGE}?first=2025-04-06&last=2025-04-08").context

    def table(name):
        return [cells for _, cells in page[name].rows] + [page[name].whole]

    assert [label for label, _ in page["outcomes"].rows] == ["6 Apr 2025", "7 Apr 2025", "8 Apr 2025"]
    assert table("outcomes") == [["1", "1", "1"], ["0", "0", "0"], ["1", "0", "0"], ["2", "1", "1"]]
    assert table("layers") == [["1", "1", "0"], ["0", "0", "0"], ["0", "0", "1"], ["1", "1", "1"]]
    assert table("latency") == [["200 ms", "1.1 s"], ["—", "—"], ["400 ms", "400 ms"], ["300 ms", "1.08 s"]]
    assert table("cost") == [["0.0015"], ["0.00"], ["2.00"], ["2.0015"]]
    assert page["latency"].lines == []
    assert [(block.y, block.height) for block in page["outcomes"].blocks] == [(75, 25), (50, 25), (25, 25), (75, 25)]
    assert (page["asked"], page["answered"]) == (4, "50%")


@pytest.mark.parametrize(
    ("last", "rows"),
    [
        ("2025-03-20", [("15 Jan – 19 Jan 2025", "1"), ("20 Jan – 26 Jan 2025", "1")]),
        ("2025-11-01", [("15 Jan – 31 Jan 2025", "2"), ("1 Feb – 28 Feb 2025", "0")]),
    ],
)
def test_long_periods_go_by_week_or_month(receipts, reviewer, last, rows):
    receipts({"at": utc(1, 14, 12)}, {"at": utc(1, 19, 12)}, {"at": utc(1, 19, 13)})
    chart = as_user(reviewer).get(f"{PAGE}?first=2025-01-15&last={last}").context["outcomes"]
    assert [(label, cells[0]) for label, cells in chart.rows[:2]] == rows


def test_restricted_items_are_in_no_figure(agent, scope, reviewer, auditor):
    soon = scope().today + timedelta(days=3)
    for key, groups in (("open", []), ("secret", ["sales"])):
        content = {"questions": [f"What is the {key} price?"], "groups": groups, "valid_until": soon}
        publish("qa", key, answer="Ten.", **content)
        submitted("qa", key, answer="Nine.", **content)
        turn = answer(scope(), content["questions"][0], pick=("qa", key))
        Feedback.objects.create(turn=turn, helpful=False, wants_person=True)
    for user, count in ((reviewer, 2), (auditor, 1)):
        response = as_user(user).get(PAGE)
        page = response.context
        assert page["asked"] == page["queue"][0][1] == page["due"][1][1] == count
        assert page["feedback"].whole == ["0", str(count), str(count)]
        assert ("secret price" in response.text) == (user == reviewer)


def test_queue_and_items_due_are_this_agents_own(agent, scope, reviewer):
    for key, days, joins in (("a", 2, ["desk"]), ("b", 40, ["desk"]), ("c", 5, [])):
        revision = submitted("qa", key, joins=joins, **QA)
        Revision.objects.filter(pk=revision.pk).update(submitted_at=timezone.now() - timedelta(days=days))
    for key, days, slug in (("d", -1, "desk"), ("e", 8, "desk"), ("f", 31, "desk"), ("g", 1, "none")):
        publish("qa", key, agent=slug, valid_until=scope().today + timedelta(days=days), **QA)
    page = as_user(reviewer).get(PAGE).context
    assert [count for _, count, _ in page["queue"]] == [0, 1, 0, 0, 1]
    assert [count for _, count, _ in page["due"]] == [1, 0, 1]
    assert [each.item.key for each in page["next_due"]] == ["d", "e"]


def test_empty_states_and_access(agent, reviewer, asker):
    page = as_user(reviewer).get(PAGE).text
    assert all(words in page for words in ("No questions in this period", "Nothing is waiting", "Nothing is overdue"))
    assert as_user(asker).get(PAGE).status_code == 403
    publish("agent", "desk", name="Desk", groups=["finance"])
    assert as_user(reviewer).get(PAGE).status_code == 404


def test_bad_period_is_named(agent, reviewer):
    client = as_user(reviewer)
    for query, words in {
        "first=soon": "Enter a valid date",
        "first=2025-02-02&last=2025-02-01": "after the last",
        "first=0001-01-01": "up to three years",
        "last=0001-01-01": "up to today",
        f"last={date.max}": "up to today",
    }.items():
        assert words in client.get(f"{PAGE}?{query}").text


def test_query_count_does_not_grow(receipts, reviewer):
    receipts({})
    few = queries(as_user(reviewer), PAGE)
    receipts(*({"at": timezone.now() - timedelta(hours=n)} for n in range(2000)))
    assert queries(as_user(reviewer), f"{PAGE}?first={timezone.localdate() - timedelta(days=300)}") == few


@pytest.mark.parametrize(("milliseconds", "written"), [(12.4, "12 ms"), (1000, "1 s"), (61234, "61.23 s")])
def test_durations(milliseconds, written):
    assert charts.duration(milliseconds) == written
