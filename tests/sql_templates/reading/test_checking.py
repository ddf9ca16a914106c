from datetime import date

from kb.sql_templates.filling import Filling, Origin, Period, Value
from kb.sql_templates.reading import check_filling

QUESTION = "Top 2 vets at Harbour in 2025, not 99 or Eastwood"
N = Value(name="n", origin=Origin.QUESTION, words=("2",), number=2)
YEAR = Period(start=date(2025, 1, 1), end=date(2026, 1, 1))


def clinic(words, *texts):
    return Value(name="clinic", origin=Origin.QUESTION, words=(words,), texts=texts)


def period(start, end):
    return Value(name="period", origin=Origin.QUESTION, words=("2025",), period=Period(start=start, end=end))


FAULTS = [
    ([], (), "gives no n"),
    ([N, N], (), "twice"),
    ([N], ("vet",), "may not be left out"),
    ([N, Value(name="salary", origin=Origin.WORKFLOW, number=1)], (), "no such parameter"),
    ([Value(name="n", origin=Origin.QUESTION, words=("2",), texts=("2",))], (), "type"),
    ([Value(name="n", origin=Origin.QUESTION, words=("99",), number=99)], (), "out of range"),
    ([Value(name="n", origin=Origin.CONVERSATION, number=99)], (), "out of range"),
    ([Value(name="n", origin=Origin.QUESTION, words=("2",), number=3)], (), "not what the question's words say"),
    ([Value(name="n", origin=Origin.QUESTION, words=("20",), number=20)], (), "does not come from"),
    ([Value(name="n", origin=Origin.QUESTION, words=("vets",), number=1)], (), "not what the question's words say"),
    ([Value(name="n", origin=Origin.DEFAULT, number=4)], (), "approved default"),
    ([N, clinic("Eastwood", "Eastwood")], (), "not a value of its column"),
    ([N, clinic("Harbour", "Northgate")], (), "not what the question's words say"),
    ([N, clinic("Northgate", "Northgate")], (), "does not come from"),
    ([N, clinic("Harbour", "Harbour", "Northgate")], (), "one value only"),
    ([N, period(YEAR.start, date(2025, 7, 1))], (), "not what the question's words say"),
    ([N, period(YEAR.end, YEAR.start)], (), "ends before it starts"),
]


def test_only_a_filling_that_traces_to_the_question_passes(manager, templates):
    def check(values, dropped=()):
        return check_filling(manager, templates["top-vets"], Filling(values=values, dropped=dropped), QUESTION)

    assert check([N, clinic("Harbour", "Harbour"), period(YEAR.start, YEAR.end)]) is None
    assert check([Value(name="n", origin=Origin.DEFAULT, number=3)]) is None
    for values, dropped, fault in FAULTS:
        assert fault in (check(values, dropped) or "passed"), values
