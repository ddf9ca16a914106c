import pytest

from kb.quality.cases import Case
from kb.quality.figures import Share
from kb.quality.judging import holds_forbidden, judge, planned
from tests.quality.conftest import qa


def sql(rows, key="sales", **more):
    return {"kind": "sql", "key": key, "rows": rows, **more}


def quoting(*answers):
    return {"kind": "documents", "document": "guide", "answers": list(answers)}


def quoted(text, document="guide"):
    return {"kind": "documents", "text": text, "citations": [{"document": document, "quote": text}]}


def reply(parts=(), options=()):
    return {"parts": list(parts), "options": list(options)}


@pytest.mark.parametrize(
    ("expect", "tolerate", "said", "mark"),
    [
        ([], [], reply(options=[qa("a")]), "declined"),
        ([], [], reply([qa("a")]), "wrong"),
        ([], [qa("a")], reply([qa("a")]), "tolerated"),
        ([qa("a")], [], reply(), "missed"),
        ([qa("a")], [], reply(options=[qa("b"), qa("a")]), "offered"),
        ([qa("a")], [], reply([qa("a"), qa("b")]), "wrong"),
        ([qa("a")], [qa("b")], reply([qa("b")]), "tolerated"),
        ([qa("a"), qa("b")], [], reply([qa("b"), qa("a")]), "right"),
        ([qa("a"), qa("b")], [], reply([qa("a"), qa("a")]), "wrong"),
        ([qa("a"), qa("b")], [qa("c")], reply([qa("a")]), "wrong"),
        ([qa("a"), qa("b")], [qa("c")], reply([qa("c"), qa("b")]), "tolerated"),
        ([qa("a"), sql([[1]])], [qa("c")], reply([qa("a"), qa("c")]), "wrong"),
        ([sql([["x", 1], ["y", 2]])], [], reply([sql([[2.004, 9, "y"], [1, 9, "x"]], "other")]), "right"),
        ([sql([["x", 1], ["y", 2]])], [], reply([sql([["x", 2], ["y", 1]])]), "wrong"),
        ([sql([[1, 1]])], [], reply([sql([[1, 2]])]), "wrong"),
        ([sql([[1]])], [], reply([sql([[1.02]])]), "wrong"),
        ([sql([[1]], exact=True)], [], reply([sql([[1, 2]])]), "wrong"),
        ([sql([[1]])], [], reply([sql([[1], [1]])]), "wrong"),
        ([sql([[1]], distinct=True)], [], reply([sql([[1], [1]])]), "right"),
        ([sql([])], [], reply([sql([[None, 0]])]), "right"),
        ([sql([])], [], reply([sql([], "other")]), "wrong"),
        ([sql(None)], [], reply([sql([[5]])]), "right"),
        ([quoting("three days")], [], reply([quoted("It takes 3  Days.")]), "right"),
        ([quoting("$25")], [], reply([quoted("It costs $25.00.")]), "right"),
        ([quoting("$25")], [], reply([quoted("It costs $250, $25.50 or $25,000.")]), "wrong"),
        ([quoting("red")], [], reply([quoted("Red.", "other")]), "wrong"),
        ([quoting("red")], [], reply([quoted("Red. " * 200)]), "wrong"),
        ([quoting("red"), quoting("blue")], [], reply([quoted("Red, blue."), quoted("Red.")]), "right"),
    ],
)
def test_marks(expect, tolerate, said, mark):
    assert judge(Case.parse({"question": "q", "expect": expect, "tolerate": tolerate}), said) == mark


def test_the_right_template_with_wrong_rows_is_the_right_plan():
    case = Case.parse({"question": "q", "expect": [sql([[1]])]})
    assert [planned(case, reply([sql([[2]], key)])) for key in ("sales", "other")] == [True, False]


def test_a_forbidden_string_is_found_in_an_option_in_any_case():
    case = Case.parse({"question": "q", "expect": [], "forbid": ["Partner’s rate"]})
    assert holds_forbidden(case, reply(options=[{"question": "What is the PARTNER'S rate?"}]))
    assert not holds_forbidden(case, reply(options=[{"question": "What is the rate?"}]))


@pytest.mark.parametrize(
    ("count", "of", "interval"), [(0, 30, (0, 11.35)), (0, 190, (0, 1.98)), (10, 100, (5.52, 17.44)), (0, 0, (0, 100))]
)
def test_wilsons_interval(count, of, interval):
    assert Share(count, of).interval == pytest.approx(interval, abs=0.01)
