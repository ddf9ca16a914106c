import pytest
from django.urls import reverse

from kb.jobs import queue
from kb.review import kinds
from kb.review.models import Revision, State
from kb.sql_templates.generating.models import Batch
from tests.content import draft, publish
from tests.review.console.pages import as_user

PAGE, PROGRESS = "/console/generate/coop/", "/console/generate/coop/progress/"


def templates():
    return Revision.objects.of(kinds.TEMPLATE)


def test_ticked_candidates_become_the_analysts_drafts_though_the_provider_fails(source, analyst, provider):
    client = as_user(analyst)
    provider.replies.append((500, "oops"))
    assert PAGE in client.get(reverse("console:item", args=["source", "coop"])).text
    assert "Waiting for the worker" in client.post(PAGE, {"tables": "harvests", "ask_model": "on"}, follow=True).text
    batch = Batch.objects.get()
    queue.run(batch.job_id)
    assert client.get(PROGRESS).headers["HX-Refresh"] == "true"
    page = client.get(PAGE).text
    assert "The chat model added nothing" in page and "error 500" in page and "Top farms by crates" in page

    assert "Tick at least one" in client.post(PAGE, {"batch": batch.pk}).text
    for made in ("2 drafts", "0 drafts"):
        assert made in client.post(PAGE, {"batch": batch.pk, "chosen": [0, 1], "joins": "desk"}, follow=True).text
    assert [(each.state, each.author, each.joins) for each in templates()] == [(State.DRAFT, analyst, ["desk"])] * 2
    page = client.get(PAGE).text
    assert all(reverse("console:item", args=[kinds.TEMPLATE, each.item.key]) in page for each in templates())


def test_candidates_of_a_changed_source_are_neither_shown_nor_drafted(source, analyst, generate):
    generate(source, "harvests")
    draft(kinds.SOURCE, "coop", **source.content | {"tables": {"farms": {"columns": {"name": None}}}})
    page = as_user(analyst).post(PAGE, {"batch": Batch.objects.get().pk, "chosen": 0}, follow=True).text
    assert "has changed" in page and "crates" not in page
    assert not templates().exists()


@pytest.mark.parametrize("tables", [[], ["payroll"]])
def test_only_switched_on_tables_can_be_chosen(source, analyst, tables):
    page = as_user(analyst).post(PAGE, {"tables": tables})
    assert page.context["tables"].errors.keys() == {"tables"}
    assert "chat model" not in page.text and not Batch.objects.exists()


def test_only_analysts_who_may_read_the_source_are_admitted(source, reviewer, person):
    publish(kinds.SOURCE, "coop", **source.content | {"groups": ["sales"]})
    for user, status in ((reviewer, 403), (person("stranger", roles=["analyst"]), 404)):
        client = as_user(user)
        responses = client.get(PAGE), client.post(PAGE, {"tables": "farms"}), client.get(PROGRESS)
        assert {response.status_code for response in responses} == {status}
