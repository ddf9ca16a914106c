from django.urls import reverse

from kb.accounts import actions
from kb.accounts.models import User
from kb.audit.chain import verify
from kb.audit.models import Event
from kb.packs.demo import demo_items, load_demo
from kb.review import kinds
from kb.review.agents import agents_for
from kb.review.models import OPEN, Item, Publication, Revision
from kb.start.removing import remove_demo
from tests.content import PASSWORD, draft, publish
from tests.start.conftest import AGENT, PAGE, file


def test_a_newcomer_leaves_the_demo_behind_and_keeps_what_is_their_own(client, db, settings):
    load_demo()
    assert len(demo_items()) == Item.objects.count()
    client.force_login(actions.named("admin"))
    account = {"step": "account", "full_name": "Owner", "username": "owner"}
    assert "too short" in client.post(PAGE, account | {"password": "x", "again": "x"}).text
    assert "passwords differ" in client.post(PAGE, account | {"password": PASSWORD, "again": "x"}).text
    client.post(PAGE, account | {"password": PASSWORD, "again": PASSWORD})
    client.post(PAGE, AGENT | {"alone": "on"})
    namesake = {"step": "files", "documents": [file("Support-Handbook.md", "Ours.")]}
    assert "Rename the file" in client.post(PAGE, namesake, follow=True).text
    evidence = {"document": "battery-datasheet", "quote": "All cabinets are rated IP65"}
    publish(kinds.QA, "sealed", agent="hr-desk", questions=["Is it sealed?"], answer="Yes.", evidence=evidence)
    draft(kinds.QA, "mine", by=actions.named("author"), questions=["Mine?"], answer="Yes.")

    assert "uses 1 of its items" in client.post(PAGE, {"step": "remove"}, follow=True).text

    owner = User.objects.get(is_active=True)
    assert [agent.slug for agent in agents_for(owner)] == ["hr-desk"]
    own = {"hr-desk", "sealed", "battery-datasheet"}
    assert set(Revision.objects.live().values_list("item__key", flat=True)) == own
    assert Revision.objects.get(state__in=OPEN).item.key == "mine"
    listed = [each for name in ("items", "agents") for each in client.get(reverse(f"console:{name}")).context["page"]]
    assert {each.item.key for each in listed} == own | {"mine"}
    assert list(client.get(reverse("accounts:users")).context["page"]) == [owner]
    assert not Publication.objects.filter(ending=Publication.Ending.SUSPENDED).exists()
    assert "Remove the demo" not in client.get(PAGE).text
    events = verify()
    (settings.KB_HOME / "demo.json").unlink()
    assert load_demo() == []
    assert events == Event.objects.count()


def test_a_demo_user_who_removes_the_demo_keeps_their_account(db, operator):
    publish(kinds.AGENT, "sales", name="Ours, so the demo loads only its users")
    load_demo()
    removal = remove_demo(actor=actions.named("admin"))
    assert (removal.items, removal.users) == (0, 6)
    assert User.objects.get(is_active=True).username == "admin"
    assert Item.objects.get().live()
