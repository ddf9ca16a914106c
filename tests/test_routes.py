"""Every route with every role. What a page then shows is tested with the page."""

import uuid

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from kb.accounts.models import Role
from tests.content import publish

PUBLIC, TOKEN = "public", "token"
AUTHOR, REVIEWER, ANALYST, AUDITOR, ADMIN = ({role} for role in ("author", "reviewer", "analyst", "auditor", "admin"))
STAFF = set(Role.values)
SIGNED_IN = STAFF | {None}
WORKERS = STAFF - AUDITOR

# For each namespace, who is admitted to which of its routes.
TABLE = {
    "": [(PUBLIC, "alive ready"), (TOKEN, "mcp")],
    "accounts": [
        (PUBLIC, "sign-in sign-out link oidc oidc-callback"),
        (SIGNED_IN, "account password email new-token revoke-token"),
        (ADMIN, "users new-user user issue-link unlock deactivate reactivate"),
    ],
    "api": [
        (PUBLIC, "schema reference unknown"),
        (TOKEN, "me token agents ask conversations conversation turn feedback workflow cited-file"),
        (TOKEN, "items item revisions revision submit withdraw teach queue comparison preview comments assignee"),
        (TOKEN, "approve reject unschedule retire restore recall delete hold release documents file"),
        (TOKEN, "sources source-account sync tables events receipts receipt"),
    ],
    "briefs": [(ANALYST | REVIEWER, "briefs brief review accept withdraw export"), (ANALYST, "new again")],
    "chat": [(SIGNED_IN, "home agent suggest progress answers source conversations conversation trace download")],
    "completions": [(TOKEN, "complete models model unknown")],
    "connectors": [(ADMIN, "connectors new-folder new-bucket connector edit progress sync remove")],
    "console": [
        (SIGNED_IN, "notices"),
        (STAFF, "queue items agents item revision progress"),
        (AUTHOR, "new edit"),
        (REVIEWER, "teach"),
        (AUDITOR | ADMIN, "audit"),
        (ADMIN, "policy"),
    ],
    "dashboard": [(STAFF, "agent")],
    "desk": [(STAFF, "card"), (REVIEWER, "decide"), (WORKERS, "comment assign")],
    "documents": [
        (SIGNED_IN, "citation file page staff-file staff-page"),
        (AUTHOR, "upload uploaded"),
        (REVIEWER, "approve"),
    ],
    "gaps": [(SIGNED_IN, "feedback"), (WORKERS, "inbox proposals decide gap")],
    "generating": [(ANALYST, "candidates progress")],
    "impact": [(STAFF, "preview report"), (WORKERS, "run try teach")],
    "operations": [(TOKEN, "metrics"), (ADMIN, "switches")],
    "proposing": [(AUTHOR, "drafts submit")],
    "quality": [(STAFF, "accuracy progress cases"), (WORKERS, "measure new-case remove-case")],
    "recalls": [(SIGNED_IN, "yours"), (REVIEWER | AUDITOR | ADMIN, "recall download")],
    "records": [
        (SIGNED_IN, "mine export-mine delete-mine conversation delete-conversation"),
        (AUDITOR | ADMIN, "export-events event history export-history retention holds release"),
        (AUDITOR, "receipts export-receipts receipt"),
    ],
    "sheets": [(AUTHOR, "import preview confirm"), (STAFF, "export")],
    "sources": [(ANALYST, "tables table account sync"), (STAFF, "progress")],
    "start": [(ADMIN, "start")],
    "templates": [(ANALYST | REVIEWER, "check preview sample")],
    "upkeep": [(STAFF, "due charge confirm passages")],
    "workflows": [(SIGNED_IN, "save")],
}
ROUTES = {
    f"{namespace}:{name}".lstrip(":"): admitted
    for namespace, rows in TABLE.items()
    for admitted, names in rows
    for name in names.split()
}
ARGUMENTS = {"kind": "qa", "key": "warranty", "slug": "desk", "agent": "desk", "suffix": "csv"}
BY_TYPE = {"IntConverter": 1, "UUIDConverter": uuid.UUID(int=1)}


def routes(patterns=None, prefix=""):
    """Each route's name and address. A route with no name has its pattern for one, which no table lists."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, f"{prefix}{each.namespace}:" if each.namespace else prefix)
        elif each.name is None:
            yield str(each.pattern), None
        else:
            arguments = {
                name: BY_TYPE.get(type(converter).__name__, ARGUMENTS.get(name, "x"))
                for name, converter in each.pattern.converters.items()
            }
            yield prefix + each.name, reverse(prefix + each.name, kwargs=arguments)


def test_the_table_lists_every_route():
    assert dict(routes()).keys() == ROUTES.keys()


def test_only_public_routes_admit_a_stranger(db, client):
    for name, url in routes():
        for response in (client.get(url), client.post(url)):
            if ROUTES[name] == TOKEN:
                assert response.status_code == 401, name
            elif ROUTES[name] != PUBLIC:
                assert response.status_code == 302, name
                assert response.url.startswith(reverse("accounts:sign-in")), name


@pytest.mark.parametrize("role", [None, *Role.values])
def test_each_route_admits_its_roles_and_no_other(agent, person, role):
    publish("qa", "warranty", questions=["What is the warranty?"], answer="Ten years.")
    client = Client()
    client.force_login(person("visitor", roles=[role] if role else []))
    for name, url in routes():
        if ROUTES[name] == TOKEN:
            assert client.get(url).status_code == client.post(url).status_code == 401, name
        elif ROUTES[name] == PUBLIC:
            continue
        elif role in ROUTES[name]:
            # Roles are checked first, so a record that is not there and a wrong method both show admission.
            assert client.get(url).status_code in (200, 302, 400, 404, 405), name
        else:
            assert client.get(url).status_code == client.post(url).status_code == 403, name
