"""Which elements of a web page nobody sees, by the styles inside the page. Linked style sheets are never fetched."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cssselect
import tinycss2  # type: ignore[import-untyped]
from lxml import etree

from kb.errors import Invalid

MOST_WORK = 50_000_000  # selectors times elements

_ZERO = r"0*\.?0+[a-z%]*"
_FAR_OFF = r"-\d{4,}[a-z]*|-\d{3}r?em"
_HIDING = {
    "display": "none",
    "visibility": "hidden|collapse",
    "opacity": _ZERO,
    "font-size": _ZERO,
    "color": "transparent",
    "left": _FAR_OFF,
    "top": _FAR_OFF,
    "text-indent": _FAR_OFF,
    "clip": r"rect\(([01](px)?[, ]*){4}\)",
}
_INHERITED = ("visibility", "font-size", "color")
_INLINE = (1_000_000, 0, 0)  # beats the specificity of any selector

Declaration = tuple[str, bool, bool]  # the property, whether it hides, and whether it is important


def hidden_elements(root: Any) -> list[Any]:
    """Where a child of a hidden element shows itself again, the text around that child is removed at once."""
    rules = [rule for style in root.iter("style") if _on_screen(style.get("media", "")) for rule in _rules(style.text)]
    inline = [(element, _INLINE, _declarations(element.get("style"))) for element in root.xpath("//*[@style]")]
    declared = [each for _, each in rules] + [each for _, _, each in inline]
    hiding = {name for declarations in declared for name, hides, _ in declarations if hides}
    rules = [rule for rule in rules if any(name in hiding for name, _, _ in rule[1])]
    if len(rules) * sum(1 for _ in root.iter()) > MOST_WORK:
        raise Invalid("file", "The page has too many styles to tell what is visible. Print it to PDF instead.")
    applied: list[tuple[Any, tuple[int, int, int], list[Declaration]]] = []
    for selector, declarations in rules:
        with suppress(cssselect.SelectorError, etree.XPathError):
            path = cssselect.HTMLTranslator().selector_to_xpath(selector)
            applied += [(element, selector.specificity(), declarations) for element in root.xpath(path)]
    winners: dict[tuple[Any, str], tuple[tuple[bool, tuple[int, int, int]], bool]] = {}
    for element, specificity, declarations in (*applied, *inline):
        for name, hides, important in declarations:
            if (element, name) not in winners or winners[element, name][0] <= (important, specificity):
                winners[element, name] = (important, specificity), hides
    shown = {key for key, (_, hides) in winners.items() if not hides and key[1] in _INHERITED}
    holders = {(above, name) for element, name in shown for above in element.iterancestors()}
    waiting = [key for key, (_, hides) in winners.items() if hides]
    hidden = []
    while waiting:
        element, name = waiting.pop()
        if (element, name) not in holders:
            hidden.append(element)
            continue
        element.text = None
        for child in element:
            child.tail = None
        waiting += [(child, name) for child in element if (child, name) not in winners]
    return hidden


def _on_screen(media: str) -> bool:
    return media.strip().lower() in ("", "all", "screen")


def _rules(sheet: Any) -> Iterator[tuple[cssselect.Selector, list[Declaration]]]:
    for rule in tinycss2.parse_stylesheet(sheet or "", skip_comments=True, skip_whitespace=True):
        if rule.type == "at-rule" and rule.lower_at_keyword == "media":
            if _on_screen(tinycss2.serialize(rule.prelude)):
                yield from _rules(rule.content)
        elif rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            with suppress(cssselect.SelectorError):
                selectors = cssselect.parse(tinycss2.serialize(rule.prelude))
                yield from ((each, declarations) for each in selectors if each.pseudo_element is None)


def _declarations(source: Any) -> list[Declaration]:
    return [
        (
            each.lower_name,
            bool(re.fullmatch(_HIDING[each.lower_name], tinycss2.serialize(each.value).strip().lower()[:100])),
            each.important,
        )
        for each in tinycss2.parse_blocks_contents(source, skip_comments=True)
        if each.type == "declaration" and each.lower_name in _HIDING
    ]
