"""Markdown, read as its reader sees it: without emphasis marks, link targets, comments or front matter."""

import html
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from kb.documents.blocks import Block, Shape, table, tidy
from kb.documents.html_tables import read_table

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?:[\w-]+:.*\n(?:[ \t-]+[^-\n].*\n)*)+---[ \t]*\n")
_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_TABLE = re.compile(r"(<table\b.*?(?:</table>|\Z))", re.DOTALL | re.IGNORECASE)
# Other words in angle brackets are more often placeholders, such as <serial number>, than tags.
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|code|kbd|mark|small|font|img)\b[^<>]*>", re.IGNORECASE)
_BLOCK_TAG = re.compile(
    r"</?(?:br|hr|p|div|center|details|summary|table|thead|tbody|tr|td|th|ul|ol|li|h[1-6]|pre)\b[^<>]*>", re.IGNORECASE
)


def parse(text: str) -> list[Block]:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    return list(_blocks(SyntaxTreeNode(parser.parse(_FRONT_MATTER.sub("", text)))))


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "heading":
                yield Block(Shape.HEADING, tidy(_words(node)), level=int(node.tag[1]))
            case "paragraph":
                yield Block(Shape.PROSE, "\n".join(map(tidy, _words(node).split("\n"))).strip())
            case "table":
                yield table([[_words(cell) for cell in row.children] for row in node.walk() if row.type == "tr"])
            case "bullet_list" | "ordered_list":
                yield from _list(node)
            case "fence" | "code_block":
                yield Block(Shape.PROSE, node.content)
            case "html_block":
                yield from _html(node.content)
            case _:
                yield from _blocks(node)


def _html(markup: str) -> Iterator[Block]:
    for i, piece in enumerate(_TABLE.split(_UNSHOWN.sub("", markup))):
        text, rows = read_table(piece) if i % 2 else (html.unescape(_untagged(piece)), [])
        yield Block(Shape.PROSE, "\n".join(filter(None, map(tidy, text.split("\n")))))
        if rows:
            yield table(rows)


def _list(node: SyntaxTreeNode) -> Iterator[Block]:
    rows: list[str] = []
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        mark = f"{number}. " if node.type == "ordered_list" else "- "
        for block in _blocks(item):
            if block.shape == Shape.TABLE:
                yield from (Block(Shape.PROSE, "\n".join(rows)), block)
                rows = []
                continue
            for row in block.text.split("\n"):
                rows.append(mark + row)
                mark = " " * len(mark)
    yield Block(Shape.PROSE, "\n".join(rows))


def _words(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak":
            return " "
        case "hardbreak":
            return "\n"
        case "html_inline":
            return _untagged(node.content)
    return "".join(map(_words, node.children))


def _untagged(markup: str) -> str:
    return _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", _UNSHOWN.sub("", markup)))
