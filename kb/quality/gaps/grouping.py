"""Whether two askers' questions mean the same. Two groups for one meaning cost less than one group for two."""

import hashlib
import uuid

from pgvector.django import CosineDistance

from kb.language.clauses import core_and_context
from kb.language.inference import Floats
from kb.language.spelling import COMMON, frequency
from kb.language.store import Task
from kb.language.text import plain
from kb.matching.accounting import account
from kb.matching.glossary import Glossary
from kb.matching.guards import GUARDS
from kb.matching.matcher import MOST_WORDS
from kb.matching.profile import Profile
from kb.matching.question import prepare
from kb.matching.shelf import Entry, Shelf
from kb.matching.vectors import question_vectors
from kb.quality.gaps.models import Miss

LEAST_LIKENESS = 0.7
# What the weightiest word that only one of the two has takes off their likeness.
WORD_COST = 0.2
MOST_COMPARED = 8


def wording_of(question: str) -> str:
    return hashlib.sha256(plain(question).encode()).hexdigest()[:32]


def vector_of(question: str, glossary: Glossary) -> Floats:
    vector: Floats = question_vectors([_bare(question, glossary)])[0]
    return vector


def gap_for(agent_id: int, question: str, glossary: Glossary) -> uuid.UUID:
    """The gap whose first question means the same, or a new one. Likeness to any member would let a gap drift."""
    misses = Miss.objects.filter(agent=agent_id)
    if same := misses.filter(wording=wording_of(question)).values_list("gap", flat=True).first():
        return same
    near = (
        misses.filter(model=Task.MATCHER.model)
        .annotate(distance=CosineDistance("embedding", vector_of(question, glossary)))
        .filter(distance__lte=1 - LEAST_LIKENESS)
        .order_by("distance")
    )
    gaps = list(dict.fromkeys(near.values_list("gap", flat=True)[:500]))[:MOST_COMPARED]
    firsts = misses.filter(gap__in=gaps).order_by("gap", "asked_at").distinct("gap")
    scores = {gap: likeness(question, first, glossary) for gap, first in firsts.values_list("gap", "question")}
    alike = [gap for gap in scores if scores[gap] >= LEAST_LIKENESS]
    return max(alike, key=scores.__getitem__) if alike else uuid.uuid4()


def likeness(one: str, other: str, glossary: Glossary) -> float:
    """Zero if a guard of the matcher objects in either direction."""
    texts = [_bare(one, glossary), _bare(other, glossary)]
    vectors = question_vectors(texts)
    shelf = Shelf(tuple(Entry(i, (text,), (text,), vectors[i : i + 1]) for i, text in enumerate(texts)))
    if any(len(shelf.terms(text)) > MOST_WORDS for text in texts):
        return 0
    worst, rare = 0.0, []
    for text, entry in zip(texts, reversed(shelf.entries), strict=True):
        question, profile = prepare(text, shelf), Profile(entry, shelf.prefixes)
        if any(guard(question, profile) for guard in GUARDS):
            return 0
        extra = account(question, profile).extra
        # Victoria is not Queensland, however alike the two words are.
        if any(gap.term.name for gap in extra):
            return 0
        worst = max([worst, *(gap.size for gap in extra)])
        rare.append(any(frequency(gap.term.folded) < COMMON for gap in extra))
    # Names typed without capitals show only as rare words, one in place of another.
    if all(rare):
        return 0
    return float(vectors[0] @ vectors[1]) - WORD_COST * worst


def _bare(question: str, glossary: Glossary) -> str:
    """Without greetings, and in the agent's own terms."""
    core, context = core_and_context(glossary.apply(question))
    return f"{context} {core}".strip() or question
