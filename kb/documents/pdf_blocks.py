"""From the lines, tables and figures of each page to the blocks of a document."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from kb.documents.blocks import LIST_MARK, Block, Shape, cells, table, table_row
from kb.documents.pdf_figures import Figure
from kb.documents.pdf_lines import Line, Piece
from kb.documents.pdf_tables import Grid
from kb.language.english import FUNCTION_WORDS

LONGEST_HEADING = 120
LEAST_IMPRINT = 40  # characters; a running line this long is known even when other digits in it change

_PAGE_NUMBER = re.compile(r"[-– ]*(?:page )?(\d{1,6})(?: ?(?:of|/) ?\d+)?[-– ]*", re.IGNORECASE)
_CAPTION = re.compile(r"(?:table|figure|fig\.) \d", re.IGNORECASE)
_FINISHED = re.compile(r"""[.!?:;]["'”’)]*$""")

Pages = list[list[Piece]]


def blocks_of(pages: Pages) -> list[Block]:
    return _blocks(_without_furniture(pages))


def _without_furniture(pages: Pages) -> Pages:
    """Drops page numbers, and lines that recur in the margins of most pages with no change but the page number."""
    margins = [
        (n, each) for n, page in enumerate(pages, 1) for each in page if isinstance(each, Line) and each.in_margin
    ]
    seen = defaultdict(set)
    for number, line in margins:
        for mark in _marks(line, number):
            seen[mark].add(number)
    least = max(2, 0.4 * len(pages))
    running = {(n, line) for n, line in margins if any(len(seen[mark]) >= least for mark in _marks(line, n))}
    patterns = {_pattern(line) for _, line in running if len(line.text) >= LEAST_IMPRINT}
    # An offprint does not start at page 1.
    offsets = Counter(int(word) - n for n, line in running for word in set(re.findall(r"\b\d{1,6}\b", line.text)))

    def is_furniture(piece: Piece, number: int) -> bool:
        if not isinstance(piece, Line) or not piece.in_margin:
            return False
        found = _PAGE_NUMBER.fullmatch(piece.text)
        if found and (int(found[1]) == number or offsets[int(found[1]) - number] >= least):
            return True
        return (number, piece) in running or _pattern(piece) in patterns

    return [[piece for piece in page if not is_furniture(piece, number)] for number, page in enumerate(pages, 1)]


def _place(line: Line) -> tuple[float, ...]:
    return () if line.scanned else (round(line.top / 6), line.size)


def _marks(line: Line, number: int) -> set[tuple[object, ...]]:
    counted = {
        (_place(line), line.text[: found.start()], int(found[0]) - number, line.text[found.end() :])
        for found in re.finditer(r"\d{1,6}", line.text)
    }
    return {(_place(line), line.text), *counted}


def _pattern(line: Line) -> tuple[object, ...]:
    return _place(line), re.sub(r"\d", "0", line.text)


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
                goes_on = piece.text[0].islower() or bool(last and before and _tops_next_column(last, before, piece))
                blocks.append(Block(Shape.PROSE, piece.text, number, continues=open_ended and goes_on))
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
    if _CAPTION.match(line.text):
        return False  # however bold, it does not head the text after its table or figure
    return len(line.text) <= LONGEST_HEADING and any(map(str.isalpha, line.text)) and line.text[-1] not in ".,;"


def _same_block(before: Line, line: Line) -> bool:
    alike = min(abs(before.size - line.size), abs(before.last_size - line.size)) <= 1
    return alike and before.top < line.top < before.bottom + 0.65 * line.size


def _tops_next_column(last: Block, before: Line, line: Line) -> bool:
    is_paragraph = len(last.text) > len(before.text) and not LIST_MARK.match(line.text)
    return is_paragraph and line.left > before.right and (line.size, line.bold) == (before.size, before.bold)


def _joint(before: Line, line: Line, page: list[Piece]) -> str:
    if LIST_MARK.match(line.text):
        return "\n"
    if re.search(r"\S[-–@]$|://$", before.text):
        return ""
    words = before.text.split()
    if words[-1] in FUNCTION_WORDS or (len(words) >= 10 and before.text[-1].islower() and line.text[0].isdigit()):
        return " "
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
