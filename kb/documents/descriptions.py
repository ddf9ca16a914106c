"""Words by which a table or figure can be found. They are searched, and never stored as text or quoted."""

import json
import logging
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from pydantic import BaseModel, ConfigDict

from kb.documents import images, ocr
from kb.documents.blocks import Layout, Shape, Stretch, cells, tidy
from kb.documents.instructions import is_aimed_at_a_model
from kb.errors import Invalid
from kb.language import chat

PROMPT = "description.v1"
LONGEST = {Shape.TABLE: 300, Shape.FIGURE: 800}  # a table's description is searched with each group of its rows
LONGEST_CAPTION = 300
LONGEST_MATERIAL = 2000
MOST_SECONDS = 300  # of OCR for one file's figures, and again of the chat model

_CAPTION = {
    Shape.TABLE: re.compile(r"(?:table|exhibit|schedule) +[A-Z]?[\dIVX]", re.IGNORECASE),
    Shape.FIGURE: re.compile(r"(?:figure|fig\.|chart|diagram|exhibit) +[A-Z]?[\dIVX]", re.IGNORECASE),
}

log = logging.getLogger(__name__)


class Description(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: str


def describe(layout: Layout, title: str, may_ask: bool, done: Callable[[float], None]) -> Layout:
    """After one failure of OCR or of the chat model, the rest of the file does without it."""
    stretches = list(layout.stretches)
    units = [i for i, each in enumerate(stretches) if each.shape in LONGEST and not each.continues]
    seen = _words_in_pictures([stretches[i] for i in units])
    deadline = time.monotonic() + MOST_SECONDS
    for count, index in enumerate(units, 1):
        unit = stretches[index]
        text, caption = layout.text[unit.start : unit.end], _caption(layout, index)
        words = seen.get(unit.image, "") if unit.image else ""
        description = " ".join(filter(None, [caption, unit.description, words, _columns(unit, text)]))
        if may_ask and (text or description) and time.monotonic() < deadline:
            material = {"title": title, "headings": unit.headings, "kind": unit.shape, "caption": caption}
            content = text if unit.shape == Shape.TABLE else f"{text}\n{description}"
            try:
                said = _ask(material | {"content": content[:LONGEST_MATERIAL]})
                description = f"{said} {description}"
            except chat.ChatFailure as failure:
                log.warning("Tables and figures keep their plain descriptions. %s", failure)
                may_ask = False
        stretches[index] = replace(unit, description=_shortened(description, LONGEST[unit.shape]), image=None)
        done(count / len(units))
    return replace(layout, stretches=tuple(each for each in stretches if each.end > each.start or each.description))


def _ask(material: Mapping[str, object]) -> str:
    said = chat.ask(PROMPT, json.dumps(material, ensure_ascii=False), Description).value.description
    return "" if is_aimed_at_a_model(said) else _shortened(said, LONGEST[Shape.TABLE])


def _words_in_pictures(units: list[Stretch]) -> dict[bytes, str]:
    seen = {}
    deadline = time.monotonic() + MOST_SECONDS
    try:
        for data in dict.fromkeys(unit.image for unit in units if unit.image):
            if time.monotonic() < deadline and (picture := images.picture(data)):
                seen[data] = " ".join(ocr.read(picture).legible)
    except Invalid as error:
        log.warning("Figures are described without the words in them. %s", error.message)
    return seen


def _caption(layout: Layout, index: int) -> str:
    """A table's caption usually stands above it, and a figure's below."""
    unit = layout.stretches[index]
    later = (layout.stretches[i] for i in range(index + 1, len(layout.stretches)))
    after = next((each for each in later if not each.continues), None)
    before = layout.stretches[index - 1] if index else None
    for near in (before, after) if unit.shape == Shape.TABLE else (after, before):
        if near and near.shape == Shape.PROSE and near.end - near.start <= LONGEST_CAPTION:
            text = layout.text[near.start : near.end]
            if _CAPTION[unit.shape].match(text) or (near is before and text.endswith(":")):
                return text
    return ""


def _columns(unit: Stretch, text: str) -> str:
    if unit.shape != Shape.TABLE:
        return ""
    names = ", ".join(dict.fromkeys(filter(None, cells(text.partition("\n")[0]))))
    return f"Table of {names}." if names else ""


def _shortened(text: str, longest: int) -> str:
    text = tidy(text)
    return text if len(text) <= longest else text[: longest + 1].rpartition(" ")[0]
