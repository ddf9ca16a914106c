"""Reads a message as a change to the last question, or as the answer to a request for a value."""

import re
from dataclasses import replace

from kb.language.clauses import opens_question
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates.filling import Filling, Origin, Value
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.carrying import read_after
from kb.sql_templates.reading.completing import complete, dropped_by
from kb.sql_templates.reading.dates import DAY
from kb.sql_templates.reading.question import MOST_WORDS, asks_for_advice
from kb.sql_templates.reading.reader import Reader, reader_for
from kb.sql_templates.reading.result import Fit, Reading
from kb.sql_templates.reading.sheet import Role, Sheet

_OPENER = re.compile(
    r"^(?:(?:ok|okay|thanks|great|so|please) )*(?:and|but|now|then|also|just|only|same|add|(?:what|how) about)\b"
)
_ASKS_ABOUT = re.compile(r"\b(?:what|how) about\b")
_REFERS_BACK = frozenset(
    {"that", "those", "them", "it", "same", "instead", "ones", "he", "she", "they", "their", "its", "his", "her"}
)
_ADDING = frozenset({"add", "also", "too", "well", "include", "including", "plus"})


def read_follow_up(scope: Scope, revision: Revision, previous: Filling, message: str) -> Reading:
    """Keeps the values that the message does not mention. A message that is a new question is UNRELATED."""
    return follow(reader_for(scope, revision), previous, message)


def follow(reader: Reader, previous: Filling, message: str) -> Reading:
    sheet = read_after(reader, previous, " ".join(message.split()[:MOST_WORDS]))
    earlier = {value.name: value for value in previous.values}
    _excuse(sheet, earlier)
    fresh = _is_new_question(sheet) or len(message.split()) > MOST_WORDS
    adding = sheet.says(_ADDING)
    for name, value in earlier.items():
        if name in sheet.values:
            sheet.values[name] = _in_view_of(reader, sheet, value, adding=adding)
        elif value.origin != Origin.DEFAULT and name not in sheet.cleared:
            sheet.values[name] = value.model_copy(update={"origin": Origin.CONVERSATION})
    reading = complete(reader, sheet, _dropped(sheet, previous, adding=adding))
    if fresh:
        return replace(reading, fit=Fit.UNRELATED, message="", why="The message is a new question.")
    return reading


def _excuse(sheet: Sheet, earlier: dict[str, Value]) -> None:
    """The last question has already said what is compared, and which one is meant by "that"."""
    sheet.objections = [
        objection
        for objection in sheet.objections
        if objection.key[0] != "pronoun"
        and not (objection.key[0] == "comparison" and objection.key[1].endswith(" "))
        and not all(sheet.at(place) in _ADDING | {"further", "rather"} for place in objection.places)
    ]
    for name in sheet.pointed & earlier.keys():
        del sheet.doubts[name]
    for name, value in sheet.values.items():
        # It could be the year before today, or the year before the one just asked about.
        asked = name in earlier and value.origin == Origin.QUESTION
        if asked and value.period and re.search(r"\b(?:previous|prior|next)\b", value.words[0], re.I):
            sheet.doubts[name] = f"Which period do you mean by “{value.words[0]}”? Please name it."


def _is_new_question(sheet: Sheet) -> bool:
    line = " ".join(word.text for word in sheet.words)
    opener = bool(_OPENER.search(line))
    refers = sheet.says(_REFERS_BACK) or any(value.origin == Origin.CONVERSATION for value in sheet.values.values())
    sentence = opens_question(sheet.text) and not _ASKS_ABOUT.search(line)
    sets = bool(sheet.values or sheet.doubts or sheet.cleared) or Role.PERIOD in sheet.roles.values()
    if not (sets or sheet.asked or sheet.unwanted or sheet.combined or sheet.objections):
        return True
    if sheet.objections:
        strange = sum(objection.key[0] == "word" for objection in sheet.objections)
        if asks_for_advice(sheet) or strange > 2 or (sentence and not (refers and strange == 0)):
            return True
        elliptical = sheet.at(0) in lexicon.EACH | lexicon.NEGATIONS | {"in", "for", "from"}
        narrows = sheet.says({"just", "only", "same", "add"}) or sets or strange == 0
        return not ((opener or refers or elliptical) and (narrows or not _ASKS_ABOUT.search(line) or strange == 1))
    names_its_topic = not sheet.lacks & {"measure", "subject"} and any(
        named.meaning.outputs or named.meaning.subject for named in sheet.names
    )
    names_its_topic = names_its_topic or (sheet.says({"much", "many"}) and Role.VALUE in sheet.roles.values())
    return not (opener or refers) and (
        names_its_topic and (sentence or sets or not sheet.vocabulary.ranked or not sheet.lacks)
    )


def _in_view_of(reader: Reader, sheet: Sheet, earlier: Value, *, adding: bool) -> Value:
    value = sheet.values[earlier.name]
    if adding and value.texts and earlier.origin != Origin.DEFAULT:
        if not sheet.vocabulary.shape.parameters[value.name].several:
            return value
        texts = tuple(dict.fromkeys(earlier.texts + value.texts))
        return Value(name=value.name, origin=Origin.CONVERSATION, words=earlier.words + value.words, texts=texts)
    if sheet.yearless and value.period and earlier.period and earlier.origin != Origin.DEFAULT:
        year = earlier.period.start.year
        named_its_year = re.search(rf"{year}|last year", " ".join(earlier.words), re.IGNORECASE)
        if named_its_year and (earlier.period.end - DAY).year == year:
            words = f"{value.words[0]} {year}"
            mentions = reader.setting.periods(words)
            if len(mentions) == 1 and len(mentions[0].choices) == 1:
                return Value(name=value.name, origin=Origin.CONVERSATION, words=(words,), period=mentions[0].choices[0])
    return value


def _dropped(sheet: Sheet, previous: Filling, *, adding: bool) -> tuple[str, ...]:
    vocabulary = sheet.vocabulary
    groupings = {output.name for output in vocabulary.groupings}
    columns = {output.name for output in vocabulary.shape.outputs} - groupings
    shown = (groupings | columns) - set(previous.dropped)
    further = adding or (sheet.says({"that", "it", "those", "further"}) and not sheet.says({"instead"}))
    if further or not (sheet.asked & groupings or sheet.combined):
        sheet.asked |= shown & groupings if sheet.asked & groupings or not sheet.combined else set()
    if adding or not sheet.asked & columns:
        sheet.asked |= shown & columns
    return dropped_by(sheet)
