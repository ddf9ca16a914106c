"""What Word works out while drawing: the properties that come from styles, and the numbers of list items."""

import re
from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import nsmap, qn

from kb.documents.formats.lists import numeral

_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
_WORD = {"w": nsmap["w"]}


def value(element: Any, path: str) -> str | None:
    """A property's value. A switch that is present without one is on."""
    found = None if element is None else element.find(path, _WORD)
    return None if found is None else str(found.get(qn("w:val"), "1"))


def is_on(switch: str | None) -> bool:
    return switch not in (None, "0", "false", "off")


class Styles:
    def __init__(self, root: Any) -> None:
        self.by_id = {style.get(qn("w:styleId")): style for style in root.iter(qn("w:style"))}

    def chain(self, style_id: str | None) -> Iterator[Any]:
        seen = set()
        while style_id in self.by_id and style_id not in seen:
            seen.add(style_id)
            yield self.by_id[style_id]
            style_id = value(self.by_id[style_id], "w:basedOn")

    def inherited(self, element: Any, style_id: str | None, path: str) -> str | None:
        values = (value(each, path) for each in (element, *self.chain(style_id)))
        return next((each for each in values if each is not None), None)

    def name(self, style_id: str | None) -> str:
        """Built-in styles have an English name in every language, though their ids are translated."""
        return (value(self.by_id.get(style_id), "w:name") or "").lower()


class Numbering:
    def __init__(self, root: Any) -> None:
        found = [] if root is None else list(root)
        self.lists = {each.get(qn("w:numId")): each for each in found if each.tag == qn("w:num")}
        self.plans = {each.get(qn("w:abstractNumId")): each for each in found if each.tag == qn("w:abstractNum")}
        self.linked = {value(plan, "w:styleLink"): key for key, plan in self.plans.items()}
        self.counts: dict[str | None, dict[int, int]] = {}
        self.begun: set[tuple[str, int]] = set()

    def depth_of(self, list_id: str, style_id: str | None) -> int:
        return next((d for d in range(9) if style_id and value(self._level(list_id, d), "w:pStyle") == style_id), 0)

    def next_mark(self, list_id: str, depth: int) -> str:
        level = self._level(list_id, depth)
        if level is None:
            return ""
        # Lists that share a plan count on from each other, unless one says where it starts.
        counts = self.counts.setdefault(self._plan_id(list_id), {})
        restart = value(self._override(list_id, depth), "w:startOverride")
        if restart is not None and (list_id, depth) not in self.begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else self._start(list_id, depth)
        self.begun.add((list_id, depth))
        for deeper in [each for each in counts if each > depth]:
            if value(self._level(list_id, deeper), "w:lvlRestart") != "0":
                del counts[deeper]
        if value(level, "w:numFmt") == "bullet":
            return "-"

        def number(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            style = "decimal" if is_on(value(level, "w:isLgl")) else value(self._level(list_id, at), "w:numFmt")
            count = counts.setdefault(at, self._start(list_id, at))
            return "" if style == "none" else numeral(count, _NUMERALS.get(style or "", "1"))

        return re.sub(r"%(\d)", number, (value(level, "w:lvlText") or "")[:100]).strip()

    def _start(self, list_id: str, depth: int) -> int:
        return int(value(self._level(list_id, depth), "w:start") or 0)

    def _plan_id(self, list_id: str) -> str | None:
        plan_id = value(self.lists.get(list_id), "w:abstractNumId")
        link = value(self.plans.get(plan_id), "w:numStyleLink")
        return self.linked.get(link, plan_id) if link else plan_id

    def _override(self, list_id: str, depth: int) -> Any:
        return _at_depth(self.lists.get(list_id), "w:lvlOverride", depth)

    def _level(self, list_id: str, depth: int) -> Any:
        own = _at_depth(self._override(list_id, depth), "w:lvl", depth)
        return own if own is not None else _at_depth(self.plans.get(self._plan_id(list_id)), "w:lvl", depth)


def _at_depth(parent: Any, tag: str, depth: int) -> Any:
    return None if parent is None else parent.find(f"{tag}[@w:ilvl='{depth}']", _WORD)
