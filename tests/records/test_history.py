from datetime import UTC, datetime

import pytest

from kb.review import publishing
from tests.content import publish, submitted
from tests.records.conftest import exported, page
from tests.shop import publish_document


@pytest.fixture
def on(monkeypatch):
    def set_clock(day, hour=0):
        monkeypatch.setattr(publishing, "_clock", lambda: next(ticks))
        ticks = (datetime(2025, 6, day, hour, 0, second, tzinfo=UTC) for second in range(60))

    return set_clock


def test_a_past_day_has_what_the_agent_could_serve_then(on, operator, auditor):
    def qa(key, answer, **more):
        return publish("qa", key, questions=[f"What is the {key}?"], answer=answer, **more)

    on(2)
    publish("agent", "desk", name="Desk", mode="grounded", timezone="Australia/Sydney")
    qa("price", "Ten.")
    qa("offer", "Half price.", valid_from="2025-06-03", valid_until="2025-06-04")
    qa("margin", "Large.", groups=["sales"])
    qa("stray", "In no bundle.", agent="")
    submitted("qa", "pending", questions=["Is it approved?"], answer="No.")
    publish_document("old", "Rinse it.")
    on(4, 15)  # already the 5th in Sydney
    price = qa("price", "Twelve.")
    publish_document("new", "Wipe it.", supersedes="old")
    on(7)
    publishing.retire(price, actor=operator, reason="Gone")
    on(9)
    desk = publish("agent", "desk", name="Desk", bundle={"document": ["new"]})
    on(11)
    publishing.retire(desk, actor=operator, reason="Gone")

    for day, expected in {
        1: set(),
        2: {"Ten.", "old"},
        4: {"Ten.", "Half price.", "old"},
        5: {"Ten.", "Twelve.", "old", "new"},
        6: {"Twelve.", "new"},
        8: {"new"},
        10: set(),
    }.items():
        rows = exported(auditor, "history", agent="desk", day=f"2025-06-{day:02}")
        assert {row["text"] or row["key"] for row in rows if row["kind"] != "agent"} == expected, day
    shown = page(auditor, "history", day="2025-06-05").text
    assert all(
        words in shown for words in ("Twelve.", "00:00:00 to 01:00:00", "Then replaced", "Not shown: 1 revision")
    )
    assert "Large" not in shown and "Ten." not in page(auditor, "history", day="2025-06-05", kind="document").text
    assert "It could say nothing" in page(auditor, "history", day="2025-06-12").text
    for day in ("0001-01-01", "9999-12-31"):
        assert "Choose a day" in page(auditor, "history", day=day).text
