"""Deciding on one claim: accepting it, editing it, or marking it unsupported."""

from django.db import transaction
from django.utils import timezone

from kb.accounts.models import User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.briefs.access import briefs_for, claims_of
from kb.briefs.comparing import figure_of
from kb.briefs.figures import find_figures
from kb.briefs.grid import grid_of
from kb.briefs.models import Brief, Claim
from kb.briefs.names import Subjects
from kb.documents.blocks import tidy
from kb.errors import Forbidden, Invalid, Problem, Stale
from kb.language.numbers import find_numbers
from kb.quality import store
from kb.quality.cases import Case
from kb.quality.models import StoredCase
from kb.review.scope import scope_for

LONGEST_VALUE, LONGEST_REASON = 1000, 1000
TAG = "unsupported claim"


def open_brief(brief_id: int, actor: User) -> Brief:
    """Locks a brief that the actor may still change."""
    lock()
    brief = briefs_for(actor).select_for_update(of=["self"]).filter(pk=brief_id).first()
    if brief is None:
        raise Forbidden("There is no such brief that you may review.")
    if brief.accepted_at:
        raise Problem("This brief has been accepted, and can no longer change.")
    if not brief.searched_at:
        raise Problem("The search for this brief has not finished.")
    return brief


@transaction.atomic
def accept_claim(claim: Claim, *, actor: User, seen: int, value: str | None = None) -> None:
    """With `value`, the claim is edited first. The evidence stays, and must still bear it out."""
    claim = _locked(claim, actor, seen)
    if value is not None and (value := tidy(value)) != claim.value:
        _check_edit(claim, value)
        claim.value = value
    _decide(claim, Claim.State.ACCEPTED, "", actor)
    record(Happening.APPROVED, actor=actor, subject=claim, brief=claim.brief_id, edited=claim.value != claim.found)


@transaction.atomic
def mark_unsupported(claim: Claim, *, actor: User, seen: int, reason: str) -> None:
    claim = _locked(claim, actor, seen)
    if not 0 < len(reason := tidy(reason)) <= LONGEST_REASON:
        raise Invalid("reason", f"Say why the passage does not support it, in up to {LONGEST_REASON:,} characters.")
    _decide(claim, Claim.State.UNSUPPORTED, reason, actor)
    record(Happening.REJECTED, actor=actor, subject=claim, brief=claim.brief_id)


def case_name(claim: Claim) -> str:
    return f"brief-{claim.brief_id}-subject-{claim.subject + 1}-fact-{claim.fact + 1}"


def _locked(claim: Claim, actor: User, seen: int) -> Claim:
    claim = open_brief(claim.brief_id, actor).claims.select_for_update().get(pk=claim.pk)
    if claim.state in (Claim.State.UNCLEAR, Claim.State.ERASED):
        raise Problem("These words support no claim, so there is nothing to decide.")
    if claim.decisions != seen:
        raise Stale("Somebody has decided on this claim since you looked. Read it again.")
    return claim


def _check_edit(claim: Claim, value: str) -> None:
    if not 0 < len(value) <= LONGEST_VALUE:
        raise Invalid("value", f"Give the value, in up to {LONGEST_VALUE:,} characters.")
    subjects, evidence = Subjects(claim.brief.subjects), f"{claim.label}: {claim.quote}"
    if any(each.sure and each.subject != claim.subject for each in subjects.mentions(value)):
        raise Invalid("value", "A claim is about one subject, and this names another.")
    quoted = {each.value for each in find_numbers(evidence)}
    for number in find_numbers(value):
        if number.value not in quoted:
            raise Invalid("value", f"“{value[number.start : number.end]}” is not in the marked words.")
    stated = {(each.amount, each.unit) for each in find_figures(claim.quote, claim.label)}
    for figure in find_figures(value):
        if stated and (figure.amount, figure.unit) not in stated:
            raise Invalid("value", f"“{figure.written}” is not in the marked words.")


def _decide(claim: Claim, state: Claim.State, reason: str, actor: User) -> None:
    claim.state, claim.reason, claim.decisions = state, reason, claim.decisions + 1
    claim.decided_by, claim.decided_at = actor, timezone.now()
    claim.save()
    _keep_case(claim, actor)


def _keep_case(claim: Claim, actor: User) -> None:
    """A cell with an unsupported claim has one stored case. It expects the accepted value, or else no answer."""
    brief, name = claim.brief, case_name(claim)
    claims = claims_of(brief).filter(subject=claim.subject, fact=claim.fact)
    unsupported = claims.filter(state=Claim.State.UNSUPPORTED)
    stored = StoredCase.objects.filter(agent=brief.agent_id, name=name).first()
    if not stored and not unsupported.exists():
        return
    agent = scope_for(actor, brief.agent.key).agent
    cell = grid_of(brief, claims).rows[claim.fact][1][claim.subject]
    expect = []
    if (right := cell.prevailing) and right.state == Claim.State.ACCEPTED:
        figure = figure_of(right.value)
        answer = figure.written if figure and figure.written in right.quote else right.quote
        expect = [{"kind": "documents", "document": right.revision.item.key, "answers": [answer]}]
    question = f"What is the {cell.fact.lower()} of {cell.subject}?"
    case = Case.parse({"id": name, "question": question, "expect": expect, "tag": TAG})
    if stored and (stored.content != case.stored() or not unsupported.exists()):
        store.remove_case(agent, stored.pk, actor=actor)
        stored = None
    if unsupported.exists():
        stored = stored or store.add_case(agent, case, actor=actor)
        # Its question tells of the brief, so it is hidden from whoever may not read one of the documents.
        stored.items.add(*brief.documents.values_list("item", flat=True))
        unsupported.update(case=stored)
