"""Exact words of a document, with all that it takes to find and weigh them."""

from dataclasses import dataclass
from datetime import date

from kb.documents.blocks import Layout
from kb.documents.models import StoredText
from kb.documents.search import Passage
from kb.documents.texts import restore

LONGEST_TABLE = 20_000  # a longer one is read on the citation's page


@dataclass(frozen=True)
class Citation:
    document: str  # its key
    title: str
    version: int
    page: int | None
    section: str
    quote: str  # exactly the stored text from `start` to `end`
    revision_id: int
    start: int
    end: int
    focus: tuple[int, int]  # the sentence in it that answers
    effective: date | None
    review_by: date | None
    table: str  # the whole table, if the quote is a row of one


def cite(passage: Passage, span: tuple[int, int], focus: tuple[int, int] | None = None) -> Citation:
    """`span` and `focus` are offsets into the stored text."""
    layout, (start, end) = _layout(passage.revision_id), span
    table = layout.text[passage.unit_start : passage.unit_end] if passage.table_header else ""
    return Citation(
        document=passage.document,
        title=passage.title,
        version=passage.version,
        page=layout.at(start).page,
        section=passage.section,
        quote=layout.text[start:end],
        revision_id=passage.revision_id,
        start=start,
        end=end,
        focus=focus or span,
        effective=passage.effective,
        review_by=passage.review_by,
        table=table if len(table) <= LONGEST_TABLE else "",
    )


def text_of(passage: Passage) -> str:
    return _layout(passage.revision_id).text


def _layout(revision_id: int) -> Layout:
    return restore(StoredText.objects.get(pk=revision_id))
