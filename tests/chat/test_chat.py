import pytest

from kb.accounts.models import User
from kb.planner.models import Turn
from kb.review import publishing
from tests.content import publish

CHAT = "/agents/desk/"


@pytest.fixture
def say(client, asker):
    client.force_login(asker)
    return lambda question, **more: client.post(CHAT, {"question": question, **more}, follow=True).text


def addresses():
    turn = Turn.objects.last()
    return f"{CHAT}conversations/{turn.conversation_id}/", f"{CHAT}traces/{turn.pk}/"


def test_examples_are_within_the_askers_permissions(agent, client, asker, outsider):
    publish("qa", "margin", questions=["What is our margin?"], answer="41 percent.", groups=["sales"])
    for user, expected in ((asker, True), (outsider, False)):
        client.force_login(user)
        assert ("What is our margin?" in client.get(CHAT).text) == expected


def test_text_stays_text(shop, say, client):
    assert "&lt;b&gt;everything&lt;/b&gt;" in say("What is the warranty on the TR-10?")
    page = say("<script>alert(1)</script> {{ 7 }}")
    for text in (page, client.get(addresses()[1]).text, client.get(f"{CHAT}conversations/").text):
        assert "<script>alert" not in text
        assert "&lt;script&gt;alert(1)&lt;/script&gt; {{ 7 }}" in text


def test_pages_need_a_sign_in_and_conversations_are_private(shop, say, client, outsider):
    say("When is the workshop open?")
    client.force_login(outsider)
    assert [client.get(address).status_code for address in addresses()] == [404, 404]
    assert "When is the workshop" not in client.get(f"{CHAT}conversations/").text
    client.logout()
    for address in ("/", CHAT, f"{CHAT}conversations/", *addresses()):
        assert "/sign-in/" in client.get(address).url


@pytest.mark.parametrize("change", ["retired", "restricted", "replaced"])
def test_old_conversation_obeys_what_is_published_now(shop, say, client, reviewer, change):
    assert "Nine to five." in say("when is the workshop open")
    if change == "retired":
        publishing.retire(shop["hours"], actor=reviewer, reason="Closed.")
    else:
        newer = {"groups": ["finance"]} if change == "restricted" else {"answer": "Never."}
        publish("qa", "hours", **shop["hours"].content | newer)
    for address in addresses():
        page = client.get(address).text
        assert "has since changed" in page
        assert "Nine to five." not in page
        assert "When is the workshop open?" not in page


def test_old_rows_are_hidden_once_the_askers_row_filter_changes(shop, say, client, asker):
    assert '<td class="number">9</td>' in say("How many units did we ship to Victoria in February 2026?")
    User.objects.filter(pk=asker.pk).update(attributes={"states": ["NSW"]})
    assert '<td class="number">9</td>' not in client.get(addresses()[0]).text
