"""Web pages: the content that a visitor reads, without menus, scripts or hidden text. Nothing is fetched or run."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from lxml import etree

from kb.documents import plain_text
from kb.documents.blocks import Block, Shape, tidy
from kb.documents.formats import lists
from kb.documents.formats.grids import EMPTY, Budget, Cell, cell, table_blocks
from kb.documents.formats.web_styles import hidden_elements
from kb.errors import Invalid

MOST_MARKUP = 20_000_000  # characters
TOO_DEEP = "The page's elements are nested too deeply to read."

_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_UNREAD = {"head", "title", "script", "style", "noscript", "template", "svg", "canvas", "iframe", "object", "audio"}
_UNREAD |= {"video", "nav", "select", "textarea", "datalist", "dialog", "rt", "rp", "annotation", "del", "s", "strike"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar"}
_FURNITURE_NAME = re.compile(
    r"((site|page|main|top)[-_]?)?(nav|navbar|navigation|sidebar|footer|masthead|breadcrumbs?)"
    r"|cookie[-_]?(banner|consent|notice|bar)|skip[-_]link|sr-only|visually-hidden|d-none|hidden",
    re.IGNORECASE,
)
_SHOWN_WHEN_WIDE = re.compile(r"(d-(sm|md|lg|xl)-|(sm|md|lg|xl):)(block|flex|grid|inline|table)[\w-]*")
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = _HEADINGS | {"p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "address"}
_BLOCKS |= {"ul", "ol", "li", "dl", "dt", "dd", "pre", "hr", "details", "summary", "form", "fieldset", "legend"}
_BLOCKS |= {"table", "caption", "tr", "td", "th", "figure", "figcaption", "center", "body"}


def check(data: bytes) -> str:
    declared = _CHARSET.search(data[:4096])
    return plain_text.decode(data, declared=declared[1].decode() if declared else "", most=MOST_MARKUP)


def parse(data: bytes, done: Callable[[float], None]) -> list[Block]:
    parser: Any = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # libxml2 loses what follows these end tags, and a browser shows it.
    markup = re.sub(r"</(?:body|html)\s*>", "", check(data), flags=re.IGNORECASE)
    root = etree.fromstring(markup.encode(errors="ignore"), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise Invalid("file", TOO_DEEP)
    if root is None:
        return []
    title = tidy(root.findtext("head/title") or "")
    try:
        blocks = lists.joined(_flow(_content(root), Budget(), 0))
    except RecursionError:
        raise Invalid("file", TOO_DEEP) from None
    if any(block.text for block in blocks) and not any(block.level == 1 for block in blocks):
        blocks.insert(0, Block(Shape.HEADING, title, level=1))
    return blocks


def _content(root: Any) -> Any:
    for element in [*hidden_elements(root), *filter(_is_unread, root.iter())]:
        if element.tag not in ("html", "body"):  # which pages hide only until their scripts have run
            spans = {name: element.get(name) for name in ("colspan", "rowspan") if element.get(name)}
            element.clear(keep_tail=True)
            element.attrib.update(spans)
            element.tag = element.tag if element.tag in ("td", "th") else "span"
    mains = root.xpath("(//main|//*[@role='main'])[normalize-space()][not(ancestor::main|ancestor::*[@role='main'])]")
    return _whole(mains) if mains else root


def _whole(parts: list[Any]) -> Any:
    body = etree.Element("body")
    for part in parts:
        part.tail = None
        body.append(part)
    return body


def _is_unread(element: Any) -> bool:
    if element.tag in _UNREAD or element.get("hidden") not in (None, "until-found"):
        return True
    if element.get("aria-hidden") == "true" or element.get("role") in _FURNITURE_ROLES:
        return True
    if element.tag == "button":  # one that opens a panel is often the question that the panel answers
        return element.get("aria-expanded") is None and element.getparent().tag not in _HEADINGS
    names = [element.get("id", ""), *element.get("class", "").split()]
    if any(map(_SHOWN_WHEN_WIDE.fullmatch, names)):
        names = [name for name in names if name not in ("hidden", "d-none")]
    is_named = element.tag not in _HEADINGS and element.tag != "section" and any(map(_FURNITURE_NAME.fullmatch, names))
    if is_named or element.tag in ("header", "footer", "aside"):
        if element.xpath(".//main|.//article//p|.//h1[not(.//a)]") or element.tag == "main":
            return False
        if any(name in ("hidden", "d-none", "sr-only", "visually-hidden") for name in names):
            return True
        return not element.xpath("ancestor::main|ancestor::article|ancestor::section|ancestor::table")
    return False


def _flow(parent: Any, budget: Budget, depth: int) -> Iterator[Block]:
    """Text gathers into a paragraph until a block interrupts it."""
    words: list[str] = []
    for piece in _pieces(parent, budget, depth):
        if isinstance(piece, str):
            words.append(piece)
            continue
        if text := lists.tidy_lines("".join(words)):
            yield Block(Shape.PROSE, text)
        words = []
        if piece.text:
            yield piece
    if text := lists.tidy_lines("".join(words)):
        yield Block(Shape.PROSE, text)


def _pieces(parent: Any, budget: Budget, depth: int) -> Iterator[str | Block]:
    yield (parent.text or "").replace("\n", " ")
    for child in parent:
        if child.tag in _BLOCKS:
            yield Block(Shape.PROSE, "")
            yield from _block(child, budget, depth)
        elif child.tag == "br":
            yield "\n"
        elif child.tag == "img":
            label = tidy(child.get("alt", ""))
            stands_alone = not tidy(f"{parent.text or ''}{child.tail or ''}")
            yield Block(Shape.FIGURE, label) if stands_alone and label else f" {label} "
        elif child.tag == "sup":
            yield lists.raised("".join(child.itertext()))
        elif child.tag != "a" or tidy("".join(child.itertext())) not in ("#", "¶"):
            yield from _pieces(child, budget, depth)
        yield (child.tail or "").replace("\n", " ")


def _block(element: Any, budget: Budget, depth: int) -> Iterator[Block]:
    if element.tag in _HEADINGS:
        yield Block(Shape.HEADING, _flat(element, budget), level=int(element.tag[1]))
    elif element.tag in ("ul", "ol"):
        yield from _list(element, budget, depth)
    elif element.tag == "table":
        yield from _table(element, budget)
    elif element.tag == "pre":
        for line_break in element.iter("br"):
            line_break.text = "\n"
        yield Block(Shape.PROSE, "".join(element.itertext()).strip("\n"))
    elif element.tag == "figure" and element.find(".//img") is not None and element.find(".//table") is None:
        yield Block(Shape.FIGURE, "\n".join(block.text for block in _flow(element, budget, depth)))
    else:
        yield from _flow(element, budget, depth)


def _flat(element: Any, budget: Budget) -> str:
    return tidy(" ".join(map(lists.on_one_line, _flow(element, budget, 0))))


def _number(element: Any, name: str, default: int) -> int:
    given = re.match(r"\s*-?[0-9]{1,9}", element.get(name, ""))
    return int(given[0]) if given else default


def _list(element: Any, budget: Budget, depth: int) -> Iterator[Block]:
    step = -1 if element.get("reversed") is not None else 1
    number = _number(element, "start", len(element.findall("li")) if step < 0 else 1)
    if text := tidy(element.text or ""):
        yield Block(Shape.PROSE, text)
    for child in element:
        mark = ""
        if child.tag == "li":
            number = _number(child, "value", number)
            mark = f"{lists.numeral(number, element.get('type', '1'))}." if element.tag == "ol" else "-"
            number += step
        for block in _block(child, budget, depth + 1):
            if block.shape == Shape.HEADING and mark not in ("", "-"):
                yield replace(block, text=f"{mark} {block.text}")
            elif block.shape != Shape.PROSE or block.continues:
                yield block
                continue
            else:
                yield lists.item(mark or "  ", depth, block.text)
            mark = ""
        if text := tidy(child.tail or ""):
            yield lists.item("  ", depth, text)


def _table(element: Any, budget: Budget) -> Iterator[Block]:
    sources = [row for row in element.iter("tr") if next(row.iterancestors("table")) is element]
    sources.sort(key=lambda row: {"thead": 0, "tfoot": 2}.get(row.getparent().tag, 1))
    boxes = [row.xpath("td|th|*[not(self::td|self::th|self::table)]/td") for row in sources]
    holds_page = not element.xpath("tr/th|*/tr/th") and element.xpath(".//table|.//h1|.//h2|.//h3")
    if holds_page or element.get("role") == "presentation" or sum(map(len, boxes)) < 2:
        yield from _flow(element, budget, 0)
        return
    for caption in element.findall("caption"):
        yield Block(Shape.PROSE, _flat(caption, budget))
    rows: list[dict[int, Cell]] = [{} for _ in boxes]
    spanned = Budget()
    for i, row in enumerate(boxes):
        column = 0
        for box in row:
            while column in rows[i]:
                column += 1
            across = min(max(_number(box, "colspan", 1), 1), 1000)
            covered = rows[i : i + (max(_number(box, "rowspan", 1), 0) or len(rows))]
            spanned.spend(cells=across * len(covered))
            content = cell(_flat(box, budget))
            for each in covered:
                each.update(dict.fromkeys(range(column, column + across), content))
    Budget().spend(cells=sum(max(row, default=0) for row in rows))
    first = next((row for row in boxes if len(row) > 1), boxes[0])
    # A heading at the start of each row, and none above, makes a table of names and values.
    is_sideways = [box.tag for box in first[:2]] == ["th", "td"] and element.find("thead") is None
    grid = [[row.get(column, EMPTY) for column in range(max(row, default=-1) + 1)] for row in rows]
    yield from table_blocks(grid, budget, headed=not is_sideways)
