"""Documents as a candidate. They answer only what no approved item has a claim on."""

from dataclasses import replace

from kb.curated_qa.content import QAContent
from kb.documents.answering import Finding, answer_from_documents
from kb.documents.chunking import context
from kb.documents.citing import Citation
from kb.documents.evidence import locate
from kb.documents.keywords import terms
from kb.matching.confirming import confirms
from kb.matching.terms import terms_of
from kb.matching.vectors import question_vectors
from kb.planner.plan import Candidate, Found, Standing, Step
from kb.planner.reply import DOCUMENTS
from kb.planner.stock import Stock
from kb.planner.trace import Trace
from kb.planner.understanding import Ask, conjuncts
from kb.review import kinds
from kb.review.agents import Mode
from kb.review.models import Revision
from kb.review.scope import Scope

# A quote this like an approved answer is about the same matter, and may be what the approved answer corrects.
SAME_MATTER = 0.65
# An item that the matcher was unsure of gives way to a quote on another matter only between these confidences.
DOUBTFUL, CERTAIN = 0.7, 0.96


def with_documents(scope: Scope, stock: Stock, found: Found, trace: Trace) -> list[Found]:
    """The question with what the documents add to it, or its two halves if it spans two places."""
    if not stock.has_documents or scope.agent.settings.mode == Mode.VERIFIED_ONLY:
        return [found]
    if found.standing == Standing.UNSURE:
        return [_second_opinion(scope, stock, found, trace)]
    if found.standing.blocks:
        return [found]
    whole = _answered(scope, found, trace)
    for way in conjuncts(whole.ask.standing_alone, stock.questions)[:1]:
        if all(_covers(whole, half, way) for half in way):
            break
        halves = [_answered(scope, Found(half, half.readings[0], ()), trace) for half in way]
        quotes = {half.chosen.step.finding.text for half in halves if half.chosen and half.chosen.step.finding}
        if len(quotes) == len(way) or (whole.chosen and any(_covers(whole, half, way) for half in way)):
            return [half if _covers(half, half.ask, way) else replace(half, candidates=()) for half in halves]
    return [whole]


def _answered(scope: Scope, found: Found, trace: Trace) -> Found:
    # One reading only: nothing here could tell whether a wider one is still the asker's question.
    finding = _finding(scope, found.ask, trace)
    if _goes_on(found.ask, finding):
        ask = replace(found.ask, after=found.ask.perhaps_after)
        # With the topic in front, the reader may answer the question before once more.
        if (again := _finding(scope, ask, trace)).text and _words(ask.words) & _words(again.text):
            found, finding = replace(found, ask=ask), again
    found = replace(found, finding=finding)
    if finding.choice:
        return replace(found, candidates=(_candidate(found, finding, Standing.NEEDS_VALUE), *found.candidates))
    if not finding.text:
        return found
    near = [each for each in found.candidates if each.step.kind == kinds.QA and each.standing == Standing.NEAR]
    if rival := next((each for each in near if _on_the_same_matter(each, finding)), None):
        trace.note("The quote is not given: an approved answer deals with the same matter.", rival.step.revision_id)
        others = (each for each in found.candidates if each is not rival)
        return replace(found, finding=None, candidates=(replace(rival, standing=Standing.UNSURE), *others))
    return replace(found, reading=found.ask.standing_alone, candidates=(_candidate(found, finding), *found.candidates))


def _goes_on(ask: Ask, finding: Finding) -> bool:
    """Whether a question that found no answer alone led, by itself, to a passage on the topic before it."""
    if finding.text or finding.choice or not (ask.perhaps_after and finding.considered):
        return False
    nearest = finding.considered[0]
    return _words(ask.perhaps_after) <= _words(context(nearest.title, nearest.headings))


def _words(text: str) -> set[str]:
    return {term.key for term in terms_of(text, frozenset()) if term.counts}


def _second_opinion(scope: Scope, stock: Stock, found: Found, trace: Trace) -> Found:
    """For one item that the matcher was unsure of. Siblings that fit equally are for the asker to choose between."""
    first, *others = found.candidates
    if first.step.kind != kinds.QA or not first.score or any(each.standing.blocks for each in others):
        return found
    if _is_confirmed(scope, stock, found):
        why = "Read as a passage, its approved answer answers the question."
        trace.note(why, first.step.revision_id, kept=True)
        return replace(found, candidates=(replace(first, standing=Standing.FITS, why=why), *others))
    finding, evidence = _finding(scope, found.ask, trace), _content(first).evidence
    if not finding.text:
        return found
    (citation,) = finding.citations
    if evidence and citation.document == evidence.document and _overlaps(citation, evidence.quote):
        why = "Of all the documents, the words that answer the question are this item's evidence."
        trace.note(why, first.step.revision_id, kept=True)
        return replace(found, candidates=(replace(first, standing=Standing.FITS, why=why), *others))
    if first.score > DOUBTFUL or (finding.confidence or 0) < CERTAIN or _on_the_same_matter(first, finding):
        return found
    why = "It is not what was asked: the documents answer the question with something that it does not deal with."
    trace.note(why, first.step.revision_id, kept=False)
    near = replace(first, standing=Standing.NEAR, why=why)
    return replace(found, finding=finding, candidates=(_candidate(found, finding), near, *others))


def _is_confirmed(scope: Scope, stock: Stock, found: Found) -> bool:
    # The reader is content with an answer to half a question, or to the one before a follow-up.
    if found.ask.fragment or conjuncts(found.reading, stock.questions):
        return False
    first, strictness = found.candidates[0], scope.agent.settings.strictness
    return confirms(
        found.reading, stock.questions, first.step.revision_id or 0, first.question, first.score, strictness
    )


def _overlaps(citation: Citation, quote: str) -> bool:
    place = locate(Revision.objects.get(pk=citation.revision_id), quote)
    return place is not None and place.start < citation.focus[1] and citation.focus[0] < place.end


def _on_the_same_matter(candidate: Candidate, finding: Finding) -> bool:
    content = _content(candidate)
    # An item that rests on a document says what that document says, so a quote from it cannot be out of date.
    if content.evidence and content.evidence.document == finding.citations[0].document:
        return False
    ours, theirs = question_vectors([content.answer, finding.text or ""])
    return float(ours @ theirs) >= SAME_MATTER


def _covers(found: Found, half: Ask, way: list[Ask]) -> bool:
    """Whether the passage that answers has any of the words that only this half has."""
    finding = found.chosen.step.finding if found.chosen else None
    if finding is None:
        return False
    own = set(terms(half.words)).difference(*(terms(other.readings[0]) for other in way if other is not half))
    return not own or bool(own & set(terms(finding.surroundings)))


def _finding(scope: Scope, ask: Ask, trace: Trace) -> Finding:
    finding = answer_from_documents(scope, ask.standing_alone)
    if finding.filters:
        trace.note(finding.filters)
    for passage in finding.considered:
        trace.note(f"Passage of {passage.document}: “{passage.text[:160]}”", passage.revision_id, score=passage.score)
    about = finding.citations[0].revision_id if finding.citations else None
    trace.note(f"Documents: {finding.why}", about, kept=bool(finding.text), score=finding.confidence)
    return finding


def _candidate(found: Found, finding: Finding, standing: Standing = Standing.FITS) -> Candidate:
    return Candidate(
        Step(DOCUMENTS, finding=finding), standing, "", found.ask.words, finding.why, message=finding.choice
    )


def _content(candidate: Candidate) -> QAContent:
    return Revision.objects.get(pk=candidate.step.revision_id or 0).read(QAContent)
