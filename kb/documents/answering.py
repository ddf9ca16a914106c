"""A quoted answer from the documents, or "not here"."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from kb.documents.blocks import tidy
from kb.documents.chunking import as_searched, context
from kb.documents.keywords import LONGEST_TERM, terms
from kb.documents.models import Posting, StoredText
from kb.documents.reading import Reading, read_passages
from kb.documents.search import Passage, search, searchable
from kb.documents.texts import restore
from kb.language.codes import find_codes
from kb.language.inference import embed
from kb.language.text import fold
from kb.review.scope import Scope

MOST_READ = 5
# By how much the reader must prefer its answer to "not here". It is usually sure of a question that is put in the
# passage's own words, so doubt there suggests a twist that the passage does not cover.
LEAST_MARGIN = 0.0
LEAST_MARGIN_IN_THE_SAME_WORDS = 3.0
SAME_WORDS = 0.6  # the share of the question's terms
SAME_MATTER = 0.5  # the cosine of two quotes
# In the reranker's logits: a passage this far below the best is about something else.
RELEVANCE_WINDOW = 5.0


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
    question = tidy(question)
    passages = tuple(search(scope, question, MOST_READ))
    if not passages:
        return Finding(None, (), "There are no documents to search.")
    best, why = _choose(question, passages)
    # The models take a while, and access may have ended meanwhile.
    used = {passage.revision_id for passage in passages}
    if searchable(scope).filter(pk__in=used).count() < len(used):
        return Finding(None, (), "The documents changed while the question was being answered.")
    return Finding(best.text, (_cite(best),), why, passages) if best else Finding(None, (), why, passages)


def _choose(question: str, passages: Sequence[Passage]) -> tuple[Reading | None, str]:
    """The most relevant passage decides whether there is an answer: asking the others too mostly adds wrong ones."""
    fitting = [passage for passage in passages if _keeps_to_the_codes(question, passage, passage.text)]
    if not fitting or fitting[0].score < passages[0].score - RELEVANCE_WINDOW:
        return None, "The nearest passages are not about the code that the question names."
    first = next(iter(read_passages(question, fitting[:1])), None)
    if first is None or not _answers(question, first):
        return None, "The most relevant passage does not clearly answer the question."

    rivals = read_passages(question, [each for each in fitting if _standing(each) < _standing(first.passage)])
    least = first.passage.score - RELEVANCE_WINDOW
    answers = [first, *(rival for rival in rivals if rival.passage.score >= least and _answers(question, rival))]
    best = min(answers, key=lambda reading: _standing(reading.passage))
    for rival in rivals:
        if rival.passage.authority.rank < best.passage.authority.rank and _may_disagree(rival, best):
            return (
                None,
                f"“{best.passage.title}” answers, but “{rival.passage.title}” has more authority and may differ.",
            )
    if best is first:
        return best, f"“{best.passage.title}” answers the question."
    return best, f"“{best.passage.title}” prevails over “{first.passage.title}”, by its authority or its later date."


def _answers(question: str, reading: Reading) -> bool:
    passage = reading.passage
    asked = set(terms(question))
    shared = asked & set(terms(as_searched(passage.title, passage.headings, passage.table_header, passage.text)))
    least = LEAST_MARGIN_IN_THE_SAME_WORDS if len(shared) >= SAME_WORDS * len(asked) else LEAST_MARGIN
    return reading.margin >= least and _keeps_to_the_codes(question, passage, reading.text)


def _may_disagree(one: Reading, other: Reading) -> bool:
    first, second = embed([one.quote, other.quote])
    return float(first @ second) >= SAME_MATTER and fold(one.words) not in fold(other.quote)


def _standing(passage: Passage) -> tuple[int, int]:
    """The lower prevails."""
    return passage.authority.rank, -(passage.effective or date.min).toordinal()


def _keeps_to_the_codes(question: str, passage: Passage, quote: str) -> bool:
    """Models cannot tell BC-200 from BC-300. The nearest mention of a code's family must include the code itself."""
    surroundings = [
        f"{passage.table_header}\n{quote}",
        passage.section,
        passage.text,
        context(passage.title, passage.headings),
    ]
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
