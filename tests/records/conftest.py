import csv
import io
import json
from contextlib import nullcontext
from datetime import timedelta
from unittest import mock

import pytest
from django.urls import reverse
from django.utils import timezone

from kb.planner import conversations
from kb.planner.models import Turn
from kb.planner.plan import Memory
from kb.planner.reply import Citation, DocumentsPart, Outcome, Reason, Reply, refusal
from kb.planner.trace import Trace
from kb.review.scope import scope_for
from tests.review.console.pages import as_user


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


def asked(user, question, *, days_ago=0, agent="desk", after=None, quoting=None):
    """Stores a turn and its receipt as an answer does, with no model: a refusal, or a quote from a document."""
    trace, reply = Trace(), refusal(Reason.NO_VERIFIED_ANSWER, "I have no verified answer.")
    with trace.stage("understand"):
        trace.note(f"Question: “{question}”")
        if quoting:
            quote, key = "Use citric acid.", quoting.item.key
            trace.note(quote, quoting.pk)
            cited = Citation(key, quoting.title, quoting.number, None, "", quote, "/", quoting.pk, None, False, "")
            reply = Reply(Outcome.ANSWERED, parts=[DocumentsPart(text=quote, citations=[cited], conflicts=[])])
    scope = scope_for(user, agent)
    earlier = mock.patch("django.utils.timezone.now", return_value=timezone.now() - timedelta(days=days_ago))
    # Threads that patch at once can leave the clock stopped for every later test.
    with earlier if days_ago else nullcontext():
        return conversations.store(scope, after and after.conversation, question, reply, trace, Memory())


def questions(model=Turn):
    return set(model.objects.values_list("question", flat=True))


def page(user, name, *arguments, **filters):
    return as_user(user).get(reverse(f"records:{name}", args=arguments), filters)


def exported(user, what, suffix="jsonl", **filters):
    text = page(user, f"export-{what}", suffix, **filters).getvalue().decode("utf-8-sig")
    return (
        list(csv.DictReader(io.StringIO(text, newline="")))
        if suffix == "csv"
        else [*map(json.loads, text.splitlines())]
    )
