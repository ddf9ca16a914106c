import pytest

from kb.accounts.models import Group
from kb.audit.models import Event
from kb.errors import Forbidden, Problem
from kb.packs.importing import Outcome, import_pack
from kb.review import kinds, publishing
from kb.review.models import Approval, Item, Publication, Revision, State
from kb.review.scope import scope_for
from tests.content import draft, publish
from tests.packs.sample import DATASHEET, ITEMS, PACK, changed, files_in, one_answer, published

SHORTER_COVER = DATASHEET.replace("2 years", "18 months")


def item(key):
    return Item.objects.get(key=key)


def served(user, slug="shop"):
    return set(Revision.objects.servable(scope_for(user, slug)).values_list("item__key", flat=True))


def test_without_publish_everything_is_a_draft(load):
    assert load().outcomes == {Outcome.DRAFTED: ITEMS}
    assert set(Revision.objects.values_list("state", flat=True)) == {State.DRAFT}
    assert published() == {}


def test_submit_fills_the_queue_and_a_reviewer_can_approve_it_all(load, person):
    reviewer = person("r", roles=["reviewer"], groups=["sales", "buyers"], attributes={"clearance": ["confidential"]})
    assert load(submit=True).outcomes == {Outcome.SUBMITTED: ITEMS}
    assert published() == {}
    for revision in Revision.objects.order_by("submitted_at"):
        publishing.approve(revision, actor=reviewer, seen_hash=revision.content_hash)
    assert len(published()) == ITEMS


def test_publish_serves_what_the_asker_may_see_and_claims_no_approval(load, asker):
    assert load(publish=True).outcomes == {Outcome.PUBLISHED: ITEMS}
    assert served(asker) == {"warranty", "erp", "sold", "old", "review"}
    assert set(Publication.objects.values_list("reason", flat=True)) == {Publication.Reason.IMPORTED}
    assert not Approval.objects.exists()


@pytest.mark.parametrize("options", [{}, {"submit": True}, {"publish": True}])
def test_a_second_import_changes_nothing(load, data_folder, options):
    load(**options)
    before = Event.objects.count(), files_in(data_folder)
    assert load(**options).outcomes == {Outcome.UNCHANGED: ITEMS}
    assert (Event.objects.count(), files_in(data_folder)) == before


@pytest.mark.parametrize("first", [{}, {"submit": True}])
def test_publish_publishes_the_drafts_of_an_earlier_import(load, first):
    load(**first)
    load(publish=True)
    assert len(published()) == Revision.objects.count() == ITEMS


def test_only_what_changed_gets_a_revision(load):
    load(publish=True)
    imported = load(changed("Two years.", "24 months."), publish=True)
    assert imported.outcomes == {Outcome.PUBLISHED: 1, Outcome.UNCHANGED: ITEMS - 1}
    assert published()["qa", "warranty"]["answer"] == "24 months."


def test_going_back_withdraws_the_draft_of_an_earlier_import(load):
    load(one_answer(), publish=True)
    load(one_answer("Never."), submit=True)
    load(one_answer())
    assert item("open").open() is None


def test_a_group_that_does_not_exist_yet_is_enforced(load, outsider, person):
    load(one_answer() + "  groups: [night shift]\n", publish=True)
    assert Group.objects.filter(name="night shift").exists()
    assert served(outsider) == set()
    assert served(person("owl", groups=["night shift"])) == {"open"}


@pytest.mark.parametrize("first", [{}, {"publish": True}])
def test_what_was_in_the_bundle_stays(load, first):
    load(one_answer(key="first"), **first)
    load(one_answer(key="second"), publish=True)
    assert published()["agent", "shop"]["bundle"] == {"qa": ["first", "second"]}


def test_another_agents_item_is_shared_freely_but_changed_only_with_overwrite(load, outsider):
    load(one_answer(), publish=True)
    load(one_answer(slug="kiosk"), publish=True)
    assert served(outsider, "kiosk") == {"open"}
    with pytest.raises(Problem, match=r"qa item 'open': The agent 'shop' uses this item too.*--overwrite"):
        load(one_answer("Never.", slug="kiosk"))
    load(one_answer("Never.", slug="kiosk"), publish=True, overwrite=True)
    assert published()["qa", "open"]["answer"] == "Never."


def test_what_another_agent_rests_on_is_guarded_even_outside_its_bundle(load):
    load(publish=True)
    publish(kinds.AGENT, "kiosk", name="Kiosk", bundle={"sql": ["sold"]})
    with pytest.raises(Problem, match="sources item 'erp': The agent 'kiosk' uses this item too"):
        load(changed("        row_filter: {column: country, attribute: countries}\n", ""), publish=True)


@pytest.mark.parametrize("options", [{}, {"publish": True}])
def test_an_unchanged_item_that_would_be_suspended_fails_the_import(load, data_folder, options):
    load(publish=True)
    before = published(), files_in(data_folder)
    with pytest.raises(Problem, match=r"qa item 'warranty', field evidence\.quote"):
        load(PACK, SHORTER_COVER, **options)
    assert (published(), files_in(data_folder)) == before


def test_an_item_that_is_suspended_on_the_way_is_published_again(load):
    load(publish=True)
    load(changed("quote: 2 years", "quote: 18 months"), SHORTER_COVER, publish=True)
    assert len(published()) == ITEMS


def test_suspending_an_item_outside_the_pack_is_reported(load):
    load(publish=True)
    evidence = {"document": "datasheet", "quote": "2 years"}
    publish(kinds.QA, "extra", agent="shop", questions=["How long?"], answer="Two.", evidence=evidence)
    [warning] = load(changed("quote: 2 years", "quote: 18 months"), SHORTER_COVER, publish=True).warnings
    assert "extra is not in this pack, and is now suspended" in warning


def test_a_retired_item_comes_back_only_with_overwrite(load, reviewer):
    load(one_answer(), publish=True)
    publishing.retire(item("open").live(), actor=reviewer, reason="Wrong.")
    imported = load(one_answer(), publish=True)
    assert imported.outcomes[Outcome.LEFT_RETIRED] == 1
    assert "stays so" in imported.warnings[0]
    with pytest.raises(Problem, match="was retired"):
        load(one_answer("Never."), publish=True)
    assert item("open").live() is None
    load(one_answer(), publish=True, overwrite=True)
    assert item("open").live()


def test_a_persons_draft_is_never_replaced(load, author):
    load(one_answer(), publish=True)
    theirs = draft(kinds.QA, "open", by=author, questions=["Are you open?"], answer="On weekdays.")
    assert load(one_answer(), publish=True).outcomes == {Outcome.UNCHANGED: 2}
    with pytest.raises(Problem, match="qa item 'open': author is working on revision 2"):
        load(one_answer("Never."), publish=True, overwrite=True)
    assert item("open").open().content_hash == theirs.content_hash


def test_an_interrupted_import_leaves_nothing(load, data_folder):
    def interrupt(progress):
        if progress.startswith("Workflows"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(publish=True, say=interrupt)
    assert (Item.objects.count(), files_in(data_folder)) == (0, [])


def test_only_the_operator_imports(admin, write_pack):
    with pytest.raises(Forbidden):
        import_pack(write_pack(), actor=admin)


def test_superseding_a_document_that_is_not_here_is_a_warning(load):
    imported = load(PACK.replace("supersedes: old", "supersedes: older"), publish=True)
    assert [warning for warning in imported.warnings if "supersedes 'older', but there is no such" in warning]
