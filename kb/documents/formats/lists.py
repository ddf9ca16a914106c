"""List marks and raised digits, which Word, PowerPoint and HTML draw but do not store as text."""

from collections.abc import Iterable
from dataclasses import replace

from kb.documents.blocks import Block, Shape, cells, tidy

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def numeral(number: int, style: str) -> str:
    """`style` is how the first item is marked: 1, 01, a, A, i or I."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number).zfill(2 if style == "01" else 1)
    text = ""
    if style.lower() == "a":
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    else:
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if style.isupper() else text


def raised(text: str) -> str:
    """So that 10 to the power of 3, or a price with a footnote, does not read as another number."""
    return text.translate(_RAISED)


def tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(tidy, text.split("\n"))))


def item(mark: str, depth: int, text: str, page: int | None = None) -> Block:
    """Until `joined` has run, `continues` says that the block is a list's item."""
    indent = "   " * min(depth, 8)
    return Block(Shape.PROSE, f"{indent}{mark} " + text.replace("\n", f"\n{indent}   "), page, continues=True)


def joined(blocks: Iterable[Block]) -> list[Block]:
    """Each run of items becomes one block, so that its steps are quoted together. Pictures among them follow it."""
    result: list[Block] = []
    items: list[Block] = []
    figures: list[Block] = []
    for block in [*blocks, Block(Shape.PROSE, "")]:
        if block.continues:
            items.append(block)
        elif items and block.shape == Shape.FIGURE:
            figures.append(block)
        else:
            if items:
                result.append(replace(items[0], text="\n".join(each.text for each in items), continues=False))
            result += [*figures, block]
            items, figures = [], []
    return result[:-1]


def on_one_line(block: Block) -> str:
    """A block that stands inside a table's cell."""
    if block.shape != Shape.TABLE:
        return tidy(block.text)
    header, _, *rows = block.text.split("\n")
    return "; ".join(filter(None, (", ".join(filter(None, cells(row))) for row in (header, *rows))))
