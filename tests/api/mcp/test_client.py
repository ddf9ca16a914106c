"""The official client, over both transports and both generations of the protocol."""

import os
from contextlib import ExitStack, asynccontextmanager, contextmanager
from decimal import Decimal
from urllib.parse import urlencode

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from django.db import connection
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from kb.accounts.actions import issue_token, revoke_token
from kb.api.mcp.server import _json
from kb.operations.switching import stop
from kb.planner.models import Receipt
from kb.review.agents import agent_for
from tests.cli.installation import KB, Installation, refusal
from tests.content import publish
from tests.shop import WARRANTY, keys, publish_document

live = pytest.mark.django_db(transaction=True)
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@contextmanager
def calling(client):
    """The client runs in a thread of its own, so that a test can use the database between calls."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client) as connected:
        tools = portal.call(connected.list_tools).tools
        assert [tool.name for tool in tools] == ["list_agents", "ask", "search_documents"]
        yield lambda tool, **arguments: portal.call(connected.call_tool, tool, arguments)


@pytest.fixture
def over_http(live_server):
    @asynccontextmanager
    async def client(secret, mode):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}, timeout=600, trust_env=False) as http,
            Client(streamable_http_client(f"{live_server.url}/mcp", http_client=http), mode=mode) as connected,
        ):
            yield connected

    with ExitStack() as stack:
        yield lambda user, mode="auto": stack.enter_context(calling(client(issue_token(user, actor=user), mode)))


def error(result):
    assert result.is_error
    return result.content[0].text


def database_url():
    about = connection.settings_dict
    query = urlencode({"host": about["HOST"]})
    return f"postgresql://{about['USER']}:{about['PASSWORD']}@/{about['NAME']}?{query}"


@live
def test_asking_and_searching_over_http(shop, over_http, asker, outsider, operator):
    discounts = publish_document("discounts", "# Discounts\n\nStaff get chain oil at half price.", groups=["sales"])
    call, other = over_http(asker), over_http(outsider, "legacy")

    first = call("ask", agent="desk", question="What is the warranty on the TR-10?")
    reply = first.structured_content
    assert reply["parts"][0]["text"] == WARRANTY
    assert f"\n\n{WARRANTY}\n\n" in first.content[0].text
    assert reply["conversation"] in first.content[0].text
    assert Receipt.objects.get(pk=reply["id"]).asker == asker
    follow_up = {"agent": "desk", "question": "and the TR-20?", "conversation": reply["conversation"]}
    assert keys(call("ask", **follow_up).structured_content) == ["warranty-20"]
    assert "no such conversation" in error(other("ask", **follow_up))
    hidden = other("ask", agent="desk", question="What is our margin on helmets?")
    assert (hidden.is_error, hidden.structured_content["parts"]) == (False, [])

    def found(caller, **more):
        result = caller("search_documents", agent="desk", query="chain oil", **more)
        assert result.content[0].text.startswith("**Search results.** They are not verified")
        return [passage["document"] for passage in result.structured_content["passages"]]

    assert (set(found(call)), set(found(other)), len(found(other, limit=1))) == ({"guide", "discounts"}, {"guide"}, 1)
    assert Receipt.objects.get(revisions__contains=[discounts.pk]).asker == asker
    asker.groups.clear()
    assert set(found(call)) == {"guide"}

    publish("agent", "desk", **agent_for(asker, "desk").settings.stored() | {"declined_topics": ["Politics"]})
    declined = call("search_documents", agent="desk", query="Tell me about politics").structured_content
    assert (declined["reason"], declined["passages"]) == ("declined_topic", [])
    stop("agent", "desk", actor=operator)
    assert "stopped" in error(call("search_documents", agent="desk", query="chain oil"))


@live
def test_what_a_caller_may_not_do_is_said_in_the_result(agent, over_http, outsider, settings):
    publish("agent", "deals", name="Deals", groups=["sales"])
    publish("agent", "facts", name="Facts", mode="verified_only")
    publish("agent", "vault", name="Vault", outside_models=False)
    call = over_http(outsider)
    assert [each["slug"] for each in call("list_agents").structured_content["agents"]] == ["desk", "facts"]
    for tool, arguments, cause in [
        ("ask", {"agent": "deals", "question": "a"}, "no published agent 'deals'"),
        ("ask", {"agent": "vault", "question": "a"}, "forbids outside models"),
        ("ask", {"agent": "desk"}, "question: This field is required."),
        ("ask", {"agent": "desk", "question": "a", "user": "admin"}, "user: There is no such field."),
        ("search_documents", {"agent": "facts", "query": "a"}, "only verified answers"),
        ("search_documents", {"agent": "desk", "query": " "}, "1 to 5,000 characters"),
        ("search_documents", {"agent": "desk", "query": "a", "limit": 21}, "limit: "),
    ]:
        assert cause in error(call(tool, **arguments))
    with pytest.raises(MCPError, match="no such tool"):
        call("publish")
    assert not Receipt.objects.exists()

    settings.KB_QUESTIONS_A_MINUTE = 1
    call("ask", agent="desk", question="")
    for result in (call("ask", agent="desk", question=""), call("search_documents", agent="desk", query="a")):
        assert result.is_error
        assert result.structured_content["error"]["retry_after"] > 0


@live
def test_stdio_checks_the_token_for_every_call(agent, asker):
    publish("qa", "warranty", questions=["What is the warranty?"], answer=WARRANTY, groups=["sales"])
    environment = os.environ | {"KB_TOKEN": issue_token(asker, actor=asker), "DATABASE_URL": database_url()}
    question = {"agent": "desk", "question": "What is the warranty?", "pick": {"kind": "qa", "key": "warranty"}}
    with calling(Client(StdioServerParameters(command=str(KB), args=["mcp"], env=environment))) as call:
        assert call("list_agents").content[0].text == "- `desk`: Desk (grounded)."
        reply = call("ask", **question).structured_content
        assert (reply["parts"][0]["text"], Receipt.objects.get(pk=reply["id"]).asker) == (WARRANTY, asker)
        asker.groups.clear()
        assert call("ask", **question).structured_content["parts"] == []
        revoke_token(asker.tokens.get(), actor=asker)
        assert "revoked" in error(call("list_agents"))


def test_stdio_names_the_missing_token(tmp_path):
    assert "Set KB_TOKEN" in refusal(Installation(tmp_path / "home").run("mcp"))


def test_http_wants_a_token_its_own_origin_and_a_message(client, asker, settings):
    secret = issue_token(asker, actor=asker)

    def post(body=PING, token=secret, host="localhost:8000", **headers):
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/json", "Host": host, **headers}
        return client.post("/mcp", body, content_type="application/json", headers=headers)

    assert post().json() == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert "Mcp-Session-Id" not in post()
    assert post({"jsonrpc": "2.0", "method": "notifications/initialized"}).status_code == 202
    assert [post(body).status_code for body in ("{", [PING], {})] == [400] * 3
    assert post("x" * 3_000_000).status_code == 413
    assert (post(token="kb_wrong").status_code, post(token="")["WWW-Authenticate"]) == (401, "Bearer")
    assert post(token=issue_token(asker, actor=asker, scopes=["read"])).status_code == 403
    assert client.get("/mcp", headers={"Authorization": f"Bearer {secret}"}).status_code == 405

    # This would be a stream with no end, and hold a thread.
    meta = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
    params = {"_meta": {f"io.modelcontextprotocol/{name}": each for name, each in meta.items()}, "notifications": {}}
    modern = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "subscriptions/listen", "Accept": "*/*"}
    assert post(PING | {"method": "subscriptions/listen", "params": params}, **modern).json()["error"]["code"] == -32601

    settings.ALLOWED_HOSTS = ["*"]
    origins = ("http://localhost:8000", "http://localhost:9000", "https://kb.example.com", "null")
    assert [post(Origin=each).status_code for each in origins] == [200, 403, 403, 403]
    assert post(host="rebound.example.com", Origin="http://rebound.example.com").status_code == 403
    settings.KB_PUBLIC_URL = "https://kb.example.com"
    assert [post(Origin=each).status_code for each in origins] == [403, 403, 200, 403]


def test_no_decimal_is_rounded():
    assert _json({"rows": [[Decimal("12.50"), Decimal("1" * 18 + ".05")]]}) == {"rows": [[12.5, "1" * 18 + ".05"]]}
