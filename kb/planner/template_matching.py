"""Templates as candidates: their own reading of the question, with what reviewers have taught on top."""

from dataclasses import replace

from kb.language.text import plain
from kb.matching.vectors import question_vectors
from kb.planner.plan import Candidate, Standing, Step
from kb.planner.stock import Stock
from kb.review import kinds
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates import reading
from kb.sql_templates.filling import Filling

_BY_FIT = {
    reading.Fit.UNRELATED: Standing.DROPPED,
    reading.Fit.CANNOT_HONOUR: Standing.CANNOT_HONOUR,
    reading.Fit.NEEDS_VALUE: Standing.NEEDS_VALUE,
    reading.Fit.FITS: Standing.FITS,
}


def template_candidates(scope: Scope, stock: Stock, question: str) -> list[Candidate]:
    readings = reading.read_question(scope, question)
    # The asker's own words come first: a name in the glossary may also be a value in the database.
    if not _fits(readings) and (in_terms := stock.glossary.apply(question)) != question:
        again = reading.read_question(scope, in_terms)
        readings = again if _fits(again) else readings
    return [candidate_for(_unless_ruled_out(scope, read, question), question) for read in readings]


def sequel_candidates(scope: Scope, previous: Revision, filling: Filling, question: str) -> list[Candidate]:
    readings = reading.read_sequel(scope, previous, filling, question)
    return [candidate_for(_unless_ruled_out(scope, read, question), question) for read in readings]


def candidate_for(read: reading.Reading, question: str) -> Candidate:
    step = Step(kinds.TEMPLATE, read.revision.pk, read.filling)
    # Picking a template that fits asks the same question again, so that the asker's values are kept.
    offered = question if read.fit == reading.Fit.FITS and read.filling.values else read.phrasing
    key = read.revision.item.key
    return Candidate(step, _BY_FIT[read.fit], key, offered, read.why, read.score, message=read.message, down=read.down)


def _fits(readings: list[reading.Reading]) -> bool:
    return any(read.fit in (reading.Fit.FITS, reading.Fit.NEEDS_VALUE) for read in readings)


def _unless_ruled_out(scope: Scope, read: reading.Reading, question: str) -> reading.Reading:
    """A "not this question" example holds whatever the values, unless its values are all that set it apart."""
    content = read.revision.content
    examples, own = content.get("not_questions", []), content["questions"]
    if read.fit == reading.Fit.UNRELATED or not examples or plain(question) in map(plain, own):
        return read
    bare = [reading.without_values(scope, [read.revision], text) for text in (question, *own, *examples)]
    vectors = question_vectors(bare)
    likeness = vectors[1:] @ vectors[0]
    for example, near in zip(examples, likeness[len(own) :], strict=True):
        if plain(example) == plain(question) or near > likeness[: len(own)].max() + 1e-4:
            why = f"The question is like “{example}”, which a reviewer ruled out for this template."
            return replace(read, fit=reading.Fit.UNRELATED, message="", why=why)
    return read
