"""The audit log as sentences. Events hold only ids, so each is put into the words that this viewer may read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Group, Role, User
from kb.audit.models import Event, Happening
from kb.review.console.finding import item_url, revision_url
from kb.review.console.status import newest
from kb.review.item_form import DayField
from kb.review.models import Item, Revision

PAGE_SIZE = 50
USER, ITEM, REVISION = (model._meta.label_lower for model in (User, Item, Revision))

# The subject stands at the braces.
DEEDS: dict[str, str] = {
    Happening.DRAFTED: "saved a draft of {}",
    Happening.SUBMITTED: "submitted {} for review",
    Happening.WITHDRAWN: "withdrew {}",
    Happening.APPROVED: "approved {}",
    Happening.REJECTED: "rejected {}",
    Happening.PUBLISHED: "published {}",
    Happening.IMPORTED: "accepted {} as reviewed elsewhere",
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
    Happening.USER_ADDED: "added the user {}",
    Happening.USER_CHANGED: "changed the user {}",
    Happening.USER_DEACTIVATED: "deactivated {}",
    Happening.USER_REACTIVATED: "reactivated {}",
    Happening.LINK_ISSUED: "issued a sign-in link for {}",
    Happening.PASSWORD_SET: "set the password of {}",
    Happening.TOKEN_ISSUED: "created an API token for {}",
    Happening.TOKEN_REVOKED: "revoked an API token of {}",
}


@dataclass(frozen=True)
class Mention:
    name: str
    url: str = ""
    note: str = ""


@dataclass(frozen=True)
class Sentence:
    event: Event
    actor: str
    before: str
    subject: Mention
    after: str
    note: str


UNSEEN = {USER: Mention("a former user"), ITEM: Mention("a restricted item"), REVISION: Mention("a restricted item")}


class AuditFilters(forms.Form):
    q = forms.CharField(
        label="Search", required=False, max_length=200, widget=forms.SearchInput({"placeholder": "Person or item"})
    )
    happening = forms.ChoiceField(label="Event", required=False, choices=[("", "Any event"), *Happening.choices])
    since = DayField(label="From (UTC)")
    until = DayField(label="To (UTC)")


@role_required(Role.AUDITOR, Role.ADMIN)
@require_safe
def audit(request: SignedIn) -> HttpResponse:
    filters = AuditFilters(request.GET)
    events = _matching(filters.cleaned_data, request.user) if filters.is_valid() else Event.objects.none()
    page = Paginator(events.order_by("-number"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"section": "audit", "filters": filters, "page": page, "sentences": _sentences(list(page), request.user)}
    return render(request, "console/audit.html", context)


def _matching(wanted: dict[str, Any], viewer: User) -> QuerySet[Event]:
    events = Event.objects.all()
    if words := wanted["q"]:
        people = User.objects.filter(Q(username__icontains=words) | Q(full_name__icontains=words))
        revisions = Revision.objects.visible_to(viewer).filter(
            Q(title__icontains=words) | Q(item__key__icontains=words)
        )
        events = events.filter(
            Q(actor_id__in=people.values("pk"))
            | Q(subject_type=USER, subject_id__in=people.values(text=Cast("pk", TextField())))
            | Q(subject_type=REVISION, subject_id__in=revisions.values(text=Cast("pk", TextField())))
            | Q(subject_type=ITEM, subject_id__in=revisions.values(text=Cast("item_id", TextField())))
        )
    for name, lookup in (("happening", "happening"), ("since", "at__date__gte"), ("until", "at__date__lte")):
        if wanted[name]:
            events = events.filter(**{lookup: wanted[name]})
    return events


def _sentences(events: Sequence[Event], viewer: User) -> list[Sentence]:
    mentions = _mentions(events, viewer)
    groups = dict(Group.objects.values_list("pk", "name"))
    sentences = []
    for event in events:
        before, _, after = DEEDS.get(event.happening, f"{event.get_happening_display().lower()}: {{}}").partition("{}")
        subject = mentions.get((event.subject_type, event.subject_id)) or UNSEEN.get(event.subject_type)
        subject = subject or Mention(f"a {event.subject_type.partition('.')[2]} record")
        notes = [subject.note]
        if "roles" in event.details:
            names = sorted(groups.get(pk, "a former group") for pk in event.details.get("groups", []))
            notes += [f"Roles: {', '.join(event.details['roles']) or 'none'}", f"Groups: {', '.join(names) or 'none'}"]
        if cause := event.details.get("because_of_item"):
            notes.append(f"It depends on {mentions.get((ITEM, str(cause)), UNSEEN[ITEM]).name}")
        actor = mentions.get((USER, str(event.actor_id)), UNSEEN[USER]).name
        sentences.append(Sentence(event, actor, before, subject, after, " · ".join(filter(None, notes))))
    return sentences


def _mentions(events: Sequence[Event], viewer: User) -> dict[tuple[str, str], Mention]:
    def subjects(of_type: str) -> list[int]:
        return [int(event.subject_id) for event in events if event.subject_type == of_type]

    mentions = {}
    for user in User.objects.filter(pk__in=subjects(USER) + [event.actor_id for event in events]):
        # Two people can share a full name.
        name = f"{user.full_name} ({user.username})" if user.full_name and not user.is_operator else str(user)
        mentions[USER, str(user.pk)] = Mention(name)
    visible = Revision.objects.visible_to(viewer).filter(pk__in=subjects(REVISION))
    for revision in visible.select_related("item").defer("content"):
        note = f"{revision.kind.label}, revision {revision.number}"
        mentions[REVISION, str(revision.pk)] = Mention(revision.title, revision_url(revision), note)
    causes = [event.details["because_of_item"] for event in events if "because_of_item" in event.details]
    for revision in newest(viewer).filter(item__in=subjects(ITEM) + causes).select_related("item").defer("content"):
        mentions[ITEM, str(revision.item_id)] = Mention(revision.title, item_url(revision), revision.kind.label)
    return mentions
