"""The form for many files, and the page that follows each of them to the review queue."""

import uuid
from dataclasses import asdict, dataclass
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import SENSITIVITIES, Group, Role, User
from kb.documents.console.flags import Flag, flags_of
from kb.documents.console.uploading import Receipt, Shared, submit_files
from kb.documents.content import Authority
from kb.documents.parsing import FORMATS, MOST_MEGABYTES
from kb.jobs.models import Job
from kb.review.agents import agents_for
from kb.review.item_form import GroupsField
from kb.review.models import Revision, State

# Django refuses a request with more.
MOST_FILES = 100
UPLOADS_KEPT = 5


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.Field):
    """Checks no file, so that a bad one does not stop the others."""

    default_error_messages = {"required": "Choose at least one file."}


class UploadForm(forms.Form):
    chosen = _FilesField(
        label="Files",
        widget=_ManyFilesInput({"accept": ",".join(FORMATS), "data-most-files": MOST_FILES}),
        help_text=f"Up to {MOST_FILES} at once, each up to {MOST_MEGABYTES} MB. "
        "A file with the same name as a document’s becomes its next revision.",
    )
    authority = forms.ChoiceField(
        required=False,
        choices=[("", "Official if new, otherwise unchanged"), *((a.value, a.capitalize()) for a in Authority)],
        help_text="When documents disagree, official beats reference, and reference beats informal.",
    )
    sensitivity = forms.ChoiceField(
        choices=[(level, level.capitalize()) for level in SENSITIVITIES],
        initial="internal",
        help_text="An existing document keeps its own level if that is higher, and is never opened to more groups.",
    )

    def __init__(self, *arguments: Any, actor: User, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["groups"] = groups = GroupsField()
        groups.choices = [(name, name) for name in Group.objects.order_by("name").values_list("name", flat=True)]
        self.fields["joins"] = forms.MultipleChoiceField(
            label="Add to these agents",
            required=False,
            choices=[(agent.slug, agent.settings.name) for agent in agents_for(actor)],
            widget=forms.CheckboxSelectMultiple,
            help_text="Each document joins their bundles once it is approved.",
        )


@dataclass(frozen=True)
class _Row:
    receipt: Receipt
    revision: Revision | None
    error: str
    working: bool
    flags: list[Flag]


@role_required(Role.AUTHOR)
@require_http_methods(["GET", "POST"])
def upload(request: SignedIn) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = UploadForm(*sent, actor=request.user, initial={"joins": request.GET.getlist("agent")})
    if not form.is_valid():
        return render(request, "documents/upload.html", {"section": "items", "form": form})
    files = [(file.name, file) for file in form.cleaned_data.pop("chosen")]
    receipts = submit_files(files, Shared(**form.cleaned_data), actor=request.user)
    name = uuid.uuid4()
    earlier = list(request.session.get("uploads", {}).items())[1 - UPLOADS_KEPT :]
    request.session["uploads"] = dict(earlier) | {str(name): list(map(asdict, receipts))}
    return redirect("documents:uploaded", name)


@role_required(Role.AUTHOR)
@require_safe
def uploaded(request: SignedIn, name: uuid.UUID) -> HttpResponse:
    receipts = [Receipt(**each) for each in request.session.get("uploads", {}).get(str(name), [])]
    if not receipts:
        raise Http404
    visible = Revision.objects.visible_to(request.user).select_related("item", "indexing").defer("content")
    revisions = visible.in_bulk([receipt.revision_id for receipt in receipts if receipt.revision_id])
    rows = [_row(receipt, revisions.get(receipt.revision_id)) for receipt in receipts]
    working, failed = sum(row.working for row in rows), sum(bool(row.error) for row in rows)
    shown = {
        "section": "items",
        "rows": rows,
        "working": working,
        "failed": failed,
        "done": len(rows) - working - failed,
    }
    return render(request, f"documents/{'_uploads' if request.headers.get('HX-Request') else 'uploaded'}.html", shown)


def _row(receipt: Receipt, revision: Revision | None) -> _Row:
    if revision is None:
        return _Row(receipt, None, receipt.error or "You may no longer read this document.", False, [])
    job = revision.indexing if revision.state == State.SUBMITTED and not revision.indexed else None
    error = job.error.removeprefix("file: ") if job and job.state == Job.State.FAILED else ""
    return _Row(receipt, revision, error, job is not None and not error, flags_of(revision) if revision.indexed else [])
