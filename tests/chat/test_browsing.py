import pytest

from kb.review import publishing
from tests.content import draft, publish, submitted
from tests.review.console.pages import as_user, queries
from tests.shop import WARRANTY, publish_document

ANSWERS = "/agents/desk/answers/"


def suggested(user, typed):
    response = as_user(user).post("/agents/desk/suggestions/", {"typed": typed})
    assert "no-store" in response["Cache-Control"]
    return [option["pick"] for option in response.json()["options"]]


def listed(user, **filters):
    context = as_user(user).get(ANSWERS, filters).context
    keys = [entry.option.key for entry in context["entries"]]
    assert context["page"].paginator.count == len(keys)
    return keys


def test_each_kind_is_suggested_once_and_can_be_searched(shop, asker):
    publish("workflow", "tour", questions=["Run the workshop tour"], steps=[{"kind": "qa", "key": "hours"}])
    assert suggested(asker, "how many ship") == ["sql:shipped"]
    assert sorted(suggested(asker, "worksh")) == ["qa:hours", "workflow:tour"]
    assert listed(asker, q="frame") == ["warranty-10"]
    assert listed(asker, q="workshop", kind="workflow") == ["tour"]
    assert listed(asker, q="\x00") == listed(asker, kind="document") == suggested(asker, "workshop " * 99) == []
    assert WARRANTY.replace("<", "&lt;").replace(">", "&gt;") in as_user(asker).get(ANSWERS).text
    assert as_user(asker).get("/agents/desk/suggestions/?typed=work").status_code == 405


def test_only_what_is_servable_is_hinted_at(agent, asker, reviewer):
    def about(name, **more):
        return {"questions": [f"Is the zebra {name}?"], "answer": "Yes."} | more

    guide = publish_document("guide", "Zebras have stripes.")
    publish("qa", "open", **about("open"))
    publish("qa", "hidden", **about("hidden", groups=["finance"]))
    publish("qa", "expired", **about("expired", valid_until="2001-01-01"))
    publish("qa", "elsewhere", agent="other", **about("elsewhere"))
    publish("qa", "suspended", **about("suspended", evidence={"document": "guide", "quote": "stripes"}))
    publish("workflow", "partly", questions=["Run the zebra"], steps=[{"kind": "qa", "key": "hidden"}])
    draft("qa", "open", **about("redrafted"))
    submitted("qa", "waiting", joins=["desk"], **about("waiting"))
    assert listed(asker) == ["open", "suspended"]
    assert len(suggested(asker, "zebra")) == 2
    publishing.retire(guide, actor=reviewer, reason="Wrong.")
    assert listed(asker) == listed(asker, q="zebra") == ["open"]
    assert suggested(asker, "zebra") == ["qa:open"]
    assert suggested(asker, "redrafted") == []


def test_a_change_of_groups_or_glossary_holds_at_once(agent, asker):
    publish("qa", "margin", questions=["What is our margin?"], answer="41 percent.", groups=["sales"])
    assert suggested(asker, "markup") == []
    publish("agent", "desk", **agent.item.live().content | {"glossary": {"margin": ["markup"]}})
    assert (suggested(asker, "markup"), listed(asker, q="markup")) == (["qa:margin"], ["margin"])
    asker.groups.clear()
    assert suggested(asker, "markup") == listed(asker) == []
    assert "No approved answers yet" in as_user(asker).get(ANSWERS).text


@pytest.mark.parametrize("readable", [True, False])
def test_a_source_is_named_only_to_those_who_may_read_it(agent, asker, outsider, readable):
    publish_document("memo", "Helmets sell well.", title="Board memo", groups=["sales"])
    publish("qa", "sell", questions=["What sells?"], answer="Helmets.", evidence={"document": "memo", "quote": "sell"})
    client = as_user(asker if readable else outsider)
    assert ("Board memo" in client.get(ANSWERS).text) == readable
    assert client.get(f"{ANSWERS}sell/source/", follow=True).status_code == (200 if readable else 404)


def test_the_list_pages_in_a_constant_number_of_queries(agent, asker, reviewer, monkeypatch):
    monkeypatch.setattr("kb.chat.browsing.PAGE_SIZE", 3)
    client, counts = as_user(asker), set()
    for i in range(4):
        publish_document(f"d{i}", "Some words.")
        evidence = {"document": f"d{i}", "quote": "words"}
        revision = submitted("qa", f"q{i}", joins=["desk"], questions=[f"Why {i}?"], answer="So.", evidence=evidence)
        publishing.approve(revision, actor=reviewer, seen_hash=revision.content_hash)
        counts.add(queries(client, ANSWERS))
    assert len(counts) == 1
    last = client.get(ANSWERS, {"page": 2}).text
    assert ("Why 3?" in last, "Why 2?" in last, "Approved by reviewer" in last) == (True, False, True)
