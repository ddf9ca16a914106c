"""What staff do about a gap. Whatever changes content makes a revision, which is reviewed like any other."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from kb.accounts.models import Role, User
from kb.audit import chain
from kb.audit.models import Happening
from kb.curated_qa.content import QAContent
from kb.errors import Forbidden, Invalid, Problem, Stale
from kb.language.text import plain
from kb.quality import store
from kb.quality.cases import Case
from kb.quality.gaps.closing import address_of
from kb.quality.gaps.models import Miss, Proposal
from kb.review import drafting, kinds, notices
from kb.review.agents import Agent, agent_for
from kb.review.models import Item, Revision, State

TENDERS = (Role.AUTHOR, Role.REVIEWER, Role.ANALYST, Role.ADMIN)
PHRASED = (kinds.QA, kinds.TEMPLATE, kinds.WORKFLOW)
QUESTIONS, NOT_QUESTIONS = "questions", "not_questions"
GONE = "Someone has dealt with this already, or its conversation was deleted."


@dataclass(frozen=True)
class _Chosen:
    gap: UUID
    agent: Agent
    misses: list[Miss]
    questions: list[str]  # one for each wording


@transaction.atomic
def draft_answer(
    gap: UUID, wordings: Sequence[str], content: dict[str, object], *, actor: User, submit: bool
) -> Revision:
    """A new Q&A item that joins the agent. The chosen questions follow any that the content has."""
    chosen = _choose(gap, wordings, actor)
    own = content.get(QUESTIONS) or []
    assert isinstance(own, list)
    parsed = QAContent.parse(content | {QUESTIONS: own + _new(chosen.questions, own)})
    key = drafting.free_key(kinds.QA, parsed.questions[0])
    revision = drafting.create(kinds.QA, key, parsed, actor=actor, joins=[chosen.agent.slug])
    if submit:
        revision = drafting.submit(revision, actor=actor, seen_hash=revision.content_hash)
    _handled(chosen, Miss.Remedy.DRAFT, revision, actor)
    return revision


@transaction.atomic
def add_phrasings(gap: UUID, wordings: Sequence[str], item: Item, *, actor: User) -> Revision:
    chosen = _choose(gap, wordings, actor)
    revision = _extend(_offered(item, chosen.agent, actor), QUESTIONS, chosen.questions, actor)
    if revision is None:
        raise Invalid("item", "This item has these phrasings already.")
    _handled(chosen, Miss.Remedy.PHRASING, revision, actor)
    return revision


@transaction.atomic
def rule_out(gap: UUID, wordings: Sequence[str], item: Item, *, actor: User) -> Revision:
    """Adds the questions to the item's “not this question” examples."""
    chosen = _choose(gap, wordings, actor)
    revision = _extend(_offered(item, chosen.agent, actor), NOT_QUESTIONS, chosen.questions, actor)
    if revision is None:
        raise Invalid("item", "This item has these examples already.")
    _handled(chosen, Miss.Remedy.NOT_QUESTION, revision, actor)
    return revision


@transaction.atomic
def store_cases(gap: UUID, wordings: Sequence[str], item: Item | None, *, actor: User) -> int:
    """A case for each question: that the item answers it or, with no item, that it must not be answered."""
    chosen = _choose(gap, wordings, actor)
    live = _offered(item, chosen.agent, actor) if item else None
    if item and item.kind == kinds.WORKFLOW:
        raise Invalid("item", "A case names an answer or a template, and not a workflow.")
    # A case is asked by someone in no group unless it names a user. Naming the asker would say who asked.
    restricted = chosen.agent.settings.groups or (live and live.groups)
    about = {
        "expect": [{"kind": item.kind, "key": item.key}] if item else [],
        "user": actor.username if restricted else "",
        "tag": "gap",
    }
    for question in chosen.questions:
        store.add_case(chosen.agent, Case.parse(about | {"question": question}), actor=actor)
    _handled(chosen, Miss.Remedy.CASE, None, actor)
    return len(chosen.questions)


@transaction.atomic
def dismiss(gap: UUID, wordings: Sequence[str], *, actor: User) -> None:
    """Whoever asked for a person is told, so that they do not go on waiting."""
    chosen = _choose(gap, wordings, actor)
    Miss.objects.filter(pk__in=[miss.pk for miss in chosen.misses]).update(state=Miss.State.DISMISSED, baseline=None)
    _record(chosen, "dismissed", None, actor)
    for asker, miss in {miss.turn.conversation.asker: miss for miss in chosen.misses if miss.wants_person}.items():
        text = f"Someone read a question that you asked {chosen.agent.settings.name}, and will not add an answer."
        notices.tell([asker], "Not answered", text, path=address_of(miss.turn, chosen.agent.slug))


@transaction.atomic
def reopen(gap: UUID, *, actor: User) -> None:
    """Takes back a dismissal."""
    _enter(actor)
    misses = Miss.objects.visible_to(actor).filter(gap=gap, state=Miss.State.DISMISSED)
    if (first := misses.first()) is None:
        raise Stale(GONE)
    count = misses.update(state=Miss.State.OPEN)
    chain.record(Happening.GAP_CLOSED, actor=actor, subject=first.agent, gap=str(gap), how="reopened", turns=count)


@transaction.atomic
def decide_proposal(turn: UUID, *, actor: User, accept: bool) -> Revision | None:
    """Decides every proposal of the same wording for the same item. None if there is nothing to review."""
    _enter(actor)
    undecided = Proposal.objects.visible_to(actor).filter(decided=False)
    if (proposal := undecided.filter(pk=turn).first()) is None:
        raise Stale(GONE)
    revision = None
    if accept:
        live = _offered(proposal.item, _agent(proposal.agent, actor), actor)
        revision = _extend(live, QUESTIONS, [proposal.question], actor)
    count = undecided.filter(agent=proposal.agent, item=proposal.item, wording=proposal.wording).update(decided=True)
    chain.record(
        Happening.GAP_CLOSED,
        actor=actor,
        subject=proposal.agent,
        how="proposal_accepted" if accept else "proposal_dismissed",
        turns=count,
        revisions=[revision.pk] if revision else [],
    )
    return revision


def _enter(actor: User) -> None:
    if not actor.has_role(*TENDERS):
        raise Forbidden("Your roles do not let you act on gaps.")
    chain.lock()


def _choose(gap: UUID, wordings: Sequence[str], actor: User) -> _Chosen:
    _enter(actor)
    if not wordings:
        raise Invalid("wordings", "Tick at least one question.")
    found = Miss.objects.visible_to(actor).filter(gap=gap, state=Miss.State.OPEN, wording__in=wordings)
    unread = ("embedding", "turn__reply", "turn__trace")
    misses = list(found.select_related("turn__conversation__asker").defer(*unread).order_by("-asked_at"))
    questions = {miss.wording: miss.question for miss in misses}
    if set(wordings) - set(questions):
        raise Stale(GONE)
    return _Chosen(gap, _agent(misses[0].agent, actor), misses, [questions[each] for each in dict.fromkeys(wordings)])


def _agent(item: Item, actor: User) -> Agent:
    if (agent := agent_for(actor, item.key)) is None:
        raise Stale(GONE)
    return agent


def _offered(item: Item, agent: Agent, actor: User) -> Revision:
    bundled = item.kind in PHRASED and item.key in agent.settings.bundle.get(item.kind, [])
    live = Revision.objects.visible_to(actor).live().filter(item=item).first() if bundled else None
    if live is None:
        raise Invalid("item", "This item is not published for this agent.")
    return live


def _extend(live: Revision, field: str, questions: list[str], actor: User) -> Revision | None:
    """Submits the item with more lines in one list, or returns None if it is published with them all."""
    if not _new(questions, live.content.get(field, [])):
        return None
    base = live.item.open() or live
    changed = {name for name in {*base.content, *live.content} if base.content.get(name) != live.content.get(name)}
    if base != live and (base.state == State.DRAFT or base.joins or changed - {QUESTIONS, NOT_QUESTIONS}):
        raise Problem("Another change to this item is being worked on. Wait until it is decided.")
    lines = base.content.get(field, [])
    if not (added := _new(questions, lines)):
        return base
    if field == NOT_QUESTIONS and not actor.has_role(*live.kind.writers):
        return drafting.teach(base, lines + added, actor=actor, seen_hash=base.content_hash)
    content = live.kind.schema.parse(base.content | {field: lines + added})
    draft = drafting.edit(base, content, actor=actor, seen_hash=base.content_hash)
    return drafting.submit(draft, actor=actor, seen_hash=draft.content_hash)


def _new(questions: list[str], held: Collection[str]) -> list[str]:
    known = set(map(plain, held))
    return [question for question in questions if plain(question) not in known]


def _handled(chosen: _Chosen, remedy: Miss.Remedy, revision: Revision | None, actor: User) -> None:
    misses = Miss.objects.filter(pk__in=[miss.pk for miss in chosen.misses])
    misses.update(state=Miss.State.HANDLED, remedy=remedy, revision=revision)
    _record(chosen, remedy.value, revision, actor)


def _record(chosen: _Chosen, how: str, revision: Revision | None, actor: User) -> None:
    chain.record(
        Happening.GAP_CLOSED,
        actor=actor,
        subject=chosen.misses[0].agent,
        gap=str(chosen.gap),
        how=how,
        turns=len(chosen.misses),
        revisions=[revision.pk] if revision else [],
    )
