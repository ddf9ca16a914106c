from pathlib import Path

import pytest

from kb.audit.models import Event
from kb.errors import Problem
from kb.packs.importing import import_pack
from kb.review.models import Item
from tests.packs.sample import PACK, changed, files_in, one_answer, published


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", "line 1, field format: This version reads only format 1"),
        ("format: 1\n", "", "field format: This field is required"),
        ("qa:", "faq:", "line 3, field faq: There is no such field"),
        ("name: Shop", "name: Shop, bundle: {}", "the agent, field bundle: There is no such field"),
        ("slug: shop, ", "", "the agent, field slug: This field is required"),
        ("Europe/Oslo", "Oslo", "line 2, the agent, field timezone: 'Oslo' is not a time zone"),
        ("groups: [buyers]", "group: [buyers]", "line 13, qa item 'offer', field group: There is no such field"),
        ("groups: [buyers]", "groups: buyers", "qa item 'offer', field groups:"),
        ("title: Datasheet", "title: Data, sheet", "field sheet: .* put quotes around that text"),
        ("row_filter:", "rowfilter:", "line 19, sources item 'erp', field tables.orders.rowfilter: There is no"),
        ("key: offer", "key: warranty", "line 8, qa item 'warranty', field key: .* twice, first on line 4"),
        ("- key: offer\n   ", "-", "qa item 2, field key: This field is required"),
        ("    answer: No\n", "", "qa item 'offer', field answer: This field is required"),
        ("2020-12-31", "31/12/2020", "line 12, qa item 'offer', field valid_until:"),
        ("2020-12-31", "2019-12-31", "field valid_until: The last day is before the first"),
        ("docs/old.md", "docs/gone.md", "documents item 'old', field file: There is no file 'docs/gone.md'"),
        ("docs/old.md", "../outside.md", "field file: There is no file '../outside.md' inside the pack's folder"),
        ("docs/old.md", "erp.sqlite", "field file: Files of type .sqlite cannot be read"),
        ("///erp.sqlite", "///docs/old.md", "sources item 'erp', field url: .* not a SQLite database"),
        ("sqlite:///erp.sqlite", "${PACK_TEST_UNSET}", "field url: The environment variable PACK_TEST_UNSET"),
        ("url: sqlite:///erp.sqlite", "location: other.sqlite", "field location: There is no such field"),
        ("file: docs/old.md", "file: docs/old.md, supersedes: datasheet", "field supersedes: .* supersede itself"),
        ("document: datasheet", "document: sheet", "qa item 'warranty', field evidence.document:"),
        ("6,000 boils", "7,000 boils", "line 7, qa item 'warranty', field evidence.quote: These words are not in"),
        ("source: erp", "source: crm", "templates item 'sold', field source: There is no data source 'crm'"),
        ("SUM(units)", "SUM(margin)", "templates item 'sold', field sql: .*margin"),
        ("kind: qa, key: warranty", "kind: qa, key: gone", "workflows item 'review', field steps.1: .*'gone'"),
    ],
)
def test_a_malformed_pack_is_named_before_any_indexing_and_loads_nothing(
    load, data_folder, tmp_path, old, new, message
):
    (tmp_path / "outside.md").write_text("Not part of any pack.")
    said = []
    with pytest.raises(Problem, match=f"pack.yaml, .*{message}"):
        load(changed(old, new), publish=True, say=said.append)
    assert not any("indexing" in line for line in said)
    assert (Item.objects.count(), Event.objects.count(), files_in(data_folder)) == (0, 0, [])


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("", "has no text"),
        ("# Only a comment", "should be a set of named fields"),
        ("format: 1\nagent: {slug: a, name: A}\nqa: {key: a}", "field qa: This should be a list"),
        ("format: 1\nagent: {slug: a, name: A}\nqa: [text]", "qa item 1: This should be a set of named fields"),
        pytest.param("#" * 5_000_001, "larger than the limit of 5 MB", id="large"),
    ],
)
def test_a_file_that_is_no_pack_is_refused(load, manifest, message):
    with pytest.raises(Problem, match=f"pack.yaml.*{message}"):
        load(manifest)


def test_a_folder_without_a_manifest_is_refused(operator, tmp_path):
    with pytest.raises(Problem, match=r"pack\.yaml is missing"):
        import_pack(tmp_path, actor=operator)


def test_a_link_out_of_the_folder_is_not_followed(operator, write_pack, tmp_path):
    folder = write_pack(changed("docs/old.md", "docs/link.md"))
    (tmp_path / "outside.md").write_text("Not part of any pack.")
    (folder / "docs" / "link.md").symlink_to(tmp_path / "outside.md")
    with pytest.raises(Problem, match="inside the pack's folder"):
        import_pack(folder, actor=operator)


def test_text_stays_text_and_the_schema_converts_the_rest(load):
    load(PACK, publish=True)
    live = published()
    assert live["qa", "offer"]["answer"] == "No"
    assert live["qa", "warranty"]["evidence"]["quote"] == "2 years or 6,000 boils"
    assert live["source", "erp"]["tables"]["orders"]["columns"]["country"]["values"] == {"NO": ["Norway"]}
    assert live["document", "datasheet"]["metadata"] == {"edition": "1.10"}
    assert live["agent", "shop"]["fiscal_year_starts"] == 7
    assert live["sql", "sold"]["parameters"]["most"] == {"type": "integer", "min": 1, "max": 10, "default": 5}
    assert live["sql", "sold"]["parameters"]["country"]["optional"] is True


def test_a_key_and_a_slug_may_be_all_digits(load):
    load(one_answer(slug="2026", key="007"), publish=True)
    assert published()["agent", "2026"]["bundle"] == {"qa": ["007"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(load, encoding, newline):
    load(one_answer("|\n    Café’s open.\n    €5").replace("\n", newline).encode(encoding), publish=True)
    assert published()["qa", "open"]["answer"] == "Café’s open.\n€5\n"


def test_the_manuals_example_imports(operator, write_pack):
    manual = (Path(__file__).parents[2] / "docs" / "packs.md").read_text()
    folder = write_pack(manual.split("```yaml\n")[1].split("```")[0])
    (folder / "docs" / "datasheet.md").rename(folder / "docs" / "manual.md")
    import_pack(folder, actor=operator, publish=True)
    assert {key for _, key in published()} == {"shop", "manual", "cover", "erp", "sold", "review"}
