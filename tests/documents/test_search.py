from datetime import UTC, datetime

import pytest

from kb.documents import keywords, vectors
from kb.documents.models import Chunk
from kb.documents.search import search
from kb.jobs.queue import no_progress
from kb.review import kinds, publishing
from tests.content import submitted
from tests.documents.samples import CARE, publish_document, stored

pytestmark = pytest.mark.usefixtures("agent")


def found(scope, question="How often should I descale?"):
    return {passage.document for passage in search(scope, question)}


@pytest.mark.parametrize("exact_up_to", [0, 1000])
def test_only_servable_documents_are_searched(scope, outsider, person, reviewer, monkeypatch, exact_up_to):
    monkeypatch.setattr(vectors, "EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(vectors, "LEAST_SHARE", 0)
    publish_document("open", CARE)
    publish_document("sales", CARE, groups=["sales"])
    publish_document("secret", CARE, sensitivity="confidential")
    publish_document("future", CARE, effective="2999-01-01")
    publish_document("elsewhere", CARE, agent="none")
    publishing.retire(publish_document("retired", CARE), actor=reviewer, reason="Out of date")
    submitted(kinds.DOCUMENT, "open", **stored("Descale daily."))
    assert found(scope()) == {"open", "sales"}
    assert found(scope(outsider), "limescale") == {"open"}
    assert found(scope(person("cleared", attributes={"clearance": ["restricted"]}))) == {"open", "secret"}
    assert {passage.version for passage in search(scope(), "descale daily")} == {1}


def test_superseded_document_is_dropped_from_the_effective_day_for_everyone(scope, outsider):
    publish_document("old", CARE)
    publish_document("new", CARE, supersedes="old", effective="2030-01-01", groups=["sales"])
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
