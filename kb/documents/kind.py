"""A document as a kind of item."""

from kb.accounts.models import Role
from kb.documents.console.flags import flags_of
from kb.documents.console.panel import panel
from kb.documents.content import DocumentContent
from kb.documents.files import open_file
from kb.documents.form import DocumentForm, metadata_line, reference_to
from kb.documents.ingestion import ingest
from kb.documents.models import StoredText
from kb.documents.parsing import format_of, read_bytes
from kb.documents.texts import parse_stored
from kb.errors import Invalid
from kb.jobs.queue import Progress
from kb.review import kinds
from kb.review.kinds import Fact, Kind, Reference
from kb.review.models import Revision

# Reading any other type can take minutes, which is work for the worker.
QUICK_TO_READ = (".md", ".markdown", ".txt", ".text")


def validate(key: str, content: DocumentContent) -> None:
    with open_file(content.file) as file:
        format_of(content.file).check(read_bytes(file))


def references(content: DocumentContent) -> list[Reference]:
    return [reference_to(content.supersedes)] if content.supersedes else []


def index(revision: Revision, progress: Progress) -> None:
    ingest(revision, progress)
    flags_of(revision)


def render(content: DocumentContent) -> list[Fact]:
    return [
        Fact("Title", content.title),
        Fact("File", content.filename),
        Fact("File’s fingerprint", content.file[:16]),
        Fact("Authority", content.authority.capitalize()),
        Fact("Effective from", content.effective.isoformat() if content.effective else ""),
        Fact("Review by", content.review_by.isoformat() if content.review_by else ""),
        Fact("Supersedes", content.supersedes or "", reveals=next(iter(references(content)), None)),
        Fact("Sensitivity", content.sensitivity.capitalize()),
        Fact("Only for these groups", ", ".join(content.groups)),
        Fact("Details", "\n".join(metadata_line(*entry) for entry in sorted(content.metadata.items()))),
        Fact("Text", _text(content), erasable=True),
    ]


def _text(content: DocumentContent) -> str:
    texts = StoredText.objects.filter(revision__content__file=content.file).order_by("-pk")
    if stored := texts.values_list("text", flat=True).first():
        return stored
    if not content.file.endswith(QUICK_TO_READ):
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


KIND = Kind(
    name=kinds.DOCUMENT,
    label="Document",
    plural="Documents",
    writers=(Role.AUTHOR,),
    schema=DocumentContent,
    form=DocumentForm,
    validate=validate,
    render=render,
    index=index,
    recheck=recheck,
    on_worker=True,
    panel=panel,
    references=references,
    deletable=True,
)
