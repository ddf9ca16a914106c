"""A scanned page, laid out by the same rules as a page with text."""

import re
from dataclasses import replace
from statistics import median

from kb.documents.ocr import ILLEGIBLE, Scan, Sighting
from kb.documents.pdf_lines import Line, Piece, arrange
from kb.documents.pdf_tables import Word

BODY = 10.0  # the page is scaled so that its body text has this size

_ILLEGIBLE_RUN = re.compile(rf"{re.escape(ILLEGIBLE)}(?: {re.escape(ILLEGIBLE)})+")


def pieces(scan: Scan) -> list[Piece]:
    if not scan.legible:
        return []
    scale = BODY / median(word.size for word in scan.words for _ in word.text)
    sheet = (0, 0, scan.width * scale, scan.height * scale)
    arranged = arrange([_word(word, scale) for word in scan.words], sheet, set())
    return [_as_scanned(piece) if isinstance(piece, Line) else piece for piece in arranged]


def _word(word: Sighting, scale: float) -> Word:
    # OCR measures type roughly, so only a clear difference makes a heading.
    ratio = word.size * scale / BODY
    size = BODY * (2 if ratio >= 2 else 1.4 if ratio >= 1.4 else 1)
    return {
        "text": word.text,
        "x0": word.left * scale,
        "x1": word.right * scale,
        "top": word.baseline * scale - 0.8 * size,
        "bottom": word.baseline * scale + 0.2 * size,
        "height": size,
        "chars": [{"height": size, "fontname": ""}] * len(word.text),
    }


def _as_scanned(line: Line) -> Line:
    text = re.sub(r"^[«»¢*+°·] ", "- ", _ILLEGIBLE_RUN.sub(ILLEGIBLE, line.text))  # as bullets are misread
    size = BODY if ILLEGIBLE in text else line.size  # a smudge measures large, but is no heading
    return replace(line, text=text, size=size, last_size=size, scanned=True)
