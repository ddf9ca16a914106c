"""Import with a preview, and export."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_POST

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role
from kb.curated_qa.content import QAContent
from kb.curated_qa.kind import render as facts_of
from kb.curated_qa.sheets import uploads
from kb.curated_qa.sheets.forms import ExportForm, Filters, UploadForm
from kb.curated_qa.sheets.importing import waiting
from kb.curated_qa.sheets.models import Upload
from kb.curated_qa.sheets.planning import Outcome, Step, find_agent, fingerprint, plan
from kb.curated_qa.sheets.reading import read_sheet
from kb.errors import Problem
from kb.jobs.models import Job
from kb.review.console.comparing import RESTRICTED, Row, differences
from kb.review.console.finding import staff_only
from kb.review.kinds import Reference
from kb.review.references import hidden_from

PAGE = 50
BADGES = {Outcome.FAULTY: "bad", Outcome.NEW: "good", Outcome.CHANGED: "warn", Outcome.UNCHANGED: ""}
authors_only = role_required(Role.AUTHOR)


@authors_only
@require_http_methods(["GET", "HEAD", "POST"])
def import_(request: SignedIn) -> HttpResponse:
    form = UploadForm(actor=request.user, initial={"agent": request.GET.get("agent")})
    if request.method == "POST" and (form := UploadForm(request.POST, request.FILES, actor=request.user)).is_valid():
        file, agent, day_first = (form.cleaned_data[name] for name in ("file", "agent", "dates"))
        try:
            upload = uploads.keep(file.read(), file.name, agent=agent, actor=request.user, day_first=day_first)
        except Problem as problem:
            form.add_error("file", str(problem))
        else:
            return redirect("sheets:preview", upload.pk)
    return render(request, "sheets/import.html", {"form": form, "section": "items"})


@authors_only
@require_http_methods(["GET", "HEAD"])
def preview(request: SignedIn, upload_id: UUID) -> HttpResponse:
    upload = _find(request, upload_id)
    if upload.summary:
        working = upload.submitting and upload.submitting.state in (Job.State.WAITING, Job.State.RUNNING)
        return render(request, "sheets/imported.html", {"upload": upload, "working": working, "section": "items"})
    try:
        agent = find_agent(request.user, upload.agent)
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect("sheets:import")
    sheet = read_sheet(bytes(upload.data), day_first=upload.day_first)
    steps = plan(sheet.entries, agent, request.user)
    counts, filters, order = Counter(step.outcome for step in steps), Filters(request.GET), list(Outcome)
    listed = sorted(filters.narrow(steps), key=lambda step: order.index(step.outcome))
    page = Paginator(listed, PAGE).get_page(request.GET.get("page"))
    cited = {
        fact.reveals.key: fact.reveals
        for step in page
        if step.known and step.outcome == Outcome.CHANGED
        for fact in facts_of(step.known.base.read(QAContent))
        if fact.reveals
    }
    secret = {reference.key for reference in hidden_from(request.user, cited.values())}
    context = {
        "upload": upload,
        "agent": agent,
        "notes": sheet.notes,
        "counts": [(outcome, counts[outcome], BADGES[outcome]) for outcome in Outcome if counts[outcome]],
        "faulty": counts[Outcome.FAULTY],
        "drafts": counts[Outcome.NEW] + counts[Outcome.CHANGED],
        "waiting": len(waiting(steps)),
        "seen": fingerprint(steps),
        "filters": filters,
        "page": page,
        "rows": [(step, BADGES[step.outcome], _shown(step, secret)) for step in page],
        "section": "items",
    }
    return render(request, "sheets/preview.html", context)


@authors_only
@require_POST
def confirm(request: SignedIn, upload_id: UUID) -> HttpResponse:
    upload, then = _find(request, upload_id), request.POST.get("then")
    if then == "discard" and not upload.summary:
        upload.delete()
        return redirect("sheets:import")
    try:
        if not upload.summary:
            uploads.confirm(upload, actor=request.user, seen=request.POST.get("seen", ""), submit=then == "submit")
        elif then == "submit" and (upload.submitting is None or upload.submitting.state == Job.State.FAILED):
            uploads.submit_later(upload)
    except Problem as problem:
        messages.error(request, str(problem))
    return redirect("sheets:preview", upload.pk)


@staff_only
@require_http_methods(["GET", "HEAD", "POST"])
def export(request: SignedIn) -> HttpResponse:
    from kb.curated_qa.sheets.exporting import CONTENT_TYPE, export_sheet  # openpyxl would slow every start

    form = ExportForm(actor=request.user, initial={"agent": request.GET.get("agent")})
    if request.method == "POST" and (form := ExportForm(request.POST, actor=request.user)).is_valid():
        agent = form.cleaned_data["agent"]
        try:
            exported = export_sheet(agent, actor=request.user, drafts=form.cleaned_data["drafts"])
        except Problem as problem:
            form.add_error(None, str(problem))
        else:
            disposition = content_disposition_header(True, f"{agent}-{timezone.now():%Y-%m-%d}.xlsx") or ""
            return HttpResponse(exported.data, CONTENT_TYPE, headers={"Content-Disposition": disposition})
    return render(request, "sheets/export.html", {"form": form, "section": "items"})


def _find(request: SignedIn, upload_id: UUID) -> Upload:
    uploads.forget_old()
    return get_object_or_404(Upload.objects.select_related("submitting"), pk=upload_id, by=request.user)


def _shown(step: Step, secret: set[str]) -> list[Row]:
    """All that a new item says, and only what changes in one that exists."""
    if step.content is None or step.outcome in (Outcome.FAULTY, Outcome.UNCHANGED):
        return []
    facts = facts_of(step.content)
    if step.known is None:
        return [Row(fact) for fact in facts if fact.text]

    def hidden(reference: Reference | None) -> bool:
        return reference is not None and reference.key in secret

    return [
        Row(new, True, *differences(RESTRICTED if hidden(old.reveals) else old.text, new.text))
        for old, new in zip(facts_of(step.known.base.read(QAContent)), facts, strict=True)
        if old.text != new.text
    ]
