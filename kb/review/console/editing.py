"""Writing a new item, or a change to one, with its kind's own form."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, refuse
from kb.accounts.models import Role, User
from kb.errors import Invalid, Problem
from kb.review import drafting, kinds, permissions
from kb.review.agents import agents_for
from kb.review.console.finding import find_kind, find_revision, revision_url, section, staff_only
from kb.review.item_form import ItemForm
from kb.review.models import Revision, State
from kb.review.permissions import Action


class PlaceForm(forms.Form):
    """What every kind needs beside its content."""

    joins = forms.MultipleChoiceField(
        label="Add to these agents",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="It joins their bundles once it is approved. An agent answers only from its bundle.",
    )
    key = forms.CharField(
        label="Short name (key)",
        required=False,
        max_length=100,
        help_text="Exports and the API use it, and it cannot change later. Leave it empty to have one made.",
    )
    seen_hash = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, *, actor: User, kind: str, revision: Revision | None) -> None:
        super().__init__(data)
        agents = agents_for(actor)
        if revision:
            del self.fields["key"]
            joins = [] if revision.state == State.APPROVED else revision.joins
            self.initial = {"seen_hash": revision.content_hash, "joins": joins}
            agents = [agent for agent in agents if revision.item.key not in agent.settings.bundle.get(kind, [])]
        field = self.fields["joins"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = [(agent.slug, agent.settings.name) for agent in agents]
        if kind == kinds.AGENT or not agents:
            del self.fields["joins"]


@dataclass(frozen=True)
class Editor:
    kind: kinds.Kind[Any]
    revision: Revision | None
    form: ItemForm
    place: PlaceForm


@sensitive_post_parameters()
@staff_only
@require_http_methods(["GET", "POST"])
def new(request: SignedIn, kind: str) -> HttpResponse:
    found = find_kind(kind)
    if not request.user.has_role(*found.writers):
        return refuse(request, "Your roles do not let you write this kind of item.")
    editor = _editor(request, found, None)
    editor.place.initial["joins"] = request.GET.getlist("agent")
    return _respond(request, editor)


@sensitive_post_parameters()
@staff_only
@require_http_methods(["GET", "POST"])
def edit(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kind, key, number)
    obstacle = permissions.obstacle(Action.EDIT, revision, request.user)
    if obstacle is None:
        return _respond(request, _editor(request, revision.kind, revision))
    # A reviewer may edit what is in review, so one whose form outlived the review has only come second.
    outlived = "seen_hash" in request.POST and revision.submitted_at and revision.state != State.SUBMITTED
    if not (request.user.has_role(*revision.kind.writers) or (outlived and request.user.has_role(Role.REVIEWER))):
        return refuse(request, obstacle)
    messages.error(request, obstacle)
    if request.method == "POST":
        # Someone else got there first. The page keeps what was typed, so that it can be copied.
        return _page(request, _editor(request, revision.kind, revision), status=409)
    return redirect("console:item", kind, key)


def _editor(request: SignedIn, kind: kinds.Kind[Any], revision: Revision | None) -> Editor:
    data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    before, key = (revision.content, revision.item.key) if revision else (None, "")
    form = kind.form(data, files, actor=request.user, before=before, key=key)
    return Editor(kind, revision, form, PlaceForm(data, actor=request.user, kind=kind.name, revision=revision))


def _respond(request: SignedIn, editor: Editor) -> HttpResponse:
    if "refresh" in request.POST:
        editor.form.errors.clear()
        editor.place.errors.clear()
    elif editor.form.is_valid() and editor.place.is_valid():
        submit = "submit" in request.POST.getlist("then")
        try:
            saved = _save(editor, request.user, submit=submit)
        except Invalid as error:
            if error.field in editor.place.fields:
                editor.place.add_error(error.field, error.message)
            else:
                editor.form.show(error)
        except Problem as problem:
            editor.form.add_error(None, str(problem))
        else:
            messages.success(request, "Submitted for review." if submit else "Draft saved. Askers do not see drafts.")
            return redirect(revision_url(saved))
    return _page(request, editor)


@transaction.atomic
def _save(editor: Editor, actor: User, *, submit: bool) -> Revision:
    content = editor.kind.schema.parse(editor.form.content())
    place = editor.place.cleaned_data
    joins = place.get("joins", [])
    if editor.revision:
        saved = drafting.edit(editor.revision, content, actor=actor, seen_hash=place["seen_hash"], joins=joins)
    else:
        key = place["key"] or drafting.free_key(editor.kind.name, content.listing().title)
        saved = drafting.create(editor.kind.name, key, content, actor=actor, joins=joins)
    return drafting.submit(saved, actor=actor, seen_hash=saved.content_hash) if submit else saved


def _page(request: SignedIn, editor: Editor, status: int = 200) -> HttpResponse:
    context = {
        "section": section(editor.kind.name),
        "kind": editor.kind,
        "revision": editor.revision,
        "form": editor.form,
        "place": editor.place,
    }
    return render(request, "console/edit.html", context, status=status)
