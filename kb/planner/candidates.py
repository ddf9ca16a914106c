"""For each question, the items that might answer it. Each kind is scored on its own."""

from dataclasses import replace

from kb.matching.index import shelf
from kb.matching.matcher import Verdict, match
from kb.planner.document_matching import with_documents
from kb.planner.plan import BY_VERDICT, Candidate, Found, Memory, Standing, Step
from kb.planner.stock import Stock
from kb.planner.template_matching import candidate_for, sequel_candidates, template_candidates
from kb.planner.trace import Trace
from kb.planner.understanding import Ask, conjuncts, listed
from kb.planner.workflow_matching import workflow_candidates
from kb.review import kinds
from kb.review.scope import Scope
from kb.sql_templates import reading

MOST_CANDIDATES = 3  # of each kind
MOST_LISTED = 6
# A suspended template or workflow cannot be read, so likeness alone decides whether it was meant.
LIKE_SUSPENDED = 0.7


def gather(scope: Scope, stock: Stock, asks: list[Ask], memory: Memory, trace: Trace) -> list[Found]:
    """Approved items first. Documents are read only for a question that no approved item has a claim on."""
    everything: list[Found] = []
    for ask in asks:
        for found in _whole_or_split(scope, stock, ask, memory):
            _note(found, trace)
            everything += with_documents(scope, stock, found, trace)
            memory = remember(everything[-1])
    return everything


def picked(scope: Scope, stock: Stock, question: str, kind: str, key: str, trace: Trace) -> Found:
    """The asker chose an option. A Q&A item needs no matching; any other still takes its values from the question."""
    ask, revision_id = Ask(question, (question,)), stock.find(kind, key)
    if kind == kinds.QA and revision_id:
        step = Step(kinds.QA, revision_id)
        candidates = [Candidate(step, Standing.FITS, key, question, "The asker picked it.", 1)]
    else:
        candidates = [c for c in _approved(scope, stock, question) if revision_id and c.step.revision_id == revision_id]
    found = _found(ask, question, candidates)
    _note(found, trace)
    return found


def claims(scope: Scope, stock: Stock, question: str) -> list[Candidate]:
    """The approved items that would answer the question, or that may well be meant by it."""
    return [each for each in _approved(scope, stock, question) if each.standing >= Standing.UNSURE and each.key]


def remember(found: Found) -> Memory:
    best = found.chosen or (found.candidates[0] if found.standing == Standing.NEEDS_VALUE else None)
    if best and best.step.kind == kinds.TEMPLATE:
        return Memory(question=found.reading, template_id=best.step.revision_id, filling=best.step.filling)
    if best and best.step.kind == kinds.QA:
        return Memory(question=best.question, answer_id=best.step.revision_id)
    return Memory(question=found.reading)


def _whole_or_split(scope: Scope, stock: Stock, ask: Ask, memory: Memory) -> list[Found]:
    whole = _find(scope, stock, ask, memory)
    if whole.standing >= Standing.NEEDS_VALUE:
        return [whole]
    # An answer to one thing in a list must never pass for an answer to the list.
    if things := listed(whole.reading, stock.questions):
        if len(things) > MOST_LISTED:
            why = f"That is a list of {len(things)} things. Please ask for them separately."
            too_long = Candidate(Step(kinds.QA), Standing.CANNOT_HONOUR, "", "", why, message=why)
            return [replace(whole, candidates=(too_long,))]
        parts = _in_turn(scope, stock, things, memory)
        # What a template refuses as a whole is not handed to the documents piece by piece.
        if whole.standing == Standing.CANNOT_HONOUR and not any(part.standing.blocks for part in parts):
            return [whole]
        return parts
    best = [whole]
    for way in conjuncts(whole.reading, stock.questions):
        parts = _in_turn(scope, stock, way, memory)
        steps = [part.chosen.step for part in parts if part.chosen]
        # Two halves that reach the same step were never two questions: the whole had words that neither covers.
        if len(set(steps)) == len(steps) > sum(bool(each.chosen) for each in best):
            best = parts
    if whole.standing == Standing.CANNOT_HONOUR and not all(each.chosen for each in best):
        return [whole]
    return best


def _in_turn(scope: Scope, stock: Stock, asks: list[Ask], memory: Memory) -> list[Found]:
    parts: list[Found] = []
    for ask in asks:
        parts.append(_find(scope, stock, ask, remember(parts[-1]) if parts else memory))
    return parts


def _find(scope: Scope, stock: Stock, ask: Ask, memory: Memory) -> Found:
    """The first reading that an approved item has a firm claim on, or else the reading with the best claim."""
    continued = _continued(scope, stock, ask, memory)
    if continued and (ask.fragment or ask.leans) and continued.standing >= Standing.NEEDS_VALUE:
        return continued
    if (ask.leans or ask.fragment) and (moved := _moved_on(scope, stock, ask, memory)):
        return moved
    if continued and ask.fragment:
        return continued
    tried: list[Found] = []
    for text in ask.readings:
        candidates = _approved(scope, stock, text)
        tried.append(_found(ask, text, [_anew(each, memory) for each in candidates] if ask.fragment else candidates))
        if tried[-1].standing >= Standing.SUSPENDED:
            return tried[-1]
        # Leaving out what the question before was about would answer something wider than was asked.
        if tried[-1].standing == Standing.NEEDS_VALUE:
            break
    if continued and continued.standing >= max(each.standing for each in tried):
        return continued
    return max(tried, key=lambda each: each.standing)


def _anew(candidate: Candidate, memory: Memory) -> Candidate:
    """A fragment asks for something else. If it leads to the last answer again, its words were probably passed over."""
    if candidate.standing == Standing.FITS and candidate.step.revision_id == memory.answer_id and not candidate.stored:
        return replace(
            candidate, standing=Standing.UNSURE, why="It is the last answer, and the follow-up asks for more."
        )
    return candidate


def _continued(scope: Scope, stock: Stock, ask: Ask, memory: Memory) -> Found | None:
    if memory.template_id not in stock.templates or memory.filling is None:
        return None
    assert memory.template_id is not None
    read = reading.read_follow_up(scope, stock.templates[memory.template_id], memory.filling, ask.words)
    if read.fit == reading.Fit.UNRELATED:
        return None
    return _found(ask, ask.readings[0], [candidate_for(read, ask.words)])


def _moved_on(scope: Scope, stock: Stock, ask: Ask, memory: Memory) -> Found | None:
    """A follow-up that another template has a claim on. An approved answer to the same words keeps its own claim."""
    if memory.template_id is None or memory.template_id not in stock.templates or memory.filling is None:
        return None
    candidates = sequel_candidates(scope, stock.templates[memory.template_id], memory.filling, ask.words)
    if not any(each.standing.blocks for each in candidates):
        return None
    return _found(ask, ask.readings[0], candidates + _answers(scope, stock, ask.words))


def _approved(scope: Scope, stock: Stock, question: str) -> list[Candidate]:
    candidates = _answers(scope, stock, question)
    if any(each.stored and each.standing >= Standing.SUSPENDED for each in candidates):
        return candidates
    if stock.templates:
        candidates += template_candidates(scope, stock, question)
    candidates += workflow_candidates(scope, stock, question)[:MOST_CANDIDATES]
    others = [pk for pk, kind in stock.suspended.items() if kind in (kinds.TEMPLATE, kinds.WORKFLOW)]
    if others and shelf(others, stock.glossary).likeness(question) >= LIKE_SUSPENDED:
        candidates.append(_suspended(kinds.TEMPLATE))
    return candidates


def _answers(scope: Scope, stock: Stock, question: str) -> list[Candidate]:
    candidates = []
    for each in match(question, stock.questions, scope.agent.settings.strictness):
        if each.revision_id in stock.answers:
            step, key = Step(kinds.QA, each.revision_id), stock.answers[each.revision_id]
            standing = BY_VERDICT[each.verdict]
            candidates.append(Candidate(step, standing, key, each.phrasing, each.why, each.confidence, each.stored))
        elif each.verdict >= Verdict.UNSURE:
            candidates.append(_suspended(kinds.QA))
    return candidates[:MOST_CANDIDATES]


def _suspended(kind: str) -> Candidate:
    return Candidate(Step(kind), Standing.SUSPENDED, "", "", "An approved item for this question is suspended.")


def _found(ask: Ask, text: str, candidates: list[Candidate]) -> Found:
    return Found(ask, text, tuple(sorted(candidates, key=lambda each: -each.standing)))


def _note(found: Found, trace: Trace) -> None:
    trace.note(f"For “{found.reading}”:" if found.candidates else f"For “{found.reading}”: no approved item.")
    for each in found.candidates:
        about = f"{kinds.named(each.step.kind).label} {each.key}, “{each.question}”: " if each.key else ""
        trace.note(about + each.why, each.step.revision_id, kept=each.standing > Standing.DROPPED, score=each.score)
