import io

import pytest
from django.apps import apps
from django.db import connection

from kb.audit.models import Event
from kb.documents.files import store_file
from kb.errors import Forbidden, Invalid, Problem
from kb.matching import index
from kb.quality.impact import staging
from kb.quality.impact.trying import try_revision
from tests.content import draft, publish, submitted
from tests.quality.impact.conftest import HOURS, OIL, SHIPPED
from tests.shop import GUIDE, keys, publish_document

PARKING = "Where can visitors park?"


def tried(revision, question, actor, **options):
    return try_revision(revision, "desk", question, actor=actor, **options)


def guide(text, write=draft):
    return write("document", "guide", file=store_file("g.md", io.BytesIO(text.encode())), filename="g.md", title="Care")


def live(revision):
    return revision.item.live().content


def row_counts():
    return {
        model: model.objects.count() for model in apps.get_models() if model is not Event and hasattr(model, "objects")
    }


def test_a_draft_answers_as_it_now_stands_and_leaves_only_an_event(shop, author, ask):
    revision = draft("qa", "parking", questions=[PARKING], answer="Behind the depot.", joins=["desk"])
    rows, events = row_counts(), Event.objects.count()
    first = tried(revision, "Where can a visitor park?", author)
    assert [(part["text"], part["previewed"]) for part in first.reply["parts"]] == [("Behind the depot.", True)]
    assert first.trace[-1]["notes"][0]["text"] == "Q&A item parking, revision 1."
    assert row_counts() == rows
    assert [event.happening for event in Event.objects.order_by("number")[events:]] == ["tried"]
    assert not [key for key in index._entries if key[0] >= revision.pk]

    revision = draft("qa", "parking", questions=["Do you sell gift cards?"], answer="Yes.", joins=["desk"])
    assert keys(tried(revision, "Do you sell gift cards?", author).reply) == ["parking"]
    assert keys(tried(revision, PARKING, author).reply) == []
    assert keys(ask("Do you sell gift cards?")) == []


def test_a_submitted_revision_stands_in_for_the_published_one(shop, reviewer, ask):
    revision = submitted("qa", "hours", questions=[HOURS], answer="Ten to four.")
    assert tried(revision, HOURS, reviewer).reply["parts"][0]["text"] == "Ten to four."
    assert ask(HOURS)["parts"][0]["text"] == "Nine to five."


@pytest.mark.parametrize("write", [draft, submitted])
def test_a_document_is_quoted_and_what_it_would_suspend_is_silent(shop, author, write):
    evidence = {"document": "guide", "quote": "lasts three years"}
    term = publish("qa", "term", questions=["How long is the term?"], answer="Three years.", evidence=evidence)
    revision = guide(GUIDE.replace("200", "350").replace("three", "four"), write)
    rows = row_counts()
    (part,) = tried(revision, OIL, author).reply["parts"]
    assert "350 kilometres" in part["text"] and part["citations"][0]["previewed"]
    assert tried(revision, "How long is the term?", author).reply["reason"] == "suspended"
    assert row_counts() == rows and term.item.live() == term


@pytest.mark.django_db(transaction=True)
def test_a_preview_does_not_keep_others_from_publishing(shop):
    evidence = {"document": "guide", "quote": "lasts three years"}
    publish("qa", "term", questions=["How long is the term?"], answer="Three years.", evidence=evidence)
    with staging.staged(guide(GUIDE.replace("three", "four"))) as stage, connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()")
        assert (len(stage.suspends), cursor.fetchone()[0]) == (1, 0)


def test_a_large_draft_file_is_refused_until_it_is_submitted(shop, author, monkeypatch):
    monkeypatch.setattr(staging, "LARGEST_DRAFT_FILE", 10)
    with pytest.raises(Problem, match="once it has been submitted"):
        tried(guide(GUIDE), OIL, author)


def test_a_template_and_a_workflow_run_with_the_triers_own_rows(shop, person, author):
    analyst = person("ana", roles=["analyst"], attributes={"states": ["VIC"]})
    steps = [{"kind": "qa", "key": "hours"}, {"kind": "qa", "key": "weight-10"}]
    workflow = draft("workflow", "brief", questions=["Give me the showroom briefing"], steps=steps, joins=["desk"])
    assert keys(tried(workflow, "Give me the showroom briefing", analyst).reply) == ["hours", "weight-10"]
    content = live(shop["shipped"])
    revision = draft("sql", "shipped", **content | {"sql": content["sql"].replace("SUM(units)", "SUM(units) * 2")})
    assert tried(revision, SHIPPED, analyst).reply["parts"][0]["rows"] == [[18]]
    with pytest.raises(Forbidden, match="analyst or a reviewer"):
        tried(revision, SHIPPED, author)


def test_a_draft_source_lifts_no_row_filter_and_opens_no_other_database(shop, person, settings):
    analyst = person("ana", roles=["analyst"], attributes={"states": ["VIC"]})
    columns = {"shipped_on": {}, "model": {}, "units": {}, "state": {"values": {"VIC": ["the garden state"]}}}
    source = {"engine": "sqlite", "location": "shop.sqlite", "tables": {"shipments": {"columns": columns}}}
    revision = draft("source", "shop", **source)
    result = tried(revision, SHIPPED, analyst)
    assert result.reply["parts"][0]["rows"] == [[9]] and "keeps its published row filter" in result.caveats[0]
    assert keys(tried(revision, SHIPPED.replace("ship", "ship to the garden state"), analyst).reply) == ["shipped"]
    revision.content["location"] = "other.sqlite"
    with pytest.raises(Problem, match="another database"):
        tried(revision, SHIPPED, analyst)


def test_an_agents_own_settings_are_tried(shop, agent, admin, outsider):
    revision = draft("agent", "desk", **live(agent) | {"mode": "verified_only", "groups": ["sales"]})
    assert keys(tried(revision, OIL, admin).reply) == []
    assert keys(tried(revision, HOURS, admin).reply) == ["hours"]
    with pytest.raises(Invalid, match="would not be allowed"):
        tried(revision, HOURS, admin, as_user="outsider")


def test_a_draft_agent_is_no_way_to_rows(shop, agent, person):
    revision = draft("agent", "new", **live(agent))
    for role, expected in (("admin", []), ("reviewer", ["shipped"])):
        actor = person(role, roles=[role], attributes={"states": ["VIC"]})
        assert keys(try_revision(revision, "new", SHIPPED, actor=actor).reply) == expected


def test_as_another_user_shows_only_what_both_may_see(shop, person):
    viewer = person("viewer", roles=["author"], groups=["depot"], attributes={"states": ["VIC", "QLD"]})
    person("boss", groups=["sales"], attributes={"states": ["NSW", "VIC"], "clearance": ["restricted"]})
    publish("qa", "both", questions=["What is the gate code?"], answer="4471.", groups=["sales", "depot"])
    publish("qa", "depot", questions=["Who drives the van?"], answer="The foreman.", groups=["depot"])
    publish_document(
        "new", "# Chains\n\nOil the chain every 75 kilometres.", sensitivity="restricted", supersedes="guide"
    )
    revision = draft("qa", "parking", questions=[PARKING], answer="Behind the depot.", joins=["desk"])

    def as_boss(question):
        return tried(revision, question, viewer, as_user="Boss")

    assert keys(as_boss("What is the gate code?").reply) == ["both"]
    assert keys(as_boss("Who drives the van?").reply) == []
    assert as_boss(SHIPPED).reply["parts"][0]["rows"] == [[9]]
    margin, oil = as_boss("What is the margin for helmets?"), as_boss(OIL)
    assert "41 percent" not in str(margin.reply) and "our margin" not in str([margin.reply, margin.trace])
    assert "kilometres" not in str([oil.reply, oil.trace])
    with pytest.raises(Invalid, match="No active user"):
        tried(revision, PARKING, viewer, as_user="(operator)")
