"""Chooses among the templates for a question that stands by itself."""

import re
from dataclasses import dataclass, replace

from kb.language.english import AUXILIARIES
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates.execution import runnable
from kb.sql_templates.filling import Filling
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.carrying import Earlier, carry, read_after
from kb.sql_templates.reading.completing import complete, dropped_by
from kb.sql_templates.reading.reader import Reader, readers_for
from kb.sql_templates.reading.result import Fit, Reading
from kb.sql_templates.reading.sheet import Role, Sheet
from kb.sql_templates.reading.verbs import read_with_verbs
from kb.sql_templates.reading.wording import listed
from kb.sql_templates.reading.words import words_of
from kb.sql_templates.template import ParameterType, TemplateContent

MOST_READINGS = 3
MOST_WORDS = 120  # no longer question has every word accounted for
NEAR = 0.4  # the similarity to an example from which a question can be meant for a template
SAME_COST = 0.25
CLEAR_LEAD = 0.15  # in similarity

_HOW_TO = re.compile(r"\b(?:how (?:to|do|does|can|should|would|long|often|soon)|who (?:can|do i)|where (?:can|do i))\b")
_MAY_ONE = re.compile(r"\b(?:can|could|will|would) (?!you\b|(?:i|we) (?:please )?(?:see|get|have|know|view)\b)")
_ENTITLED = re.compile(r"\b(?:do|does)\b.*\b(?:get|receive|need|have to)\b|\b(?:maximum|minimum|max|min)\b")
_PAST = frozenset({"did", "was", "were", "had", "been"})


@dataclass(frozen=True)
class _Candidate:
    reading: Reading
    sheet: Sheet
    stored: bool  # the question is one of the template's examples

    @property
    def order(self) -> tuple[bool, int, int, float]:
        faults = len(self.sheet.lacks) + len(self.sheet.objections)
        return not self.stored, list(Fit).index(self.reading.fit), faults, self.sheet.cost - self.reading.score


def read_question(scope: Scope, question: str) -> list[Reading]:
    """At most three readings, best first. Two fit only if they fit equally and would answer differently."""
    templates = runnable(scope)
    if not templates or not 0 < len(words_of(question)) <= MOST_WORDS:
        return []
    return choose(readers_for(scope, templates), question)


def read_sequel(scope: Scope, revision: Revision, previous: Filling, question: str) -> list[Reading]:
    """Reads a follow-up against the other templates, which take over the values that it does not mention."""
    templates = [pair for pair in runnable(scope) if pair[0] != revision]
    if not templates or not 0 < len(words_of(question)) <= MOST_WORDS:
        return []
    columns = {name: parameter.column for name, parameter in revision.read(TemplateContent).parameters.items()}
    return choose(readers_for(scope, templates), question, Earlier(previous, columns))


def choose(readers: list[Reader], question: str, earlier: Earlier | None = None) -> list[Reading]:
    candidates = sorted((_consider(reader, question, earlier) for reader in readers), key=lambda each: each.order)
    best, readings = candidates[0], []
    for candidate in candidates[:MOST_READINGS]:
        reading = candidate.reading
        if candidate is not best and reading.fit != Fit.UNRELATED and not _rivals(best, candidate):
            reading = replace(
                reading, fit=Fit.UNRELATED, message="", why=f"{reading.why} Another template fits better."
            )
        readings.append(reading)
    return sorted(readings, key=lambda reading: list(Fit).index(reading.fit))


def _consider(reader: Reader, question: str, earlier: Earlier | None) -> _Candidate:
    sheet = read_after(reader, earlier.filling, question) if earlier else read_with_verbs(reader, question)
    lost = carry(reader, sheet, earlier) if earlier else []
    said = [word.text for word in sheet.words]
    stored = any(said == [word.text for word in words_of(example)] for example in reader.template.questions)
    if stored:
        sheet.lacks.clear()
    reading = complete(reader, sheet, dropped_by(sheet))
    if not stored and (why := _why_unrelated(sheet, reading)):
        reading = replace(reading, fit=Fit.UNRELATED, message="", why=why)
    if lost and reading.fit in (Fit.FITS, Fit.NEEDS_VALUE):
        message = (
            f"The approved query for that cannot be limited to {listed(lost)}. "
            "For the figure without that limit, ask it as a new question."
        )
        why = "The template cannot take a value of the question before."
        reading = replace(reading, fit=Fit.CANNOT_HONOUR, unused=tuple(lost), message=message, why=why)
    return _Candidate(reading, sheet, stored)


def _why_unrelated(sheet: Sheet, reading: Reading) -> str | None:
    if sheet.lacks and not (sheet.objections and sheet.lacks <= {"rank", "measure"} and sheet.asked | {*sheet.values}):
        return f"The question does not ask for what the template gives: {', '.join(map(_lack, sorted(sheet.lacks)))}."
    if reading.fit == Fit.FITS:
        return None
    if asks_for_advice(sheet):
        return "The question is about rules or methods, not figures."
    if reading.fit == Fit.NEEDS_VALUE:
        return None
    strange = sum(objection.key[0] == "word" for objection in sheet.objections)
    known = sum(role in (Role.NAME, Role.VALUE) for role in sheet.roles.values()) + _is_dated(sheet)
    if (
        reading.score < (NEAR if strange > 1 or not _is_dated(sheet) else NEAR / 2)
        or strange > known + 1
        or not _asks_for_figures(sheet)
    ):
        return f"It only shares some words with the template. {reading.why}"
    return None


def _lack(lack: str) -> str:
    names = {"rank": "a ranking", "measure": "its figures", "subject": "its rows", "condition": "its fixed condition"}
    return names.get(lack, f"a breakdown {lack}")


def _is_dated(sheet: Sheet) -> bool:
    return Role.PERIOD in sheet.roles.values()


def asks_for_advice(sheet: Sheet) -> bool:
    line = " ".join(word.text for word in sheet.words)
    unused = {sheet.at(place) for objection in sheet.objections for place in objection.places}
    if unused & lexicon.ADVICE or _HOW_TO.search(line) or _MAY_ONE.search(line):
        return True
    timeless = not _is_dated(sheet) and not sheet.says(_PAST)
    return timeless and bool(_ENTITLED.search(line) or unused & {"i", "my"})


def _asks_for_figures(sheet: Sheet) -> bool:
    """Refusing keeps documents from answering, so it takes more than a shared topic."""
    vocabulary = sheet.vocabulary
    counts = sheet.says({"many", "much", "total", "average"} | lexicon.COUNTING)
    analyses = sheet.says(lexicon.HIGH | lexicon.LOW | lexicon.SPLITTING) or any(
        output.name in sheet.asked for output in vocabulary.groupings
    )
    if any(objection.key[0] == "write" for objection in sheet.objections):
        return bool(sheet.values)
    if "measure" in sheet.lacks and not (counts or analyses or (_is_dated(sheet) and sheet.says(_PAST))):
        return False
    if _is_dated(sheet) or sheet.says(_PAST) or sheet.thresholds:
        return True
    timeless = not vocabulary.parameters(ParameterType.PERIOD)
    perfect = any(sheet.phrases(r"(?:have|has) (?:we|been)|^(?:what|how much|how many \w+) ha(?:s|ve)"))
    terse = not sheet.says(AUXILIARIES | {"s"}) and not sheet.says({"how", "what", "who", "when", "where"})
    if terse and (analyses or counts or (not sheet.lacks and sheet.says({"by"} | lexicon.COMBINING))):
        return True
    return perfect or (analyses and vocabulary.ranked) or (timeless and counts)


def _rivals(best: _Candidate, other: _Candidate) -> bool:
    if best.reading.fit != other.reading.fit or best.stored != other.stored:
        return False
    if best.reading.fit != Fit.FITS:
        return best.order[2] == other.order[2]
    close = other.sheet.cost - best.sheet.cost < SAME_COST and best.reading.score - other.reading.score < CLEAR_LEAD
    return close and _answer(best) != _answer(other)


def _answer(candidate: _Candidate) -> object:
    """Equal for two plans that compute the same from the same rows."""
    vocabulary, filling = candidate.sheet.vocabulary, candidate.reading.filling
    if vocabulary.narrowed or vocabulary.ranked:
        return vocabulary.template.sql, filling
    shown = [output for output in vocabulary.shape.outputs if output.name not in filling.dropped]
    uses = vocabulary.shape.parameters
    return (
        vocabulary.template.source,
        frozenset(vocabulary.shape.tables),
        {(output.aggregates, output.grain, output.columns) for output in shown},
        {(uses[v.name].comparisons, v.texts, v.period, v.number) for v in filling.values},
    )
