"""What a template's example questions show: a reviewer approved that it answers each of them, in those words."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.sheet import Objection, Role, Sheet
from kb.sql_templates.template import ParameterType

Key = tuple[str, str]

NEGATION: Key = ("negation", "not")


@dataclass(frozen=True)
class Lesson:
    """What one example says that the SQL alone does not explain, and what it leaves unsaid."""

    allowed: frozenset[Key]
    lacks: frozenset[str]
    cues: frozenset[str]  # the roots of its words that nothing else explains
    content: frozenset[str]  # the roots of its names and cues, but for what it counts
    literals: frozenset[str]  # the roots that it shares with the SQL's fixed conditions
    asked: frozenset[str]  # outputs
    gives_threshold: bool


def lessons_from(sheets: Sequence[Sheet]) -> tuple[Lesson, ...]:
    return tuple(map(_lesson, sheets))


def _lesson(sheet: Sheet) -> Lesson:
    allowed = [objection for objection in sheet.objections if not _may_be_a_lost_value(sheet, objection)]
    cues = {sheet.words[i].root for each in allowed if each.key[0] == "word" for i in each.places}
    counted = {i for each in allowed if each.key[0] == "count" for i in each.places}
    names = {sheet.words[i].root for i, role in sheet.roles.items() if role == Role.NAME and i not in counted}
    return Lesson(
        frozenset(objection.key for objection in allowed),
        frozenset(sheet.lacks),
        frozenset(cues),
        frozenset(cues | names),
        sheet.vocabulary.literals & {word.root for word in sheet.words if word.text not in lexicon.FILLER},
        frozenset(sheet.asked),
        bool(sheet.thresholds),
    )


def _may_be_a_lost_value(sheet: Sheet, objection: Objection) -> bool:
    """An example may name a value that its column no longer holds. That must not become a word to pass over."""
    vocabulary = sheet.vocabulary
    if objection.key[0] == "second value":
        return True
    if objection.key[0] != "word" or set(vocabulary.parameters(ParameterType.VALUE)) <= sheet.values.keys():
        return False
    place = objection.places[0]
    word = sheet.words[place]
    proper = (word.typed[0].isupper() and sheet.same_clause(place - 1, place) and word.text != "i") or any(
        map(str.isdigit, word.text)
    )
    return proper and word.root not in vocabulary.literals | vocabulary.described


def apply_lessons(sheet: Sheet, lessons: Sequence[Lesson]) -> None:
    """Strikes out the objections and lacks that an example has too, and adds what every example has and this lacks."""
    roots = {word.root for i, word in enumerate(sheet.words) if sheet.roles.get(i) not in (Role.VALUE, Role.PERIOD)}
    keys = {objection.key for objection in sheet.objections}
    sums = not any("count" in measure.aggregates for measure in sheet.vocabulary.countable)

    def allows(lesson: Lesson, key: Key) -> bool:
        # "How many tracks did we sell?" does not make a sum of sales the answer to "How many tracks are there?".
        needs_company = key[0] == "count" and sums and bool(lesson.content)
        return key in lesson.allowed and not (needs_company and roots.isdisjoint(lesson.content))

    negations = sum(objection.key == NEGATION for objection in sheet.objections)
    standing = [
        objection
        for objection in sheet.objections
        if not any(allows(lesson, objection.key) for lesson in lessons) or (objection.key == NEGATION and negations > 1)
    ]
    sheet.cost += 0.5 * sum(each.key[0] == "count" for each in sheet.objections if each not in standing)
    sheet.cost -= 0.1 * sum(each.key[0] == "word" for each in sheet.objections if each not in standing)
    sheet.objections = standing
    for lack in list(sheet.lacks):
        teachers = [lesson for lesson in lessons if lack in lesson.lacks]
        if any(_is_like(sheet, roots, lesson, lack) for lesson in teachers) or (
            lack.startswith("by ") and len(teachers) == len(lessons)
        ):
            sheet.lacks.remove(lack)
            sheet.cost += 0.6
    if not _asks_for_fixed_condition(sheet, lessons, roots, keys):
        sheet.lacks.add("condition")


def _is_like(sheet: Sheet, roots: set[str], lesson: Lesson, lack: str) -> bool:
    """Whether the text says what the example says in place of the thing that both lack."""
    if lack in ("measure", "subject"):
        return bool(roots & lesson.cues or sheet.asked & lesson.asked)
    return bool(roots & lesson.content)


def _asks_for_fixed_condition(sheet: Sheet, lessons: Sequence[Lesson], roots: set[str], keys: set[Key]) -> bool:
    """A template of cancelled orders is no answer to a question about orders."""
    vocabulary = sheet.vocabulary
    if all(NEGATION in lesson.allowed for lesson in lessons) and NEGATION not in keys:
        return False
    if all(lesson.literals for lesson in lessons):
        return any(lesson.literals <= roots for lesson in lessons)
    preset = any(
        parameter.default is not None and parameter.numeric and vocabulary.shape.parameters[name].comparisons
        for name, parameter in vocabulary.template.parameters.items()
    )
    if not (vocabulary.narrowed or preset) or (preset and sheet.thresholds and not vocabulary.narrowed):
        return True
    if any(not (each.allowed or each.literals or (preset and each.gives_threshold)) for each in lessons):
        return True
    return any(each.literals <= roots if each.literals else each.allowed & keys for each in lessons)
