"""A second way to be sure of the likeliest item: its approved answer, read as a passage, answers the question."""

import math

from kb.language.english import CONDITIONS
from kb.language.inference import read, rerank
from kb.matching.accounting import account
from kb.matching.matcher import CUT_OFFS, UNSURE
from kb.matching.profile import Profile, profile_of
from kb.matching.question import Question, prepare
from kb.matching.shelf import Shelf
from kb.review.agents import Strictness

# What a logit of the reader and of the reranker adds to the matcher's own, and the most of each that counts.
BY_READER, BY_RERANKER, MOST_COUNTED = 0.33, 0.1, 8.0
TELLING = 0.3  # the size of a word that the item does not cover
_NARROWING = CONDITIONS | {"that", "who", "which", "whose", "where"}


def confirms(
    question: str, shelf: Shelf, revision_id: int, phrasing: str, confidence: float, strictness: Strictness
) -> bool:
    """`confidence` is the matcher's, which is zero for an item that a guard or a sibling rules out."""
    if not UNSURE <= confidence < CUT_OFFS[strictness]:
        return False
    entry = next(each for each in shelf.entries if each.revision_id == revision_id)
    if _adds_a_condition(prepare(question, shelf), profile_of(entry, shelf.prefixes)):
        return False
    question, heading = shelf.glossary.apply(question), shelf.glossary.apply(phrasing)
    passage = f"{heading} {entry.answer}"
    (span,) = read(question, [passage])
    if span.margin <= 0 or span.start < len(heading):
        return False
    (relevance,) = rerank(question, [passage])
    support = BY_READER * min(span.margin, MOST_COUNTED) + BY_RERANKER * min(relevance, MOST_COUNTED)
    return _logit(confidence) + support >= _logit(CUT_OFFS[strictness])


def _adds_a_condition(question: Question, item: Profile) -> bool:
    """The reader passes over "if it is installed on a boat", so such words must be the item's own."""
    opening = next((t for i, t in enumerate(question.terms) if t.folded in (_NARROWING if i else {"if"})), None)
    answered = {term.key for term in item.answer}
    return opening is not None and any(
        gap.term.start > opening.start and gap.size > TELLING and gap.term.key not in answered
        for gap in account(question, item).extra
    )


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))
