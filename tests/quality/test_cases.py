import pytest

from kb.errors import Problem
from kb.quality.cases import read_cases

GOOD = '{"id": "a", "question": "Où est le café?", "expect": [], "user": null}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "cases.jsonl"
    path.write_bytes(f"\r\n{GOOD}\r\n\r\n".encode(encoding))
    assert [case.question for case in read_cases(path).values()] == ["Où est le café?"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"question": "q"}', "expect: This field is required"),
        ('{"question": "q", "expects": []}', "expects: There is no such field"),
        ('{"question": "q", "expect": [{"kind": "qa"}]}', "expect.0.qa.key"),
        ('{"question": "q", "expect": [{"kind": "faq"}]}', "expect.0"),
        ('{"question": "q", "expect": [{"kind": "sql"}]}', "needs a key, rows or both"),
        ('{"question": "q", "expect": [{"kind": "sql", "rows": [[1], [1, 2]]}]}', "same number of values"),
        ('{"question": "q", "expect": [{"kind": "sql", "rows": [[NaN]]}]}', "expect.0.sql.rows"),
        ('{"question": "q", "expect": [], "now": "soon"}', "now: "),
        ('{"question": "q", "expect": [], "forbid": [" "]}', "forbid.0"),
        ('{"question": "\\u0000", "expect": []}', "question: "),
        ('{"question": "q",', "not JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        (GOOD, "id: Line 1 has the same id"),
    ],
)
def test_a_bad_case_names_its_line_and_field(tmp_path, line, cause):
    path = tmp_path / "cases.jsonl"
    path.write_text(f"{GOOD}\n\n{line}\n")
    with pytest.raises(Problem, match=f"line 3: .*{cause}"):
        read_cases(path)
