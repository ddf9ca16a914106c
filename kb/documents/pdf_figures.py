"""Figures in a PDF: pictures, and charts whose labels would otherwise run into the text beside them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from pdfplumber.page import Page

from kb.documents.blocks import tidy
from kb.documents.pdf_tables import SPACING, Box, Word, inside

LEAST_TICKS = 4
LEAST_SIDE = 60  # points; anything smaller is an icon or a rule

_TICK = re.compile(r"[$€£]?(-?\d{1,15}(?:\.\d+)?)[%kKmM]?")


@dataclass(frozen=True)
class Figure:
    box: Box
    title: str = ""
    description: str = ""  # empty for a picture, which is read by OCR
    image: bytes | None = None

    @property
    def top(self) -> float:
        return self.box[1]


def box_of(thing: Word) -> Box:
    return thing["x0"], thing["top"], thing["x1"], thing["bottom"]


def pictures(page: Page, words: list[Word]) -> list[Figure]:
    """A picture with text on top of it is a background."""
    boxes = dict.fromkeys(box_of(each) for each in page.images if min(each["width"], each["height"]) >= LEAST_SIDE)
    return [Figure(box) for box in boxes if not any(inside(word, box) for word in words)]


def charts(page: Page) -> list[Figure]:
    """A chart is an axis of evenly falling numbers, with a drawing and little text to its right."""
    marks = [*page.curves, *(each for each in page.rects if each["fill"] and min(each["width"], each["height"]) > 3)]
    if not marks:
        return []
    words = page.extract_words(use_text_flow=True, char_dir_rotated="btt", line_dir_rotated="ltr", **SPACING)
    found: list[Figure] = []
    for ticks in _axes(words):
        if (box := _chart_box(page, ticks, marks, words)) and not any(inside(ticks[0], each.box) for each in found):
            within = [word for word in words if inside(word, box) and word not in ticks]
            above = [word for word in within if word["upright"] and word["bottom"] <= ticks[0]["top"] + 1]
            title = tidy(" ".join(word["text"] for word in above))
            labels = tidy(" ".join(word["text"] for word in within if word not in above and len(word["text"]) > 1))
            scale = f"A chart with a scale from {ticks[-1]['text']} to {ticks[0]['text']}."
            found.append(Figure(box, title, f"{scale} Labels: {labels}" if labels else scale))
    return found


def _axes(words: list[Word]) -> Iterator[list[Word]]:
    columns: defaultdict[int, list[tuple[float, Word]]] = defaultdict(list)
    for word in sorted(words, key=lambda each: each["top"]):
        if number := _TICK.fullmatch(word["text"].replace(",", "")):
            edge = next((x for x in columns if abs(x - word["x1"]) < 2), round(word["x1"]))
            columns[edge].append((float(number[1]), word))
    for column in columns.values():
        run: list[Word] = []
        stride = (0.0, 0.0)
        for (high, above), (low, below) in pairwise(column):
            step = (high - low, below["top"] - above["top"])
            if not (step[0] > 0 and math.isclose(step[0], stride[0], rel_tol=0.01) and abs(step[1] - stride[1]) < 1.5):
                if len(run) >= LEAST_TICKS:
                    yield run
                run, stride = [above], step
            run.append(below)
        if len(run) >= LEAST_TICKS:
            yield run


def _chart_box(page: Page, ticks: list[Word], marks: list[Word], words: list[Word]) -> Box | None:
    left, top, bottom = ticks[0]["x1"], ticks[0]["top"], ticks[-1]["bottom"]
    height = bottom - top
    drawn = [each for each in marks if each["x0"] >= left and top - 2 <= each["top"] and each["bottom"] <= bottom + 2]
    right = left
    for mark in sorted(drawn, key=lambda each: each["x0"]):
        if mark["x0"] - right < height / 2:
            right = max(right, mark["x1"])
    plotted = [word for word in words if inside(word, (left, top, right, bottom))]
    # In a table, the numbers have other cells level with them.
    level = sum(any(abs(word["top"] - tick["top"]) < 2 for word in plotted) for tick in ticks)
    if right - left < LEAST_SIDE or level > len(ticks) / 2:
        return None
    frames = [
        each
        for each in page.rects
        if all(inside(tick, box_of(each)) for tick in ticks)
        and right <= each["x1"] + 2
        and each["height"] < 2 * height
        and each["width"] < 2 * (right - left)
    ]
    if frames:
        return box_of(min(frames, key=lambda each: each["width"] * each["height"]))
    return min(tick["x0"] for tick in ticks) - 2, top, right + 2, bottom + 1.5 * ticks[0]["height"]
