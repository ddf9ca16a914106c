"""The stored cases and real questions that are worth asking again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from kb.errors import Problem
from kb.matching.matcher import stored_for
from kb.matching.vectors import question_vectors
from kb.planner.models import Turn
from kb.quality.cases import Case
from kb.quality.evaluation import scope_of
from kb.quality.impact.staging import Sitting, Stage
from kb.quality.impact.standing import INERT
from kb.quality.models import StoredCase
from kb.review import kinds
from kb.review.agents import Agent, Mode
from kb.review.models import Revision
from kb.review.scope import Scope, scope_for

RECENT = timedelta(days=30)
MOST_READ, MOST_ASKED_AGAIN = 500, 50  # real questions, for each agent
MOST_HISTORY = 2
# A real question that is less like every phrasing than this, old or new, is not asked again. Cases have no such limit.
LEAST_LIKENESS = 0.4


@dataclass(frozen=True)
class Question:
    scope: Scope
    text: str
    history: list[str]
    case: Case | None = None
    case_id: int | None = None
    turn_id: UUID | None = None


def from_cases(agent: Agent, stored_cases: Iterable[StoredCase]) -> list[Question]:
    questions = []
    for stored in stored_cases:
        case = stored.read()
        try:
            scope = scope_of(case, agent.slug)
        except Problem:
            # Its asker is gone or shut out already, so no revision can break it.
            continue
        questions.append(Question(scope, case.question, case.history, case, stored.pk))
    return questions


def from_turns(agent: Agent, stage: Stage) -> list[Question]:
    """Each wording once. Those that the item or its dependants answered come first, then the likest or latest."""
    turns = Turn.objects.filter(conversation__agent=agent.item_id, asked_at__gte=timezone.now() - RECENT, picked="")
    latest = turns.select_related("conversation__asker").defer("reply", "trace", "memory").order_by("-asked_at")
    distinct: dict[str, Turn] = {}
    for turn in latest[:MOST_READ]:
        distinct.setdefault(turn.question.strip().casefold(), turn)
    touched = {*stage.revision.item.revisions.values_list("pk", flat=True), *(each.pk for each in stage.suspends)}
    likeness = _likeness(stage.revision, [turn.question for turn in distinct.values()])
    ranked = [
        (2 if touched.intersection(turn.revisions) else like, turn)
        for turn, like in zip(distinct.values(), likeness, strict=True)
    ]
    questions = []
    for like, turn in sorted(ranked, key=lambda pair: -pair[0])[:MOST_ASKED_AGAIN]:
        if like < LEAST_LIKENESS:
            break
        try:
            scope = scope_for(turn.conversation.asker, agent.slug)
        except Problem:
            continue
        earlier = turn.conversation.turns.filter(asked_at__lt=turn.asked_at).order_by("-asked_at")
        history = list(earlier.values_list("question", flat=True)[:MOST_HISTORY])[::-1]
        questions.append(Question(scope, turn.question, history, turn_id=turn.pk))
    return questions


def changes_nothing(stage: Stage, agent: Agent) -> bool:
    """Whether no question at all to this agent could get another answer."""
    revision = stage.revision
    if revision.item.kind != kinds.AGENT:
        return False
    old, new = agent.settings.stored(), revision.content
    return all(old.get(name) == new.get(name) for name in {*old, *new} - INERT)


def is_beyond_reach(question: Question, stage: Stage, before: Sitting, after: Sitting | None) -> bool:
    """Only where that is certain. Any item shifts the matcher's statistics, so being unlike it proves nothing."""
    kind = stage.revision.item.kind
    if after is None or kind == kinds.AGENT or (question.case and question.case.forbid):
        return False
    if before.stock == replace(after.stock, drafts=()):
        # The same items are on offer. A source or a document may still have changed beneath them.
        quotes = question.scope.agent.settings.mode != Mode.VERIFIED_ONLY
        if not (kind == kinds.SOURCE and before.stock.templates) and not (kind == kinds.DOCUMENT and quotes):
            return True
    # An approved phrasing, word for word, gets its item's answer before anything else is looked at.
    owners = stored_for(question.text.strip(), before.stock.questions).keys()
    same = owners == stored_for(question.text.strip(), after.stock.questions).keys()
    return (
        same
        and len(owners) == 1
        and not question.history
        and owners <= before.stock.answers.keys() & after.stock.answers.keys()
    )


def _likeness(revision: Revision, texts: list[str]) -> list[float]:
    """Every question is near an item that has no phrasings."""
    published = revision.item.live()
    phrasings = [*revision.content.get("questions", []), *(published.content.get("questions", []) if published else [])]
    if not phrasings or not texts:
        return [1.0] * len(texts)
    return [float(row.max()) for row in question_vectors(texts) @ question_vectors(phrasings).T]
