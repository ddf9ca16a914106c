"""The pages on which admins manage connectors."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import SENSITIVITIES, Role, User
from kb.connectors import actions
from kb.connectors.forms import ConnectorForm, FileFilters, Search
from kb.connectors.models import Connector, File
from kb.errors import Problem
from kb.jobs.models import Job
from kb.review.console import status
from kb.review.console.finding import item_url
from kb.review.models import Revision, State

PAGE_SIZE = 50
SECTION = {"section": "connectors"}
TONES: dict[str, str] = {File.State.FAILED: "bad", File.State.WAITING: "warn"}


@dataclass(frozen=True)
class Row:
    path: str  # empty if the viewer may not know it
    state: status.Status
    note: str
    url: str
    document: list[status.Status]


@role_required(Role.ADMIN)
@require_safe
def connectors(request: SignedIn) -> HttpResponse:
    filters = Search(request.GET)
    found = Connector.objects.select_related("job").annotate(failed=Count("files", filter=Q(files__state="failed")))
    found = found.filter(name__icontains=filters.cleaned_data["q"]) if filters.is_valid() else found.none()
    page = Paginator(found.order_by("name", "pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"filters": filters, "page": page, "any": Connector.objects.exists()}
    return render(request, "connectors/connectors.html", SECTION | context)


@role_required(Role.ADMIN)
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def edit(request: SignedIn, connector_id: int | None = None, of_type: str = "") -> HttpResponse:
    connector = Connector(type=of_type) if of_type else get_object_or_404(Connector, pk=connector_id)
    form = ConnectorForm(request.POST or None, connector=connector, actor=request.user)
    if form.is_valid():
        connector.edition = form.cleaned_data["edition"]
        try:
            with transaction.atomic():
                saved = actions.set_up(connector, form.setup(), actor=request.user, keys=form.given_keys())
                if saved.minutes:
                    actions.sync_now(saved, actor=request.user)
        except Problem as problem:
            form.show(problem)
        else:
            messages.success(request, "Saved.")
            return redirect("connectors:connector", saved.pk)
    return render(request, "connectors/edit.html", SECTION | {"connector": connector, "form": form})


@role_required(Role.ADMIN)
@require_safe
def connector(request: SignedIn, connector_id: int) -> HttpResponse:
    # In one query, or a run that ends just now would show neither as under way nor with its result.
    connector = get_object_or_404(Connector.objects.select_related("job"), pk=connector_id)
    filters = FileFilters(request.GET)
    files = _files(connector, request.user) if filters.is_valid() else File.objects.none()
    if words := filters.cleaned_data.get("q"):
        files = files.filter(Q(named=True), path__icontains=words)
    if state := filters.cleaned_data.get("state"):
        files = files.filter(Q(shown_state=state))
    page = Paginator(files, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "connector": connector,
        "filters": filters,
        "page": page,
        "rows": _rows(list(page), request.user),
        "any": connector.files.exists(),
    }
    return render(request, "connectors/connector.html", SECTION | context)


@role_required(Role.ADMIN)
@require_safe
def progress(request: SignedIn, connector_id: int) -> HttpResponse:
    connector = get_object_or_404(Connector, pk=connector_id)
    if not connector.busy:
        return HttpResponseClientRefresh()
    return render(request, "connectors/_progress.html", {"connector": connector})


@role_required(Role.ADMIN)
@require_POST
def sync(request: SignedIn, connector_id: int) -> HttpResponse:
    actions.sync_now(get_object_or_404(Connector, pk=connector_id), actor=request.user)
    return redirect("connectors:connector", connector_id)


@role_required(Role.ADMIN)
@require_POST
def remove(request: SignedIn, connector_id: int) -> HttpResponse:
    connector = get_object_or_404(Connector, pk=connector_id)
    actions.remove(connector, actor=request.user)
    messages.success(request, f"{connector} is removed. Its documents stay as they are.")
    return redirect("connectors:connectors")


def _files(connector: Connector, viewer: User) -> QuerySet[File]:
    """Failures first. A file's name is as restricted as its document, or as the connector while it has none."""
    in_group = not connector.groups or viewer.groups.filter(name__in=connector.groups).exists()
    named = Q(item__in=Revision.objects.visible_to(viewer).values("item"))
    if in_group and SENSITIVITIES.index(connector.sensitivity) <= viewer.clearance:
        named |= Q(item=None)
    unread = Revision.objects.filter(item=OuterRef("item"), state=State.SUBMITTED, indexing__state=Job.State.FAILED)
    return (
        connector.files.annotate(named=Case(When(named, then=True), default=False))
        .annotate(shown_state=Case(When(Exists(unread), then=Value(File.State.FAILED.value)), default=F("state")))
        .order_by(Case(When(shown_state__in=list(TONES), then=0), default=1), "-named", "path")
    )


def _rows(files: list[File], viewer: User) -> list[Row]:
    newest = status.newest(viewer).filter(item__in=[file.item_id for file in files if file.item_id])
    standing = status.with_standing(newest, timezone.localdate()).select_related("item", "indexing").defer("content")
    revisions = {revision.item_id: revision for revision in standing}
    rows = []
    for file in files:
        revision, state = revisions.get(file.item_id or 0), File.State(vars(file)["shown_state"])
        unread = revision.indexing.error if revision and revision.indexing and state == File.State.FAILED else ""
        rows.append(
            Row(
                path=file.path if vars(file)["named"] else "",
                state=status.Status(state.label, TONES.get(state, "")),
                note=file.note or unread.removeprefix("file: "),
                url=item_url(revision) if revision else "",
                document=status.of_item(revision) if revision else [],
            )
        )
    return rows
