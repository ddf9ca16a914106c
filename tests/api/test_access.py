"""Scopes and roles, for every operation in the schema, and tokens from their making to their end."""

import re
import uuid
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.urls import reverse
from django.utils import timezone

from kb.accounts.actions import authenticate, issue_token
from kb.accounts.models import Role, TokenScope
from kb.api.rest.schema import openapi
from kb.cli import kb
from kb.errors import Invalid
from tests.api.calling import Api, fault
from tests.review.console.pages import as_user

STAFF = set(Role.values)
ANYONE, WORKERS = STAFF | {None}, STAFF - {"auditor"}
# The scope, the roles that get as far as the action, and the operations.
TABLE = [
    (None, ANYONE, "get_caller revoke_token"),
    ("ask", ANYONE, "list_agents ask list_conversations list_turns delete_conversation get_turn set_feedback"),
    ("ask", ANYONE, "save_workflow get_cited_file"),
    ("read", STAFF, "list_items get_item list_revisions get_revision list_queue compare_revision get_preview"),
    ("read", STAFF, "list_comments list_documents get_file list_sources get_sync"),
    ("read", {"analyst"}, "list_tables"),
    ("write", STAFF, "create_item edit_revision submit_revision withdraw_revision teach_item"),
    ("write", WORKERS, "start_preview add_comment assign_revision"),
    ("write", {"author"}, "upload_documents"),
    ("write", {"analyst"}, "set_source_account start_sync"),
    ("review", STAFF, "approve_revision reject_revision unschedule_revision retire_revision restore_revision"),
    ("review", STAFF, "recall_revision delete_item place_hold release_hold"),
    ("audit", {"auditor", "admin"}, "list_events"),
    ("audit", {"auditor"}, "list_receipts get_receipt"),
]
NEEDS = {name: (scope, roles) for scope, roles, names in TABLE for name in names.split()}
IN_PATH = {"kind": "qa", "number": 1, "revision_id": 1} | dict.fromkeys(
    ["conversation", "turn", "receipt"], uuid.uuid4()
)


def refused(api, code):
    found = set()
    for path, methods in openapi()["paths"].items():
        address = re.sub(r"{(\w+)}", lambda name: str(IN_PATH.get(name[1], "x")), path)
        for method, operation in methods.items():
            if operation["operationId"] != "revoke_token":
                response = api.client.generic(method.upper(), address)
                assert response.status_code < 500
                assert "no-store" in response.headers["Cache-Control"]
                if response.status_code == 403 and fault(response.json())[0] == code:
                    found.add(operation["operationId"])
    return found


def test_each_operation_takes_its_scope_and_its_roles(person, outsider):
    assert {each["operationId"] for path in openapi()["paths"].values() for each in path.values()} == NEEDS.keys()
    for scope in TokenScope.values:
        others = {name for name, (needed, _) in NEEDS.items() if needed not in (None, scope)}
        assert refused(Api(outsider, scopes=[scope]), "missing_scope") == others
    for role in ANYONE:
        api = Api(person(f"visitor-{role}", roles=[role] if role else []))
        assert refused(api, "forbidden") == {name for name, (_, roles) in NEEDS.items() if role not in roles}


def test_token_ends_when_it_expires_or_is_revoked(asker):
    lasting, brief = Api(asker), Api(asker, scopes=["read"], days=1)
    assert (lasting.get("me")["scopes"], lasting.get("me")["expires_at"]) == (TokenScope.values, None)
    assert (authenticate(brief.secret, "read"), authenticate(brief.secret, "ask")) == (asker, None)
    asker.tokens.exclude(expires_at=None).update(expires_at=timezone.now())
    assert fault(brief.get("me", 401)) == ("unauthenticated", None)
    assert authenticate(brief.secret, "read") is None
    lasting.send("delete", "me/token", status=204)
    lasting.get("me", 401)


def test_token_with_bad_options_is_not_made(asker):
    for options in ({"scopes": []}, {"scopes": ["ask", "all"]}, {"days": 0}, {"days": 10**9}, {"name": "a\0b"}):
        with pytest.raises(Invalid, match=f"^{next(iter(options))}: "):
            issue_token(asker, actor=asker, **options)
    assert not asker.tokens.exists()


def test_account_page_makes_a_token_with_what_was_ticked(asker):
    client, url = as_user(asker), reverse("accounts:new-token")
    assert list(client.post(url, {"name": "Bot"}).context["token_form"].errors) == ["scopes"]
    assert list(client.post(url, {"name": "a\tb", "scopes": "ask"}).context["token_form"].errors) == ["name"]
    page = client.post(url, {"name": "<b>Bot", "scopes": ["read", "ask"], "days": 30}).text
    assert "&lt;b&gt;Bot" in page
    assert "Scopes: ask, read" in page
    token = asker.tokens.get()
    assert abs(token.expires_at - token.created_at - timedelta(days=30)) < timedelta(minutes=1)


def test_commands_make_list_and_revoke_tokens(asker, outsider):
    def run(*words):
        return CliRunner().invoke(kb, ["user", *words])

    secret = run("token", "asker", "--scope=ask", "--days=2", "--label=Help desk").stdout.strip()
    assert (authenticate(secret, "ask"), authenticate(secret, "read")) == (asker, None)
    number, *rest = run("tokens", "asker").stdout.strip().split("\t")
    assert rest == [secret[:8], "ask", f"{asker.tokens.get().expires_at:%Y-%m-%d}", "Help desk"]
    assert "one or more of ask" in run("token", "asker", "--scope=root").exception.message
    assert "has no token" in str(run("revoke", "outsider", number).exception)
    assert run("revoke", "asker", number).exit_code == 0
    assert authenticate(secret, "ask") is None
