"""Documents' files. Their settings and their review are those of any item."""

from typing import Annotated, Any, Literal

from django.http import HttpResponseBase
from django.utils.datastructures import MultiValueDict
from pydantic import Field, WithJsonSchema

from kb.accounts.models import Role, TokenScope
from kb.api.rest.items import ItemPage, OfOneKind, page_of_items
from kb.api.rest.operations import Call, operation
from kb.api.rest.revisions import RevisionSummary, summary, with_status
from kb.api.rest.shapes import Given, cleaned
from kb.documents import views
from kb.documents.console.upload_pages import MOST_FILES, UploadForm
from kb.documents.console.uploading import Shared, submit_files
from kb.documents.parsing import MOST_MEGABYTES
from kb.errors import Invalid
from kb.review import kinds
from kb.review.console.finding import find_revision
from kb.review.content import Strict
from kb.review.models import Revision
from kb.review.permissions import STAFF

File = Annotated[str, WithJsonSchema({"type": "string", "format": "binary"})]


class Upload(Strict):
    files: list[File] = Field(min_length=1, description=f"Up to {MOST_FILES}, each of up to {MOST_MEGABYTES} MB.")
    groups: list[str] = Field([], description="An existing document is never opened to more groups.")
    sensitivity: Literal["public", "internal", "confidential", "restricted"] = "internal"
    authority: Literal["", "official", "reference", "informal"] = Field(
        "", description="Left out, it is `official` for a new document, and unchanged for an existing one."
    )
    joins: list[str] = Field([], description="The agents whose bundles each joins once it is approved.")


class UploadedFile(Given):
    name: str
    revision: RevisionSummary | None
    unchanged: bool
    error: str | None = Field(description="Why this file was not taken.")


class Uploaded(Given):
    files: list[UploadedFile]


@operation(TokenScope.READ, *STAFF)
def list_documents(request: Call, query: OfOneKind) -> ItemPage:
    """List documents, the last changed first."""
    return page_of_items(request, query, kinds.DOCUMENT)


@operation(TokenScope.WRITE, Role.AUTHOR)
def upload_documents(request: Call, form: Upload) -> Uploaded:
    """Upload files, and submit each for review.

    A bad file fails alone, so look at each `error`. A file with the name of a document's becomes its next revision.
    The worker then reads it: see the revision's `indexing`.
    """
    sent: list[Any] = request.FILES.getlist("files")
    if not sent or "files" in request.POST:
        raise Invalid("files", "Send each as a file with a name, and not as text.")
    chosen = cleaned(UploadForm(dict(form), MultiValueDict({"chosen": sent}), actor=request.user))
    del chosen["chosen"]
    receipts = submit_files([(file.name, file) for file in sent], Shared(**chosen), actor=request.user)
    made = with_status(Revision.objects.filter(pk__in=[each.revision_id for each in receipts if each.revision_id]))
    summaries: dict[int | None, RevisionSummary] = {revision.pk: summary(revision) for revision in made}
    return Uploaded(
        files=[
            UploadedFile(
                name=each.name,
                revision=summaries.get(each.revision_id),
                unchanged=each.unchanged,
                error=each.error or None,
            )
            for each in receipts
        ]
    )


@operation(TokenScope.READ, *STAFF)
def get_file(request: Call, key: str, number: int) -> HttpResponseBase:
    """Download a revision's file."""
    return views.staff_file(request, find_revision(request.user, kinds.DOCUMENT, key, number).pk)


@operation(TokenScope.ASK)
def get_cited_file(request: Call, slug: str, revision_id: int) -> HttpResponseBase:
    """Download the file that a citation quotes."""
    return views.cited_file(request, slug, revision_id)
