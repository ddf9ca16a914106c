"""The code check of a filling. It trusts nothing about whoever made the plan."""

import re
from collections import Counter

from kb.language.text import fold
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates.filling import Filling, Origin, Value
from kb.sql_templates.reading.completing import value_from
from kb.sql_templates.reading.lookup import find_typos, values_called
from kb.sql_templates.reading.quantities import find_quantities
from kb.sql_templates.reading.reader import Reader, reader_for
from kb.sql_templates.reading.wording import label
from kb.sql_templates.reading.words import words_of
from kb.sql_templates.template import ParameterType


def check_filling(scope: Scope, revision: Revision, filling: Filling, question: str) -> str | None:
    """What is wrong with the filling, or None.

    A value from the conversation or a workflow is checked for its type and range; the caller vouches for its origin.
    """
    return fault_in(reader_for(scope, revision), filling, question)


def fault_in(reader: Reader, filling: Filling, question: str) -> str | None:
    template = reader.template
    given = Counter(value.name for value in filling.values)
    for value in filling.values:
        if value.name not in template.parameters or given[value.name] > 1:
            return f"The plan sets “{value.name}” twice, or the template has no such parameter."
        if fault := _invalid(reader, value) or _untraced(reader, value, question):
            return f"The {label(value.name)} {fault}."
    for name, parameter in template.parameters.items():
        if not parameter.optional and name not in given:
            return f"The plan gives no {label(name)}."
    if kept := [name for name in filling.dropped if name not in template.droppable]:
        return f"The column “{kept[0]}” may not be left out."
    if {output.name for output in reader.vocabulary.shape.outputs} <= set(filling.dropped):
        return "The plan leaves out every column."
    return None


def _invalid(reader: Reader, value: Value) -> str | None:
    parameter = reader.template.parameters[value.name]
    held = (bool(value.texts), value.period is not None, value.number is not None)
    if held != (parameter.type == ParameterType.VALUE, parameter.type == ParameterType.PERIOD, parameter.numeric):
        return "is not of its parameter's type"
    if value.period and value.period.start >= value.period.end:
        return "ends before it starts"
    if value.number is not None and not parameter.admits(value.number):
        return "is out of range"
    if len(value.texts) > 1 and not reader.vocabulary.shape.parameters[value.name].several:
        return "takes one value only"
    if any(text not in reader.setting.names[value.name].values for text in value.texts):
        return "is not a value of its column"
    return None


def _untraced(reader: Reader, value: Value, question: str) -> str | None:
    if value.origin == Origin.DEFAULT:
        default = reader.template.parameters[value.name].default
        approved = None if default is None else value_from(reader, value.name, default, Origin.DEFAULT)
        return None if approved and _content(approved) == _content(value) else "is not the approved default"
    if value.origin != Origin.QUESTION:
        return None
    if not value.words or not all(_stands_in(words, question) for words in value.words):
        return "does not come from the question's words"
    return None if _follows_from_its_words(reader, value, question) else "is not what the question's words say"


def _stands_in(words: str, question: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(fold(words))}(?![^\W_])", fold(question)))


def _content(value: Value) -> object:
    return frozenset(value.texts), value.period, value.number


def _follows_from_its_words(reader: Reader, value: Value, question: str) -> bool:
    if value.texts:
        meant = [_meant(reader, value.name, words) for words in value.words]
        return all(len(each) == 1 for each in meant) and {each[0] for each in meant} == set(value.texts)
    if value.number is not None and not find_quantities(value.words[0]):
        # A noun in the singular stands for a limit of one.
        again = reader.read(question).values.get(value.name)
    else:
        again = value_from(reader, value.name, list(value.words), Origin.QUESTION)
    return again is not None and _content(again) == _content(value)


def _meant(reader: Reader, name: str, typed: str) -> list[str]:
    names, visible = reader.setting.names[name], reader.setting.visible
    if found := values_called(names, typed):
        return list(found) if len(found) == 1 else visible(name, found) or [found[0]]
    words = words_of(typed)
    hits = find_typos(names, words, set(range(len(words))), set())
    return visible(name, [value for hit in hits if hit.end - hit.first == len(words) for value in hit.values])
