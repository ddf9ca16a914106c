import io
import zipfile

import pytest
from click.testing import CliRunner

from kb.audit.chain import verify
from kb.cli.qa import qa
from kb.curated_qa.sheets.exporting import export_sheet
from kb.curated_qa.sheets.importing import import_sheet
from kb.curated_qa.sheets.reading import read_sheet
from kb.errors import Forbidden, Problem
from kb.review import kinds, publishing
from kb.review.models import Item, Revision, State
from tests.content import draft, publish
from tests.curated_qa.sheets.files import edited
from tests.documents.samples import stored

pytestmark = pytest.mark.usefixtures("agent")
FEE = {"questions": ["Fee?", "Cost?"], "answer": "Ten."}
LIMITS = {"groups": ["sales"], "valid_until": "2099-01-01", "link": "https://example.com/", "audience": "customer"}


@pytest.fixture
def load(author):
    def run(data, actor=author, agent="desk"):
        return import_sheet(data.encode() if isinstance(data, str) else data, "faq.csv", agent=agent, actor=actor)

    return run


def test_rows_become_drafts_that_join_the_agent_once(load, author):
    text = "Question,Answer\nFee?,Ten.\nCost?,Ten.\n費用は?,十。\n"
    first, second = load(text).drafts
    assert (first.content, first.joins, first.state, first.author) == (FEE, ["desk"], State.DRAFT, author)
    assert list(second.contributors.all()) == [author]
    again = load(text)
    assert (again.drafts, again.waiting, again.summary) == ([], [first, second], "0 new, 0 changed, 2 unchanged")
    assert load(text.replace("十", "九")).drafts == [second]
    assert verify()


@pytest.mark.parametrize("text", ["Q,A\nfee,Nine.\nPrice?,Nine.", "Key,Q,A\nfee,fee,Nine.\nfee,Price?,"])
def test_correction_keeps_what_the_sheet_has_no_column_for(load, text):
    published = publish(kinds.QA, "fee", **FEE, **LIMITS, not_questions=["Fine?"])
    (changed,) = load(text).drafts
    assert (changed.item, changed.number, changed.joins) == (published.item, 2, [])
    assert changed.content == published.content | {"questions": ["fee", "Price?"], "answer": "Nine."}


def test_empty_cell_clears_its_field(load):
    draft(kinds.QA, "fee", by=None, joins=["desk"], **FEE, **LIMITS)
    (changed,) = load("Q,A,Link\nFee?,Ten.,\nCost?,Ten.,", actor=Revision.objects.last().author).drafts
    assert "link" not in changed.content
    assert changed.groups == ["sales"]


def test_restriction_follows_a_question_that_gets_its_own_answer(load, author):
    draft(kinds.QA, "fee", by=author, joins=["desk"], **FEE, **LIMITS)
    split, kept = load("Q,A\nFee?,Nine.\nCost?,Ten.").drafts
    assert (kept.item.key, split.number, split.groups) == ("fee", 1, ["sales"])


def test_questions_of_two_items_do_not_merge_across_a_restriction(load, author):
    draft(kinds.QA, "open", by=author, joins=["desk"], questions=["Fee?", "Price?"], answer="Ten.")
    draft(kinds.QA, "shut", by=author, joins=["desk"], questions=["Cost?"], answer="Six.", groups=["sales"])
    with pytest.raises(Problem, match="Row 2: Its questions belong to two items, open and shut"):
        load("Q,A\nFee?,Nine.\nPrice?,Nine.\nCost?,Nine.")


def test_someone_elses_revision_is_left_alone(load, person):
    publish(kinds.QA, "fee", **FEE)
    theirs = draft(kinds.QA, "fee", by=person("other", roles=["author"]), **FEE | {"answer": "Eight."})
    assert load("Q,A\nFee?,Ten.\nCost?,Ten.").drafts == []
    with pytest.raises(Problem, match="Row 3: Someone else is working on this item"):
        load("Q,A\nNew?,New.\nFee?,Nine.")
    assert Revision.objects.of(kinds.QA).latest("pk").content_hash == theirs.content_hash


def test_hidden_item_is_neither_matched_nor_exported(load, author):
    publish(kinds.QA, "fee", **FEE, groups=["board"])
    draft(kinds.QA, "theirs", **FEE)
    assert export_sheet("desk", actor=author, drafts=True).items == 0
    assert load("Q,A\nFee?,Nine.").drafts[0].number == 1
    for key in ("fee", "theirs"):
        with pytest.raises(Problem, match=f"Row 2: The key “{key}” is taken"):
            load(f"Key,Q,A\n{key},Other?,Six.")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Fee?,Ten.,slaes,,", "Groups: There is no group “slaes”"),
        ("Fee?,Ten.,board,,", "Groups: This restriction would shut you out"),
        ("Fee?,Ten.,,terms,ten", "Source document: There is no item 'terms'|Evidence: There is no item 'terms'"),
        ("Fee?,Ten.,,,ten", "Source document: This field is required"),
    ],
)
def test_one_faulty_row_stores_nothing(load, person, row, message):
    person("director", groups=["board"])
    with pytest.raises(Problem, match=f"Row 3: ({message})"):
        load(f"Q,A,Groups,Source document,Quote\nGood?,Good.,,,\n{row}")
    assert not Item.objects.filter(kind=kinds.QA).exists()


def test_operator_makes_no_group_out_of_a_misspelling(author, operator):
    with pytest.raises(Problem, match=r"Row 2: Groups: There is no group “Sales”\. Write it as “sales”"):
        import_sheet(b"Q,A,Groups\nFee?,Ten.,Sales", "faq.csv", agent="desk", actor=operator)


def test_question_cannot_be_taken_from_another_item(load, author):
    draft(kinds.QA, "fee", by=author, joins=["desk"], **FEE)
    draft(kinds.QA, "fine", by=author, joins=["desk"], questions=["Fine?"], answer="Six.")
    with pytest.raises(Problem, match=r"Row 2: “Cost\?” has another answer in the item fee"):
        load("Key,Q,A\nfine,Cost?,Six.")


def test_only_an_author_imports_and_only_into_their_agents(load, reviewer):
    publish(kinds.AGENT, "board", name="Board", groups=["board"])
    with pytest.raises(Forbidden):
        load("Q,A\nFee?,Ten.", actor=reviewer)
    with pytest.raises(Problem, match="no published agent 'board'"):
        load("Q,A\nFee?,Ten.", agent="board")


AWKWARD = [
    "=HYPERLINK(A1)",
    "+61 2",
    "  padded\t\n",
    "a\r\nb\rc\x0b\x1b\u2028\uffff",
    "_x000D_ _x005F_ x005F_ _x0041\x01",
    "007",
    "#N/A",
    "<r>&amp;</r>",
    "😀" * 100,
    "Yes",
    "Yes",
]


def test_export_imports_again_to_the_byte(load, operator):
    contents = [{"questions": [f"={n} | a?; b?", "[1]"], "answer": text} for n, text in enumerate(AWKWARD)]
    contents[0] |= LIMITS | {"groups": ["Risk, legal"], "valid_from": "1800-01-01", "not_questions": ["- Fine?"]}
    contents[1] |= {"questions": [f"{n} {'x' * 900}" for n in range(70)]}
    written = [draft(kinds.QA, f"{n:03}", joins=["desk"], **content) for n, content in enumerate(contents)]
    data = export_sheet("desk", actor=operator, drafts=True).data
    assert [(each.key, each.content().stored()) for each in read_sheet(data).entries] == [
        (each.item.key, each.content) for each in written
    ]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    draft(kinds.QA, "lines", joins=["desk"], questions=["Two\nlines?", "Twice?", "Twice?"], answer="Two.")
    assert load(export_sheet("desk", actor=operator, drafts=True).data, actor=operator).drafts == []


def test_old_export_does_not_undo_a_later_change(load, author):
    publish(kinds.QA, "fee", **FEE)
    retired = publish(kinds.QA, "old", questions=["Old?"], answer="Old.")
    data = export_sheet("desk", actor=author).data
    later = publish(kinds.QA, "fee", **FEE | {"answer": "Nine."})
    publishing.retire(retired, actor=later.author, reason="Out of date")
    assert load(data).drafts == []
    with pytest.raises(Problem, match="Row 2: The item has changed since this file was exported"):
        load(edited(data, B2="Price?"))
    fresh = export_sheet("desk", actor=author)
    assert fresh.items == 1
    assert load(edited(fresh.data, C2="Eight.")).drafts[0].content == FEE | {"answer": "Eight."}


def test_hidden_evidence_stays_out_of_the_export_and_on_the_item(load, author):
    publish(kinds.DOCUMENT, "minutes", **stored("The fee is ten."), groups=["board"])
    evidence = {"document": "minutes", "quote": "fee is ten"}
    publish(kinds.QA, "fee", **FEE, evidence=evidence)
    data = export_sheet("desk", actor=author).data
    assert read_sheet(data).entries[0].fields.items() >= {"document": "(restricted)", "quote": ""}.items()
    assert load(edited(data, C2="Ten dollars.")).drafts[0].content["evidence"] == evidence


def test_commands_import_submit_and_export(tmp_path):
    def kb(*words):
        return CliRunner().invoke(qa, [*map(str, words), "--agent", "desk"], catch_exceptions=False).stdout

    (file := tmp_path / "faq.csv").write_text("Q,A,From\nFee?,Ten.,03/04/2026")
    assert "1 new" in kb("import", file, "--dates", "day-first")
    assert "1 unchanged" in kb("import", file, "--dates", "day-first", "--submit")
    revision = Revision.objects.of(kinds.QA).get()
    assert (revision.state, revision.content["valid_from"]) == (State.SUBMITTED, "2026-04-03")
    assert "Wrote 1 answer " in kb("export", tmp_path / "out.xlsx", "--drafts")
    assert "0 new, 0 changed, 1 unchanged" in kb("import", tmp_path / "out.xlsx")
    with pytest.raises(Problem, match="exists"):
        kb("export", tmp_path / "out.xlsx")
