"""Word documents, as they read with every tracked change accepted. Headers, footers and comments are left out."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from kb.documents.blocks import Block, Shape, tidy
from kb.documents.formats import equations, lists
from kb.documents.formats.charts import chart_blocks, diagram_block
from kb.documents.formats.grids import EMPTY, Budget, Cell, cell, table_blocks
from kb.documents.formats.package import WORD, checked, reading
from kb.documents.formats.word_styles import Numbering, Styles, is_on, value

# A Fallback repeats the drawing beside it for older programs.
_UNSHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The characters of symbol fonts that change a meaning when they are lost.
_SYMBOLS = {
    "Symbol": {0xA3: "≤", 0xB3: "≥", 0xB1: "±", 0xB0: "°", 0xB4: "×", 0x6D: "µ", 0x2D: "-", 0x57: "Ω", 0xAE: "→"},
    "Wingdings": {0xFC: "✓", 0xFB: "✗", 0xFE: "☑", 0xFD: "☒", 0xA8: "☐", 0x6F: "☐", 0xE0: "→"},
}
WIDEST_SPAN = 63  # Word's own limit on columns


def check(data: bytes) -> None:
    checked(data, WORD)


def parse(data: bytes, done: Callable[[float], None]) -> list[Block]:
    check(data)
    with reading(WORD):
        document = docx.Document(io.BytesIO(data))
        return lists.joined(_Reader(document).blocks(document.element.body))


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _children(parent: Any, *names: str) -> Iterator[Any]:
    """Looks through wrappers such as content controls, links and tracked insertions."""
    for child in parent:
        if _name(child) in names:
            yield child
        elif _name(child) not in _UNSHOWN and not is_on(value(child, "w:sdtPr/w:showingPlcHdr")):
            yield from _children(child, *names)


def _looks_like_heading(runs: list[Any], text: str) -> bool:
    """Many writers use no styles, and make a short line bold."""
    is_bold = all(is_on(value(run, "w:rPr/w:b")) for run in runs if tidy(run.findtext(qn("w:t")) or ""))
    return is_bold and any(map(_is_run, runs)) and re.fullmatch(r"[^\n]{0,79}[^.!,;\n]", text) is not None


def _is_run(element: Any) -> bool:
    return bool(element.tag == qn("w:r"))


class _Reader:
    def __init__(self, document: Any) -> None:
        self.part = document.part
        self.styles = Styles(document.styles.element)
        self.numbering = Numbering(self._related(RELATIONSHIP_TYPE.NUMBERING))
        self.budget = Budget()
        self.notes = {
            (f"{_name(note)}Reference", note.get(qn("w:id"))): note
            for root in map(self._related, (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES))
            if root is not None
            for note in root
        }
        self.note_count = 0
        self.has_list = False
        self.has_headings = any(
            self._heading_level(paragraph, style := value(paragraph, "w:pPr/w:pStyle"))
            and self.styles.name(style) != "title"
            for paragraph in _children(document.element.body, "p")
        )
        self.waiting_notes: list[Block] = []
        self.fields: list[bool] = []  # for each open field, whether its code is still being read

    def _related(self, relationship: str) -> Any:
        found = [each for each in self.part.rels.values() if each.reltype == relationship]
        return parse_xml(found[0].target_part.blob) if found else None

    def blocks(self, body: Any) -> Iterator[Block]:
        for block in self._content(body):
            if block.shape == Shape.HEADING:
                yield from self._take_notes()
            yield block
            # Notes wait for the end of a list, so that they do not part its steps.
            if not block.continues and block.shape != Shape.FIGURE:
                yield from self._take_notes()
        yield from self._take_notes()

    def _take_notes(self) -> list[Block]:
        notes, self.waiting_notes = self.waiting_notes, []
        return notes

    def _content(self, parent: Any) -> Iterator[Block]:
        for element in _children(parent, "p", "tbl"):
            yield from self._paragraph(element) if _name(element) == "p" else self._table(element)

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        style = value(paragraph, "w:pPr/w:pStyle")
        drawn: list[Block] = []
        runs = list(_children(paragraph, "r", "oMath"))
        texts = [self._run(run, style, drawn) if _is_run(run) else equations.linear(run) for run in runs]
        text = lists.tidy_lines("".join(texts))
        self.fields = []  # one that was never closed would swallow the rest of the document
        is_removed = any(value(paragraph, f"w:pPr/w:rPr/w:{how}") for how in ("del", "moveFrom", "vanish"))
        mark, depth = ("", 0) if is_removed and not text else self._mark(paragraph, style)
        if text and not re.fullmatch(r"toc (\d|heading)", self.styles.name(style)):
            if level := self._heading_level(paragraph, style):
                yield Block(Shape.HEADING, tidy(f"{mark.strip('-')} {text}"), level=level)
            elif mark or (self.has_list and re.match("list (paragraph|continue)", self.styles.name(style))):
                yield lists.item(mark or "  ", depth, text)
            elif not self.has_headings and _name(paragraph.getparent()) == "body" and _looks_like_heading(runs, text):
                yield Block(Shape.HEADING, text, level=2)
            else:
                yield Block(Shape.PROSE, text)
        self.has_list = self.has_list or bool(mark)
        caption = self._caption(paragraph.getnext()) if drawn else ""
        for block in drawn:
            # The caption is in the text already, as the next paragraph.
            yield replace(block, description=caption) if block.shape == Shape.FIGURE else block

    def _caption(self, paragraph: Any) -> str:
        if paragraph is None or self.styles.name(value(paragraph, "w:pPr/w:pStyle")) != "caption":
            return ""
        runs = (run for run in _children(paragraph, "r") if not is_on(value(run, "w:rPr/w:vanish")))
        return tidy("".join(text.text or "" for run in runs for text in run.iterfind(qn("w:t"))))

    def _heading_level(self, paragraph: Any, style: str | None) -> int:
        outline = self.styles.inherited(paragraph, style, "w:pPr/w:outlineLvl")
        if outline is not None:
            return min(int(outline) + 1, 6) if int(outline) < 9 else 0
        named = re.fullmatch(r"heading ([1-9])|title", self.styles.name(style))
        return min(int(named[1] or 1), 6) if named else 0

    def _mark(self, paragraph: Any, style: str | None) -> tuple[str, int]:
        list_id = self.styles.inherited(paragraph, style, "w:pPr/w:numPr/w:numId")
        if list_id in (None, "0"):
            return "", 0
        given = self.styles.inherited(paragraph, style, "w:pPr/w:numPr/w:ilvl")
        depth = int(given) if given else self.numbering.depth_of(str(list_id), style)
        return self.numbering.next_mark(str(list_id), depth), depth

    def _run(self, run: Any, paragraph_style: str | None, drawn: list[Block]) -> str:
        style = value(run, "w:rPr/w:rStyle")
        hidden = self.styles.inherited(run, style, "w:rPr/w:vanish")
        is_hidden = is_on(hidden or self.styles.inherited(None, paragraph_style, "w:rPr/w:vanish"))
        is_hidden = is_hidden or is_on(value(run, "w:rPr/w:strike")) or is_on(value(run, "w:rPr/w:dstrike"))
        pieces = []
        for child in run:
            name = _name(child)
            if name == "fldChar":
                step = child.get(qn("w:fldCharType"))
                self.fields = self.fields if step == "begin" else self.fields[:-1]
                self.fields += [] if step == "end" else [step == "begin"]
            elif is_hidden or any(self.fields):
                continue
            elif name == "t":
                pieces.append(child.text or "")
            elif name == "sym":
                pieces.append(_SYMBOLS.get(child.get(qn("w:font")), {}).get(int(child.get(qn("w:char")), 16) % 256, ""))
            elif name in ("footnoteReference", "endnoteReference"):
                return "".join(pieces) + self._note(name, child.get(qn("w:id")))
            elif name in ("drawing", "pict", "AlternateContent"):
                drawn += self._drawing(child)
            else:
                pieces.append(_CHARACTERS.get(name, ""))
        text = "".join(pieces)
        return lists.raised(text) if self.styles.inherited(run, style, "w:rPr/w:vertAlign") == "superscript" else text

    def _note(self, kind: str, key: str) -> str:
        note = self.notes.pop((kind, key), None)
        if note is None:
            return ""
        self.note_count += 1
        mark = f"[{self.note_count}]"
        self.waiting_notes.append(Block(Shape.PROSE, f"{mark} {self._flat(note, [])}"))
        return f" {mark}"

    def _drawing(self, drawing: Any) -> Iterator[Block]:
        label = ""
        for element in _children(drawing, "docPr", "txbxContent", "blip", "imagedata", "chart", "relIds"):
            related = self.part.rels.get(
                element.get(qn("r:embed")) or element.get(qn("r:id")) or element.get(qn("r:dm"))
            )
            part = None if related is None or related.is_external else related.target_part
            if _name(element) == "docPr":
                if is_on(element.get("hidden")):
                    return
                label = tidy(element.get("descr") or element.get("title") or "")
            elif _name(element) == "txbxContent":
                yield from self._content(element)
            elif _name(element) == "relIds" and part is not None:
                yield diagram_block(part.blob, self.budget)
            elif _name(element) != "chart":
                is_image = part is not None and part.content_type in ("image/png", "image/jpeg", "image/tiff")
                yield Block(Shape.FIGURE, label, image=part.blob if part is not None and is_image else None)
            elif part is not None:
                yield from chart_blocks(part.blob, self.budget)

    def _flat(self, parent: Any, figures: list[Block]) -> str:
        """The text of a cell or a note. A table inside one comes out row by row."""
        texts = []
        for block in self._content(parent):
            if block.shape == Shape.FIGURE:
                figures.append(block)
            else:
                texts.append(lists.on_one_line(block))
        return tidy(" ".join(texts))

    def _table(self, element: Any) -> Iterator[Block]:
        shown = [row for row in _children(element, "tr") if value(row, "w:trPr/w:del") is None]
        boxes = [list(_children(row, "tc")) for row in shown]
        if [len(row) for row in boxes] == [1]:  # a frame around text
            yield from self._content(boxes[0][0])
            return
        rows: list[list[Cell]] = []
        figures: list[Block] = []
        for source, row_boxes in zip(shown, boxes, strict=True):
            row = [EMPTY] * min(int(value(source, "w:trPr/w:gridBefore") or 0), WIDEST_SPAN)
            for box in row_boxes:
                if value(box, "w:tcPr/w:vMerge") not in (None, "restart") and rows and len(row) < len(rows[-1]):
                    content = rows[-1][len(row)]
                elif value(box, "w:tcPr/w:hMerge") not in (None, "restart") and row:
                    content = row[-1]
                else:
                    content = cell(self._flat(box, figures))
                row += [content] * min(int(value(box, "w:tcPr/w:gridSpan") or 1), WIDEST_SPAN)
            rows.append(row)
        yield from table_blocks(rows, self.budget)
        yield from figures
