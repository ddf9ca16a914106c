"""Cuts a document into chunks: by heading, then by paragraph and sentence, or by table row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from kb.documents.blocks import Layout, Shape, Stretch, cells, lines, statements

LONGEST = 800  # characters, which with the headings is about what the embedder reads
LONGEST_TABLE = 500  # rows grow when each cell is given its column's name


@dataclass(frozen=True)
class Cut:
    start: int
    end: int
    page: int | None
    headings: tuple[str, ...]
    table_header: str = ""
    whole: Stretch | None = None  # the table or figure that it belongs to, over all its pages


def cut(layout: Layout) -> list[Cut]:
    cuts: list[Cut] = []
    joinable = False
    for stretch, end, following in _whole_blocks(layout):
        text = layout.text[stretch.start : end]
        header, spans = "", statements(text)
        whole = replace(stretch, end=end) if stretch.shape in (Shape.TABLE, Shape.FIGURE) else None
        if stretch.shape == Shape.FIGURE:
            # A caption too long for the embedder goes on in further chunks.
            for first, last in _within_limit(text, 0, len(text)):
                cuts.append(Cut(stretch.start + first, stretch.start + last, stretch.page, stretch.headings, "", whole))
            joinable = False
            continue
        if stretch.shape == Shape.HEADING:
            joinable = False
            # A heading is searched by itself only if it has nothing under it, or is a sentence.
            has_body = following is not None and following.headings[: len(stretch.headings)] == stretch.headings
            if has_body and not text.endswith("."):
                continue
            spans = [(text.index(" ") + 1, len(text))]
        elif stretch.shape == Shape.TABLE:
            rows = lines(text)
            header, spans, joinable = text[: rows[0][1]], rows[2:] or rows[:1], False
        if not header:
            spans = [piece for span in spans for piece in _within_limit(text, *span)]
        # A paragraph stays whole where it can.
        joinable = joinable and end - cuts[-1].start <= LONGEST
        longest = LONGEST_TABLE if header else LONGEST
        for first, last in spans:
            start, stop = stretch.start + first, stretch.start + last
            if joinable and stop - cuts[-1].start <= longest:
                start = cuts.pop().start
            cuts.append(Cut(start, stop, layout.at(start).page, stretch.headings, header, whole))
            joinable = True
        joinable = joinable and stretch.shape == Shape.PROSE
    return cuts


def _whole_blocks(layout: Layout) -> Iterator[tuple[Stretch, int, Stretch | None]]:
    """Each block, where it ends once its continuations are added, and the block after that."""
    first = layout.stretches[0]
    for stretch, following in zip(layout.stretches, [*layout.stretches[1:], None], strict=True):
        if following is None or not following.continues:
            yield first, stretch.end, following
            first = following or first


def _within_limit(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST:
        space = text.rfind(" ", start + 1, start + LONGEST)
        yield start, space if space > 0 else start + LONGEST
        start = space + 1 if space > 0 else start + LONGEST
    yield start, end


def context(title: str, headings: Sequence[str]) -> str:
    """What a chunk is about, which its own words often leave unsaid."""
    return " > ".join(dict.fromkeys([title, *headings]))[-200:]


def spoken_row(header: str, row: str) -> str:
    """A row with its columns' names, which models read far better than a grid. It is never quoted."""
    names, values = cells(header), cells(row)
    if len(values) == 2:
        about = ", ".join(filter(None, names))
        return f"{values[0]}: {values[1]} ({about})." if about else f"{values[0]}: {values[1]}."
    said = [f"{name}: {value}" if name else value for name, value in zip(names, values, strict=False) if value]
    return ", ".join(said) + "."


def as_searched(title: str, headings: Sequence[str], table_header: str, text: str, description: str = "") -> str:
    body = "\n".join(spoken_row(table_header, row) for row in text.split("\n")) if table_header else text
    return "\n".join(filter(None, [context(title, headings), description, body]))
