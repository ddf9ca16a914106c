"""Asking an agent one question as if a revision were published."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.dateformat import format as format_date

from kb.accounts.models import SENSITIVITIES, Role, User
from kb.audit.chain import record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Problem
from kb.language import chat
from kb.quality.impact.reach import as_agent, holds
from kb.quality.impact.staging import Stage, once_valid, staged
from kb.quality.store import TESTERS
from kb.review import kinds
from kb.review.agents import Agent, agent_for, agents_for
from kb.review.console.finding import revision_url
from kb.review.leaving import may_leave
from kb.review.models import OPEN, Item, Revision
from kb.review.scope import Scope
from kb.sql_templates.editing.trial import PREVIEWERS

CLEARANCE = "clearance"


@dataclass(frozen=True)
class Tried:
    agent: Agent
    reply: dict[str, Any]  # whatever comes from the revision is marked `previewed`
    trace: list[dict[str, Any]]
    caveats: list[str]


def obstacle(revision: Revision, actor: User) -> str | None:
    """Why the actor may not try this revision, or None if they may."""
    if not Revision.objects.visible_to(actor).filter(pk=revision.pk).exists():
        return "This item is restricted to people outside your groups or clearance."
    if revision.state not in OPEN:
        return "Only a draft or a revision in review can be tried."
    reads_rows = revision.item.kind in (kinds.TEMPLATE, kinds.SOURCE)
    roles: Sequence[Role] = PREVIEWERS if reads_rows else TESTERS
    if not actor.has_role(*roles):
        return "Only an analyst or a reviewer can try this." if reads_rows else "Your roles do not let you try this."
    return None


def agents_to_try(revision: Revision, actor: User) -> list[Agent]:
    """Those that would serve it come first."""
    if revision.item.kind == kinds.AGENT:
        return [as_agent(revision)]
    return sorted(agents_for(actor), key=lambda agent: not holds(agent, revision))


def try_revision(
    revision: Revision, slug: str, question: str, *, actor: User, as_user: str = "", history: Sequence[str] = ()
) -> Tried:
    """Stores an audit event and nothing else. As another user, the reply has only what both people may see."""
    if reason := obstacle(revision, actor):
        raise Forbidden(reason)
    agent = next((each for each in agents_to_try(revision, actor) if each.slug == slug), None)
    if agent is None:
        raise Invalid("agent", "Choose among the published agents that you may use.")
    other = _named(as_user) if as_user else actor
    shut_out = Invalid("user", f"{other.username} would not be allowed to use this agent.")
    if revision.item.kind != kinds.AGENT and agent_for(other, slug) is None:
        raise shut_out
    content, caveats = _servable_content(revision)
    if not holds(agent, revision):
        caveats.append("This item is not in this agent, and does not ask to join it. It was added for this preview.")
    if other != actor:
        caveats.append(f"Asked as {other}, with only the items and rows that you may see too.")
    without = _unapproved_queries(revision, agent, actor)
    if without:
        caveats.append("The SQL that this revision adds is left out: only an analyst or a reviewer can try it.")
    groups = tuple(other.groups.values_list("name", flat=True))
    scope = Scope(agent, _with_shared_attributes(other, actor), groups, timezone.now())
    if revision.valid_from and revision.valid_from > scope.today:
        scope = once_valid(scope, revision)
        caveats.append(f"Asked as on its first day, {format_date(revision.valid_from, 'j F Y')}.")
    if other != actor:
        without |= _hidden_items(actor, scope)
    with transaction.atomic():
        record(
            Happening.TRIED,
            actor=actor,
            subject=revision,
            content_hash=revision.content_hash,
            agent=agent.item_id,
            as_user=other.pk,
        )
    # The scope has the revision's own settings and level, which must not lift a ban before they are approved.
    may_ask = may_leave(revision, [agent.slug])
    if chat.enabled() and agent.settings.outside_models and not may_ask:
        caveats.append("Asked without the chat model: a sensitivity or an agent's settings keep this from it.")
    with chat.metered(allowed=may_ask), staged(revision, content=content) as stage:
        sitting = stage.sitting(scope, without=without)
        if sitting is None:
            raise shut_out
        reply, trace = sitting.ask(question, history)
    if revision.valid_until and revision.valid_until < scope.today:
        caveats.append("Its last day has passed, so it is not served.")
    spans = trace.as_json()
    for note in (note for span in spans for note in span["notes"]):
        note["text"] = note["text"].replace(str(stage.stand_in), str(revision))
    return Tried(agent, _marked(reply.as_json(), stage), spans, caveats)


def _named(username: str) -> User:
    if user := User.objects.people().filter(username__iexact=username, is_active=True).first():
        return user
    raise Invalid("user", "No active user has this user name.")


def _unapproved_queries(revision: Revision, agent: Agent, actor: User) -> set[int]:
    """Adding a template to a draft of an agent must not be a way to its rows."""
    if revision.item.kind != kinds.AGENT or actor.has_role(*PREVIEWERS):
        return set()
    published = agent_for(actor, agent.slug)
    added: set[int] = set()
    for kind in (kinds.SOURCE, kinds.TEMPLATE):
        approved = published.settings.bundle.get(kind, []) if published else []
        keys = set(agent.settings.bundle.get(kind, [])).difference(approved)
        added.update(Item.objects.filter(kind=kind, key__in=keys).values_list("pk", flat=True))
    return added


def _hidden_items(viewer: User, scope: Scope) -> set[int]:
    """With the documents that a hidden one supersedes, which leaving it out would bring back."""
    published = Revision.objects.last_published()
    hidden = published.exclude(pk__in=published.visible_to(viewer).values("pk"))
    keys = scope.agent.settings.bundle.get(kinds.DOCUMENT, [])
    replaced = hidden.of(kinds.DOCUMENT).live().filter(item__key__in=keys).values_list("content__supersedes", flat=True)
    superseded = published.of(kinds.DOCUMENT).filter(item__key__in=[key for key in replaced if key])
    return {*hidden.values_list("item", flat=True), *superseded.values_list("item", flat=True)}


def _with_shared_attributes(other: User, viewer: User) -> User:
    """A copy that is never saved. Row filters admit only the values that both people hold."""
    if other == viewer:
        return viewer
    both = copy(other)
    both.attributes = {
        name: [value for value in other.attribute(name) if value in viewer.attribute(name)] for name in other.attributes
    }
    # A clearance includes those below it, which a row filter on the same attribute would not.
    if (level := min(other.clearance, viewer.clearance)) > both.clearance and not _filters_rows(CLEARANCE):
        both.attributes[CLEARANCE] = [SENSITIVITIES[level]]
    return both


def _filters_rows(attribute: str) -> bool:
    layers = Revision.objects.of(kinds.SOURCE).live().values_list("content", flat=True)
    rules = (table.get("row_filter") or {} for layer in layers for table in layer.get("tables", {}).values())
    return any(rule.get("attribute") == attribute for rule in rules)


def _servable_content(revision: Revision) -> tuple[dict[str, Any], list[str]]:
    """A source that nobody has approved opens no other database or column, and lifts no row filter."""
    published = revision.item.live() if revision.item.kind == kinds.SOURCE else None
    if published is None:
        return revision.content, []
    if any(revision.content[name] != published.content[name] for name in ("engine", "location")):
        raise Problem("This revision names another database, whose rows cannot be shown until it is approved.")
    tables, caveats = {}, []
    for name, table in revision.content.get("tables", {}).items():
        approved = published.content.get("tables", {}).get(name, {})
        if columns := {key: each for key, each in table["columns"].items() if key in approved.get("columns", {})}:
            tables[name] = table | {"columns": columns}
            if (rule := approved.get("row_filter")) and rule != table.get("row_filter"):
                tables[name]["row_filter"] = rule
                caveats.append(f"The table {name} keeps its published row filter until this revision is approved.")
    return revision.content | {"tables": tables}, caveats


def _marked(value: Any, stage: Stage) -> Any:
    """Links to what is not published lead to its page in the console."""
    if isinstance(value, list):
        return [_marked(each, stage) for each in value]
    if not isinstance(value, dict):
        return value
    marked = {name: inner if name in ("rows", "parameters") else _marked(inner, stage) for name, inner in value.items()}
    if value.get("revision_id") == stage.stand_in.pk:
        marked |= {"previewed": True, "url": revision_url(stage.revision)}
    return marked
