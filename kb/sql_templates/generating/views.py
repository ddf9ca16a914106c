"""The console's page of candidates for one source."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role, User
from kb.errors import Invalid, Problem
from kb.jobs.models import Job
from kb.language import chat
from kb.review import kinds
from kb.review.agents import agents_for
from kb.review.console.finding import find_revisions
from kb.review.leaving import may_leave
from kb.review.models import Revision
from kb.sql_templates.generating import batches
from kb.sql_templates.generating.candidates import Findings
from kb.sql_templates.generating.models import Batch
from kb.sql_templates.layer import SourceContent

analysts_only = role_required(Role.ANALYST)


class TablesForm(forms.Form):
    tables = forms.MultipleChoiceField(
        label="Tables to report on",
        widget=forms.CheckboxSelectMultiple,
        help_text=f"Up to {batches.MOST_TABLES} at a time. The tables that they point to are joined for you.",
        error_messages={"required": "Choose at least one table."},
    )
    ask_model = forms.BooleanField(
        required=False,
        help_text="It is sent the names, types and descriptions of these tables and those that they point to. No rows.",
    )

    def __init__(self, data: QueryDict | None, source: Revision, batch: Batch | None) -> None:
        names = sorted(source.read(SourceContent).tables, key=str.casefold)
        ticked = batch.tables if batch else names if len(names) <= batches.MOST_TABLES else []
        super().__init__(data, initial={"tables": ticked, "ask_model": bool(batch.chat_model) if batch else True})
        tables = self.fields["tables"]
        assert isinstance(tables, forms.MultipleChoiceField)
        tables.choices = [(name, name) for name in names]
        self.fields["ask_model"].label = f"Also ask the chat model, {chat.model_name()}"
        if not may_leave(source):
            del self.fields["ask_model"]


class DraftsForm(forms.Form):
    batch = forms.IntegerField(widget=forms.HiddenInput)
    chosen = forms.TypedMultipleChoiceField(coerce=int, error_messages={"required": "Tick at least one candidate."})
    joins = forms.MultipleChoiceField(
        label="Add to these agents",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Each template joins their bundles once it is approved.",
    )

    def __init__(self, data: QueryDict | None, actor: User, batch: Batch, findings: Findings) -> None:
        super().__init__(data, initial={"batch": batch.pk})
        chosen, joins = self.fields["chosen"], self.fields["joins"]
        assert isinstance(chosen, forms.MultipleChoiceField) and isinstance(joins, forms.MultipleChoiceField)
        chosen.choices = [(number, each.title) for number, each in enumerate(findings.candidates)]
        joins.choices = [(agent.slug, agent.settings.name) for agent in agents_for(actor)]


@analysts_only
@require_http_methods(["GET", "POST"])
def candidates(request: SignedIn, key: str) -> HttpResponse:
    source = _source(request.user, key)
    batch = _batch(request.user, source)
    stale = batch is not None and not batches.is_current(batch)
    findings = Findings.model_validate(batch.findings if batch and not stale else {})
    drafting = "batch" in request.POST
    if drafting and (batch is None or stale or request.POST["batch"] != str(batch.pk)):
        messages.warning(request, "Those candidates are out of date, so no draft was made.")
        return redirect(request.path)
    tables = TablesForm(request.POST if request.method == "POST" and not drafting else None, source, batch)
    drafts = DraftsForm(request.POST if drafting else None, request.user, batch, findings) if batch else None
    if tables.is_valid() and _start(request, source, tables):
        return redirect(request.path)
    if batch and drafts and drafts.is_valid() and _draft(request, batch, drafts):
        return redirect(request.path)
    context = {
        "section": "items",
        "source": source,
        "batch": batch,
        "stale": stale,
        "working": _is_working(batch),
        "findings": findings,
        "tables": tables,
        "drafts": drafts,
        "ticked": request.POST.getlist("chosen"),
    }
    return render(request, "generating/candidates.html", context)


@analysts_only
@require_GET
def progress(request: SignedIn, key: str) -> HttpResponse:
    source = _source(request.user, key)
    batch = _batch(request.user, source)
    if not _is_working(batch):
        return HttpResponseClientRefresh()
    return render(request, "generating/_progress.html", {"source": source, "batch": batch})


def _source(viewer: User, key: str) -> Revision:
    visible = find_revisions(viewer, kinds.SOURCE, key)
    source = Revision.objects.upcoming(kinds.SOURCE, key)
    if source is None or not visible.filter(pk=source.pk).exists():
        raise Http404
    return source


def _batch(analyst: User, source: Revision) -> Batch | None:
    return Batch.objects.filter(analyst=analyst, source__item=source.item_id).select_related("job").last()


def _is_working(batch: Batch | None) -> bool:
    return bool(batch and batch.job and batch.job.state in (Job.State.WAITING, Job.State.RUNNING))


def _start(request: SignedIn, source: Revision, form: TablesForm) -> bool:
    chosen = form.cleaned_data
    try:
        batches.start(source, chosen["tables"], actor=request.user, ask_chat_model=chosen.get("ask_model", False))
    except Invalid as error:
        form.add_error("tables", error.message)
    return not form.errors


def _draft(request: SignedIn, batch: Batch, form: DraftsForm) -> bool:
    chosen = form.cleaned_data
    try:
        made = len(batches.make_drafts(batch, chosen["chosen"], actor=request.user, joins=chosen["joins"]))
    except Problem as problem:
        form.add_error("chosen", f"No draft was made. {problem.message if isinstance(problem, Invalid) else problem}")
        return False
    messages.success(request, f"{made} draft{pluralize(made)} made. Open each to try it, and submit it for review.")
    return True
