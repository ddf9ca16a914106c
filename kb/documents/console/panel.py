"""A document's pages beside the passages that were cut from them, on its page in the console."""

from dataclasses import dataclass
from itertools import groupby

from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from kb.documents.console.flags import Flag, flags_in, flags_of
from kb.documents.console.page_images import count_pages, has_pages
from kb.documents.content import DocumentContent
from kb.documents.models import Chunk, StoredText
from kb.errors import Invalid
from kb.review.models import Revision

PAGES_AT_ONCE = 10
PASSAGES_AT_ONCE = 50


@dataclass(frozen=True)
class _Spread:
    """A page's picture, or else a stretch of the stored text, with its passages."""

    passages: list[tuple[Chunk, list[Flag]]]
    page: int | None = None
    text: str = ""


def panel(request: HttpRequest, revision: Revision) -> SafeString:
    if revision.deletion_id:
        return SafeString("")
    content = revision.read(DocumentContent)
    flags = flags_of(revision)
    only_flagged = bool(flags) and "flagged" in request.GET
    chunks = list(revision.chunks.defer("embedding").order_by("start", "pk"))
    if only_flagged:
        chunks = list(filter(_flags, chunks))
    page: Page[int] | Page[Chunk]
    if count := _page_count(content.file):
        numbers = sorted({chunk.page or 1 for chunk in chunks}) if only_flagged else list(range(1, count + 1))
        page = shown_numbers = Paginator(numbers, PAGES_AT_ONCE).get_page(request.GET.get("passages"))
        spreads = [
            _Spread([(chunk, _flags(chunk)) for chunk in chunks if (chunk.page or 1) == number], page=number)
            for number in shown_numbers
        ]
    else:
        page = shown_chunks = Paginator(chunks, PASSAGES_AT_ONCE).get_page(request.GET.get("passages"))
        spreads = _beside_the_text(revision, list(shown_chunks))
    shown = {
        "revision": revision,
        "content": content,
        "flags": flags,
        "only_flagged": only_flagged,
        "page": page,
        "by_pages": bool(count),
        "spreads": spreads,
    }
    return render_to_string("documents/panel.html", shown, request)


def _page_count(stored_name: str) -> int:
    try:
        return count_pages(stored_name) if has_pages(stored_name) else 0
    except Invalid:
        return 0


def _beside_the_text(revision: Revision, chunks: list[Chunk]) -> list[_Spread]:
    text = StoredText.objects.filter(revision=revision).values_list("text", flat=True).first() or ""
    ends = list(revision.chunks.values_list("end", flat=True))
    spreads = []
    for _, group in groupby(chunks, key=lambda chunk: (chunk.page, chunk.headings)):
        section = list(group)
        # From the passage before, so that headings and whatever else is in no passage are seen too.
        start = max((end for end in ends if end <= section[0].start), default=0)
        end = len(text) if section[-1].end == max(ends) else section[-1].end
        spreads.append(_Spread([(chunk, _flags(chunk)) for chunk in section], text=text[start:end].strip()))
    return spreads


def _flags(chunk: Chunk) -> list[Flag]:
    return flags_in("\n".join([*chunk.headings, chunk.table_header, chunk.text, chunk.description]))
