"""The list of a source's tables, and the page of each. Every save goes into the source's draft."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role, User
from kb.errors import Invalid, Problem, Stale
from kb.review import drafting, kinds
from kb.review.console.finding import find_revisions
from kb.review.models import Revision, State
from kb.sql_templates.database import database_of
from kb.sql_templates.failures import Failure
from kb.sql_templates.layer import SourceContent, Table
from kb.sql_templates.syncing import switching
from kb.sql_templates.syncing.schema import RealTable, Schema, gone, schema_of
from kb.sql_templates.syncing.table_form import TableForm

PAGE_SIZE = 50


class Filters(forms.Form):
    q = forms.CharField(label="Search tables, columns and descriptions", required=False, widget=forms.SearchInput)
    show = forms.ChoiceField(required=False, choices=[("", "All"), ("on", "Switched on"), ("off", "Switched off")])


@dataclass(frozen=True)
class Entry:
    name: str
    real: RealTable
    listed: Table | None

    @property
    def description(self) -> str:
        return self.listed.description if self.listed else self.real.comment


@dataclass(frozen=True)
class Work:
    """The revision that a save goes on from, beside its database."""

    revision: Revision
    layer: SourceContent
    published: SourceContent | None
    schema: Schema
    trouble: str


@role_required(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def tables(request: SignedIn, key: str) -> HttpResponse:
    work = _work(request.user, key)
    filters = Filters(request.GET)
    entries = _matching(work, **filters.cleaned_data) if filters.is_valid() else []
    code = 200
    if request.method == "POST" and not work.trouble:
        try:
            _switch(request, work, entries)
        except Problem as problem:
            messages.error(request, f"Nothing was saved. {problem}")
            code = 409
        else:
            return redirect(request.get_full_path())
    context = {
        "filters": filters,
        "page": Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page")),
        "ticked": set(request.POST.getlist("tables")),
    }
    return _page(request, "sources/tables.html", work, context, code)


@role_required(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def table(request: SignedIn, key: str) -> HttpResponse:
    work, name = _work(request.user, key), request.GET.get("name", "")
    data, code = request.POST if request.method == "POST" else None, 200
    if name not in work.schema:
        if data:
            return _page(request, "sources/unsaved.html", work, {"name": name}, 409)
        if not work.trouble:
            messages.error(request, "The database has no such table.")
        return redirect("sources:tables", key)
    before = work.layer.tables.get(name) or (work.published.tables.get(name) if work.published else None)
    form = TableForm(data, layer=work.layer, schema=work.schema, name=name, before=before)
    if form.is_valid():
        try:
            _save(request, work, form.content(), f"{name} is saved in the draft.")
        except Invalid as error:
            form.show(error)
        except Problem as problem:
            form.add_error(None, str(problem))
            code = 409
        else:
            return redirect(f"{reverse('sources:table', args=[key])}?{urlencode({'name': name})}")
    context = {"form": form, "name": name, "real": work.schema[name], "is_on": name in work.layer.tables}
    seen = {"seen_hash": data.get("seen_hash", "")} if data else {}
    return _page(request, "sources/table.html", work, context | seen, code)


def _work(viewer: User, key: str) -> Work:
    revisions = find_revisions(viewer, kinds.SOURCE, key).order_by("number")
    revision = revisions.exclude(state=State.WITHDRAWN).last() or revisions.last()
    if revision is None:
        raise Http404
    last = revisions.last_published().first()
    published = last.read(SourceContent) if last else None
    database = database_of(revision)
    try:
        return Work(revision, database.layer, published, schema_of(database.layer, database.inspect()), "")
    except Failure as failure:
        return Work(revision, database.layer, published, {}, failure.detail)


def _matching(work: Work, q: str, show: str) -> list[Entry]:
    def matches(entry: Entry) -> bool:
        text = " ".join([entry.name, entry.description, *entry.real.columns]).casefold()
        return show in ("", "on" if entry.listed else "off") and all(word in text for word in q.casefold().split())

    entries = (Entry(name, real, work.layer.tables.get(name)) for name, real in work.schema.items())
    return sorted(filter(matches, entries), key=lambda entry: entry.name.casefold())


def _switch(request: SignedIn, work: Work, matching: list[Entry]) -> None:
    action, _, among = request.POST.get("action", "").partition(":")
    names = [entry.name for entry in matching] if among == "matching" else request.POST.getlist("tables")
    if action == "tidy":
        content = switching.without_what_is_gone(work.layer, work.schema)
        return _save(request, work, content, "What the database no longer has is switched off in the draft.")
    if action not in ("on", "off") or not names:
        raise Problem("Tick some tables first.")
    if among == "matching" and request.POST.get("matching") != str(len(names)):
        raise Stale("Other tables match now than when you opened the page. Look at it again.")
    if action == "on":
        content = switching.switch_on(work.layer, work.schema, names, work.published)
    else:
        content = switching.switch_off(work.layer, work.schema, names)
    count = len(content.tables.keys() ^ work.layer.tables.keys())
    return _save(request, work, content, f"{count} table{pluralize(count)} switched {action} in the draft.")


def _save(request: SignedIn, work: Work, content: SourceContent, done: str) -> None:
    seen_hash = request.POST.get("seen_hash", "")
    if content == work.layer and seen_hash == work.revision.content_hash:
        messages.info(request, "Nothing changed.")
        return
    drafting.edit(work.revision, content, actor=request.user, seen_hash=seen_hash)
    messages.success(request, done)


def _page(request: SignedIn, template: str, work: Work, context: dict[str, object], code: int) -> HttpResponse:
    shared = {
        "section": "items",
        "work": work,
        "revision": work.revision,
        "kind": work.revision.kind,
        "seen_hash": work.revision.content_hash,
        "gone": [] if work.trouble else gone(work.layer, work.schema),
    }
    return render(request, template, shared | context, status=code)
