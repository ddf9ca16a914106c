"""Candidates by rule. A table gives its totals, a trend and rankings, which no question can take for one another."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest

from kb.sql_templates.database import Database
from kb.sql_templates.dialects import parse
from kb.sql_templates.failures import Refused, TimedOut
from kb.sql_templates.gate import Unfiltered, execute
from kb.sql_templates.generating.candidates import Candidate
from kb.sql_templates.generating.schema import Place, Schema
from kb.sql_templates.generating.subjects import Grouping, Measure, Subject, noun, plural, subject_of
from kb.sql_templates.generating.writing import output_name, parameter_names, quote, select, table_sql
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.reading.wording import listed
from kb.sql_templates.template import Parameter, ParameterType, TemplateContent

MOST_RANKINGS = 2  # for each table


def by_rule(source: str, database: Database, schema: Schema, tables: Sequence[str]) -> list[Candidate]:
    """Best first: every table's totals come before any table's trend. They are yet to be vetted."""
    subjects = [subject_of(schema, table, partial(_holds_dates, database)) for table in tables]
    subjects.sort(key=lambda each: (-_sums(each), each.date is None, -len(each.groupings), each.table))
    each_table = [list(_candidates(source, schema.layer, subject)) for subject in subjects]
    return [candidate for candidate in chain.from_iterable(zip_longest(*each_table)) if candidate]


def _sums(subject: Subject) -> int:
    return sum(1 + len(measure.synonyms) for measure in subject.measures if measure.function == "SUM")


def _holds_dates(database: Database, place: Place) -> bool:
    """SQLite compares dates as text, so a period would silently miss those written as 31/01/2026 or as numbers."""
    engine = database.layer.engine
    if engine != Engine.SQLITE:
        return True
    column, digit = f"t.{quote(place[1], engine)}", "[0-9]"
    pattern = f"{digit * 4}-{digit * 2}-{digit * 2}*"
    sql = f"SELECT 1 FROM {table_sql(place[0], engine)} AS t WHERE {column} <> '' AND NOT {column} GLOB '{pattern}'"
    try:
        return not execute(database, parse(sql, engine), {}, attributes=Unfiltered.EVERY_ROW, most_rows=1).rows.rows
    except (Refused, TimedOut):
        return False


def _candidates(source: str, layer: SourceContent, subject: Subject) -> Iterator[Candidate]:
    measures, groupings, main = subject.measures, subject.groupings, subject.measures[0]
    fixed = [subject.currency] if subject.currency else []
    spare = [output_name(each) for each in measures] if len(measures) > 1 else []
    figures = listed([_figure(each) for each in measures])

    def candidate(
        title: str, sql: str, questions: list[str], filters: Sequence[Grouping], drops: list[str]
    ) -> Candidate:
        parameters = {
            name: Parameter(type=ParameterType.VALUE, column=".".join(each.place), optional=True)
            for name, each in parameter_names(filters).items()
        }
        if subject.date:
            parameters["period"] = Parameter(type=ParameterType.PERIOD, optional=True)
        if sql.endswith("LIMIT :n"):
            parameters["n"] = Parameter(type=ParameterType.INTEGER, default=10, min=1, max=100)
        template = TemplateContent(
            source=source,
            questions=list(dict.fromkeys(map(_capital, questions))),
            description=f"{_capital(title)}. {_notes(subject)}",
            sql=sql,
            parameters=parameters,
            droppable=drops,
        )
        return Candidate(title=_capital(title), template=template)

    # A name is grouped with its key, which could not be dropped while another column of its table is shown.
    paths = [each.path for each in [*fixed, *groupings]]
    apart = [each for each in groupings if each.key and paths.count(each.path) > 1]
    shown = [each for each in groupings if each not in apart]
    yield candidate(
        f"{figures} by {listed([each.name for each in shown])}" if shown else figures,
        select(subject, layer.engine, measures, [*fixed, *shown], groupings),
        _asking_totals(layer, subject, shown),
        groupings,
        [*map(output_name, shown), *spare],
    )
    if subject.date:
        yield candidate(
            f"{figures} by month",
            select(subject, layer.engine, measures, fixed, groupings, monthly=True),
            [
                *(f"{_figure(each)} by month this year" for each in measures),
                f"Show the monthly {_figure(main)} for last year",
            ],
            groupings,
            spare,
        )
    for entity in apart:
        filters = [each for each in groupings if each != entity]
        yield candidate(
            f"{figures} by {entity.name}",
            select(subject, layer.engine, measures, [*fixed, entity], filters),
            [f"{_figure(each)} by {entity.name}{' this year' if subject.date else ''}" for each in measures],
            filters,
            spare,
        )
    if fixed or main.function == "AVG":
        return
    for ranked in sorted(groupings, key=lambda each: not each.entity)[:MOST_RANKINGS]:
        filters = [each for each in groupings if each != ranked]
        many, when = plural(ranked.name), " last year" if subject.date else ""
        most = f"most {main.name}" if main.function == "COUNT" else f"highest {main.name}"
        yield candidate(
            f"top {many} by {_figure(main)}",
            select(subject, layer.engine, [main], [ranked], filters, ranked=True),
            [
                f"What are the top 5 {many} by {_figure(main)}{when}?",
                f"Which {ranked.name} {'had' if when else 'has'} the {most}{when}?",
                *(f"Top 10 {many} by {name}" for name in main.synonyms[:1]),
            ],
            filters,
            [],
        )


def _asking_totals(layer: SourceContent, subject: Subject, shown: Sequence[Grouping]) -> list[str]:
    def ask(measure: Measure, which: str = "", when: str = "last month") -> str:
        when = f" {when}" if subject.date else ""
        if measure.function == "COUNT":
            return f"How many {measure.name} {'were' if when else 'are'} there{which}{when}?"
        many = measure.name.endswith("s") and measure.function == "SUM"
        verb = ("were" if many else "was") if when else ("are" if many else "is")
        return f"What {verb} the {'total ' if measure.function == 'SUM' else ''}{_figure(measure)}{which}{when}?"

    main = subject.measures[0]
    questions = [ask(measure) for measure in subject.measures]
    names = [_figure(main), *(main.synonyms if main.function == "SUM" else ())]
    for number, grouping in enumerate(shown):
        when = (" this year", " last quarter")[number % 2] if subject.date else ""
        questions.append(f"{names[number % len(names)]} by {grouping.name}{when}")
    if subject.confined_by or layer.tables[subject.table].row_filter:
        return questions
    for grouping in subject.groupings:
        table = layer.tables[grouping.place[0]]
        # Everyone who may use a template sees its examples, whichever rows are theirs.
        if (values := table.columns[grouping.place[1]].values) and not table.row_filter:
            value = min(values)
            return [*questions, ask(main, f" for {next(iter(values[value]), value)}", "last year")]
    return questions


def _figure(measure: Measure) -> str:
    return {"SUM": "", "AVG": "average ", "COUNT": "number of "}[measure.function] + measure.name


def _notes(subject: Subject) -> str:
    notes = [f"From the {subject.name}" + (f", with periods by “{subject.date.name}”." if subject.date else ".")]
    if owners := list(dict.fromkeys(noun(path[-1].one[0]) for path in subject.confined_by)):
        notes.append(f"It covers only those whose {listed(owners)} the asker may see.")
    return " ".join(notes)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
