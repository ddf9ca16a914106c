"""What a chat model may choose. Each of these has passed code that would hold if the model said yes to anything."""

from dataclasses import replace

from kb.language.clauses import core_and_context
from kb.language.text import fold, plain
from kb.matching import judging
from kb.matching.matcher import stored_for
from kb.matching.question import prepare
from kb.planner.follow_ups import points_back
from kb.planner.model_terseness import only_says_less
from kb.planner.plan import Candidate, Found, Memory, Standing
from kb.planner.reply import DOCUMENTS
from kb.planner.stock import Stock
from kb.planner.template_matching import candidate_for
from kb.review import kinds
from kb.review.agents import Strictness
from kb.review.scope import Scope
from kb.sql_templates import reading
from kb.sql_templates.filling import Origin
from kb.sql_templates.reading.carrying import Earlier
from kb.sql_templates.reading.question import choose
from kb.sql_templates.reading.reader import reader_for

# Below this confidence, the same words too often ask something else: "can my friend drive my car?".
LEAST_CONFIDENCE = 0.65


def is_stored(stock: Stock, found: Found) -> bool:
    """Whether the asker's words are an approved phrasing, about which no model has a say."""
    if _as_asked(found) and any(each.stored and each.step.kind == kinds.QA for each in found.candidates):
        return True
    core, context = core_and_context(found.ask.words)
    texts = [found.ask.words] if context else [found.ask.words, core]
    others = (*stock.templates.values(), *stock.workflows.values())
    phrasings = {plain(each) for revision in others for each in revision.content["questions"]}
    return any(stored_for(text, stock.questions) or plain(text) in phrasings for text in texts)


def choices(scope: Scope, stock: Stock, found: Found, before: Memory) -> list[Candidate]:
    """The one that fits, and one that the local planner would only offer. A tie is for the asker to settle."""
    fitting = [found.chosen] if found.chosen else []
    if (found.chosen and found.chosen.step.kind != DOCUMENTS) or not _as_asked(found):
        return fitting
    if scope.agent.settings.strictness == Strictness.STRICT:
        return fitting
    approved = [each for each in found.candidates if each.step.kind != DOCUMENTS and each.standing >= Standing.NEAR]
    if not approved or any(each.standing.blocks for each in approved[1:]):
        return fitting
    first = approved[0]
    if first.step.kind == kinds.QA and first.standing in (Standing.UNSURE, Standing.NEAR):
        if first.score >= LEAST_CONFIDENCE and _is_terse_for(stock, found.ask.words, first):
            return [replace(first, why="The question says less than the item, and nothing else."), *fitting]
    elif first.step.kind == kinds.TEMPLATE and first.standing == Standing.NEEDS_VALUE:
        return _completed(scope, stock, found, first, before)
    return fitting


def _is_terse_for(stock: Stock, words: str, candidate: Candidate) -> bool:
    pairs = judging.pairs_for(prepare(words, stock.questions), stock.questions)
    return any(only_says_less(pair, pairs) for pair in pairs if pair.revision_id == candidate.step.revision_id)


def _completed(scope: Scope, stock: Stock, found: Found, candidate: Candidate, before: Memory) -> list[Candidate]:
    """The same template as just before, with the values that it cannot do without. An unclear value is asked for."""
    if before.template_id is None or before.filling is None or candidate.step.revision_id != before.template_id:
        return []
    reader = reader_for(scope, stock.templates[before.template_id])
    parameters = reader.template.parameters
    earlier = Earlier(before.filling, {name: parameter.column for name, parameter in parameters.items()})
    (read,) = choose([reader], found.ask.words, earlier)
    carried = [value.name for value in read.filling.values if value.origin == Origin.CONVERSATION]
    if read.fit != reading.Fit.FITS or not carried or not all(parameters[name].required for name in carried):
        return []
    return [replace(candidate_for(read, found.ask.words), why="What it lacked is kept from the question before.")]


def _as_asked(found: Found) -> bool:
    """No guess is built on another: the candidates must be for the asker's own words."""
    ask = found.ask
    leans = ask.fragment or ask.leans or points_back(ask.words)
    return not leans and fold(ask.words).removeprefix("and ") == fold(found.reading).removeprefix("and ")
