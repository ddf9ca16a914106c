"""A document as a kind of item."""

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from kb.accounts.models import Role
from kb.documents.content import DocumentContent
from kb.documents.files import open_file
from kb.documents.form import DocumentForm, metadata_line
from kb.documents.ingestion import ingest
from kb.documents.instructions import is_aimed_at_a_model
from kb.documents.models import StoredText
from kb.documents.parsing import format_of, read_bytes
from kb.documents.texts import parse_stored
from kb.errors import Invalid
from kb.review import kinds
from kb.review.kinds import Fact, Kind
from kb.review.models import Revision

PASSAGES_A_PAGE = 50


def validate(key: str, content: DocumentContent) -> None:
    with open_file(content.file) as file:
        format_of(content.file).check(read_bytes(file))


def render(content: DocumentContent) -> list[Fact]:
    return [
        Fact("Title", content.title),
        Fact("File", content.filename),
        Fact("File’s fingerprint", content.file[:16]),
        Fact("Authority", content.authority.capitalize()),
        Fact("Effective from", content.effective.isoformat() if content.effective else ""),
        Fact("Review by", content.review_by.isoformat() if content.review_by else ""),
        Fact("Supersedes", content.supersedes or ""),
        Fact("Sensitivity", content.sensitivity.capitalize()),
        Fact("Only for these groups", ", ".join(content.groups)),
        Fact("Details", "\n".join(metadata_line(*entry) for entry in sorted(content.metadata.items()))),
        Fact("Text", _text(content)),
    ]


def _text(content: DocumentContent) -> str:
    texts = StoredText.objects.filter(revision__content__file=content.file).order_by("-pk")
    if stored := texts.values_list("text", flat=True).first():
        return stored
    if content.file.endswith(".pdf"):
        # A long PDF takes minutes, which is work for the worker.
        return "The text is shown here once the document has been submitted and read."
    try:
        return parse_stored(content.file).text
    except Invalid as error:
        return error.message


def recheck(revision: Revision) -> str | None:
    """Documents that supersede each other in a ring would all go unsearched."""
    key, seen = revision.read(DocumentContent).supersedes, set()
    while key and key not in seen:
        if key == revision.item.key:
            return "It would supersede itself, directly or through other documents."
        seen.add(key)
        older = Revision.objects.live().of(kinds.DOCUMENT, key).first()
        key = older.read(DocumentContent).supersedes if older else None
    return None


def panel(request: HttpRequest, revision: Revision) -> SafeString:
    chunks = revision.chunks.defer("embedding").order_by("start")
    page = Paginator(chunks, PASSAGES_A_PAGE).get_page(request.GET.get("passages"))
    shown = {
        "revision": revision,
        "content": revision.read(DocumentContent),
        "page": page,
        "passages": [(chunk, is_aimed_at_a_model(chunk.text)) for chunk in page],
    }
    return render_to_string("documents/panel.html", shown, request)


KIND = Kind(
    name=kinds.DOCUMENT,
    label="Document",
    plural="Documents",
    writers=(Role.AUTHOR,),
    schema=DocumentContent,
    form=DocumentForm,
    validate=validate,
    render=render,
    index=ingest,
    recheck=recheck,
    on_worker=True,
    panel=panel,
)
