import pytest

from kb.errors import Invalid
from kb.review import kinds
from kb.review.agents import AgentSettings
from kb.review.glossary import read_glossary, write_glossary


@pytest.mark.parametrize(
    "name",
    ["plain", "a, b", "2:1", '"quoted"', '27" screen', "back\\slash, too", "two\nlines", "a\u2028b", "保証", ":", ","],
)
def test_any_term_or_name_survives_the_form(name):
    for glossary in ({name: ["x", "y"]}, {"x": [name, "y", name]}):
        assert read_glossary(write_glossary(glossary).replace("\n", "\r\n")) == glossary


def test_typing_may_be_loose():
    assert read_glossary('\r\n A :b,  "c, d" , e: f,\r\n\r\nG: h') == {"A": ["b", "c, d", "e: f"], "G": ["h"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [("a: b\nc", "Line 2: Write a term"), (": b", "Line 1"), ("a: b\na: c", "earlier line"), ('a: "b', "double quote")],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(ValueError, match=message):
        read_glossary(text)


@pytest.mark.parametrize(
    ("glossary", "message"),
    [
        ({"a": ["R.R.P."], "b": ["rrp"]}, "under both"),
        ({"a": ["B"], "b": ["c"]}, "also a term"),
        ({"BC-200": ["x"], "bc200": ["y"]}, "same term"),
        ({"a": None}, "no other name"),
        ({"a": [" "]}, "is empty"),
        ({" ": ["a"]}, "no term"),
        ({"a": ["x" * 101]}, "100 characters"),
        ({"a": [str(i) for i in range(51)]}, "up to 50"),
        ({str(i): [f"n{i}"] for i in range(2001)}, "2,000 terms"),
        (["a"], "each term"),
    ],
)
def test_an_unsound_glossary_is_refused(glossary, message):
    with pytest.raises(Invalid, match=message) as refusal:
        AgentSettings.parse({"name": "Desk", "glossary": glossary})
    assert refusal.value.field == "glossary"


@pytest.mark.parametrize(
    ("kind", "rest"),
    [
        ("qa", {"answer": "Yes."}),
        ("sql", {"source": "shop", "sql": "SELECT 1"}),
        ("workflow", {"steps": [{"kind": "qa", "key": "a"}]}),
    ],
)
def test_a_counter_example_must_differ_from_the_questions(db, kind, rest):
    kind, rest = kinds.named(kind), rest | {"questions": ["Is the BC-200 1.5 m tall?"]}
    with pytest.raises(Invalid, match="own questions"):
        kind.schema.parse(rest | {"not_questions": ["is the bc200 1.5m TALL"]})
    content = kind.schema.parse(rest | {"not_questions": ["Is the BC-200 15 m tall?"]})
    assert kinds.Fact("Not this question", "Is the BC-200 15 m tall?") in kind.render(content)
