"""The list of what is due, and an item's owner and reviews."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from kb.accounts.access import SignedIn, refuse
from kb.accounts.models import User
from kb.errors import Forbidden, Invalid, Problem
from kb.review import kinds
from kb.review.agents import agents_for
from kb.review.console.finding import find_revision, item_url, section, staff_only
from kb.review.models import Bundle, Revision
from kb.review.upkeep import actions
from kb.review.upkeep.due import WARNING, due, with_dates
from kb.review.upkeep.models import Charge
from kb.review.upkeep.owners import able, owners, owners_of

PAGE_SIZE = 50


class Filters(forms.Form):
    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput, max_length=200)
    why = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Any reason"),
            ("overdue", "Review overdue"),
            ("review", "Review due soon"),
            ("expired", "Expired"),
            ("expiring", "Expires soon"),
        ],
    )
    kind = forms.ChoiceField(
        required=False, choices=lambda: [("", "Any kind"), *((kind.name, kind.plural) for kind in kinds.every())]
    )
    agent = forms.ChoiceField(required=False)
    owner = forms.ChoiceField(required=False, choices=[("", "Anyone"), ("me", "Me")])

    def __init__(self, data: Any, viewer: User) -> None:
        super().__init__(data)
        self.agents = {agent.slug: agent for agent in agents_for(viewer)}
        choices = [("", "Any agent"), *((slug, agent.settings.name) for slug, agent in self.agents.items())]
        self.fields["agent"] = forms.ChoiceField(required=False, choices=choices)


class ChargeForm(forms.Form):
    owner = forms.ModelChoiceField(
        User.objects.none(), required=False, empty_label="Its author", help_text="Gets its warnings and suspensions."
    )
    interval_days = forms.IntegerField(
        label="Days between reviews",
        required=False,
        min_value=1,
        max_value=actions.LONGEST_INTERVAL,
        help_text="Leave it empty for no regular review.",
    )

    def __init__(self, data: Any, revision: Revision) -> None:
        charge = Charge.objects.filter(item=revision.item_id).values("owner", "interval_days").first()
        super().__init__(data, initial=dict(charge or {}))
        field = self.fields["owner"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = able(revision)


@staff_only
@require_safe
def listing(request: SignedIn) -> HttpResponse:
    today, filters = timezone.localdate(), Filters(request.GET, request.user)
    found = due(request.user, today).select_related("item").defer("content").order_by(F("next_day"), "pk")
    if not filters.is_valid():
        found = found.none()
    chosen = filters.cleaned_data
    reasons = {
        "overdue": Q(review_due__lt=today),
        "review": Q(review_due__range=(today, today + WARNING)),
        "expired": Q(valid_until__lt=today),
        "expiring": Q(valid_until__range=(today, today + WARNING)),
    }
    found = found.filter(reasons.get(chosen.get("why", ""), Q()))
    if words := chosen.get("q"):
        found = found.filter(title__icontains=words)
    if kind := chosen.get("kind"):
        found = found.of(kind)
    if agent := filters.agents.get(chosen.get("agent", "")):
        bundle = Bundle.objects.filter(revision=agent.revision_id).values_list("items", flat=True).first() or []
        found = found.filter(item__in=[agent.item_id, *bundle])
    if chosen.get("owner"):
        found = found.filter(pk__in=[pk for pk, people in owners_of(found).items() if request.user in people])
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    people = owners_of(Revision.objects.filter(pk__in=[revision.pk for revision in page]))
    context = {
        "section": "due",
        "filters": filters,
        "page": page,
        "rows": [(revision, people[revision.pk]) for revision in page],
        "today": today,
        "horizon": today + WARNING,
    }
    return render(request, "upkeep/due.html", context)


@staff_only
@require_http_methods(["GET", "HEAD", "POST"])
def charge(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    """A panel on the item's page, and a page of its own."""
    revision = find_revision(request.user, kind, key, number)
    obstacle = actions.obstacle_to_setting(revision, request.user)
    if request.method == "POST" and obstacle:
        return refuse(request, obstacle)
    form = ChargeForm(request.POST if request.method == "POST" else None, revision)
    if form.is_valid():
        try:
            actions.set_charge(revision, actor=request.user, **form.cleaned_data)
        except Problem as problem:
            form.add_error(
                problem.field if isinstance(problem, Invalid) else None, getattr(problem, "message", str(problem))
            )
        else:
            messages.success(request, "The owner and the review interval are saved.")
            return redirect(item_url(revision))
    context = {
        "section": section(kind),
        "revision": revision,
        "owners": owners(revision),
        "dates": with_dates(Revision.objects.live().filter(pk=revision.pk)).defer("content").first(),
        "interval_days": form.initial.get("interval_days"),
        "confirmation": revision.confirmations.select_related("by").order_by("at").last(),
        "may_confirm": actions.obstacle_to_confirming(revision, request.user) is None,
        "has_evidence": revision.dependencies.exclude(quoted=None).exists(),
        "form": None if obstacle else form,
        "today": timezone.localdate(),
    }
    return render(
        request, "upkeep/_charge.html" if request.headers.get("HX-Request") else "upkeep/charge.html", context
    )


@staff_only
@require_POST
def confirm(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kind, key, number)
    try:
        actions.confirm(revision, actor=request.user, seen_hash=request.POST.get("seen_hash", ""))
    except Forbidden as problem:
        return refuse(request, str(problem))
    except Problem as problem:
        messages.error(request, str(problem))
    else:
        messages.success(request, f"Confirmed as still right: {revision.title}")
    return redirect(item_url(revision))
