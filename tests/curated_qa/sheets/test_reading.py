import io
import json
from datetime import date

import pytest
import xlsxwriter
from click.testing import CliRunner

from kb.cli.qa import qa
from kb.curated_qa.sheets import entries
from kb.curated_qa.sheets.reading import MOST_BYTES, read_sheet
from kb.errors import Problem
from tests.curated_qa.sheets.files import csv_of, workbook, zipped

HEADER = ("Question", "Answer")
CAFE = 'Level 2; ask for "Zoë", at the back.\nOpen 9–5.'
ONE, TWO, FEE = "Where is the café?", "Where can I eat?", ("What is the fee?", "007")
ROWS = [(ONE, CAFE), (TWO, CAFE), FEE]
CLEAN = [([ONE, TWO], CAFE), ([FEE[0]], "007")]


def read(data, **options):
    sheet = read_sheet(data.encode() if isinstance(data, str) else data, **options)
    assert faults(sheet) == ""
    return [(entry.questions, entry.answer) for entry in sheet.entries]


def faults(sheet):
    return "\n".join(fault for entry in sheet.entries for fault in entry.faults)


def second_sheet(sheet):
    more = sheet.parent.create_sheet("Fees")
    more.append(["Answer", "Question"])
    more.append(FEE[::-1])
    sheet.parent.create_sheet("Read me").append(["Ask the desk."])
    old = sheet.parent.create_sheet("Old")
    old.append(HEADER)
    old.append(("Old?", "Old."))
    old.sheet_state = "hidden"


SAVED = {
    **{f"separator {each!r}": csv_of(HEADER, *ROWS, separator=each) for each in ",;\t|"},
    **{each: csv_of(HEADER, *ROWS, encoding=each) for each in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "declared separator": b"sep=#\r\n" + csv_of(HEADER, *ROWS, separator="#"),
    "other names": csv_of((" USER QUESTION* ", "Réponse (approved):"), *ROWS),
    "title": csv_of(("Desk; FAQ; 2026",), (), HEADER, *ROWS, (), ("Exported on Monday",)),
    "empty rows and columns": csv_of(
        ("", "Question", "", "Answer"), *[r for q, a in ROWS for r in [("", q, "", a), ()]]
    ),
    "padding": csv_of(HEADER, *[(f" {q}\xa0", f" {a} ") for q, a in ROWS]),
    "repeated header": csv_of(HEADER, ROWS[0], HEADER, *ROWS[1:]),
    "headings": csv_of(HEADER, ("Food", ""), *ROWS[:2], ("Money", ""), FEE),
    "phrasing further down": csv_of(HEADER, ROWS[0], FEE, ROWS[1]),
    "row numbers": csv_of(("ID", *HEADER), *[(n, *row) for n, row in enumerate(ROWS, 1)]),
    "same key": csv_of(("Key", *HEADER), ("a", ONE, CAFE), ("b", *FEE), ("a", TWO, "")),
    "empty answer below": csv_of(HEADER, ROWS[0], (TWO, ""), FEE),
    "lines in a cell": csv_of(HEADER, (f"{ONE}\n{TWO}", CAFE), FEE),
    "bars in a cell": csv_of(("Questions", "Answer"), (f"{ONE} | {TWO}", CAFE), FEE),
    "semicolons in a cell": csv_of(HEADER, (f"{ONE}; {TWO}", CAFE), FEE),
    "wrapped question": csv_of(HEADER, ("Where is\nthe café?", CAFE), *ROWS[1:]),
    "numbered columns": workbook(("question1", "question2", "answer"), (ONE, TWO, CAFE), (FEE[0], None, FEE[1])),
    "alternatives": csv_of(("Variants", *HEADER), (TWO, ONE, CAFE), ("", *FEE)),
    "merged": workbook(["FAQ"], HEADER, *ROWS, then=lambda s: [s.merge_cells(each) for each in ("A1:B1", "B3:B4")]),
    "several sheets": workbook(HEADER, *ROWS[:2], then=second_sheet),
}


@pytest.mark.parametrize("name", SAVED)
def test_file_as_people_save_it_reads_like_a_clean_one(name):
    assert read(SAVED[name]) == CLEAN


@pytest.mark.parametrize("answer", ['"Gold" members only', 'A 5" screen', "One\u2028two", r"C:\new", "=1+1", "NA"])
def test_text_typed_without_quoting_stays(answer):
    assert read(f"Question\tAnswer\nWhich?\t{answer}\nFee?\tTen.\n") == [(["Which?"], answer), (["Fee?"], "Ten.")]


def test_unrelated_questions_that_share_a_bare_answer_stay_apart():
    assert len(read("Question,Answer\nA?,Yes\nB?,Yes\nC?,30\nD?,Soon\nE?,30\n")) == 5


def test_workbook_values_come_as_shown():
    book = xlsxwriter.Workbook(saved := io.BytesIO())
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, [*HEADER, "Expires"])
    values = [(0.075, "0.0%"), (1250.5, "$#,##0.00"), (date(2026, 4, 3), "d mmmm yyyy"), (30, ""), ("_x000D_\r\nb", "")]
    for row, (value, code) in enumerate(values, 1):
        sheet.write(row, 0, f"Question {row}?")
        sheet.write(row, 1, value, book.add_format({"num_format": code}))
        sheet.write(row, 2, date(2026, 4, 3), book.add_format({"num_format": "mm/dd/yy"}))
    book.close()
    assert [a for _, a in read(saved.getvalue())] == ["7.5%", "$1,250.50", "3 April 2026", "30", "_x000D_\nb"]
    assert read_sheet(saved.getvalue()).entries[0].fields == {"valid_until": date(2026, 4, 3)}


@pytest.mark.parametrize(
    "text",
    ["2026-04-23", "23/04/2026", "4/23/26", "23.4.2026 0:00", "23 April 2026", "Apr 23, 2026", "23-Apr-26", "46135"],
)
def test_dates_that_can_be_read_one_way(text):
    assert read_sheet(csv_of((*HEADER, "From"), (*FEE, text))).entries[0].fields == {"valid_from": date(2026, 4, 23)}


def test_date_in_doubt_follows_the_option_or_the_other_dates():
    rows = [(*HEADER, "From"), (*FEE, "03/04/2026")]
    assert read_sheet(csv_of(*rows), day_first=False).entries[0].fields["valid_from"] == date(2026, 3, 4)
    assert read_sheet(csv_of(*rows, (ONE, CAFE, "13/04/2026"))).entries[0].fields["valid_from"] == date(2026, 4, 3)


def test_optional_columns_reach_every_phrasing():
    header = ("Key", *HEADER, "Groups", "Audience", "URL", "Not this question", "Source document", "Quote", "Owner")
    row = ("fee", *FEE, "sales; risk", "Customers", "https://example.com/a", "Fine?", "terms", "seven", "Finance")
    sheet = read_sheet(csv_of(header, row, ("", "Cost?", FEE[1])))
    assert sheet.entries[0].content().stored() == {
        "questions": [FEE[0], "Cost?"],
        "not_questions": ["Fine?"],
        "answer": "007",
        "audience": "customer",
        "groups": ["sales", "risk"],
        "evidence": {"document": "terms", "quote": "seven"},
        "link": "https://example.com/a",
    }
    assert sheet.notes == ["The column “Owner” is not carried over."]


def test_one_question_may_have_an_answer_for_each_group_and_period():
    rows = "Fee?,1,sales,,\nFee?,2,risk,,\nFee?,3,,,2026-12-31\nFee?,4,,2027-01-01,\n"
    assert len(read(f"Question,Answer,Groups,From,Until\n{rows}")) == 4


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("Q,A,From\nFee?,Ten,03/04/2026", "Row 2: First day: “03/04/2026” could have the day or the month first."),
        ("Q,A,From\nFee?,Ten,April 2026", "Row 2: First day: “April 2026” is not a real, whole date."),
        ("Q,A,From\nFee?,Ten,31/02/2026", "Row 2: First day: “31/02/2026” is not a real"),
        ("Q,A,From,Until\nFee?,Ten,2026-02-01,2026-01-01", "Row 2: Last day: The last day is before the first."),
        ('Q,A\nFee?,"Ten\nor so"\n\nfee,Nine', "Row 4: “fee” has another answer in row 2."),
        ("Key,Q,A\na,Fee?,Ten\na,Cost?,Nine", "Row 3: It has the same key as row 2, but another answer."),
        (
            "Key,Q,A,Groups\na,Fee?,Ten,x\na,Cost?,Ten,y",
            "Row 3: It belongs with row 2, but differs from it in “Groups”",
        ),
        ("Key,Q,A\nthe fee,Fee?,Ten", "Row 2: “the fee” cannot be a key."),
        ("Q,A\nFee?,Ten\n\nCost?,", "Row 4: “Cost?” has no answer."),
        ("ID,Q,A\n1,Fee?,Ten\n2,Cost?,", "Row 3: “Cost?” has no answer."),
        ("Q,A\nFee?,Ten\n,Nine", "Row 3: It has no question."),
        ("Q,A\nFee?,Ten, or nine", "Row 2: It has more cells than the header."),
        ("Q,A,Audience\nFee?,Ten,VIP", "Row 2: Audience: “VIP” is no audience."),
        ("Q,A,Link\nFee?,Ten,javascript:x", "Row 2: Link: This should be a web address"),
        (workbook(HEADER, ("Fee?", "=1+1")), "Row 2: “Answer” holds a formula with no saved result."),
        (workbook(HEADER, ("Fee?", "#REF!")), "Row 2: “Answer” holds the error #REF!."),
        ('[{"question": "Fee?", "answer": ["a", "b"]}]', "Entry 1: “answer” should be one text."),
        ('{"messages": []}\n\n{"q": "Fee?"}', "Line 1: Its messages are not one question and then one answer.\nLine 3"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_doubt_names_the_row_and_the_cause(data, message):
    assert faults(read_sheet(data.encode() if isinstance(data, str) else data)).startswith(message)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\nFee?,Ten\n", "No header was found. Row 2 has “Fee.,Ten”"),
        (b"Q,Answer,Response\nFee?,Ten,Nine", "Row 1 has both “Answer” and “Response”"),
        (b'Q,A\nFee?,"Ten\nCost?,Nine\n', "Row 2 has a quote that is never closed"),
        (b"Q,A\n", "no questions"),
        (b"", "no text"),
        (b'{"qna": [}', "Line 1 is not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"%PDF-1.7", "not text"),
        (workbook(HEADER)[:500], "damaged"),
        (zipped({"a.pdf": ""}), "must hold"),
        (b"Q,A\n" + b"a,b\n" * 50_000, "limit of 50,000"),
        (b" " * (MOST_BYTES + 1), "limit of 20 MB"),
    ],
)
def test_unreadable_file_is_refused(data, message):
    with pytest.raises(Problem, match=message):
        read_sheet(data)


@pytest.mark.parametrize("other", ["Café", "café.", "\uff43afé"])
def test_group_spelled_two_ways_does_not_part_an_item_in_silence(other):
    sheet = read_sheet(f"Q,A,Groups\nFee?,Ten.,café\nCost?,Ten.,{other}".encode())
    assert faults(sheet) == f"Row 3: Groups: “{other}” is written “café” in row 2. Write it one way."


def test_accent_typed_as_its_own_character_names_the_same_group():
    assert read("Q,A,Groups\nFee?,Ten.,café\nCost?,Ten.,cafe\u0301") == [(["Fee?", "Cost?"], "Ten.")]


def test_too_many_answers_are_refused(monkeypatch):
    monkeypatch.setattr(entries, "MOST_ITEMS", 1)
    with pytest.raises(Problem, match="more answers than the limit"):
        read_sheet(csv_of(HEADER, *ROWS))


AZURE = [
    ("Question", "Answer", "Source", "Metadata", "SuggestedQuestions", "IsContextOnly", "Prompts", "QnaId"),
    ("Fee?", r'"Ten" dollars\n\na year.', "Editorial", "tier:gold", "[]", "False", '[{"qnaId":2}]', "1"),
    ("Cost?", r'"Ten" dollars\n\na year.', "Editorial", "tier:gold", "[]", "False", '[{"qnaId":2}]', "1"),
    ("Yes", "Then call us.", "Editorial", "", "[]", "True", "[]", "2"),
]
AZURE_TSV = "\r\n".join(map("\t".join, AZURE)).encode("utf-8-sig")
PAIR = (["Fee?", "Cost?"], '"Ten" dollars\n\na year.')


def azure_json(dialog):
    first = {"id": 1, "questions": PAIR[0], "answer": PAIR[1], "metadata": {"tier": "gold"}}
    second = {"id": 2, "questions": ["Yes"], "answer": "Then call us.", dialog: {"isContextOnly": True}}
    return [first | {dialog: {"isContextOnly": False, "prompts": [{"qnaId": 2}]}}, second]


@pytest.mark.parametrize(
    "data",
    [
        AZURE_TSV,
        csv_of(*AZURE, separator="\t"),
        workbook(*AZURE),
        zipped({"QnAs.tsv": AZURE_TSV, "Settings.tsv": "Key\tValue\n", "Synonyms.tsv": ""}),
        zipped({"project.xlsx": workbook(*AZURE)}),
        json.dumps({"Assets": {"Qnas": azure_json("dialog")}}).encode(),
        json.dumps({"qnaDocuments": azure_json("context")}).encode(),
    ],
    ids=["tsv", "tsv saved again", "excel", "zip of tsv", "zip of excel", "json", "qna maker"],
)
def test_azure_export_says_what_is_lost(data):
    assert read(data) == [PAIR]
    notes = " ".join(read_sheet(data).notes)
    assert all(words in notes for words in ("metadata", "follow-up prompts", "only as a follow-up", "Markdown"))


def test_qnabot_exports():
    item = {"qid": "Fee.001", "q": PAIR[0], "a": PAIR[1], "type": "qna", "l": "hook", "clientFilterValues": "staff"}
    data = json.dumps({"qna": [item, {"qid": "Quiz.1", "type": "quiz", "question": "Ready?"}]}).encode()
    book = workbook(("qid", "question1", "question2", "answer", "markdown"), ("Fee.001", *PAIR[0], PAIR[1], "*Ten*"))
    assert read(data) == read(book) == [PAIR]
    assert read_sheet(data).entries[0].key == read_sheet(book).entries[0].key == "Fee.001"
    assert all(words in " ".join(read_sheet(data).notes) for words in ("Lambda", "client filters", "quizzes"))


def test_dify_exports():
    said = [("system", ""), ("user", ONE), ("assistant", CAFE)]
    annotation = json.dumps({"messages": [{"role": role, "content": text} for role, text in said]})
    segments = [{"content": ONE, "answer": CAFE, "enabled": True}, {"content": "Old?", "answer": "x", "enabled": False}]
    table = csv_of(("问题", "答案"), (ONE, CAFE), encoding="utf-8-sig")
    assert read(annotation) == read(json.dumps({"data": segments})) == read(table) == [([ONE], CAFE)]
    assert read("question,answer\nquestion1,answer1\n") == [(["question1"], "answer1")]


def test_dry_run_prints_a_line_for_each_item_without_a_database(tmp_path):
    (file := tmp_path / "faq.csv").write_bytes(csv_of(HEADER, *ROWS))
    result = CliRunner().invoke(qa, ["import", str(file), "--agent", "desk", "--dry-run"], catch_exceptions=False)
    assert list(map(json.loads, result.stdout.splitlines())) == [{"questions": q, "answer": a} for q, a in CLEAN]
