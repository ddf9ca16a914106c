"""Turns an account into a reading: defaults, drops, and what to tell the asker."""

from collections.abc import Collection
from decimal import Decimal

from kb.sql_templates.filling import Filling, Origin, Value
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.arguments import joined
from kb.sql_templates.reading.lookup import values_called
from kb.sql_templates.reading.periods import ALL_TIME
from kb.sql_templates.reading.quantities import find_quantities
from kb.sql_templates.reading.reader import Reader
from kb.sql_templates.reading.result import Fit, Reading
from kb.sql_templates.reading.sheet import Sheet
from kb.sql_templates.reading.wording import label, listed, request
from kb.sql_templates.reading.words import words_of
from kb.sql_templates.template import ParameterType

Preset = str | int | float | list[str]


def value_from(reader: Reader, name: str, given: Preset, origin: Origin) -> Value | None:
    """Reads words that are a value and nothing else, such as a default. None if they are not a valid one."""
    parameter, setting = reader.template.parameters[name], reader.setting
    words = tuple(map(str, given)) if isinstance(given, list) else (str(given),)
    if not words or (len(words) > 1 and not reader.vocabulary.shape.parameters[name].several):
        return None
    if parameter.type == ParameterType.VALUE:
        found = [values_called(setting.names[name], each) for each in words]
        texts = tuple(dict.fromkeys(each[0] for each in found if len(each) == 1))
        return Value(name=name, origin=origin, words=words, texts=texts) if {*map(len, found)} == {1} else None
    if parameter.type == ParameterType.PERIOD:
        if lexicon.means_all_time(" ".join(word.text for word in words_of(words[0]))):
            return Value(name=name, origin=origin, words=words, period=ALL_TIME)
        mentions = setting.periods(words[0])
        period = joined([mention.choices[0] for mention in mentions if len(mention.choices) == 1])
        clear = all(len(mention.choices) == 1 for mention in mentions)
        rest = [word for word in words_of(words[0]) if not any(m.start <= word.start < m.end for m in mentions)]
        clear = clear and all(word.text in lexicon.FILLER | lexicon.COMPARING for word in rest)
        return Value(name=name, origin=origin, words=words, period=period) if period and clear else None
    numbers = [Decimal(words[0])] if isinstance(given, int | float) else [q.value for q in find_quantities(words[0])]
    if len(numbers) != 1 or not parameter.admits(numbers[0]):
        return None
    return Value(name=name, origin=origin, words=words, number=numbers[0])


def dropped_by(sheet: Sheet) -> tuple[str, ...]:
    """A grouping stays if it is asked for. Any other column goes only if others alone are asked for."""
    vocabulary = sheet.vocabulary
    groupings = {output.name for output in vocabulary.groupings}
    columns = {output.name for output in vocabulary.shape.outputs} - groupings
    wanted = (sheet.asked & columns) - sheet.unwanted
    if not vocabulary.measures and not sheet.says({"just", "only"}):
        wanted = set()
    elif not wanted and sheet.bare and sheet.asked & groupings:
        wanted = sheet.asked
    dropped = [
        name
        for name in vocabulary.template.droppable
        if name in sheet.unwanted or (name not in sheet.asked and (name in groupings or wanted))
    ]
    return tuple(dropped) if len(dropped) < len(vocabulary.shape.outputs) else ()


def complete(reader: Reader, sheet: Sheet, dropped: Collection[str], *, strict: bool = True) -> Reading:
    """The reading, supposing that the text is meant for this template. Objections count only if it is `strict`."""
    values, doubts = [], dict(sheet.doubts)
    for name, parameter in reader.template.parameters.items():
        if name in doubts:
            continue
        if name in sheet.values:
            values.append(sheet.values[name])
        elif name in sheet.cleared and parameter.optional:
            continue
        elif name not in sheet.cleared and parameter.default is not None:
            if default := value_from(reader, name, parameter.default, Origin.DEFAULT):
                values.append(default.model_copy(update={"words": ()}))
            else:
                doubts[name] = request(name, parameter)
        elif not parameter.optional:
            doubts[name] = request(name, parameter)
    filling = Filling(values=tuple(values), dropped=tuple(dropped))
    unused = sheet.quote(place for objection in sheet.objections for place in objection.places)
    phrasing, similarity = reader.nearest(sheet.text)
    if reader.blind:
        fit, message = (
            Fit.CANNOT_HONOUR,
            "The database for this question cannot be read just now. Please try again later.",
        )
        why = "The values of its parameters could not be fetched."
    elif strict and unused:
        fit, message = Fit.CANNOT_HONOUR, _refusal(sheet, unused)
        why = f"Nothing in the template accounts for {_quoted(unused)}."
    elif doubts:
        fit, message = Fit.NEEDS_VALUE, " ".join(doubts.values())
        why = f"The words fit, but give no clear {listed([label(name) for name in doubts])}."
    else:
        fit, message, why = Fit.FITS, "", "Every word is accounted for." if strict else "Every parameter has a value."
        why = " ".join([why, *sheet.notes])
    return Reading(
        reader.revision, fit, similarity, phrasing, filling, unused, tuple(doubts), message, why, reader.blind
    )


def _quoted(unused: tuple[str, ...]) -> str:
    return listed([f"“{words if len(words) <= 80 else words[:80] + '…'}”" for words in unused[:5]])


def _refusal(sheet: Sheet, unused: tuple[str, ...]) -> str:
    if any(objection.key[0] == "write" for objection in sheet.objections):
        return "I can read figures, but I cannot change any data."
    return f"The nearest approved query cannot take {_quoted(unused)} into account, so I have no verified figure."
