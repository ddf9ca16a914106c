"""How sure it is that a passage answers: the reader's word, checked against the reranker's and the question's own."""

import math
from collections.abc import Sequence

from kb.documents.reading import Reading
from kb.documents.search import Passage
from kb.language.clauses import core_and_context
from kb.language.inference import entail
from kb.language.sought import sought
from kb.matching.accounting import weight_of
from kb.matching.poles import poles_in
from kb.matching.terms import Term, terms_of

# From a logistic regression over the signals below. docs/documents.md says how they were chosen.
WEIGHTS = {
    "bias": -0.23,
    "margin": 0.24,
    "relevance": 0.07,
    "agreement": 0.85,
    "lead": 0.26,
    "covered": -1.11,
    "absent": -1.21,
    "twist": -0.81,
    "yes_or_no_relevance": 0.03,
    "table_margin": -0.08,
    "table_relevance": 0.17,
    "entailed": 0.73,
    "settled": 0.98,
    "personal": 1.8,
}
FIRST_PERSON = frozenset({"i", "me", "my", "we", "our"})
HOPELESS_MARGIN = -7.0
NO_RIVAL = -11.0  # the reranker's logit for an unrelated passage


def confidence(question: str, reading: Reading, passages: Sequence[Passage]) -> float:
    """From 0 to 1. `passages` are the reranked ones that the reading's own was among."""
    found = signals(question, reading, passages) | {"bias": 1}
    return 1 / (1 + math.exp(-sum(weight * found[name] for name, weight in WEIGHTS.items())))


def signals(question: str, reading: Reading, passages: Sequence[Passage]) -> dict[str, float]:
    core = core_and_context(question)[0]
    asked, shown, sentence = (terms_of(text, frozenset()) for text in (core, reading.shown, reading.sentence))
    held = {term.key for term in shown}
    absent = [term for term in asked if term.counts and term.key not in held]
    passage, margin = reading.passage, max(-10, min(10, reading.margin))
    elsewhere = (p.score for p in passages if (p.revision_id, p.headings) != (passage.revision_id, passage.headings))
    yes_or_no = "whether" in sought(core)
    hopeless = reading.margin < HOPELESS_MARGIN and reading.relevance < 0
    claim = _as_statement(core) if yes_or_no else f"{core.rstrip('? ')}? {reading.words}."
    entailed, neutral, _ = (0.002, 0.998, 0) if hopeless else entail([(reading.premise, claim)])[0]
    return {
        "margin": margin,
        "relevance": reading.relevance,
        "agreement": float(reading.agreed),
        "lead": min(5, passage.score - max(elsewhere, default=NO_RIVAL)),
        # A question in the passage's own words ranks high even when it has a twist that the passage does not cover.
        "covered": 1 - sum(map(weight_of, absent)) / (sum(weight_of(term) for term in asked if term.counts) or 1),
        "absent": max(map(weight_of, absent), default=0),
        # People describe their own case in words that no policy has, and the models score that low.
        "personal": float(any(term.key in FIRST_PERSON for term in terms_of(question, frozenset()))),
        "twist": float(_twisted(asked, sentence)),
        "entailed": 0 if yes_or_no else _odds(entailed),
        # A yes-or-no question is answered by a sentence that entails it or contradicts it.
        "settled": -_odds(neutral) if yes_or_no else 0,
        "yes_or_no_relevance": yes_or_no * reading.relevance,
        "table_margin": bool(passage.table_header) * margin,
        "table_relevance": bool(passage.table_header) * reading.relevance,
    }


def _as_statement(question: str) -> str:
    """ "Can I park here?" as "I can park here". With any other subject there is no telling where the verb goes."""
    verb, subject, *rest = [*question.rstrip("? ").split(), ""]
    if len(rest) < 2 or subject.lower() not in ("i", "we", "you", "it", "there", "they"):
        return question.rstrip("? ") + "?"
    return " ".join([subject, *([] if verb.lower() in ("do", "does", "did") else [verb.lower()]), *rest]).strip() + "."


def _odds(chance: float) -> float:
    chance = min(max(float(chance), 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance)) / 5


def _twisted(asked: Sequence[Term], sentence: Sequence[Term]) -> bool:
    """Whether the question negates the sentence, or takes the other side of an opposition."""
    taken = poles_in(sentence)
    opposed = any((axis, side) not in taken and (axis, 1 - side) in taken for axis, side in poles_in(asked))
    return opposed or (any(term.key == "not" for term in asked) and all(term.key != "not" for term in sentence))
