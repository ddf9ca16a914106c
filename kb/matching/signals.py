"""The signals of one question and one item. Each is a plain number that means the same in every domain."""

import math
from collections.abc import Sequence

import numpy as np

from kb.language import inference
from kb.language.sought import is_request, sought
from kb.language.spelling import is_word
from kb.language.units import MONEY
from kb.matching.accounting import Account, Gap, in_condition, rarity, weight_of
from kb.matching.chatter import circumstance
from kb.matching.profile import Profile
from kb.matching.question import Question
from kb.matching.shelf import Shelf
from kb.matching.shortlist import Listed
from kb.matching.terms import Sort, Term, terms_of

Signals = dict[str, float]

READ_PHRASINGS = 2
# From the first count of phrasings to the second, an item goes from one exact question to a range of them.
FEW, MANY = 3, 10
# A second or third phrasing counts as at most this much further off than the first, and so does one that is absent.
RUNNER_UP_GAP = 0.15


def quick_signals(question: Question, listed: Listed, books: Account, shelf: Shelf) -> Signals:
    """Those that need no reading of the pair by a model."""
    shared = _of_the_item(listed.item, books, shelf)
    return (
        _of_likeness(listed)
        | shared
        | _of_the_question(question, listed, books, shelf, shared["lacks"])
        | _of_form(question, listed)
        | _of_context(question, listed, books, shelf)
    )


def read_signals(listed: Listed) -> Signals:
    """Entailment both ways, against the nearest phrasings."""
    texts = [listed.item.entry.texts[i] for i in listed.nearest[:READ_PHRASINGS]]
    asked = [_with_its_numbers(listed.wording, text, listed.item) for text in texts]
    pairs = [pair for ours, theirs in zip(asked, texts, strict=True) for pair in ((ours, theirs), (theirs, ours))]
    chances = np.clip(inference.entail(pairs), 1e-4, 1 - 1e-4).reshape(len(texts), 2, 3)
    odds = np.log(chances / (1 - chances)) / 5
    return {
        "implies": float(odds[:, 0, 0].max()),
        "implied": float(odds[:, 1, 0].max()),
        "surely_implied": float(chances[:, 1, 0].max()),
        "equivalent": float(odds[:, :, 0].min(axis=1).max()),
        "contradicts": float(odds[:, :, 2].max(axis=1).min()),
        "contradicts_both": float(odds[:, :, 2].min(axis=1).min()),
    }


def _with_its_numbers(wording: str, phrasing: str, item: Profile) -> str:
    """Where the number is not the item's point, the model must not take another number for a contradiction."""
    if item.varies(Sort.NUMBER):
        ours, theirs = (
            [t for t in terms_of(text, item.prefixes) if t.sort is Sort.NUMBER] for text in (wording, phrasing)
        )
        for our, their in reversed(list(zip(ours, theirs, strict=False))):
            wording = wording[: our.start] + their.text + wording[our.end :]
    return wording


def _of_likeness(listed: Listed) -> Signals:
    best = float(listed.meanings.max())
    top = np.pad(np.sort(listed.meanings)[::-1][:3], (0, 2))[:3]
    return {
        "blend": listed.blend,
        "share": listed.share,
        "top_three": float(np.maximum(top, best - RUNNER_UP_GAP).mean()),
        "centre": float(listed.meanings.mean() / np.linalg.norm(listed.item.entry.vectors.mean(axis=0))),
        "spelling": float(listed.spellings.max()),
    }


def _of_the_item(item: Profile, books: Account, shelf: Shelf) -> Signals:
    """What the item rests on that the question has, and what it lacks."""
    count, missing = len(item.phrasings), {gap.term.key: gap for gap in books.missing}
    absent = [[missing[term.key] for term in terms if term.key in missing] for terms in item.phrasings]
    lacks = min(sum(gap.size * rarity(gap.term.key, shelf) for gap in gaps) for gaps in absent)
    # A term that every phrasing has is the item's point.
    needs = (gap.distance * rarity(key, shelf) * (item.uses[key] / count) ** 2 for key, gap in missing.items())
    needed = max(needs, default=0)
    # The organisation's own name goes without saying, unless another stands in its place.
    telling = shelf.names if any(gap.term.name for gap in books.extra) else shelf.names - {shelf.own_name}
    names = [max((gap.distance for gap in gaps if gap.term.key in telling), default=0) for gaps in absent]
    met = [key for key in books.met if key in item.uses]
    others = (len(shelf.texts) - count + FEW) / len(shelf.entries)
    return {
        "lacks": lacks,
        "needed": needed,
        "omission": 0 if books.extra else needed,
        "missing_name": min(names),
        "other_name": float(min(names) > 0 and any(gap.term.name for gap in books.extra)),
        "met": sum(rarity(key, shelf) * item.uses[key] / count for key in met),
        "met_rarest": max((rarity(key, shelf) for key in met), default=0),
        "breadth": min(1, max(0, math.log(count / FEW) / math.log(MANY / FEW))),
        # Among many phrasings of one trade, even a stray message finds a near one.
        "density": math.log(others),
        "narrowness": shelf.narrowness,
    }


def _of_the_question(question: Question, listed: Listed, books: Account, shelf: Shelf, lacks: float) -> Signals:
    """What the question says that the item does not."""
    item, extra = listed.item, books.extra
    words = [term for term in question.terms if term.counts]
    unpaired = [gap.weight * gap.unpaired for gap in extra]
    answered = {term.key for term in item.answer}
    return {
        "extra_worst": max((gap.size for gap in extra), default=0),
        "extra_share": sum(gap.size for gap in extra) / (sum(map(weight_of, words)) or 1),
        "extra_name": max((gap.weight for gap in extra if gap.term.name), default=0),
        "extra_condition": max((gap.size for gap in extra if in_condition(gap.term, question.terms)), default=0),
        "extra_figure": float(any(term.exact and term.key not in item.keys for term in words)),
        "figure_met": float(any(term.exact and term.key in item.keys for term in words)),
        "unpaired": math.log1p(sum(unpaired)),
        "unpaired_worst": max(unpaired, default=0),
        # All of a phrasing and something more: a condition, or a narrower thing.
        "addition": max(unpaired, default=0) * max(0, 1 - 3 * lacks),
        "swap": _swap(question.terms, item.phrasings[listed.nearest[0]], books),
        "in_answer": sum(gap.size for gap in extra if gap.term.key in answered),
        "unknown": sum(not is_word(gap.term.folded) for gap in extra) / (len(words) or 1),
        "length": math.log1p(len(words)),
    }


def _of_form(question: Question, listed: Listed) -> Signals:
    """Whether the question seeks the sort of thing that the item gives."""
    item, wanted = listed.item, sought(question.core)
    given = {sort for text in item.entry.texts for sort in sought(text)}
    new = wanted - given
    nearest = [item.entry.texts[i] for i in listed.nearest[:3]]
    has_figure = any(term.sort is Sort.NUMBER for term in item.answer)
    has_money = any(term.unit and term.unit.base in MONEY for term in item.answer)
    return {
        "same_sort": float(bool(wanted & given)),
        "other_sort": float(bool(new - {"whether"})),
        "no_figure": float(bool(new & {"price", "amount", "duration"}) and not has_figure),
        "no_money": float("price" in new and not has_money),
        "request": float(is_request(question.whole)),
        "statement": 0 if is_request(question.whole) else sum(map(is_request, nearest)) / len(nearest),
    }


def _of_context(question: Question, listed: Listed, books: Account, shelf: Shelf) -> Signals:
    elsewhere = [gap for gap in books.extra_context if shelf.spread[gap.term.key]]
    return {
        "context": float(bool(question.context)),
        "context_used": float(listed.wording != question.core),
        "context_foreign": max((gap.weight * rarity(gap.term.key, shelf) for gap in elsewhere), default=0),
        "circumstance": circumstance(question.context, question.core) if books.extra_context else 0,
    }


def _swap(asked: Sequence[Term], stored: Sequence[Term], books: Account) -> float:
    """The size of a word that stands where the phrasing has another, with the same words on both sides of it."""
    ours, theirs = _slots(asked, books.extra), _slots(stored, books.missing)
    return max((size for place, size in ours.items() if place in theirs), default=0)


def _slots(terms: Sequence[Term], gaps: Sequence[Gap]) -> dict[tuple[str, str], float]:
    """For each run of unmatched words, the words before and after it."""
    sizes = {gap.term.key: gap.size for gap in gaps}
    slots: dict[tuple[str, str], float] = {}
    before, run = "", 0.0
    for key in (*(term.key for term in terms if term.key not in ("the", "a", "an")), ""):
        if key in sizes:
            run = max(run, sizes[key])
            continue
        if run:
            slots[before, key] = run
        before, run = key, 0
    return slots
