"""The signals of one question and one item. Each is a plain number that means the same in every domain."""

import math

import numpy as np

from kb.language import inference
from kb.language.sought import sought
from kb.language.units import MONEY
from kb.matching.accounting import Account, in_condition, rarity, weight_of
from kb.matching.chatter import circumstance
from kb.matching.question import Question
from kb.matching.shelf import Shelf
from kb.matching.shortlist import Listed
from kb.matching.terms import Sort
from kb.matching.vectors import question_vectors

Signals = dict[str, float]

READ_PHRASINGS = 2
FEW, MANY = 3, 10


def quick_signals(question: Question, listed: Listed, books: Account, shelf: Shelf) -> Signals:
    """Those that need no reading of the pair by a model."""
    item, count = listed.item, len(listed.item.phrasings)
    words = [term for term in question.terms if term.counts]
    said = sum(map(weight_of, words)) or 1
    extra = books.extra
    missing = {gap.term.key: gap for gap in books.missing}
    # A term that every phrasing has is the item's point.
    needed = [gap.distance * rarity(key, shelf) * (item.uses[key] / count) ** 2 for key, gap in missing.items()]
    lacks = [
        sum(missing[t.key].size * rarity(t.key, shelf) for t in terms if t.key in missing) for terms in item.phrasings
    ]
    whole = [sum(weight_of(t) * rarity(t.key, shelf) for t in terms if t.counts) or 1 for terms in item.phrasings]
    foreign = [gap.weight * rarity(gap.term.key, shelf) for gap in extra if shelf.spread[gap.term.key]]
    sizes = sorted((gap.size for gap in extra), reverse=True)
    once = sum(uses == 1 for uses in item.uses.values()) / max(sum(item.uses.values()), 1)
    top = np.sort(listed.meanings)[::-1]
    kind = sought(question.core)
    kinds = {each for text in item.entry.texts for each in sought(text)}
    unpaired = sorted((gap.weight * gap.unpaired for gap in extra), reverse=True)
    stored_names = [
        [missing[t.key] for t in terms if t.key in shelf.names and t.key in missing] for terms in item.phrasings
    ]
    context = books.extra_context
    nearest = item.phrasings[listed.nearest[0]]
    asked = {t.key for t in words}
    return {
        "meaning": float(top[0]),
        "blend": listed.blend,
        "share": listed.share,
        "support": float(np.log(np.exp(10 * top).sum()) / 10),
        "spelling": float(listed.spellings.max()),
        "extra": math.log1p(sum(sizes)),
        "extra_worst": sizes[0] if sizes else 0,
        "extra_share": sum(sizes) / said,
        "extra_words": math.log1p(len(extra)),
        "no_extra": float(not extra),
        "foreign": max(foreign, default=0),
        "extra_name": max((gap.weight for gap in extra if gap.term.name), default=0),
        "extra_condition": max((gap.size for gap in extra if in_condition(gap.term, question.terms)), default=0),
        "extra_tail": float(bool(extra) and bool(words) and extra[-1].term.key == words[-1].key)
        * (extra[-1].size if extra else 0),
        "extra_figure": float(any(t.exact and t.key not in item.keys for t in words)),
        "needed": max(needed, default=0),
        "needed_exactly": max(
            (rarity(k, shelf) * gap.weight * (item.uses[k] / count) ** 2 for k, gap in missing.items()), default=0
        ),
        "missing_name": min(
            max((missing[t.key].distance for t in terms if t.name and t.key in missing), default=0)
            for terms in item.phrasings
        ),
        "lacks": math.log1p(min(lacks)),
        "lacks_share": min(a / b for a, b in zip(lacks, whole, strict=True)),
        "no_lack": float(min(lacks) == 0),
        "met": sum(rarity(key, shelf) * item.uses[key] / count for key in books.met),
        "met_best": max((rarity(key, shelf) * item.uses[key] / count for key in books.met), default=0),
        "figure_met": float(any(t.exact and t.key in item.keys for t in words)),
        "other_kind": float(bool(kind - kinds - {"whether"})),
        "other_kind_both": float(
            bool(kind - kinds - {"whether"}) and all(sought(t) - {"whether"} - kind for t in item.entry.texts)
        ),
        "no_kind": float(not kind - {"whether"} and all(sought(t) - {"whether"} for t in item.entry.texts)),
        "whether": float("whether" in kind and "whether" not in kinds),
        "no_figure": float(
            bool((kind - kinds) & {"price", "amount", "duration"})
            and not any(t.sort is Sort.NUMBER for t in item.answer)
        ),
        "no_money": float("price" in kind - kinds and not any(t.unit and t.unit.base in MONEY for t in item.answer)),
        "same_kind": float(bool(kind & kinds)),
        "unpaired": math.log1p(sum(unpaired)),
        "unpaired_worst": unpaired[0] if unpaired else 0,
        "addition": (unpaired[0] if unpaired else 0) * max(0, 1 - 3 * min(lacks)),
        "omission": max(needed, default=0) * float(not extra),
        "other_name": float(any(g.term.name for g in extra) and all(stored_names)),
        "in_answer": sum(g.size for g in extra if g.term.key in {t.key for t in item.answer}),
        "narrow": shelf.narrowness,
        "circumstance": circumstance(question.context, question.core) if context else 0,
        "width": 1 - float(np.linalg.norm(item.entry.vectors.mean(axis=0))),
        "centre": float(listed.meanings.mean() / np.linalg.norm(item.entry.vectors.mean(axis=0))),
        "top3": float(top[:3].mean()),
        "phrasings": math.log(min(count, 40)),
        "breadth": min(1, max(0, math.log(count / FEW) / math.log(MANY / FEW))),
        "openness": once * (1 - 1 / math.sqrt(count)),
        "length": math.log1p(len(words)),
        "context": float(bool(question.context)),
        "context_foreign": max(
            (g.weight * rarity(g.term.key, shelf) for g in context if shelf.spread[g.term.key]), default=0
        ),
        "context_near": float(question_vectors([question.context])[0] @ item.entry.vectors[listed.nearest[0]])
        if context
        else 0,
        "context_used": float(listed.wording != question.core),
        "swap": _swap(question, nearest, books),
        "overlap": len(asked & {t.key for t in nearest if t.counts})
        / max(len(asked | {t.key for t in nearest if t.counts}), 1),
    }


def read_signals(listed: Listed) -> Signals:
    """Entailment both ways, against the nearest phrasings."""
    texts = [listed.item.entry.texts[i] for i in listed.nearest[:READ_PHRASINGS]]
    pairs = [pair for text in texts for pair in ((listed.wording, text), (text, listed.wording))]
    chances = np.clip(inference.entail(pairs), 1e-4, 1 - 1e-4).reshape(len(texts), 2, 3)
    odds = np.log(chances / (1 - chances)) / 5
    return {
        "implies": float(odds[:, 0, 0].max()),
        "implied": float(odds[:, 1, 0].max()),
        "equivalent": float(odds[:, :, 0].min(axis=1).max()),
        "contradicts": float(odds[:, :, 2].max(axis=1).min()),
        "contradicts_both": float(odds[:, :, 2].min(axis=1).min()),
        "surely_implies": float(chances[:, 0, 0].max()),
        "surely_implied": float(chances[:, 1, 0].max()),
        "surely_contradicts": float(chances[:, :, 2].max(axis=1).min()),
        "surely_equivalent": float(chances[:, :, 0].min(axis=1).max()),
    }


def _swap(question: Question, phrasing, books: Account) -> float:
    """One word stands where the phrasing has another, with the same words on both sides of it."""

    def places(terms, gaps):
        keys = ["^", *(t.key for t in terms if t.key not in ("the", "a", "an")), "$"]
        sizes = {g.term.key: g for g in gaps}
        out = {}
        i = 1
        while i < len(keys) - 1:
            if keys[i] in sizes:
                j = i
                while keys[j + 1] in sizes:
                    j += 1
                out[keys[i - 1], keys[j + 1]] = max(sizes[k].size for k in keys[i : j + 1])
                i = j
            i += 1
        return out

    ours, theirs = places(question.terms, books.extra), places(phrasing, books.missing)
    return max((ours[k] for k in ours if k in theirs), default=0)
