"""Asking for a brief, accepting it, withdrawing it, and erasing what it holds of a deleted document."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from kb.accounts.models import Role, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.briefs import searching
from kb.briefs.access import briefs_for, may_withdraw
from kb.briefs.models import Brief, Claim
from kb.briefs.reviewing import case_name, open_brief
from kb.documents.blocks import tidy
from kb.documents.search import searchable
from kb.errors import Forbidden, Invalid, Problem, Stale
from kb.jobs.queue import enqueue
from kb.language.text import plain
from kb.quality.models import StoredCase
from kb.review.scope import scope_for
from kb.switches.state import require_running

MOST_SUBJECTS, MOST_FACTS, MOST_DOCUMENTS = 6, 12, 50
MOST_NAMES, LONGEST_NAME, LONGEST_TITLE = 5, 80, 200


@transaction.atomic
def create(
    slug: str, *, title: str, subjects: Sequence[str], facts: Sequence[str], documents: Sequence[str], actor: User
) -> Brief:
    """A subject or a fact is its name, with any other names after semicolons. `documents` are keys."""
    lock()
    if not actor.has_role(Role.ANALYST):
        raise Forbidden("Only an analyst can ask for a brief.")
    scope = scope_for(actor, slug)
    require_running(slug)
    if not 0 < len(title := tidy(title)) <= LONGEST_TITLE:
        raise Invalid("title", f"Give a title of up to {LONGEST_TITLE} characters.")
    named = {"subjects": _names("subjects", subjects, MOST_SUBJECTS), "facts": _names("facts", facts, MOST_FACTS)}
    if not 0 < len(set(documents)) <= MOST_DOCUMENTS:
        raise Invalid("documents", f"Choose from 1 to {MOST_DOCUMENTS} documents.")
    revisions = list(searchable(scope).filter(item__key__in=documents).values_list("pk", flat=True))
    if len(revisions) < len(set(documents)):
        raise Invalid("documents", "One of these is not a document that this agent can search now.")
    brief = Brief.objects.create(agent_id=scope.agent.item_id, title=title, by=actor, **named)
    brief.documents.set(revisions)
    brief.job = enqueue(searching.JOB, brief_id=brief.pk)
    brief.save()
    record(Happening.DRAFTED, actor=actor, subject=brief, documents=sorted(revisions))
    return brief


def _names(field: str, lines: Sequence[str], most: int) -> list[list[str]]:
    found = [names for line in lines if (names := [name for name in map(tidy, line.split(";")) if name])]
    if not 0 < len(found) <= most:
        raise Invalid(field, f"Give from 1 to {most} {field}, one a line.")
    owners: dict[str, int] = {}
    for number, names in enumerate(found):
        if len(names) > MOST_NAMES or any(len(name) > LONGEST_NAME for name in names):
            raise Invalid(field, f"Each can have up to {MOST_NAMES} names, of up to {LONGEST_NAME} characters.")
        for name in names:
            if not any(map(str.isalnum, name)):
                raise Invalid(field, f"“{name}” has no letter or digit.")
            if owners.setdefault(plain(name), number) != number:
                raise Invalid(field, f"“{name}” stands on two lines.")
    return found


@transaction.atomic
def accept(brief_id: int, *, actor: User, seen: int) -> None:
    """`seen` is how many decisions its claims had had when the actor looked."""
    brief = open_brief(brief_id, actor)
    if brief.claims.aggregate(total=Sum("decisions", default=0))["total"] != seen:
        raise Stale("A claim has changed since you looked. Read the brief again.")
    if brief.claims.filter(state=Claim.State.PROPOSED).exists():
        raise Problem("Decide on every claim first.")
    brief.accepted_by, brief.accepted_at = actor, timezone.now()
    brief.save()
    accepted = brief.claims.filter(state=Claim.State.ACCEPTED).order_by("pk").values_list("pk", flat=True)
    record(Happening.APPROVED, actor=actor, subject=brief, claims=list(accepted))


@transaction.atomic
def withdraw(brief_id: int, *, actor: User) -> None:
    """It leaves every list and page. Its rows stay, as the audit log names them."""
    lock()
    brief = briefs_for(actor).select_for_update(of=["self"]).filter(pk=brief_id).first()
    if brief is None or not may_withdraw(brief, actor):
        raise Forbidden("Only a reviewer can withdraw this brief.")
    brief.withdrawn_at = timezone.now()
    brief.save()
    record(Happening.WITHDRAWN, actor=actor, subject=brief)


def erase_quotes(revision_ids: list[int]) -> None:
    claims = Claim.objects.filter(revision__in=revision_ids)
    # A cell's stored case may hold the words as its right answer.
    StoredCase.objects.filter(name__in={case_name(each) for each in claims}).delete()
    words = ("found", "value", "basis", "quote", "table_header", "label", "section", "reason")
    claims.update(state=Claim.State.ERASED, **dict.fromkeys(words, ""))
