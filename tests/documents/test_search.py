from datetime import UTC, datetime

import pytest

from kb.documents import keywords, vectors
from kb.documents import search as searching
from kb.documents.models import Chunk
from kb.documents.search import neighbours, search
from kb.jobs.queue import no_progress
from kb.review import kinds, publishing
from tests.content import submitted
from tests.documents.samples import CARE, publish_document, stored

pytestmark = pytest.mark.usefixtures("agent")


def care(weeks):
    return f"Descale the kettle every {weeks} weeks."


def found(scope, question="How often should I descale?"):
    return {passage.document for passage in search(scope, question)}


@pytest.mark.parametrize("exact_up_to", [0, 1000])
def test_only_servable_documents_are_searched(scope, outsider, person, reviewer, monkeypatch, exact_up_to):
    monkeypatch.setattr(vectors, "EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(vectors, "LEAST_SHARE", 0)
    # Each has its own number, since a copy would be left out whether or not it is servable.
    publish_document("open", care(1))
    publish_document("sales", care(2), groups=["sales"])
    publish_document("secret", care(3), sensitivity="confidential")
    publish_document("future", care(4), effective="2999-01-01")
    publish_document("elsewhere", care(5), agent="none")
    publishing.retire(publish_document("retired", care(6)), actor=reviewer, reason="Out of date")
    submitted(kinds.DOCUMENT, "open", **stored("Descale daily."))
    assert found(scope()) == {"open", "sales"}
    assert found(scope(outsider), "limescale") == {"open"}
    assert found(scope(person("cleared", attributes={"clearance": ["restricted"]}))) == {"open", "secret"}
    assert {passage.version for passage in search(scope(), "descale daily")} == {1}


def test_superseded_document_is_dropped_from_the_effective_day_for_everyone(scope, outsider):
    publish_document("old", care(1))
    publish_document("new", care(2), supersedes="old", effective="2030-01-01", groups=["sales"])
    before, after = datetime(2029, 6, 1, tzinfo=UTC), datetime(2030, 6, 1, tzinfo=UTC)
    assert found(scope(now=before)) == {"old"}
    assert found(scope(now=after)) == {"new"}
    assert found(scope(outsider, now=after)) == set()


@pytest.mark.parametrize("typed", ["KT-47", "kt47", "KT 47", "kt‑47's"])
def test_keywords_find_a_code_however_it_is_typed(typed):
    revision = publish_document("parts", "\n\n".join(f"# Part\n\nThe KT-{n} has a fuse." for n in range(40, 50)))
    sizes = revision.stored_text
    best = keywords.best_matches(f"fuse of the {typed}", [revision.pk], sizes.chunk_count, sizes.term_count, 1)
    assert Chunk.objects.get(pk=best[0]).text == "The KT-47 has a fuse."


def test_vectors_of_another_model_are_not_compared_until_reembedded():
    revision = publish_document("care", CARE)
    Chunk.objects.update(model="an-older-model", embedding=[1, 0, 0])
    assert vectors.nearest("limescale", [revision.pk], 2, 1) == []
    assert (vectors.reembed(no_progress), vectors.reembed(no_progress)) == (2, 0)
    assert (
        Chunk.objects.get(pk=vectors.nearest("removing limescale", [revision.pk], 2, 1)[0]).headings[-1] == "Descaling"
    )


def test_hidden_passages_take_no_place_in_either_search(scope, outsider):
    many = "\n\n".join(f"# Step {n}\n\nDescale the kettle." for n in range(3))
    publish_document("sales", many, groups=["sales"])
    publish_document("secret", many, sensitivity="restricted")
    publish_document("other-region", many, metadata={"region": "Texas"})
    own = publish_document("open", "Wipe the kettle.", metadata={"region": "Ohio"}).chunks.get().pk
    assert searching._rankings(scope(outsider), "Descale the kettle in Ohio", 1) == ([own], [own])


def test_removed_access_and_retirement_hold_from_the_next_question(scope, asker, reviewer):
    publish_document("sales", care(1), groups=["sales"])
    publish_document("raised", care(2))
    retired = publish_document("retired", care(3))
    assert found(scope()) == {"sales", "raised", "retired"}
    asker.groups.clear()
    assert found(scope()) == {"raised", "retired"}
    publish_document("raised", care(2), sensitivity="confidential")
    assert found(scope()) == {"retired"}
    publishing.retire(retired, actor=reviewer, reason="Out of date")
    assert found(scope()) == set()


def test_only_the_published_version_is_searched(scope):
    publish_document("care", care(1) + "\n\n# Storage\n\nKeep it dry.", supersedes=None)
    publish_document("care", care(2))
    assert [(passage.version, passage.text) for passage in search(scope(), "Keep it dry")] == [(2, care(2))]


def test_code_matches_only_itself(scope):
    codes = ["BC-2000", "BC-300", "BC-200X", "BC-20", "BC-200"]
    publish_document("parts", "\n\n".join(f"# Part\n\nThe {code} has a fuse." for code in codes))
    assert Chunk.objects.get(postings__term="bc200").text == "The BC-200 has a fuse."
    assert search(scope(), "Does the bc200 have a fuse?")[0].text == "The BC-200 has a fuse."


def test_many_copies_count_once_and_crowd_nothing_out(scope, monkeypatch):
    monkeypatch.setattr(searching, "FROM_EACH_SEARCH", 2)
    monkeypatch.setattr(searching, "LEAST_RERANKED", 2)
    publish_document("wiki", care(6), authority="informal", effective="2024-01-01")
    publish_document("early", care(6), effective="2020-01-01")
    publish_document("undated", care(6))
    publish_document("late", care(6), effective="2021-01-01", review_by="2022-01-01")
    publish_document("other", "Keep the urn dry.")
    first, second = search(scope(), "How often do I descale the kettle?", 2)
    assert (first.document, first.review_by.year, second.document) == ("late", 2022, "other")


def test_neighbours_stay_in_the_section_and_revision(scope):
    first, second, third = (f"Step {n} is {'very ' * 100}easy." for n in range(3))
    publish_document("guide", "# Use\n\nAn older text.")
    publish_document("guide", f"# Intro\n\nHello.\n\n# Use\n\n{first}\n\n{second}\n\n{third}\n\n# Use\n\nAgain.")
    around = {each.text: [n and n.text for n in neighbours(each)] for each in search(scope(), "step")}
    alone = [None, None]
    assert around == {
        "Hello.": alone,
        first: [None, second],
        second: [first, third],
        third: [second, None],
        "Again.": alone,
    }
