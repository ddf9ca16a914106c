import pytest
from django.test import Client
from django.urls import reverse
from django.views.defaults import server_error

from kb.accounts import actions
from kb.accounts.models import Role
from kb.audit.models import Event
from tests.content import publish, submitted
from tests.review.console.pages import QA, address, as_user, decide

STAFF, ADMIN = set(Role.values), {"admin"}
ANYONE_SIGNED_IN = STAFF | {None}
REVISION = ["qa", "warranty", 1]
# Each route's method, arguments, and the roles that it admits.
ROUTES = {
    "console:queue": ("get", [], STAFF),
    "console:items": ("get", [], STAFF),
    "console:agents": ("get", [], STAFF),
    "console:notices": ("get", [], ANYONE_SIGNED_IN),
    "console:policy": ("get", [], ADMIN),
    "console:audit": ("get", [], {"auditor", "admin"}),
    "console:new": ("get", ["qa"], {"author"}),
    "console:item": ("get", REVISION[:2], STAFF),
    "console:revision": ("get", REVISION, STAFF),
    "console:edit": ("get", REVISION, {"author"}),
    "console:teach": ("get", REVISION, {"reviewer"}),
    "console:progress": ("get", REVISION, STAFF),
    "accounts:account": ("get", [], ANYONE_SIGNED_IN),
    "accounts:password": ("get", [], ANYONE_SIGNED_IN),
    "accounts:new-token": ("post", [], ANYONE_SIGNED_IN),
    "accounts:revoke-token": ("post", ["token"], ADMIN),
    "accounts:users": ("get", [], ADMIN),
    "accounts:new-user": ("get", [], ADMIN),
    "accounts:user": ("get", ["user"], ADMIN),
    "accounts:issue-link": ("post", ["user"], ADMIN),
    "accounts:deactivate": ("post", ["user"], ADMIN),
    "accounts:reactivate": ("post", ["user"], ADMIN),
}


@pytest.fixture
def urls(asker):
    publish("qa", "warranty", **QA)
    actions.issue_token(asker, actor=asker)
    ids = {"user": asker.pk, "token": asker.tokens.get().pk}
    return {name: reverse(name, args=[ids.get(a, a) for a in arguments]) for name, (_, arguments, _) in ROUTES.items()}


def test_anonymous_visitors_are_sent_to_sign_in(urls, client):
    for url in urls.values():
        for response in (client.get(url), client.post(url)):
            assert response.status_code == 302
            assert response.url.startswith(reverse("accounts:sign-in")), url


@pytest.mark.parametrize("role", [None, *Role.values])
def test_each_route_admits_only_its_roles(urls, person, role):
    client = as_user(person("visitor", roles=[role] if role else []))
    for name, (method, _, admitted) in ROUTES.items():
        if role in admitted:
            assert getattr(client, method)(urls[name]).status_code in (200, 302), name
        else:
            refusal = 404 if name == "accounts:revoke-token" else 403
            assert {getattr(client, each)(urls[name]).status_code for each in (method, "post")} == {refusal}, name


def test_nothing_changes_by_get_or_without_a_csrf_token(urls, admin):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin)
    events = Event.objects.count()
    for name in (name for name, (method, _, _) in ROUTES.items() if method == "post"):
        assert client.get(urls[name]).status_code == 405
        assert "This form has expired" in client.post(urls[name]).text
    client.get(urls["console:revision"], {"action": "retire", "reason": "No."})
    assert Event.objects.count() == events


def test_a_hidden_item_is_not_found_and_is_named_nowhere(agent, person):
    publish("qa", "merger", questions=["When is the merger?"], answer="In May.", groups=["board"])
    hidden = submitted("qa", "merger", questions=["When is the merger?"], answer="In June.")
    viewer = person("viewer", roles=Role.values)
    client = as_user(viewer)
    for page in ("item", "revision", "edit", "teach", "progress"):
        assert client.get(address(page, hidden)).status_code == 404
    assert decide(viewer, hidden, "approve").status_code == 404
    desk = agent.item.live()
    lists = [reverse(f"console:{name}") for name in ("queue", "items", "agents", "audit")]
    for url in lists + [address(page, desk) for page in ("item", "revision", "edit")]:
        assert "merger" not in client.get(url).text, url
    for url in lists:
        assert not client.get(url, {"q": "merger"}).context["page"], url
    assert "Items in the bundle that you may not see" in client.get(address("item", desk)).text


@pytest.mark.parametrize("path", ["new/nope/", "items/nope/x/", "items/qa/a%00b/", f"items/qa/x/{'9' * 30}/"])
def test_a_nonsense_address_is_not_found(author, path):
    assert as_user(author).get(reverse("console:queue") + path).status_code == 404


def test_markup_stays_text_on_every_page(person):
    markup = '"><img src=x onerror=alert(1)>{{ 7|add:7 }}'
    about = {"full_name": markup, "roles": Role.values, "groups": [markup], "attributes": {markup: [markup]}}
    user = person("writer", **about)
    agent = publish("agent", "desk", name=markup, description=markup)
    live = publish("qa", "x", questions=[markup], answer=markup, groups=[markup])
    rejected = submitted("qa", "x", by=user, questions=[markup], answer=f"New {markup}{markup}")
    pages = [decide(user, rejected, "reject", reason=markup), decide(user, live, "retire", reason=markup)]
    waiting = submitted("qa", "y", by=user, joins=["desk"], questions=[markup], answer=markup)
    urls = [address(page, each) for page in ("item", "revision", "edit") for each in (agent, live, rejected, waiting)]
    urls += [reverse(name) for name, (method, arguments, _) in ROUTES.items() if method == "get" and not arguments]
    client = as_user(user)
    pages += [client.get(url, {"q": markup}) for url in [*urls, reverse("accounts:user", args=[user.pk])]]
    for page in pages:
        assert page.status_code == 200
        assert "<img src=x" not in page.text
        assert "&lt;img src=x" in page.text


def test_the_page_for_a_server_error_needs_no_database(rf):
    assert "Something went wrong" in server_error(rf.get("/")).text
