import pytest

from kb.curated_qa.proposing import runs
from kb.jobs import queue
from kb.review import kinds, publishing
from kb.review.leaving import may_leave
from tests.chat_server import provider, said  # noqa: F401
from tests.content import draft, publish
from tests.documents.samples import by_the_worker, publish_document, stored

NOTES = "# Urns\n\n| Model | Weight |\n| --- | --- |\n| KT-40 | 11 kg |\n\nUrns ship on Mondays."


@pytest.fixture
def model(request, settings, tmp_path, agent):
    settings.MEDIA_ROOT = tmp_path
    return request.getfixturevalue("provider")


def test_the_ceiling_is_the_operators_and_a_draft_cannot_duck_under_it(model, settings):
    publish_document("urns", NOTES, sensitivity="confidential")
    lowered = by_the_worker("urns", NOTES, sensitivity="public")
    assert model.received == []
    settings.KB_CHAT_SENSITIVITY = 2
    assert may_leave(lowered)
    ungraded = draft(kinds.QA, "day", questions=["When do urns ship?"], answer="Mondays.")
    assert may_leave(ungraded)
    settings.KB_CHAT_SENSITIVITY = 0
    assert not may_leave(ungraded)


def test_what_an_agent_without_outside_models_holds_or_is_to_get_stays(model, author, operator):
    publish(kinds.AGENT, "vault", name="Vault", outside_models=False)
    by_the_worker("joining", NOTES, joins=["vault"])
    assert model.received == []

    document = by_the_worker("urns", NOTES)
    publishing.publish_imported(document, actor=operator)
    assert len(model.received) == 1
    run = runs.start(document, actor=author, joins=["vault"])
    queue.run(run.job_id)
    run.refresh_from_db()
    assert "keeps this document from the chat model" in run.remark
    assert len(model.received) == 1

    assert may_leave(document)
    evidence = {"document": "urns", "quote": "Urns ship on Mondays."}
    publish(kinds.QA, "day", agent="vault", questions=["When do urns ship?"], answer="Mondays.", evidence=evidence)
    assert not may_leave(document)
    draft(kinds.AGENT, "vault", name="Vault")
    assert not may_leave(document)


def test_a_ban_holds_from_its_draft_as_when_a_pack_is_imported(model):
    document = draft(kinds.DOCUMENT, "urns", **stored(NOTES))
    assert may_leave(document)
    draft(kinds.AGENT, "vault", name="Vault", outside_models=False, bundle={kinds.DOCUMENT: ["urns"]})
    assert not may_leave(document)
