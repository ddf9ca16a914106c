"""What a revision's own phrasings show: the items that it collides with, and the near misses that it would take."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from django.utils import timezone

from kb.accounts.models import SENSITIVITIES, Group
from kb.matching.matcher import stored_for
from kb.planner.candidates import claims
from kb.planner.plan import Standing
from kb.quality.impact.near_misses import MOST_PHRASINGS, near_misses_of
from kb.quality.impact.report import Collision, Likeness, NearMiss
from kb.quality.impact.staging import Sitting, Stage, once_valid, undone
from kb.review import kinds
from kb.review.agents import Agent
from kb.review.models import Revision
from kb.review.scope import Scope


def collisions_in(stage: Stage, agent: Agent) -> list[Collision]:
    """Among all of the agent's other items, whoever may see them. Each is listed once, for its strongest likeness."""
    revision = stage.revision
    scope = replace(_writers_scope(revision, agent), groups=tuple(Group.objects.values_list("name", flat=True)))
    scope.asker.attributes = scope.asker.attributes | {"clearance": list(SENSITIVITIES)}
    others = stage.sitting(scope, holds=False, without=[revision.item_id])
    if others is None or revision.item.kind == kinds.AGENT:
        return []
    found: dict[int, Collision] = {}
    with undone():
        alike = sorted(_alike(revision, others), key=lambda each: list(Likeness).index(each[1]))
    for pk, likeness, phrasing in alike:
        found.setdefault(pk, Collision(agent=agent.slug, revision=pk, likeness=likeness, phrasing=phrasing))
    return list(found.values())


def near_misses_taken(stage: Stage, agent: Agent) -> list[NearMiss]:
    revision = stage.revision
    variants = near_misses_of(revision.content.get("questions", []), values_vary=revision.item.kind != kinds.QA)
    sitting = stage.sitting(_writers_scope(revision, agent)) if variants else None
    if sitting is None:
        return []
    taken = []
    for question, differs in variants:
        reply, trace = sitting.ask(question)
        # A workflow leaves no part of its own, but the last stage names each revision that it ran.
        if reply.parts and any(note.revision_id == stage.stand_in.pk for note in trace.spans[-1].notes):
            taken.append(NearMiss(agent=agent.slug, question=question, differs=differs))
    return taken


def _writers_scope(revision: Revision, agent: Agent) -> Scope:
    """On a day when the revision is valid, for an unsaved copy of its author, who is admitted to it."""
    author = copy(revision.author)
    groups = (*revision.groups, *author.groups.values_list("name", flat=True))
    return once_valid(Scope(agent, author, groups, timezone.now()), revision)


def _alike(revision: Revision, others: Sitting) -> Iterator[tuple[int, Likeness, str]]:
    phrasings = revision.content.get("questions", [])
    for phrasing in phrasings:
        for pk in stored_for(phrasing, others.stock.questions):
            yield pk, Likeness.PHRASING, phrasing
    for phrasing in phrasings[:MOST_PHRASINGS]:
        for claim in claims(others.scope, others.stock, phrasing):
            likeness = Likeness.ANSWERS if claim.standing == Standing.FITS else Likeness.CLOSE
            yield claim.step.revision_id or 0, likeness, phrasing
    served = Revision.objects.servable(others.scope).of(revision.item.kind)
    for field, likeness in (("answer", Likeness.ANSWER), ("file", Likeness.FILE)):
        if field in revision.content:
            for pk in served.filter(content__contains={field: revision.content[field]}).values_list("pk", flat=True):
                yield pk, likeness, ""
