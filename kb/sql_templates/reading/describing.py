"""What was understood, for a person and for a program."""

from decimal import Decimal

from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates.filling import Filling, Value
from kb.sql_templates.reading.periods import spell
from kb.sql_templates.reading.reader import Reader, reader_for
from kb.sql_templates.reading.wording import label, listed, plain
from kb.sql_templates.template import ParameterType

_OPERATORS = {">": "over", ">=": "at least", "<": "under", "<=": "at most", "<>": "not", "not in": "not"}


def describe(scope: Scope, revision: Revision, filling: Filling) -> str:
    """Such as "Units by product · NSW · 1 to 30 November 2026"."""
    reader = reader_for(scope, revision)
    vocabulary = reader.vocabulary
    measures = [vocabulary.titles[output.name] for output in vocabulary.measures if output.name not in filling.dropped]
    groupings = [label(output.name) for output in vocabulary.groupings if output.name not in filling.dropped]
    if measures:
        title = listed(measures) + (f" by {listed(groupings)}" if groupings else "")
    else:
        title = listed([label(each.name) for each in vocabulary.shape.outputs if each.name not in filling.dropped])
    values = sorted(filling.values, key=lambda value: (value.period is not None, value.number is not None))
    parts = [title[:1].upper() + title[1:], *vocabulary.stated, *(_said(reader, value) for value in values)]
    if vocabulary.shape.limit is not None:
        parts.append(_limit(reader, Decimal(vocabulary.shape.limit)))
    if vocabulary.parameters(ParameterType.PERIOD) and not any(value.period for value in values):
        parts.append("all time")
    return " · ".join(parts)


def _limit(reader: Reader, count: Decimal) -> str:
    vocabulary, ordering = reader.vocabulary, reader.vocabulary.shape.ordering
    if ordering and ordering.descending:
        return f"top {plain(count)}"
    by_measure = ordering is not None and any(ordering.output == measure.name for measure in vocabulary.measures)
    return f"{'bottom' if by_measure else 'first'} {plain(count)}"


def _said(reader: Reader, value: Value) -> str:
    vocabulary = reader.vocabulary
    use, template = vocabulary.shape.parameters[value.name], vocabulary.template
    kind = template.parameters[value.name].type
    alike = [each for each in template.parameters.values() if each.type == kind]
    operator = _OPERATORS.get(use.operator or "", "")
    if value.period:
        return f"{label(value.name)} {spell(value.period)}" if len(alike) > 1 else spell(value.period)
    if value.number is None:
        shared = sum(not names.values.isdisjoint(value.texts) for names in reader.setting.names.values()) > 1
        return " ".join(filter(None, [label(value.name) if shared else "", operator, listed(value.texts)]))
    if use.in_limit:
        return _limit(reader, value.number)
    return " ".join(filter(None, [label(use.output or value.name), operator, plain(value.number)]))


def parameters(filling: Filling) -> dict[str, str | int | float | list[str]]:
    """Ready for JSON, under the names that the SQL binds: a period's end is the day after its last."""
    bound: dict[str, str | int | float | list[str]] = {}
    for value in filling.values:
        if value.period:
            bound[f"{value.name}_start"] = value.period.start.isoformat()
            bound[f"{value.name}_end"] = value.period.end.isoformat()
        elif value.number is not None:
            bound[value.name] = _number(value.number)
        else:
            bound[value.name] = value.texts[0] if len(value.texts) == 1 else list(value.texts)
    return bound


def _number(number: Decimal) -> int | float:
    return int(number) if number == number.to_integral_value() else float(number)
