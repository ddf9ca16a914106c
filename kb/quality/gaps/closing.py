"""A miss closes when its own asker, asking again, would get an answer. Only then are they told."""

import hashlib
import json
import time
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from kb.accounts.models import User
from kb.audit import chain
from kb.audit.models import Happening
from kb.errors import Forbidden
from kb.language import chat
from kb.language.inference import Floats
from kb.language.store import Task
from kb.matching.models import Phrasing
from kb.planner.answering import rehearse
from kb.planner.governed import governed
from kb.planner.models import Turn
from kb.planner.reply import Reason, Reply
from kb.quality.gaps.models import Baseline, Miss
from kb.review import kinds, notices
from kb.review.models import OPEN, Revision, State
from kb.review.scope import Scope, scope_for
from kb.switches.state import require_running

# A question that is further than this from every phrasing that changed is not worth trying again.
NEAR = 0.4
RETRY_AFTER = timedelta(minutes=15)
FAULTS = (Reason.INTERNAL_ERROR, Reason.SOURCE_FAILED)
WATCHED = (Miss.State.HANDLED, Miss.State.OPEN)


def reopen_abandoned() -> None:
    """A remedy that was rejected or withdrawn, with nothing in its place, has mended nothing."""
    alive = Revision.objects.filter(
        item=OuterRef("revision__item"), number__gte=OuterRef("revision__number"), state__in=[*OPEN, State.APPROVED]
    )
    abandoned = Miss.objects.filter(~Exists(alive), state=Miss.State.HANDLED, revision__isnull=False)
    _reopen(Miss.objects.filter(pk__in=abandoned.values("pk")))


def close_answered(*, seconds: float) -> None:
    """Tries again the misses whose asker's stock has changed, those that someone acted on first."""
    deadline = time.monotonic() + seconds
    for scope, baseline, misses in _due():
        changes: dict[str, Floats | None] = {}
        for miss in misses.select_related("turn", "revision").order_by("-asked_at").iterator(100):
            if miss.baseline_id and miss.baseline_id not in changes:
                changes[miss.baseline_id] = _changed_phrasings(miss.baseline_id, baseline)
            if miss.state == Miss.State.HANDLED or _may_matter(changes.get(miss.baseline_id or ""), miss):
                _try(miss, scope, baseline)
            else:
                _unchanged(miss).update(baseline=baseline)
            if time.monotonic() > deadline:
                return
    Baseline.objects.filter(misses=None).delete()


def address_of(turn: Turn, slug: str) -> str:
    return f"{reverse('chat:conversation', args=[slug, turn.conversation_id])}#turn-{turn.pk}"


def _due() -> Iterator[tuple[Scope, Baseline, QuerySet[Miss]]]:
    rested = Miss.objects.filter(Q(failed_at=None) | Q(failed_at__lt=timezone.now() - RETRY_AFTER))
    stocks: dict[object, list[int]] = {}
    for state in WATCHED:
        misses = rested.filter(state=state)
        pairs = list(misses.values_list("agent__key", "turn__conversation__asker").distinct())
        askers = User.objects.in_bulk({asker for _, asker in pairs})
        for slug, asker in pairs:
            try:
                require_running(slug)
                scope = scope_for(askers[asker], slug)
            except Forbidden:
                continue
            rights = (scope.agent.revision_id, scope.groups, scope.asker.clearance)
            if rights not in stocks:
                stocks[rights] = sorted(Revision.objects.servable(scope).values_list("pk", flat=True))
            setting = _hash([scope.agent.settings.model_dump(mode="json", exclude={"bundle"}), scope.asker.attributes])
            baseline = Baseline(_hash([setting, stocks[rights]]), setting, stocks[rights])
            due = misses.filter(agent=scope.agent.item_id, turn__conversation__asker=asker).exclude(
                baseline=baseline.pk
            )
            if due.exists():
                Baseline.objects.bulk_create([baseline], ignore_conflicts=True)
                yield scope, baseline, due


def _changed_phrasings(digest: str, now: Baseline) -> Floats | None:
    """The vectors of the Q&A items that came or went. None if anything else changed, since that could bear on any."""
    before = Baseline.objects.get(pk=digest)
    changed = set(before.revisions) ^ set(now.revisions)
    if before.setting != now.setting or Revision.objects.filter(pk__in=changed).exclude(item__kind=kinds.QA).exists():
        return None
    vectors = Phrasing.objects.filter(revision__in=changed, model=Task.MATCHER.model).values_list(
        "embedding", flat=True
    )
    return np.array(list(vectors), np.float32) if vectors else None


def _may_matter(changed: Floats | None, miss: Miss) -> bool:
    return changed is None or miss.model != Task.MATCHER.model or bool((changed @ miss.embedding).max() >= NEAR)


def _asked_again(miss: Miss, scope: Scope) -> Reply:
    reply = rehearse(scope, miss.question)
    # A follow-up that was made to stand alone may have lost something, so it must be answered in its place too.
    if _answers(reply) and miss.after and miss.unanswered and not miss.turn.picked:
        again = rehearse(scope, miss.turn.question, [miss.after])
        reply = reply if _answers(again) else again
    return reply


def _try(miss: Miss, scope: Scope, baseline: Baseline) -> None:
    # One new document has every open miss asked again, which would spend the day's budget.
    with chat.metered(allowed=False):
        reply = _asked_again(miss, scope)
    # The chat model can refuse what the local models answer, and then the asker has nothing to be told.
    if _is_news(reply, miss) and scope.agent.settings.outside_models and chat.enabled():
        reply = _asked_again(miss, scope)
    if reply.reason in FAULTS:
        _unchanged(miss).update(failed_at=timezone.now())
    elif _is_news(reply, miss):
        _close(miss, scope, _given(reply.as_json()["parts"]))
    elif _remedy_is_served(miss, baseline):
        _reopen(_unchanged(miss))
    else:
        _unchanged(miss).update(baseline=baseline)


def _answers(reply: Reply) -> bool:
    return bool(governed(reply.as_json()["parts"]))


def _is_news(reply: Reply, miss: Miss) -> bool:
    """The answer that an asker was unhappy with closes nothing, even from a newer revision."""
    if not _answers(reply):
        return False
    old, new = governed(miss.turn.reply["parts"]), reply.as_json()["parts"]
    return not old or (bool(_given(new) - _given(old)) and _substance(new) != _substance(old))


def _given(parts: list[dict[str, Any]]) -> set[int]:
    return {each["revision_id"] for part in parts for each in part.get("citations", [part]) if "revision_id" in each}


def _substance(parts: list[dict[str, Any]]) -> list[str]:
    """A model words the same quote differently each time."""
    return [
        part["citations"][0]["quote"] if part.get("written_by_model") else part.get("sql") or part["text"]
        for part in parts
    ]


def _remedy_is_served(miss: Miss, baseline: Baseline) -> bool:
    if miss.revision is None or miss.remedy not in (Miss.Remedy.DRAFT, Miss.Remedy.PHRASING):
        return False
    since = Revision.objects.filter(item=miss.revision.item_id, number__gte=miss.revision.number)
    return not set(since.values_list("pk", flat=True)).isdisjoint(baseline.revisions)


@transaction.atomic
def _close(miss: Miss, scope: Scope, revisions: set[int]) -> None:
    chain.lock()
    # Trying took a while, in which the answer may have been withdrawn or the asker's groups changed.
    try:
        scope = scope_for(User.objects.get(pk=scope.asker.pk), scope.agent.slug)
    except Forbidden:
        return
    items = list(Revision.objects.servable(scope).filter(pk__in=revisions).values_list("item", flat=True))
    told = Miss.objects.filter(
        gap=miss.gap,
        state=Miss.State.ANSWERED,
        turn__conversation__asker=scope.asker,
        answered_by=sorted(items),
        answered_at__gte=miss.asked_at,
    ).exists()
    closed = {
        "state": Miss.State.ANSWERED,
        "answered_by": sorted(items),
        "answered_at": timezone.now(),
        "baseline": None,
    }
    if len(items) < len(revisions) or not _unchanged(miss).update(**closed):
        return
    chain.record(
        Happening.GAP_CLOSED,
        actor=User.objects.operator(),
        subject=miss.agent,
        gap=str(miss.gap),
        how="answered",
        revisions=sorted(revisions),
    )
    if not told:
        # A notice outlives the conversation and may be mailed, so it holds neither question nor answer.
        text = f"A question that you asked {scope.agent.settings.name} has an answer now."
        notices.tell([scope.asker], "Answered", text, path=address_of(miss.turn, scope.agent.slug))


def _unchanged(miss: Miss) -> QuerySet[Miss]:
    return Miss.objects.filter(pk=miss.pk, state=miss.state, revision=miss.revision_id)


def _reopen(misses: QuerySet[Miss]) -> None:
    misses.update(state=Miss.State.OPEN, remedy="", revision=None, baseline=None)


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
