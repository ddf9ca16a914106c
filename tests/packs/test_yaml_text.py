import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.errors import Problem
from kb.packs.yaml_text import dump, parse

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize("typed", ["No", "NO", "on", "1.10", "007", "12:30", "0x1F", "1e3", "2026-01-01", "=", ".inf"])
def test_a_scalar_arrives_as_typed(typed):
    assert parse(f"{typed}: {typed}", "f").data == {typed: typed}


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("a:\nb: null\nc: 'null'\nnull: ''", {"a": None, "b": None, "c": "null", "null": ""}),
        ("[What is it?, Why?]", ["What is it?", "Why?"]),
        ("{q: 10 years or 6,000 cycles, d: x}", {"q": "10 years or 6,000 cycles", "d": "x"}),
        ("{q: über $1,250,000}", {"q": "über $1,250,000"}),
        ("[Does it last 6,000 cycles?]", ["Does it last 6,000 cycles?"]),
        ("[100,200]", ["100", "200"]),
        ("[BC-100,200]", ["BC-100", "200"]),
        ("{a: size 5,100: [x], b: c}", {"a": "size 5", "100": ["x"], "b": "c"}),
        ("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", {"a": {"x": "1", "y": "2"}, "b": {"x": "1", "y": "3"}}),
        ("---\na: b\n---\n", {"a": "b"}),
    ],
)
def test_structure(text, data):
    assert parse(text, "f").data == data


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "f, line 3: 'a' is given twice, first on line 1"),
        ("a: b\nc: Note: this", "f, line 2: This is not valid YAML"),
        ("a:\n\tb: c", "f, line 2: This is not valid YAML"),
        ("a: é\nb: \x07", "f, line 2: This holds a character that is not text"),
        ("a: !important", "no YAML tags"),
        ("a: !!python/name:os.getcwd", "no YAML tags"),
        ("a: &a [*a]", "names no anchor"),
        ("a: b\n---\nc: d", "line 3: A second YAML document"),
        ("[a]: b", "name should be plain text"),
        ("<<: text", "can be merged"),
        pytest.param("[" * 40 + "]" * 40, "nested more than 30 deep", id="deep"),
        pytest.param(BOMB, "more than 1,000,000 values", id="aliases of lists"),
        pytest.param(f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 300}]", "20,000,000 characters", id="aliases of text"),
    ],
)
def test_refusals_name_the_line_and_the_cause(text, message):
    with pytest.raises(Problem, match=message):
        parse(text, "f")


def test_text_that_yaml_takes_for_a_comment_gets_a_warning():
    [warning] = parse("a: b # a comment\nanswer: Use form #12 today", "f").warnings
    assert warning.startswith("f, line 2: '#12 today' is read as a comment")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text() | st.text(" \n\r\t#:-,1'\"\\\x85\u2028\ufeff\xa0a😀") | st.sampled_from(["null", "~", "<<", "---"]))
def test_any_text_survives_being_written_and_read(text):
    data = {"items": [{"answer": text, text: [text]}], "last": text}
    assert parse(dump(data), "f").data == data
