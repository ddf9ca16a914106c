"""From the lines, tables and figures of each page to the blocks of a document."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from kb.documents.blocks import LIST_MARK, Block, Shape, cells, table, table_row
from kb.documents.pdf_figures import Figure
from kb.documents.pdf_lines import Line, Piece
from kb.documents.pdf_tables import Grid

LONGEST_HEADING = 120

_PAGE_NUMBER = re.compile(r"[-– ]*(?:page )?(\d+)(?: ?(?:of|/) ?\d+)?[-– ]*", re.IGNORECASE)
_FINISHED = re.compile(r"""[.!?:;]["'”’)]*$""")

Pages = list[list[Piece]]


def blocks_of(pages: Pages) -> list[Block]:
    return _blocks(_without_furniture(pages))


def _without_furniture(pages: Pages) -> Pages:
    """Drops page numbers, and lines that recur in the margins of most pages with no change but the page number."""

    def marks(line: Line, number: int) -> set[tuple[object, ...]]:
        place = () if line.scanned else (round(line.top / 6), line.size)
        counted = {
            (*place, line.text[: found.start()], int(found[0]) - number, line.text[found.end() :])
            for found in re.finditer(r"\d{1,6}", line.text)
        }
        return {(*place, line.text), *counted}

    seen = defaultdict(set)
    for number, page in enumerate(pages, 1):
        for piece in page:
            if isinstance(piece, Line) and piece.in_margin:
                for mark in marks(piece, number):
                    seen[mark].add(number)

    def is_furniture(piece: Piece, number: int) -> bool:
        if not isinstance(piece, Line) or not piece.in_margin:
            return False
        if (found := _PAGE_NUMBER.fullmatch(piece.text)) and found[1] == str(number):
            return True
        return any(len(seen[mark]) >= max(2, 0.4 * len(pages)) for mark in marks(piece, number))

    return [[piece for piece in page if not is_furniture(piece, number)] for number, page in enumerate(pages, 1)]


def _blocks(pages: Pages) -> list[Block]:
    lines = [piece for page in pages for piece in page if isinstance(piece, Line)]
    levels = {
        scanned: _heading_levels([each for each in lines if each.scanned == scanned]) for scanned in (False, True)
    }
    blocks: list[Block] = []
    figures: list[tuple[int, Block]] = []
    for number, page in enumerate(pages, 1):
        before: Line | None = None
        for piece in page:
            last = blocks[-1] if blocks else None
            if isinstance(piece, Figure):
                figure = Block(Shape.FIGURE, piece.title, number, description=piece.description, image=piece.image)
                figures.append((len(blocks), figure))
                continue
            if isinstance(piece, Grid):
                if piece.caption:
                    blocks.append(Block(Shape.PROSE, piece.caption, number))
                blocks.append(_table(piece, number, blocks))
                before = None
                continue
            level = levels[piece.scanned].get((piece.size, piece.bold), 0) if _may_head(piece) else 0
            if last and before and last.level == level and _same_block(before, piece):
                joint = " " if level else _joint(before, piece, page)
                blocks[-1] = replace(last, text=last.text + joint + piece.text)
            elif level:
                blocks.append(Block(Shape.HEADING, piece.text, number, level))
            else:
                open_ended = last is not None and last.shape == Shape.PROSE and not _FINISHED.search(last.text)
                blocks.append(Block(Shape.PROSE, piece.text, number, continues=open_ended and piece.text[0].islower()))
            before = piece
    for place, figure in reversed(figures):
        # A figure must not part a sentence or a table from its continuation.
        blocks.insert(next((i for i in range(place, len(blocks)) if not blocks[i].continues), len(blocks)), figure)
    return blocks


def _heading_levels(lines: list[Line]) -> dict[tuple[float, bool], int]:
    """The style with the most text is the body. Larger ones, and the body's size in bold, are headings."""
    amounts: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        amounts[line.size, line.bold] += len(line.text)
    if not amounts:
        return {}
    size, bold = amounts.most_common(1)[0][0]
    styles = [style for style in amounts if style[0] >= size * 1.15 or (style[0] >= size and style[1] and not bold)]
    return {style: min(level, 6) for level, style in enumerate(sorted(styles, reverse=True), 1)}


def _may_head(line: Line) -> bool:
    return len(line.text) <= LONGEST_HEADING and any(map(str.isalpha, line.text)) and line.text[-1] not in ".,;"


def _same_block(before: Line, line: Line) -> bool:
    return abs(before.size - line.size) <= 1 and before.top < line.top < before.bottom + 0.65 * line.size


def _joint(before: Line, line: Line, page: list[Piece]) -> str:
    if LIST_MARK.match(line.text):
        return "\n"
    if re.search(r"\S[-–]$", before.text):
        return ""
    # A line that had room for the next word was ended on purpose.
    edge = max(each.right for each in page if isinstance(each, Line) and abs(each.left - before.left) < 30)
    room = (len(line.text.split()[0]) + 2) * line.size * 0.7
    return "\n" if edge - before.right > room and not line.text[0].islower() else " "


def _table(grid: Grid, page: int, blocks: list[Block]) -> Block:
    """A table that opens a page carries on one of the same width that closed the last, unless it has a new header."""
    if blocks and blocks[-1].shape == Shape.TABLE and blocks[-1].page == page - 1:
        header = cells(next(block for block in reversed(blocks) if not block.continues).text.partition("\n")[0])
        repeated = grid.rows[0] == header
        if repeated or (len(header) == len(grid.rows[0]) and any(cell[:1].isdigit() for cell in grid.rows[0])):
            rows = grid.rows[1:] if repeated else grid.rows
            return Block(Shape.TABLE, "\n".join(map(table_row, rows)), page, continues=True)
    return table(grid.rows, page)
