import pytest
from django.db import transaction

from kb.audit.models import Event, Happening
from kb.errors import Forbidden, Problem
from kb.packs.exporting import export_pack
from kb.packs.importing import Outcome, import_pack
from kb.review import kinds, publishing
from kb.review.models import Item
from tests.content import draft, publish
from tests.packs.sample import ITEMS, files_in, one_answer, published


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def round_trip(operator, out, data_folder):
    """Runs `build`, exports, forgets everything, and imports. Returns what was published before and after."""

    def run(build, slug="shop"):
        with transaction.atomic():
            build()
            before = published()
            export_pack(slug, out, actor=operator)
            transaction.set_rollback(True)
        for file in files_in(data_folder):
            file.unlink()
        assert published() == {}
        import_pack(out, actor=operator, publish=True)
        return before, published()

    return run


def retire(key, operator):
    publishing.retire(Item.objects.get(key=key).live(), actor=operator, reason="No longer true.")


def test_an_export_imports_as_equal_content(load, round_trip):
    before, after = round_trip(lambda: load(publish=True))
    assert len(before) == ITEMS
    assert after == before


def test_an_export_is_audited_and_changes_nothing_where_it_came_from(load, operator, out):
    load(publish=True)
    assert export_pack("shop", out, actor=operator).items == ITEMS - 1
    assert len(Event.objects.get(happening=Happening.EXPORTED).details["revisions"]) == ITEMS - 1
    assert import_pack(out, actor=operator, publish=True).outcomes == {Outcome.UNCHANGED: ITEMS}


def test_an_answer_stays_byte_for_byte(round_trip):
    answer = "  No\r\n\tcafe\u0301 #1: “1.10” \u2028\x85 \n\n"

    def build():
        publish(kinds.AGENT, "shop", name="Shop")
        publish(kinds.QA, "odd", agent="shop", questions=["null"], answer=answer)

    _, after = round_trip(build)
    assert after["qa", "odd"] == {"questions": ["null"], "answer": answer}


def test_what_the_bundle_rests_on_travels_without_joining_it(load, round_trip):
    def build():
        load(publish=True)
        publish(kinds.AGENT, "kiosk", name="Kiosk", mode="grounded", bundle={"workflow": ["review"]})

    before, after = round_trip(build, "kiosk")
    assert after["agent", "kiosk"]["bundle"] == {"workflow": ["review"]}
    del before["agent", "shop"], before["qa", "offer"]
    assert after == before


def test_a_retired_document_stays_superseded_and_out_of_reach(load, round_trip, operator):
    def build():
        load(publish=True)
        retire("old", operator)

    _, after = round_trip(build)
    assert after["document", "datasheet"]["supersedes"] == "old"
    assert after["agent", "shop"]["bundle"]["document"] == ["datasheet"]


def test_drafts_and_retired_items_are_left_out(load, operator, out):
    load(one_answer("Retired words.", key="gone"), publish=True)
    load(one_answer("Published words."), publish=True)
    retire("gone", operator)
    draft(kinds.QA, "open", questions=["Are you open?"], answer="Draft words.")
    assert export_pack("shop", out, actor=operator).items == 1
    text = (out / "pack.yaml").read_text()
    assert [words in text for words in ("Published", "Retired", "Draft")] == [True, False, False]


def test_a_suspended_item_stops_the_export(load, operator, out):
    load(publish=True)
    retire("datasheet", operator)
    with pytest.raises(Problem, match=r"is suspended.*mend or retire"):
        export_pack("shop", out, actor=operator)
    assert not out.exists()


def test_a_missing_file_stops_the_export_and_leaves_nothing(load, operator, out, data_folder):
    load(publish=True)
    files_in(data_folder / "files")[0].unlink()
    with pytest.raises(Problem, match=r"cannot be exported.*missing"):
        export_pack("shop", out, actor=operator)
    assert files_in(out) == []


def test_refusals(load, operator, admin, out):
    load(one_answer(), publish=True)
    with pytest.raises(Problem, match="no published agent 'kiosk'"):
        export_pack("kiosk", out, actor=operator)
    with pytest.raises(Forbidden):
        export_pack("shop", out, actor=admin)
    out.mkdir()
    (out / "notes.txt").write_text("Mine.")
    with pytest.raises(Problem, match="not an empty folder"):
        export_pack("shop", out, actor=operator)
