"""A second way to be sure of the likeliest item: its approved answer, read as a passage, answers the question."""

import math
from itertools import pairwise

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
FIRM = 5.0  # the margin that the reader needs when the reranker is against it
TELLING = 0.3  # the size of a word that the item does not cover
_NARROWING = CONDITIONS | {"that", "who", "which", "whose", "where"}


def confirms(
    question: str, shelf: Shelf, revision_id: int, phrasing: str, confidence: float, strictness: Strictness
) -> bool:
    """`confidence` is the matcher's, which is zero for an item that a guard or a sibling rules out."""
    if not UNSURE <= confidence < CUT_OFFS[strictness]:
        return False
    entry = next(each for each in shelf.entries if each.revision_id == revision_id)
    prepared = prepare(question, shelf)
    # The reader finds an answer even to a bare code, which asks nothing.
    if not any(term.is_word for term in prepared.terms) or _is_narrower(prepared, profile_of(entry, shelf.prefixes)):
        return False
    question, heading = shelf.glossary.apply(question), shelf.glossary.apply(phrasing)
    passage = f"{heading} {entry.answer}"
    (span,) = read(question, [passage])
    if span.margin <= 0 or span.start < len(heading):
        return False
    (relevance,) = rerank(question, [passage])
    if relevance <= 0 and span.margin < FIRM:
        return False
    support = BY_READER * min(span.margin, MOST_COUNTED) + BY_RERANKER * min(relevance, MOST_COUNTED)
    return _logit(confidence) + support >= _logit(CUT_OFFS[strictness])


def _is_narrower(question: Question, item: Profile) -> bool:
    """The reader passes over "if it is on a boat" and the first word of "express delivery"."""
    books, answered = account(question, item), {term.key for term in item.answer}
    added = [gap.term for gap in books.extra if gap.size > TELLING and gap.term.key not in answered]
    opening = next((t for i, t in enumerate(question.terms) if t.folded in (_NARROWING if i else {"if"})), None)
    if opening and any(term.start > opening.start for term in added):
        return True
    has_a_phrasing = any({term.key for term in terms if term.counts} <= books.met for terms in item.phrasings)
    return has_a_phrasing and any(
        one in added and other.key in books.covered for one, other in pairwise(question.terms)
    )


def _logit(chance: float) -> float:
    return math.log(chance / (1 - chance))
