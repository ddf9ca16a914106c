"""Running a template that is not approved, for the analyst who writes it or the reviewer who judges it.

Only the published layer is ever read, so a draft of a source opens no column and lifts no row filter.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal, InvalidOperation
from itertools import zip_longest

from django.db import transaction
from django.utils import timezone

from kb.accounts.models import Role, User
from kb.audit.chain import record
from kb.audit.models import Happening
from kb.errors import Forbidden, Invalid, Problem
from kb.review import kinds
from kb.review.agents import Agent, AgentSettings, agents_for
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates import gate, typed_text
from kb.sql_templates.checking import check, explained
from kb.sql_templates.database import database_of
from kb.sql_templates.execution import fill
from kb.sql_templates.filling import Filling, Origin, Period, Value
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.reading.lexicon import FILLER, means_all_time
from kb.sql_templates.reading.lookup import index_names, values_called
from kb.sql_templates.reading.periods import ALL_TIME, find_periods, spell
from kb.sql_templates.reading.words import words_of
from kb.sql_templates.resolution import resolve
from kb.sql_templates.template import Parameter, ParameterType, TemplateContent
from kb.sql_templates.values import visible_values

PREVIEWERS = (Role.ANALYST, Role.REVIEWER)
MOST_ROWS = 20
MOST_VALUES = 50
VALUES_OFFERED = 5


@dataclass(frozen=True)
class Trial:
    """A template, with the published source that this person may try it on."""

    template: TemplateContent
    source: Revision
    scope: Scope

    @property
    def layer(self) -> SourceContent:
        return self.source.read(SourceContent)


@dataclass(frozen=True)
class Cell:
    text: str
    number: bool


@dataclass(frozen=True)
class Preview:
    settings: list[str]
    columns: tuple[str, ...]
    rows: list[list[Cell]]
    truncated: bool
    filters: list[str]  # how the person's row filters narrowed it
    zone: str
    sql: str

    @property
    def headings(self) -> list[tuple[str, bool]]:
        """Each column's name, and whether it holds numbers."""
        return [(name, any(row[i].number for row in self.rows)) for i, name in enumerate(self.columns)]


def trial_for(person: User, template: TemplateContent, key: str = "") -> Trial:
    """Raises a Problem that says why there can be none. `key` is the template's, if it has one."""
    if not person.has_role(*PREVIEWERS):
        raise Forbidden("Only an analyst or a reviewer can preview rows.")
    sources = Revision.objects.of(kinds.SOURCE, template.source).visible_to(person).select_related("item")
    if (source := sources.live().first()) is None:
        raise Problem(
            "A preview reads only what a reviewer has approved, and this data source has no published version "
            "that you may read. Have the source approved first."
        )
    layer = source.read(SourceContent)
    try:
        check(template, layer)
    except Invalid as error:
        upcoming = sources.upcoming(kinds.SOURCE, template.source)
        if upcoming is None or upcoming == source:
            raise
        check(template, upcoming.read(SourceContent))
        raise Problem(
            "This relies on a change to the data source that no reviewer has approved yet, and a preview reads only "
            f"the published version. In that version: {error.message}"
        ) from None
    groups = tuple(person.groups.values_list("name", flat=True))
    return Trial(template, source, Scope(_agent(person, template, key), person, groups, timezone.now()))


def read_values(trial: Trial, typed: Mapping[str, str]) -> tuple[Value, ...]:
    """An empty box takes its default. Raises Invalid, with the parameter's name as the field."""
    values = []
    for name, parameter in trial.template.parameters.items():
        words = typed.get(name, "").strip() or ("" if parameter.default is None else str(parameter.default))
        if not words and not parameter.optional:
            raise Invalid(name, f"Give a trial value for {name}: it is required, and has no default.")
        if not words:
            continue
        value = Value(name=name, origin=Origin.QUESTION)
        try:
            if parameter.type == ParameterType.PERIOD:
                values.append(value.model_copy(update={"period": _period(words, trial.scope)}))
            elif parameter.numeric:
                values.append(value.model_copy(update={"number": _number(words, parameter)}))
            else:
                with explained(name):
                    values.append(value.model_copy(update={"texts": _texts(words, parameter.column or "", trial)}))
        except ValueError as error:
            raise Invalid(name, f"{name}: {error}") from None
    return tuple(values)


def preview(trial: Trial, filling: Filling) -> Preview:
    """Raises Invalid, with the cause that an asker would be spared."""
    template, layer, scope = trial.template, trial.layer, trial.scope
    with explained("sql"):
        tree, bindings = fill(template, trial.source, filling)
        tables = dict.fromkeys(name for _, name in resolve(tree, layer).tables)
        zone = scope.agent.settings.timezone
        outcome = gate.execute(
            database_of(trial.source), tree, bindings, attributes=scope.asker.attributes, most_rows=MOST_ROWS, zone=zone
        )
    with transaction.atomic():
        record(Happening.PREVIEWED, actor=scope.asker, subject=trial.source)
    named = zip_longest(outcome.rows.columns, outcome.units[: len(outcome.rows.columns)], fillvalue="")
    return Preview(
        said(filling),
        tuple(f"{name} ({unit})" if unit else name for name, unit in named),
        [list(map(_cell, row)) for row in outcome.rows.rows],
        outcome.truncated,
        [note for table in tables if (note := _row_filter(table, layer, scope.asker))],
        zone,
        outcome.sql,
    )


def said(filling: Filling) -> list[str]:
    parts = []
    for value in filling.values:
        words = spell(value.period) if value.period else ", ".join(value.texts) or f"{value.number:f}"
        parts.append(f"{value.name}: {words}{' (default)' if value.origin == Origin.DEFAULT else ''}")
    return [*parts, *(f"without the column {name}" for name in filling.dropped)]


def _agent(person: User, template: TemplateContent, key: str) -> Agent:
    """Whose calendar to go by: an agent with the template, or else with its source, or else a plain one in UTC."""
    agents = agents_for(person)
    for kind, wanted in ((kinds.TEMPLATE, key), (kinds.SOURCE, template.source)):
        for agent in agents:
            if wanted in agent.settings.bundle.get(kind, []):
                return agent
    return Agent("", 0, 0, AgentSettings(name="Preview"))


def _period(words: str, scope: Scope) -> Period:
    if means_all_time(" ".join(word.text for word in words_of(words))):
        return ALL_TIME
    # In a question, "from March" means in March. Here it is the other half of "up to March".
    if re.match(r"from\b(?!.*\b(?:to|until|till|through|onwards?)\b)", words, re.IGNORECASE):
        words += " onwards"
    settings = scope.agent.settings
    mentions = find_periods(words, scope.today, settings.fiscal_year_starts, day_first=settings.day_first)
    if len(mentions) == 1 and len(mentions[0].choices) == 1:
        rest = [word.text for word in words_of(words) if not mentions[0].start <= word.start < mentions[0].end]
        if FILLER.issuperset(rest):
            return mentions[0].choices[0]
    raise ValueError(f"“{words}” is not one clear period. Try “last month”, “2025” or “1 March 2025 to 15 April 2025”.")


def _number(words: str, parameter: Parameter) -> Decimal:
    try:
        number = Decimal(words)
    except InvalidOperation:
        raise ValueError(f"“{words}” is not a number. Write digits, such as 1500 or 2.5.") from None
    if not parameter.admits(number) or number.adjusted() < -30:
        raise ValueError(f"{words} is not a {parameter.type.label.lower()} within this parameter's limits.")
    return number


def _texts(words: str, path: str, trial: Trial) -> tuple[str, ...]:
    """Looks only among the person's own rows, so that a value in other rows is like one that does not exist."""
    visible = visible_values(trial.scope, trial.source, path)
    typed = [words] if words in visible else typed_text.read_names(words)
    if not 0 < len(typed) <= MOST_VALUES:
        raise ValueError(f"Give from 1 to {MOST_VALUES} values, with semicolons between them.")
    if set(typed).issubset(visible):
        return tuple(dict.fromkeys(typed))
    column = trial.layer.column(path)
    names = index_names(visible, column.values if column else {})
    texts = []
    for each in typed:
        if len(found := values_called(names, each)) != 1:
            table, _ = trial.layer.place(path) or ("", "")
            offered = f"Try {typed_text.write_names((found or visible)[:VALUES_OFFERED])}." if visible else ""
            notes = [f"“{each}” is not one value of {path} in the rows that you may read.", offered]
            raise ValueError(" ".join(filter(None, [*notes, _row_filter(table, trial.layer, trial.scope.asker)])))
        texts.append(found[0])
    return tuple(dict.fromkeys(texts))


def _row_filter(table: str, layer: SourceContent, person: User) -> str:
    if (rule := layer.tables[table].row_filter) is None:
        return ""
    if held := person.attribute(rule.attribute):
        return f"You see only the rows of {table} for your own “{rule.attribute}”: {', '.join(held)}."
    return (
        f"You see no rows of {table}: they are filtered by “{rule.attribute}”, and you have no value for that. "
        "An admin can give you one."
    )


def _cell(value: object) -> Cell:
    if isinstance(value, bool):
        return Cell("Yes" if value else "No", number=False)
    if isinstance(value, int | float | Decimal):
        return Cell(format(value, {float: ".15g", Decimal: "f"}.get(type(value), "")), number=True)
    if isinstance(value, date | time):
        return Cell(value.isoformat(), number=False)
    return Cell("" if value is None else value.hex() if isinstance(value, bytes) else str(value), number=False)
