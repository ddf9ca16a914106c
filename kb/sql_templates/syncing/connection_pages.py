"""A source's connection: how it stands, a new password, and a sync on demand."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role, User
from kb.errors import Problem
from kb.review import kinds
from kb.review.console.finding import find_revision, item_url, revision_url, staff_only
from kb.review.models import Revision
from kb.sql_templates import credentials
from kb.sql_templates.database import Database, database_of
from kb.sql_templates.failures import Failure
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.locations import Account
from kb.sql_templates.models import Sync
from kb.sql_templates.syncing import resync
from kb.sql_templates.syncing.schema import gone, schema_of


class AccountForm(forms.Form):
    user = forms.CharField(label="Database user", widget=forms.TextInput({"autocomplete": "off"}))
    password = forms.CharField(
        required=False, strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )


def panel(request: HttpRequest, revision: Revision) -> SafeString:
    database = database_of(revision)
    sync = Sync.objects.filter(source=revision.item_id).select_related("job").first()
    context: dict[str, object] = {
        "revision": revision,
        "is_analyst": isinstance(request.user, User) and request.user.has_role(Role.ANALYST),
        "has_account": database.layer.engine != Engine.SQLITE,
        "is_live": revision.item.live() == revision,
        "sync": sync,
        "is_syncing": _is_syncing(revision),
        "minutes": resync.EVERY.seconds // 60,
    }
    try:
        catalog = database.inspect()
    except Failure as failure:
        context["trouble"] = failure.detail
    else:
        context |= {"catalog": catalog, "gone": gone(database.layer, schema_of(database.layer, catalog))}
    return render_to_string("sources/panel.html", context, request)


@sensitive_post_parameters()
@role_required(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_variables()
def account(request: SignedIn, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kinds.SOURCE, key, number)
    layer = revision.read(SourceContent)
    if layer.engine == Engine.SQLITE:
        raise Http404
    form = AccountForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        typed = Account(**form.cleaned_data)
        try:
            credentials.require_access(key, request.user)
            Database(layer, typed).inspect()
            credentials.set_account(key, layer.location, typed, actor=request.user)
        except Problem as problem:
            form.add_error(None, problem.detail if isinstance(problem, Failure) else str(problem))
        else:
            messages.success(request, "The new account connects, and is in use from now on.")
            return redirect(revision_url(revision))
    context = {"section": "items", "revision": revision, "kind": revision.kind, "form": form}
    return render(request, "sources/account.html", context)


@role_required(Role.ANALYST)
@require_POST
def sync(request: SignedIn, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kinds.SOURCE, key, number)
    try:
        resync.sync_now(revision.item, actor=request.user)
    except Problem as problem:
        messages.error(request, str(problem))
    return redirect(item_url(revision))


@staff_only
@require_safe
def progress(request: SignedIn, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kinds.SOURCE, key, number)
    if not _is_syncing(revision):
        return HttpResponseClientRefresh()
    context = {"revision": revision, "sync": Sync.objects.select_related("job").get(source=revision.item_id)}
    return render(request, "sources/_progress.html", context)


def _is_syncing(revision: Revision) -> bool:
    return Sync.objects.filter(source=revision.item_id, job__state__in=resync.UNFINISHED).exists()
