"""Proposing a change to an agent's glossary, or to an item's “not this question” examples, and to nothing else."""

from copy import deepcopy

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, refuse
from kb.errors import Invalid, Problem
from kb.review import drafting, permissions
from kb.review.console.finding import find_revision, revision_url, section, staff_only
from kb.review.item_form import ItemForm
from kb.review.permissions import Action


class LessonForm(ItemForm):
    seen_hash = forms.CharField(required=False, widget=forms.HiddenInput)


@staff_only
@require_http_methods(["GET", "POST"])
def teach(request: SignedIn, kind: str, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kind, key, number)
    lesson = revision.kind.lesson
    if lesson is None:
        raise Http404
    posted = request.method == "POST"
    obstacle = permissions.obstacle(Action.TEACH, revision, request.user)
    # A teacher whom someone else got ahead of is told so on the form, which keeps what was typed.
    if obstacle and not (posted and request.user.has_role(*lesson.teachers)):
        return refuse(request, obstacle)
    form = LessonForm(request.POST if posted else None, actor=request.user, before=revision.content, key=key)
    form.fields[lesson.field] = deepcopy(revision.kind.form.base_fields[lesson.field])
    form.fields[lesson.field].widget.attrs["rows"] = 10
    form.initial["seen_hash"] = revision.content_hash
    status = 200
    if form.is_valid():
        taught, seen_hash = form.cleaned_data[lesson.field], form.cleaned_data["seen_hash"]
        try:
            proposed = drafting.teach(revision, taught, actor=request.user, seen_hash=seen_hash)
        except Invalid as error:
            form.show(error)
        except Problem as problem:
            form.add_error(None, str(problem))
            status = 409
        else:
            messages.success(request, "Submitted for review. Someone else must approve it.")
            return redirect(revision_url(proposed))
    context = {"section": section(kind), "kind": revision.kind, "revision": revision, "form": form}
    return render(request, "console/teach.html", context, status=status)
