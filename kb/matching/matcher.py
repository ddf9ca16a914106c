"""Which approved question, if any, is the one that was asked."""

import math
from dataclasses import dataclass
from enum import IntEnum

from kb.language.text import plain
from kb.matching import judging
from kb.matching.judging import Pair
from kb.matching.question import prepare
from kb.matching.shelf import Shelf
from kb.matching.weights import total, weights
from kb.review.agents import Strictness

CUT_OFFS = {Strictness.STRICT: 0.94, Strictness.BALANCED: 0.86, Strictness.LENIENT: 0.7}
UNSURE = 0.35
RELATED = 0.33
# An option is at most this much further off than the likeliest.
OFFER_WINDOW = 0.25
MOST_LISTED = 5
# The models read only so far, and a condition could stand in the rest.
MOST_WORDS = 150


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
    confidence: float  # that it is the same question; zero for all but the likeliest
    why: str
    stored: bool = False  # the question is this very phrasing


def stored_for(question: str, shelf: Shelf) -> dict[int, str]:
    """The revisions that have this very question as a phrasing, whatever its case or punctuation."""
    found = shelf.stored.get(plain(question)) or shelf.stored.get(plain(shelf.glossary.apply(question)), {})
    return {pk: text for pk, text in found.items() if text == question} or found


def match(question: str, shelf: Shelf, strictness: Strictness = Strictness.BALANCED) -> list[Match]:
    """The likeliest items, best first. Only the first can be the same question."""
    if not shelf.entries:
        return []
    if stored := stored_for(question, shelf):
        return _stored(stored, "The question is one of its phrasings.")
    if len(shelf.terms(question)) > MOST_WORDS:
        return []
    prepared = prepare(question, shelf)
    if not prepared.context and (stored := stored_for(prepared.core, shelf)):
        taught = {plain(each) for entry in shelf.entries if entry.revision_id in stored for each in entry.not_questions}
        if plain(shelf.glossary.apply(question)) not in taught:
            return _stored(stored, "Greetings and spelling aside, the question is one of its phrasings.")

    fitted = weights()
    pairs = judging.ranked(judging.pairs_for(prepared, shelf), fitted.rank)
    first, twins = pairs[0], judging.twins(pairs)
    confidence = _chance(fitted.same(judging.last_check(pairs, fitted.rank))) if judging.is_answerable(pairs) else 0
    related = _chance(total(fitted.related, judging.standing_signals(pairs, fitted.rank))) >= RELATED
    vague = bool(twins) and (first.difference is None or first.difference.vague)

    def verdict(pair: Pair) -> Verdict:
        if pair.difference and pair.difference.taught:
            return Verdict.UNRELATED
        if pair is first and confidence >= UNSURE:
            return Verdict.SAME if confidence >= CUT_OFFS[strictness] else Verdict.UNSURE
        if related and vague and pair in (first, *twins):
            return Verdict.UNSURE
        # Where the likeliest is for another code or number, an item with the right one is worth a look anyway.
        fits_better = first.difference and not pair.difference and pair.signals["figure_met"]
        near = fits_better or pair.signals["blend"] >= first.signals["blend"] - OFFER_WINDOW
        return Verdict.NEAR if near and (related or confidence >= UNSURE) else Verdict.UNRELATED

    matches = []
    for pair in [first, *sorted(pairs[1:MOST_LISTED], key=lambda pair: pair.difference is not None)]:
        why = _why(pair, verdict(pair), first=pair is first, twin=vague and pair in (first, *twins))
        matches.append(Match(pair.revision_id, pair.phrasing, verdict(pair), confidence * (pair is first), why))
    return sorted(matches, key=lambda each: -each.verdict)


def _stored(stored: dict[int, str], why: str) -> list[Match]:
    if len(stored) > 1:
        why += " It is another item's too."
        return [Match(pk, text, Verdict.UNSURE, 0, why, stored=True) for pk, text in stored.items()]
    return [Match(pk, text, Verdict.SAME, 1, why, stored=True) for pk, text in stored.items()]


def _chance(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))


def _why(pair: Pair, verdict: Verdict, *, first: bool, twin: bool) -> str:
    if verdict == Verdict.SAME:
        return "It asks the same: no number, code, unit or polarity differs, and the last check agrees."
    if pair.difference and (verdict > Verdict.UNRELATED or pair.difference.taught):
        return pair.difference.why
    if verdict == Verdict.UNRELATED:
        return "It is about something else."
    if twin:
        return "Another item fits as well: the question leaves out what tells them apart."
    reasons = ["It is close, but the last check is not sure that it asks the same." if first else "Another is closer."]
    if extra := [gap.term.text for gap in pair.books.extra if gap.size > 0.3][:4]:
        reasons.append(f"It does not cover “{'”, “'.join(extra)}”.")
    return " ".join(reasons)
