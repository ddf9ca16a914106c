"""A quoted answer from the documents, or "not here"."""

from dataclasses import dataclass
from datetime import date

from kb.documents.chunking import context
from kb.documents.keywords import LONGEST_TERM
from kb.documents.models import Posting, StoredText
from kb.documents.reading import Reading, read_passages
from kb.documents.search import Passage, search, searchable
from kb.documents.texts import restore
from kb.language.codes import find_codes
from kb.review.scope import Scope

MOST_READ = 5
LEAST_MARGIN = 2.0
# In the reranker's logits: a passage this far below the best is about something else.
RELEVANCE_WINDOW = 6.0


@dataclass(frozen=True)
class Citation:
    document: str  # its key
    title: str
    version: int
    page: int | None
    section: str
    quote: str  # exactly the stored text from `start` to `end`
    revision_id: int
    start: int
    end: int


@dataclass(frozen=True)
class Finding:
    text: str | None  # None is "not here"
    citations: tuple[Citation, ...]
    why: str
    considered: tuple[Passage, ...] = ()


def answer_from_documents(scope: Scope, question: str) -> Finding:
    passages = tuple(search(scope, question, MOST_READ))
    if not passages:
        return Finding(None, (), "There are no documents to search.")
    relevant = [passage for passage in passages if passage.score >= passages[0].score - RELEVANCE_WINDOW]
    answers = [reading for reading in read_passages(question, relevant) if _is_confident(reading)]
    if not answers:
        return Finding(None, (), "None of the nearest passages clearly answers the question.", passages)
    answers = [reading for reading in answers if _keeps_to_the_codes(question, reading)]
    if not answers:
        return Finding(None, (), "The nearest passages are not about the code that the question names.", passages)
    best = _prevailing(answers)
    # The models take a while, and access may have ended meanwhile.
    if not searchable(scope).filter(pk=best.passage.revision_id).exists():
        return Finding(None, (), "The documents changed while the question was being answered.")
    why = f"“{best.passage.title}” answers the question."
    if any(_standing(reading) > _standing(best) for reading in answers):
        why += " It has more authority, or a later date, than another document that does."
    return Finding(best.text, (_cite(best),), why, passages)


def _is_confident(reading: Reading) -> bool:
    return reading.margin >= LEAST_MARGIN


def _prevailing(answers: list[Reading]) -> Reading:
    return min(answers, key=lambda reading: (_standing(reading), -reading.margin - reading.passage.score))


def _standing(reading: Reading) -> tuple[int, int]:
    return reading.passage.authority.rank, -(reading.passage.effective or date.min).toordinal()


def _keeps_to_the_codes(question: str, reading: Reading) -> bool:
    """Models cannot tell BC-200 from BC-300. The nearest mention of a code's family must include the code itself."""
    passage = reading.passage
    surroundings = [reading.text, passage.section, passage.text, context(passage.title, passage.headings)]
    families = {code.prefix for text in surroundings for code in find_codes(text) if len(code.prefix) > 1}
    for asked in find_codes(question, families):
        mentions = (
            {c.name for c in find_codes(text, {asked.prefix}) if c.prefix == asked.prefix} for text in surroundings
        )
        if nearest := next(filter(None, mentions), None):
            if asked.name not in nearest:
                return False
        elif not Posting.objects.filter(revision_id=passage.revision_id, term=asked.name[:LONGEST_TERM]).exists():
            return False
    return True


def _cite(reading: Reading) -> Citation:
    passage = reading.passage
    start, end = passage.start + reading.start, passage.start + reading.end
    page = passage.page and restore(StoredText.objects.get(pk=passage.revision_id)).at(start).page
    return Citation(
        document=passage.document,
        title=passage.title,
        version=passage.version,
        page=page,
        section=passage.section,
        quote=reading.quote,
        revision_id=passage.revision_id,
        start=start,
        end=end,
    )
