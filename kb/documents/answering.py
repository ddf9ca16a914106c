"""A quoted answer from the documents, or "not here"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from kb.documents.blocks import tidy
from kb.documents.chunking import context
from kb.documents.citing import Citation, cite, text_of
from kb.documents.collection import are_searchable
from kb.documents.confidence import confidence
from kb.documents.keywords import LONGEST_TERM
from kb.documents.models import Posting
from kb.documents.reading import Reading, leans_back, read_passage, snippet
from kb.documents.search import Passage, ambiguous_field, filters_for, neighbours, search
from kb.documents.steps import names_the_section, run_of_steps
from kb.language.codes import find_codes
from kb.language.inference import embed
from kb.language.sought import sought
from kb.language.text import fold
from kb.review.scope import Scope

MOST_CONSIDERED, MOST_READ, MOST_RESULTS = 5, 3, 3
SURE = 0.74
# A second source is believed more readily, once a first has shown that the documents deal with the question.
LIKELY = 0.4
SAME_MATTER = 0.5  # the cosine of two quotes
# In the reranker's logits.
RELEVANCE_WINDOW = 4.0  # a passage this far below the best is about something else
WORTH_SHOWING = -9.0
ABOUT_THESE_STEPS = 3.0


@dataclass(frozen=True)
class Finding:
    text: str | None  # None is "not here"
    citations: tuple[Citation, ...]
    why: str
    considered: tuple[Passage, ...] = ()
    conflicts: tuple[Citation, ...] = ()  # other documents that say otherwise, and do not prevail
    results: tuple[Citation, ...] = ()  # with no answer, the nearest passages
    choice: str = ""  # a question for the asker, where the answer depends on a region or the like
    confidence: float | None = None
    surroundings: str = ""  # the passage that answers, with its headings
    filters: str = ""


def answer_from_documents(scope: Scope, question: str) -> Finding:
    question = tidy(question)
    passages = tuple(search(scope, question, MOST_CONSIDERED))
    filters = filters_for(scope, question)
    empty = "No document passes the filters." if filters else "There are no documents to search."
    finding = _find(question, passages) if passages else Finding(None, (), empty)
    # The models take a while, and access may have ended meanwhile.
    if not are_searchable(scope, {passage.revision_id for passage in passages}):
        return Finding(None, (), "The documents changed while the question was being answered.")
    results = () if finding.text else _results(question, passages)
    return replace(finding, considered=passages, results=results, filters=filters.description if filters else "")


def _find(question: str, passages: Sequence[Passage]) -> Finding:
    fitting = [passage for passage in passages if _keeps_to_the_codes(question, passage, passage.text)]
    # A heading that is a sentence lends its words to the passage under it, and is the one to quote.
    near = [p for p in fitting if p.score >= passages[0].score - RELEVANCE_WINDOW or p.text in passages[0].headings]
    if not near:
        return Finding(None, (), "The nearest passages are not about the code that the question names.")
    judged = _judge(question, near[:MOST_READ], passages)
    first, sure = max(judged, key=lambda each: each[1], default=(None, 0.0))
    if first is None or sure < SURE:
        return Finding(None, (), "None of the nearest passages clearly answers the question.", confidence=sure)
    elsewhere = [each for each in fitting if each.revision_id != first.passage.revision_id]
    if varying := ambiguous_field([first.passage, *elsewhere]):
        name, values = varying
        choice = f"That depends on the {name}. Ask again, naming one of these: {', '.join(values)}."
        return Finding(None, (), f"The documents that answer differ by {name}.", choice=choice)

    read = {(reading.passage.revision_id, reading.passage.headings) for reading, _ in judged}
    above = [p for p in fitting if _standing(p) < _standing(first.passage) and (p.revision_id, p.headings) not in read]
    return _prevailing(question, first, sure, judged + _judge(question, above, passages))


def _judge(question: str, chosen: Sequence[Passage], passages: Sequence[Passage]) -> list[tuple[Reading, float]]:
    judged: list[tuple[Reading, float]] = []
    for passage in chosen:
        # Once one place in a document answers, another in the same document can only agree or be beside the point.
        if any(sure >= SURE and each.passage.revision_id == passage.revision_id for each, sure in judged):
            continue
        reading = read_passage(question, _with_context(passage))
        if reading and _keeps_to_the_codes(question, reading.passage, reading.text):
            sure = confidence(question, reading, passages)
            # The reader looks for a few words, and a procedure is not that.
            about = passage.score >= ABOUT_THESE_STEPS or names_the_section(question, passage.section, reading.shown)
            if passage is passages[0] and about and _steps(question, reading):
                sure = max(sure, SURE)
            judged.append((reading, sure))
    return judged


def _prevailing(question: str, first: Reading, sure: float, judged: list[tuple[Reading, float]]) -> Finding:
    others = [(each, chance) for each, chance in judged if each.passage.revision_id != first.passage.revision_id]
    answers = [first, *(each for each, chance in others if chance >= LIKELY and _on_the_same_matter(each, first))]
    best = min(answers, key=lambda reading: _standing(reading.passage))
    for rival, _ in others:
        if rival.passage.authority.rank < best.passage.authority.rank and _may_disagree(rival, best):
            why = f"“{best.passage.title}” answers, but “{rival.passage.title}” has more authority and may differ."
            return Finding(None, (), why)
    losers = {each.passage.revision_id: each for each in answers if each is not best and _may_disagree(each, best)}
    why = f"“{best.passage.title}” answers the question."
    if best is not first:
        why = f"“{best.passage.title}” prevails over “{first.passage.title}”, by its authority or its later date."
    steps = _steps(question, best)
    citation = cite(best.passage, steps) if steps else _cite(best)
    conflicts = tuple(_cite(each) for pk, each in losers.items() if pk != best.passage.revision_id)
    text = citation.quote if steps else best.text
    return Finding(text, (citation,), why, conflicts=conflicts, confidence=sure, surroundings=best.shown)


def _with_context(passage: Passage) -> Passage:
    before = neighbours(passage)[0] if leans_back(passage) else None
    if before is None or before.table_header:
        return passage
    return replace(passage, start=before.start, text=text_of(passage)[before.start : passage.end])


def _steps(question: str, reading: Reading) -> tuple[int, int] | None:
    passage = reading.passage
    if "method" not in sought(question) or passage.table_header:
        return None
    return run_of_steps(text_of(passage), passage.start, passage.end)


def _results(question: str, passages: Sequence[Passage]) -> tuple[Citation, ...]:
    shown = ((each, snippet(question, each)) for each in passages if each.score >= WORTH_SHOWING)
    return tuple(cite(each, _in_document(each, span)) for each, span in shown if span)[:MOST_RESULTS]


def _cite(reading: Reading) -> Citation:
    passage = reading.passage
    return cite(passage, _in_document(passage, (reading.start, reading.end)), _in_document(passage, reading.focus))


def _in_document(passage: Passage, span: tuple[int, int]) -> tuple[int, int]:
    return passage.start + span[0], passage.start + span[1]


def _on_the_same_matter(one: Reading, other: Reading) -> bool:
    first, second = embed([one.quote, other.quote])
    return float(first @ second) >= SAME_MATTER


def _may_disagree(one: Reading, other: Reading) -> bool:
    return _on_the_same_matter(one, other) and fold(one.words) not in fold(other.quote)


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
