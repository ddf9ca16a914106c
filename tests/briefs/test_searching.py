import json

import pytest

from kb.accounts.actions import named
from kb.briefs import actions
from kb.briefs.access import briefs_for
from kb.briefs.models import Brief
from kb.errors import Invalid
from kb.jobs import queue
from kb.operations import switching
from kb.packs.demo import load_demo
from kb.review import kinds
from kb.start.removing import remove_demo
from kb.switches.state import AGENT_STOPPED
from tests.briefs.conftest import finished, grid, searched, values
from tests.chat_server import provider, said  # noqa: F401
from tests.content import publish
from tests.documents.samples import publish_document

WORDINGS = [
    ("Set-up fee", "There is no set-up fee.", "no charge"),
    ("Set-up fee", "Installation is charged at £350, plus VAT.", "£350 excluding tax"),
    ("Set-up fee", "A one-off fee of £500 is followed by a monthly fee of £45.", "£500"),
    ("Recurring fee", "A one-off fee of £500 is followed by a monthly fee of £45.", "£45 a month"),
    ("Recurring fee", "The service costs £30 per user per month.", "£30 per user a month"),
    ("Set-up fee", "The set-up fee was £500 last year.", None),
    ("Set-up fee", "The set-up fee is due with the first £45 monthly payment.", None),
    ("Set-up fee", "The late payment fee is £50.", None),
    ("Recurring fee", "Each extra meter costs £5 a month.", None),
    ("Recurring fee", "Monthly reports cost £15 each.", None),
    ("Recurring fee", "The fee is £40 per calendar month.", "£40 a month"),
    ("Notice period", "Either party may terminate on 90 days' written notice.", "90 days"),
    ("Set-up fee", "The set-up fee is £100 lower than before.", None),
    ("Term", "Payment terms are 30 days.", None),
    ("Term", "You can end the term with 30 days' notice.", None),
    ("Term", "This is a 12-month contract.", "12 months"),
    ("Governing law", "The governing law is that of Scotland.", "Scotland"),
]


def test_the_demos_brief_is_searched_by_the_worker_and_leaves_with_the_demo(db, operator):
    load_demo()
    brief = Brief.objects.get()
    assert brief.is_working
    assert values(finished(brief)) == {
        "Set-up fee": ["$1,800", "from $2,400"],
        "Recurring fee": ["$450 a month", "$4,900 a year"],
        "Term": ["24 months", "three years"],
        "Exit fee": [None, None],
    }
    result = grid(brief)
    (conflict,) = result.conflicts
    assert [claim.value for claim in conflict.claims] == ["$1,800", "$1,500"]
    assert "it is official, and the other is informal" in conflict.text
    assert [point.about for point in result.comparisons] == ["Term"]
    questions = {point.about: point for point in result.questions}
    assert "starting figure" in questions["Set-up fee"].text
    assert "periods differ" in questions["Recurring fee"].text
    assert questions["Exit fee of Brackenvale Monitoring"].text == "No evidence was found."
    assert ["$900" in claim.quote for claim in questions["Set-up fee of Brackenvale Monitoring"].claims] == [True]
    for claim in brief.claims.all():
        assert claim.revision.stored_text.text[claim.start : claim.end] == claim.quote
    remove_demo(actor=named("admin"))
    assert not briefs_for(operator).exists()


def test_a_value_is_read_only_where_the_words_give_it(agent, analyst):
    found = []
    for number, (fact, text, _) in enumerate(WORDINGS):
        publish_document(f"d{number}", text, title="Acme quote")
        value = values(searched(analyst, [f"d{number}"], [fact], ["Acme"]))[fact][0]
        found.append(value and value.removeprefix("that of "))
    assert found == [value for _, _, value in WORDINGS]


def test_the_later_document_prevails_and_equals_leave_the_question_open(agent, analyst):
    dated = {"old": ("Acme", 5, "2020"), "new": ("Acme", 6, "2021"), "one": ("Bravo", 7, "2020")}
    for key, (name, fee, year) in (dated | {"two": ("Bravo", 8, "2020"), "unchosen": ("Acme", 9, "2022")}).items():
        publish_document(key, f"The set-up fee is £{fee}.", title=f"{name} quote", effective=f"{year}-01-01")
    brief = searched(analyst, [*dated, "two"], ["Set-up fee"])
    assert values(brief) == {"Set-up fee": ["£6", None]}
    result = grid(brief)
    assert "1 January 2021, later" in result.conflicts[0].text
    assert result.conflicts[1].text.startswith("Neither")
    assert [point.about for point in result.questions] == ["Set-up fee of Bravo"]
    assert not result.comparisons


def test_bad_requests_name_their_field(documents, person):
    good = {"title": "T", "subjects": ["Acme"], "facts": ["Term"], "documents": ["acme"]}
    stranger = person("stranger", roles=["analyst"])
    bad = [("title", " "), ("subjects", ["Acme", "B; acme"]), ("subjects", list("abcdefg")), ("facts", ["?"])]
    for field, value in [*bad, ("facts", [";"]), ("documents", []), ("documents", ["acme", "bravo"])]:
        with pytest.raises(Invalid) as refusal:
            actions.create("desk", actor=stranger, **good | {field: value})
        assert refusal.value.field == field
    assert not Brief.objects.exists()


def test_a_model_adds_only_what_its_passage_bears_out(agent, analyst, provider):  # noqa: F811
    text = "Acme charges from £500 to get you set going. Acme's late fee is £50. Bravo's catering costs £70."
    publish_document("notes", text, title="Notes")
    publish_document("secret", "Acme's parking costs £999.", title="Secret", sensitivity="restricted")
    analyst.attributes = {"clearance": ["restricted"]}
    analyst.save()

    def brief_after(*replies):
        provider.replies[:], provider.received[:] = replies, []
        return searched(analyst, ["notes", "secret"], ["Starting fee"], ["Acme"])

    def claims(*pairs):
        return said({"claims": [{"evidence": name, "value": value} for name, value in pairs]})

    (claim,) = brief_after(claims(("E1", "£500"), ("E2", "£50"), ("E9", "£70"))).claims.all()
    assert (claim.value, claim.from_model, claim.brief.chat_model) == ("from £500", True, "test-model")
    sent = json.dumps(provider.received)
    assert "late fee" in sent and "catering" not in sent and "999" not in sent
    assert values(brief_after(claims(("E1", "£400")))) == {"Starting fee": [None]}
    assert "local models alone" in brief_after(*[said("{broken")] * 3).remark
    publish(kinds.AGENT, "desk", **agent.item.live().content | {"outside_models": False})
    assert not brief_after().chat_model and not provider.received


def test_stopping_the_agent_ends_a_search_that_was_waiting(documents, analyst, operator):
    brief = actions.create("desk", title="Meters", subjects=["Acme"], facts=["Term"], documents=["acme"], actor=analyst)
    switching.stop("agent", "desk", actor=operator)
    queue.run(brief.job_id)
    brief.refresh_from_db()
    assert (brief.job.state, brief.job.error, brief.claims.count()) == ("failed", AGENT_STOPPED, 0)
