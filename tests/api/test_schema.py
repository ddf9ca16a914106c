"""Schemathesis sends each operation valid and invalid requests, and holds the replies against the schema.

FUZZ_EXAMPLES and FUZZ_SEED make a longer or another run.
"""

import os
from collections import Counter
from contextlib import contextmanager

import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from kb.accounts.models import Role
from kb.api.rest.schema import openapi
from tests.api.calling import Api
from tests.content import draft, submitted

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 3)), int(os.environ.get("FUZZ_SEED", 1))
QUICK = settings(
    max_examples=EXAMPLES, phases=[Phase.generate], database=None, deadline=None, suppress_health_check=HealthCheck
)
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]
# It connects to whatever address it is sent, so test_sources.py tries it on the tests' own server.
LEFT_OUT = "set_source_account"


@contextmanager
def rolled_back():
    # As the test client does: closing the connection would end the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    try:
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
    finally:
        for signal in (request_started, request_finished):
            signal.connect(close_old_connections)


def test_schema_is_valid_openapi():
    validate_schema(openapi())
    assert openapi()["openapi"] == "3.1.0"


def test_replies_keep_to_the_schema(shop, person):
    api = Api(person("chief", roles=Role.values, groups=["sales"], attributes={"states": ["VIC"]}))
    asked = "When is the workshop open? How many units did we ship to Victoria in February 2026?"
    reply = api.post("agents/desk/ask", {"question": f"{asked} How often should I oil the chain?"})
    assert [part["kind"] for part in reply["parts"]] == ["qa", "sql", "documents"]
    waiting = submitted("qa", "parking", questions=["Where can I park?"], answer="Behind the shop.")
    # Made-up addresses are all 404s, so each request goes to something that it can act on.
    revisions = dict.fromkeys(["retire_revision", "recall_revision", "teach_item"], shop["hours"])
    revisions |= dict.fromkeys(["delete_item", "place_hold", "release_hold", "get_file"], shop["guide"])
    revisions["submit_revision"] = draft("qa", "tea", questions=["Is there tea?"], answer="Yes.")
    places = {"slug": "desk", "number": 1, "revision_id": shop["guide"].pk, "conversation": reply["conversation"]}
    places |= dict.fromkeys(["turn", "receipt"], reply["id"])
    statuses = Counter()

    def fuzz(operation, mode):
        revision = revisions.get(operation.definition.raw["operationId"], waiting)
        real = places | {
            "kind": revision.item.kind,
            "key": "shop" if "/sources/" in operation.path else revision.item.key,
        }
        in_path = {name: value for name, value in real.items() if f"{{{name}}}" in operation.path}

        @seed(SEED)
        @QUICK
        @given(case=operation.as_strategy(mode, path_parameters=in_path))
        def send(case):
            if mode == GenerationMode.POSITIVE and isinstance(case.body, dict) and "seen_hash" in case.body:
                case.body = case.body | {"seen_hash": revision.content_hash}
            with rolled_back():
                response = case.call(headers={"Authorization": f"Bearer {api.secret}"})
            statuses[response.status_code] += 1
            case.validate_response(response, checks=CHECKS)

        send()

    with rolled_back():
        schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", WSGIHandler())
    schema.config.generation.update(with_security_parameters=False)
    for found in schema.exclude(operation_id=LEFT_OUT).get_all_operations():
        operation = found.ok()
        fuzz(operation, GenerationMode.POSITIVE)
        if operation.body or operation.query:
            fuzz(operation, GenerationMode.NEGATIVE)
    assert min(statuses[200], statuses[400]) > 20, statuses
