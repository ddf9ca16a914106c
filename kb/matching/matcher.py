"""Which approved question, if any, is the one that was asked."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from kb.language.codes import find_codes
from kb.language.inference import embed
from kb.language.numbers import find_numbers
from kb.language.text import fold
from kb.matching.index import Shelf

SHORTLIST = 5
SAME, UNSURE, NEAR, MARGIN = 0.9, 0.8, 0.55, 0.03


class Verdict(IntEnum):
    UNRELATED = 0
    NEAR = 1  # worth offering
    UNSURE = 2  # may well be the question, so a less governed layer must not answer in its place
    SAME = 3


@dataclass(frozen=True)
class Match:
    revision_id: int
    phrasing: str
    verdict: Verdict
    confidence: float
    why: str
    stored: bool = False  # the question is this very phrasing


def stored_for(question: str, rows: Shelf) -> dict[int, str]:
    """The revisions that have this very question as a phrasing, whatever its case or punctuation."""
    wanted = _plain(question)
    return {r: text for r, text in zip(rows.revision_ids, rows.texts, strict=True) if _plain(text) == wanted}


def match(question: str, rows: Shelf) -> list[Match]:
    """The shortlisted revisions, best first. At most one is the same question."""
    if not rows.texts:
        return []
    if stored := stored_for(question, rows):
        verdict = Verdict.SAME if len(stored) == 1 else Verdict.UNSURE
        return [Match(r, text, verdict, 1, "It is a stored phrasing.", True) for r, text in stored.items()]
    similarities = rows.vectors @ embed([question])[0]
    prefixes = code_prefixes(rows)
    best: dict[int, Match] = {}
    for i in np.argsort(-similarities):
        if len(best) < SHORTLIST and rows.revision_ids[i] not in best:
            similarity = float(similarities[i])
            verdict = Verdict(sum(similarity >= cut for cut in (NEAR, UNSURE, SAME)))
            why = "It asks the same." if verdict == Verdict.SAME else "Its meaning is not close enough."
            if differing := _figures(question, prefixes) ^ _figures(rows.texts[i], prefixes):
                verdict, why = min(verdict, Verdict.NEAR), f"Only one of the two has {min(differing)}."
            best[rows.revision_ids[i]] = Match(rows.revision_ids[i], rows.texts[i], verdict, similarity, why)
    found = sorted(best.values(), key=lambda each: (-each.verdict, -each.confidence))
    rivals = [each for each in found[1:] if each.verdict >= Verdict.UNSURE]
    close = bool(rivals) and found[0].confidence - rivals[0].confidence < MARGIN
    return [
        Match(m.revision_id, m.phrasing, Verdict.UNSURE, m.confidence, "Another item fits as well.")
        if m.verdict == Verdict.SAME and (close or place)
        else m
        for place, m in enumerate(found)
    ]


def code_prefixes(rows: Shelf) -> frozenset[str]:
    return frozenset(code.prefix for text in rows.texts for code in find_codes(text))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\d+(?:\.\d+)*|\w+", fold(text)))


def _figures(text: str, prefixes: frozenset[str]) -> set[str]:
    codes = find_codes(text, prefixes)
    for code in reversed(codes):
        text = text[: code.start] + text[code.end :]
    return {code.name for code in codes} | {str(number.value.normalize()) for number in find_numbers(text)}
