"""An answer's audience, and copying it."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

from kb.cli.printing import print_reply
from kb.curated_qa.kind import KIND
from kb.packs.exporting import export_pack
from kb.planner.answering import answer
from kb.review import policy, publishing
from tests.content import publish, submitted
from tests.review.console.pages import as_user
from tests.review.console.test_browser import sign_in, tab  # noqa: F401
from tests.shop import NOW, WARRANTY

QUESTION = "How long is the warranty?"


def copies(page):
    return [json.loads(html.unescape(each)) for each in re.findall(r'data-copies="([^"]*)"', page)]


@pytest.mark.parametrize(("audience", "label"), [("customer", "Fit for customers"), ("internal", "Internal only")])
def test_audience_shows_wherever_the_answer_does(agent, scope, asker, author, capsys, audience, label):
    revision = publish("qa", "warranty", questions=[QUESTION], answer="Ten years.", audience=audience)
    assert label in [fact.text for fact in KIND.render(revision.read(KIND.schema))]
    form = KIND.form({"questions": QUESTION, "answer": "Ten years.", "audience": audience}, actor=author)
    assert form.is_valid()
    assert KIND.schema.parse(form.content()).audience == audience
    turn = answer(scope(), QUESTION, pick=("qa", "warranty"))
    assert turn.as_json()["parts"][0]["audience"] == audience
    print_reply(turn.as_json())
    assert label in capsys.readouterr().out
    for path in (f"conversations/{turn.conversation_id}/", "answers/"):
        page = as_user(asker).get(f"/agents/desk/{path}").text
        assert f"{label}</span>" in page
        assert copies(page)[0].endswith("Internal only: not for customers.") == (audience == "internal")


def test_templates_audience_is_shown_and_exported(shop, ask, operator, tmp_path):
    publish("sql", "shipped", **shop["shipped"].content | {"audience": "customer"})
    assert ask("How many units did we ship to Victoria last month?")["parts"][0]["audience"] == "customer"
    export_pack("desk", tmp_path / "pack", actor=operator)
    assert (tmp_path / "pack" / "pack.yaml").read_text().count("audience: customer") == 1


def test_self_approval_is_said_everywhere(agent, scope, person, admin, asker, capsys):
    policy.set_single_person(True, actor=admin)
    solo = person("solo", roles=["author", "reviewer"])
    revision = submitted("qa", "warranty", by=solo, joins=["desk"], questions=[QUESTION], answer="Ten years.")
    publishing.approve(revision, actor=solo, seen_hash=revision.content_hash)
    print_reply(answer(scope(), QUESTION, pick=("qa", "warranty")).as_json())
    assert "Verified: self-approved by solo" in capsys.readouterr().out
    page = as_user(asker).get("/agents/desk/answers/").text
    assert page.count("Self-approved by solo") == 2
    assert "Self-approved by solo" in copies(page)[0]


def test_rows_and_quotes_are_copied_with_their_source(shop, scope, asker):
    rows = answer(scope(now=NOW), "How many units did we ship to Victoria last month?")
    answer(scope(), "How often should I oil the chain?", rows.conversation)
    table, quote = copies(as_user(asker).get(f"/agents/desk/conversations/{rows.conversation_id}/").text)
    assert table.startswith(f"{rows.reply['parts'][0]['text']}\n\nUnits\n9\n\nRun on ")
    assert quote.startswith("Oil the chain every 200 kilometres.")
    assert quote.endswith("Not a verified answer.\nSource: Care guide, Chains")


def test_one_tap_copies_the_exact_text_with_or_without_the_clipboard_api(agent, asker, tab):  # noqa: F811
    dates = {"valid_from": "2020-01-01", "valid_until": "2090-12-31"}
    link = "https://example.com/terms"
    publish("qa", "warranty", questions=[QUESTION], answer=WARRANTY, audience="customer", link=link, **dates)
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.goto("/agents/desk/")
    sign_in(tab, "asker")
    tab.get_by_role("button", name=QUESTION).click()
    button = tab.get_by_role("button", name="Copy with its source")
    tab.evaluate("() => { window.board = navigator.clipboard }")
    for _ in ("with", "without"):
        tab.evaluate("() => board.writeText('')")
        button.click()
        expect(tab.locator(".copy").get_by_role("status")).to_have_text("✓ Copied")
        expect(button).to_be_focused()
        copied = tab.evaluate("() => board.readText()")
        assert copied.startswith(f"{WARRANTY}\n\nSource: {link}\nImported as reviewed elsewhere on ")
        assert copied.endswith("\nValid from 1 January 2020 until 31 December 2090.")
        tab.evaluate("() => { delete Navigator.prototype.clipboard }")
