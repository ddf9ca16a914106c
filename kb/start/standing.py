"""How far a newcomer has come. It is read from what exists, so they can leave the page and come back."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict

from kb.accounts.models import Role, User
from kb.curated_qa.content import QAContent
from kb.curated_qa.proposing.flagging import NUMBER
from kb.curated_qa.proposing.numbers import unsupported
from kb.jobs.models import Job
from kb.packs import demo
from kb.review import kinds, policy
from kb.review.console.lists import Search
from kb.review.desk import flags
from kb.review.models import Revision, State
from kb.start import removing, setting_up, sweeping

PAGE_SIZE = 100


@dataclass(frozen=True)
class Row:
    revision: Revision
    reading: bool
    error: str
    cautions: list[str]
    choosable: bool


def standing(user: User, query: QueryDict) -> dict[str, Any]:
    has_demo = removing.is_present()
    borrowed = has_demo and user in demo.demo_users()
    ready = not borrowed and all(map(user.has_role, setting_up.ROLES))
    agent = setting_up.own_agent(user) if ready else None
    reviewers = User.objects.people().filter(is_active=True, roles__contains=[Role.REVIEWER])
    found = {
        "has_demo": has_demo,
        "borrowed": borrowed,
        "ready": ready,
        "agent": agent,
        "alone": policy.single_person(),
        "has_reviewer": reviewers.exclude(pk__in=[each.pk for each in (user, *demo.demo_users())]).exists(),
    }
    if agent and agent.state == State.APPROVED:
        found |= _content(agent, user, query, alone=bool(found["alone"]))
    return found


def _content(agent: Revision, user: User, query: QueryDict, *, alone: bool) -> dict[str, Any]:
    waiting, sweep = sweeping.waiting_for(agent, user), sweeping.latest(user)
    filters = Search(query)
    filters.offer("kind", "Kind", [("", "Any kind"), (kinds.QA, "Q&A"), (kinds.DOCUMENT, "Documents")])
    # Documents come first: an answer cannot be published before the document that it quotes.
    listed = filters.narrow(waiting).select_related("item", "indexing").order_by("item__kind", "pk")
    page = Paginator(listed, PAGE_SIZE).get_page(query.get("page"))
    hidden = _hidden_sources(list(page), user)
    rows = [_row(revision, sweep.failures if sweep else {}, hidden, alone=alone) for revision in page]
    published = sweeping.belonging_to(agent, user).live()
    return {
        "live": True,
        "filters": filters,
        "page": page,
        "rows": rows,
        "waiting": waiting.count(),
        "choosable": any(row.choosable for row in rows),
        "reading": waiting.filter(indexing__state__in=[Job.State.WAITING, Job.State.RUNNING], indexed=False).count(),
        "sweep": sweep,
        "sweeping": sweeping.is_working(sweep),
        "published": published.count(),
        "example": published.of(kinds.QA).order_by("pk").values_list("title", flat=True).first(),
        "documents": list(published.of(kinds.DOCUMENT).order_by("-pk").values_list("item__key", "title")[:10]),
    }


def _hidden_sources(revisions: list[Revision], user: User) -> set[str]:
    """Keys of the quoted documents that have any revision which the user may not read."""
    keys = {each.content["evidence"]["document"] for each in revisions if each.content.get("evidence")}
    quoted = Revision.objects.of(kinds.DOCUMENT).filter(item__key__in=keys)
    return set(quoted.exclude(pk__in=quoted.visible_to(user).values("pk")).values_list("item__key", flat=True))


def _cautions(revision: Revision, hidden: set[str]) -> list[str]:
    if revision.item.kind != kinds.QA:
        return [flags.label(code) for code in revision.flags or []]
    content = revision.read(QAContent)
    if content.evidence and content.evidence.document in hidden:
        return ["Quotes a document that you may not read"]
    return [flags.label(NUMBER)] if unsupported(content) else []


def _row(revision: Revision, failures: dict[str, str], hidden: set[str], *, alone: bool) -> Row:
    job = revision.indexing if not revision.indexed else None
    unreadable = job.error.removeprefix("file: ") if job and job.state == Job.State.FAILED else ""
    choosable = job is None and (alone or revision.state == State.DRAFT)
    return Row(
        revision,
        job is not None and not unreadable,
        unreadable or failures.get(str(revision.pk), ""),
        _cautions(revision, hidden),
        choosable,
    )
