"""Placeholders that stand in for personal data and secrets, in what is sent to a chat model and in logs."""

import json
import logging
import re
import unicodedata
from collections.abc import Iterator

from django.conf import settings

from kb.language.personal_data import Finding, find

SHORTEST_KEY = 8  # a local server's key may be a plain word, such as "none"

_PLACEHOLDER = re.compile(r"\[[A-Z_]+_\d+\]")
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_ESCAPED_SPACE = re.compile(r"\\[nrt]")


class Masked:
    """`text` is the original with a placeholder, such as [EMAIL_1], for each distinct value. JSON stays JSON."""

    def __init__(self, original: str) -> None:
        self._placeholders: dict[str, str] = {}
        self._counts: dict[str, int] = {}
        # What the text itself spells like a placeholder must not come back as somebody's data.
        self._taken = set(_PLACEHOLDER.findall(original))
        self.text = _JSON_STRING.sub(self._in_string, original) if _is_json(original) else self._in_text(original)

    def restore(self, reply: str) -> str:
        """`reply` is JSON, so the originals go back escaped."""
        originals = {name: json.dumps(value)[1:-1] for value, name in self._placeholders.items()}
        return _PLACEHOLDER.sub(lambda match: originals.get(match[0], match[0]), reply)

    def _in_string(self, literal: re.Match[str]) -> str:
        masked = self._in_text(text := json.loads(literal[0]))
        return literal[0] if masked == text else json.dumps(masked, ensure_ascii=False)

    def _in_text(self, text: str) -> str:
        pieces, done = [], 0
        for each in _merged(list(_findings(text))):
            pieces += [text[done : each.start], self._placeholder(each.kind, text[each.start : each.end])]
            done = each.end
        return "".join(pieces) + text[done:]

    def _placeholder(self, kind: str, value: str) -> str:
        while value not in self._placeholders:
            self._counts[kind] = self._counts.get(kind, 0) + 1
            if (name := f"[{kind.upper()}_{self._counts[kind]}]") not in self._taken:
                self._placeholders[value] = name
        return self._placeholders[value]


class MaskingFormatter(logging.Formatter):
    """Masks the finished line, so that arguments and tracebacks are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        return Masked(super().format(record)).text


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


def _findings(text: str) -> Iterator[Finding]:
    plain, places = _plain(text)
    # In quoted text, the n of \n would make the number after it look like the end of a word.
    for view in dict.fromkeys([plain, _ESCAPED_SPACE.sub("  ", plain)]):
        for each in find(view):
            yield Finding(each.kind, places[each.start], places[each.end - 1] + 1)
    if len(settings.OPENAI_API_KEY) >= SHORTEST_KEY:
        for match in re.finditer(re.escape(settings.OPENAI_API_KEY), text):
            yield Finding("secret", *match.span())


def _plain(text: str) -> tuple[str, list[int] | range]:
    """Without wide forms and invisible characters, and with the place in `text` that each character came from."""
    if text.isascii():
        return text, range(len(text))
    kept = [
        (part, place)
        for place, character in enumerate(text)
        if unicodedata.category(character) != "Cf"
        for part in unicodedata.normalize("NFKC", character).replace("\u2010", "-")
    ]
    return "".join(part for part, _ in kept), [place for _, place in kept]


def _merged(findings: list[Finding]) -> list[Finding]:
    merged: list[Finding] = []
    for each in sorted(findings, key=lambda each: (each.start, -each.end)):
        if merged and each.start < merged[-1].end:
            merged[-1] = Finding(merged[-1].kind, merged[-1].start, max(merged[-1].end, each.end))
        else:
            merged.append(each)
    return merged
