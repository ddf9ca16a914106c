"""The audit log as sentences. Events hold only ids, so each is put into the words that this viewer may read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_safe

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Group, Role, User
from kb.audit.models import AnswerEvent, Event, Happening, Link
from kb.review.console.finding import item_url, revision_url
from kb.review.console.status import newest
from kb.review.item_form import DayField
from kb.review.models import Approval, Item, Revision
from kb.switches.models import Stop, Target

PAGE_SIZE = 50
USER, ITEM, REVISION = (model._meta.label_lower for model in (User, Item, Revision))

# The subject stands at the braces.
DEEDS: dict[str, str] = {
    Happening.DRAFTED: "saved a draft of {}",
    Happening.SUBMITTED: "submitted {} for review",
    Happening.WITHDRAWN: "withdrew {}",
    Happening.APPROVED: "approved {}",
    Happening.SELF_APPROVED: "approved their own work on {}",
    Happening.OVERRIDDEN: "overrode the stored cases that {} breaks",
    Happening.REJECTED: "rejected {}",
    Happening.PUBLISHED: "published {}",
    Happening.IMPORTED: "accepted {} as reviewed elsewhere",
    Happening.SCHEDULED: "scheduled {} for publishing",
    Happening.UNSCHEDULED: "cancelled the scheduled publishing of {}",
    Happening.RESTORED: "returned to an earlier revision of {}",
    Happening.ASSIGNED: "changed who reviews {}",
    Happening.COMMENTED: "commented on {}",
    Happening.UPKEEP_SET: "set the owner or review interval of {}",
    Happening.CONFIRMED: "confirmed that {} is still right",
    Happening.RECALLED: "recalled {}",
    Happening.ANSWERED: "put a question to {}",
    Happening.TRIED: "tried a question on the unpublished {}",
    Happening.GAP_CLOSED: "closed a gap in {}",
    Happening.POLICY_SET: "changed {}",
    Happening.STOPPED: "stopped {}",
    Happening.RESUMED: "resumed {}",
    Happening.ERASED: "erased {}",
    Happening.DEMO_REMOVED: "removed the demo",
    Happening.SUSPENDED: "made a change that suspended {}",
    Happening.RETIRED: "retired {}",
    Happening.DELETED: "deleted {}",
    Happening.HOLD_PLACED: "placed a hold on {}",
    Happening.HOLD_RELEASED: "released a hold on {}",
    Happening.DENIED: "was denied access to {}",
    Happening.PREVIEWED: "previewed rows of {}",
    Happening.EXPORTED: "exported {}",
    Happening.CASE_ADDED: "added a case to {}",
    Happening.CASE_REMOVED: "removed a case from {}",
    Happening.CREDENTIALS_SET: "set the credentials of {}",
    Happening.KEY_ROTATED: "rotated the secret key",
    Happening.CONNECTOR_ADDED: "added {}",
    Happening.CONNECTOR_CHANGED: "changed {}",
    Happening.CONNECTOR_REMOVED: "removed {}",
    Happening.USER_ADDED: "added the user {}",
    Happening.USER_CHANGED: "changed the user {}",
    Happening.USER_DEACTIVATED: "deactivated {}",
    Happening.USER_REACTIVATED: "reactivated {}",
    Happening.IDENTITY_BOUND: "tied {} to single sign-on",
    Happening.IDENTITY_UNBOUND: "untied {} from single sign-on",
    Happening.CLAIMS_APPLIED: "signed in, and was given what the identity provider says of them",
    Happening.SIGN_IN_REFUSED: "was known to the identity provider, but not let in",
    Happening.LOCKED_OUT: "was locked out after repeated wrong passwords",
    Happening.UNLOCKED: "lifted the lock-out of {}",
    Happening.LINK_ISSUED: "issued a sign-in link for {}",
    Happening.PASSWORD_SET: "set the password of {}",
    Happening.TOKEN_ISSUED: "created an API token for {}",
    Happening.TOKEN_REVOKED: "revoked an API token of {}",
}
# Where the usual review was not followed.
FLAGS: dict[str, str] = {
    Happening.SELF_APPROVED: "Self-approved",
    Happening.OVERRIDDEN: "Override",
    Happening.IMPORTED: "Reviewed elsewhere",
}
# Subjects that have no name to show.
THINGS = {
    "review.policy": "the review policy",
    "records.retention": "how long records are kept",
    "records.legalhold": "conversations and receipts",
    "briefs.brief": "a brief",
    "briefs.claim": "a claim in a brief",
    "connectors.connector": "a connector",
    "sql_templates.credentials": "a source",
}
EXPORTS = {
    "events": "the audit log",
    "receipts": "receipts",
    "conversations": "their own conversations",
}
CAUSES = {
    "request": "At the asker's request",
    "retention": "The retention period ended",
    "document": "A document was deleted",
}
PERIODS = {"conversation_days": "Conversations", "trace_days": "Traces", "receipt_days": "Receipts"}


@dataclass(frozen=True)
class Mention:
    name: str
    url: str = ""
    note: str = ""


@dataclass(frozen=True)
class Sentence:
    event: Link
    actor: str
    before: str
    subject: Mention
    after: str
    note: str

    def __str__(self) -> str:
        return f"{self.actor} {self.before}{self.subject.name}{self.after}"

    @property
    def flag(self) -> str:
        return FLAGS.get(self.event.happening, "")


Mentions = dict[tuple[str, str], Mention]
UNSEEN = {USER: Mention("a former user"), ITEM: Mention("a restricted item"), REVISION: Mention("a restricted item")}


class AuditFilters(forms.Form):
    q = forms.CharField(
        label="Search", required=False, max_length=200, widget=forms.SearchInput({"placeholder": "Person or item"})
    )
    happening = forms.ChoiceField(label="Event", required=False, choices=[("", "Any change"), *Happening.choices])
    since = DayField(label="From (UTC)")
    until = DayField(label="To (UTC)")


@role_required(Role.AUDITOR, Role.ADMIN)
@require_safe
def audit(request: SignedIn) -> HttpResponse:
    filters = AuditFilters(request.GET)
    events = matching(filters.cleaned_data, request.user) if filters.is_valid() else Event.objects.none()
    page = Paginator(events.order_by("-number"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "section": "audit",
        "filters": filters,
        "page": page,
        "sentences": sentences_for(list(page), request.user),
    }
    return render(request, "console/audit.html", context)


def matching(wanted: dict[str, Any], viewer: User) -> QuerySet[Link]:
    events: QuerySet[Link] = (AnswerEvent if wanted["happening"] == Happening.ANSWERED else Event).objects.all()
    if words := wanted["q"]:
        people = User.objects.filter(Q(username__icontains=words) | Q(full_name__icontains=words))
        revisions = Revision.objects.visible_to(viewer).filter(
            Q(title__icontains=words) | Q(item__key__icontains=words)
        )
        events = events.alias(agent=KT("details__agent")).filter(
            Q(actor_id__in=people.values("pk"))
            | Q(subject_type=USER, subject_id__in=people.values(text=Cast("pk", TextField())))
            | Q(subject_type=REVISION, subject_id__in=revisions.values(text=Cast("pk", TextField())))
            | Q(subject_type=ITEM, subject_id__in=revisions.values(text=Cast("item_id", TextField())))
            | Q(happening=Happening.ANSWERED, agent__in=revisions.values(text=Cast("item_id", TextField())))
        )
    for name, lookup in (("happening", "happening"), ("since", "at__date__gte"), ("until", "at__date__lte")):
        if wanted[name]:
            events = events.filter(**{lookup: wanted[name]})
    return events


def sentences_for(events: Sequence[Link], viewer: User) -> list[Sentence]:
    mentions = _mentions(events, viewer)
    groups = dict(Group.objects.values_list("pk", "name"))
    overrides = _overrides(events, viewer)
    sentences = []
    for event in events:
        before, named, after = DEEDS.get(event.happening, f"{event.get_happening_display()}: {{}}").partition("{}")
        subject = _subject(event, mentions) if named else Mention("")
        notes = [subject.note, *_notes(event, mentions, groups)]
        if event.happening == Happening.OVERRIDDEN and (why := overrides.get((event.subject_id, event.actor_id))):
            notes.append(f"Reason: {why}")
        actor = _named(mentions, USER, event.actor_id).name
        sentences.append(Sentence(event, actor, before, subject, after, " · ".join(filter(None, notes))))
    return sentences


def _named(mentions: Mentions, of_type: str, pk: object) -> Mention:
    return mentions.get((of_type, str(pk)), UNSEEN[of_type])


def _subject(event: Link, mentions: Mentions) -> Mention:
    details = event.details
    if event.happening == Happening.ANSWERED:
        return _named(mentions, ITEM, details["agent"])
    if event.happening == Happening.ERASED:
        return Mention(_erased(details), note=CAUSES.get(details.get("cause"), ""))
    if event.happening == Happening.EXPORTED and details.get("what") in EXPORTS:
        return Mention(EXPORTS[details["what"]])
    if event.subject_type == Stop._meta.label_lower:
        return Mention(str(Target(details["target"]).label).lower())
    if event.subject_type in UNSEEN:
        return _named(mentions, event.subject_type, event.subject_id)
    return Mention(THINGS.get(event.subject_type, "a record"))


def _erased(details: dict[str, Any]) -> str:
    if "traces" in details:
        return _counted(details["traces"], "trace")
    if "receipts" in details:
        return _counted(len(details["receipts"]), "receipt")
    if "redacted" in details:
        return f"quotes from {_counted(len(details['redacted']), 'receipt')}"
    questions = _counted(details.get("turns", 0), "question")
    return f"quotes from the replies to {questions}" if details.get("cause") == "document" else questions


def _notes(event: Link, mentions: Mentions, groups: dict[int, str]) -> Iterator[str]:
    details = event.details
    if "roles" in details:
        names = sorted(groups.get(pk, "a former group") for pk in details.get("groups", []))
        yield f"Roles: {', '.join(details['roles']) or 'none'}"
        yield f"Groups: {', '.join(names) or 'none'}"
    if cause := details.get("because_of_item"):
        yield f"It depends on {_named(mentions, ITEM, cause).name}"
    match event.happening:
        case Happening.OVERRIDDEN if "broken_cases" in details:
            yield _counted(details["broken_cases"], "stored case")
        case Happening.SCHEDULED if "at" in details:
            yield f"For {datetime.fromisoformat(details['at']).astimezone(UTC):%-d %b %Y, %H:%M} UTC"
        case Happening.ASSIGNED:
            yield f"Now {_named(mentions, USER, details['to']).name if details.get('to') else 'nobody'}"
        case Happening.POLICY_SET if "single_person" in details:
            yield f"Single-person mode is {'on' if details['single_person'] else 'off'}"
        case Happening.POLICY_SET if "minimum_days" in details:
            for name, label in PERIODS.items():
                yield f"{label}: {_counted(details[name], 'day') if details[name] else 'for ever'}"
            yield f"Minimum: {_counted(details['minimum_days'], 'day')}"
        case Happening.EXPORTED:
            yield {"recipients": "Who was given it", "history": "What it could say"}.get(details.get("what"), "")
            yield _counted(details["rows"], "row") if "rows" in details else ""


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def _subjects(events: Sequence[Link], of_type: str) -> list[int]:
    return [int(event.subject_id) for event in events if event.subject_type == of_type]


def _details(events: Sequence[Link], happening: Happening, name: str) -> list[int]:
    return [event.details[name] for event in events if event.happening == happening and event.details.get(name)]


def _overrides(events: Sequence[Link], viewer: User) -> dict[tuple[str, int], str]:
    visible = Revision.objects.visible_to(viewer).filter(pk__in=_subjects(events, REVISION))
    approvals = Approval.objects.filter(revision__in=visible).exclude(override="")
    return {(str(pk), by): why for pk, by, why in approvals.values_list("revision", "by", "override")}


def _mentions(events: Sequence[Link], viewer: User) -> Mentions:
    mentions = {}
    people = _subjects(events, USER) + [event.actor_id for event in events] + _details(events, Happening.ASSIGNED, "to")
    for user in User.objects.filter(pk__in=people):
        # Two people can share a full name.
        name = f"{user.full_name} ({user.username})" if user.full_name and not user.is_operator else str(user)
        mentions[USER, str(user.pk)] = Mention(name)
    visible = Revision.objects.visible_to(viewer).filter(pk__in=_subjects(events, REVISION))
    for revision in visible.select_related("item").defer("content"):
        note = f"{revision.kind.label}, revision {revision.number}"
        mentions[REVISION, str(revision.pk)] = Mention(revision.title, revision_url(revision), note)
    items = _subjects(events, ITEM) + _details(events, Happening.SUSPENDED, "because_of_item")
    items += _details(events, Happening.ANSWERED, "agent")
    for revision in newest(viewer).filter(item__in=items).select_related("item").defer("content"):
        mentions[ITEM, str(revision.item_id)] = Mention(revision.title, item_url(revision), revision.kind.label)
    return mentions
