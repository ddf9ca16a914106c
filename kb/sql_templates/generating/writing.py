"""The SQL of a rule-made template, as an analyst would write it."""

import re
from collections.abc import Sequence

from sqlglot.dialects import MySQL, Postgres, SQLite

from kb.sql_templates.dialects import table_parts
from kb.sql_templates.generating.schema import Path
from kb.sql_templates.generating.subjects import Grouping, Measure, Subject, noun
from kb.sql_templates.layer import Engine

_KEYWORDS = {
    word.lower()
    for words in (*(each.Tokenizer.KEYWORDS for each in (MySQL, Postgres, SQLite)), MySQL.Generator.RESERVED_KEYWORDS)
    for word in words
} | {"user", "transaction", "do", "plan", "action", "symmetric", "placing", "variadic", "authorization"}
_MONTH = {
    Engine.SQLITE: "strftime('%Y-%m', {})",
    Engine.POSTGRESQL: "to_char({}, 'YYYY-MM')",
    Engine.MYSQL: "DATE_FORMAT({}, '%Y-%m')",
}


def output_name(part: Grouping | Measure) -> str:
    averaged = isinstance(part, Measure) and part.function == "AVG"
    return ("average_" if averaged else "") + part.name.replace(" ", "_")


def parameter_names(filters: Sequence[Grouping]) -> dict[str, Grouping]:
    """A parameter's name is ASCII, whatever its column's is."""
    named = {}
    for number, grouping in enumerate(filters, 1):
        name = output_name(grouping)
        usable = re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name) and not re.fullmatch(r"n|period(_start|_end)?", name)
        named[name if usable else f"filter_{number}"] = grouping
    return named


def quote(name: str, engine: Engine) -> str:
    plain = r"[a-z_][a-z0-9_]*" if engine == Engine.POSTGRESQL else r"[A-Za-z_][A-Za-z0-9_]*"
    if re.fullmatch(plain, name) and name.lower() not in _KEYWORDS:
        return name
    mark = "`" if engine == Engine.MYSQL else '"'
    return mark + name.replace(mark, mark * 2) + mark


def table_sql(table: str, engine: Engine) -> str:
    schema, name = table_parts(table, engine)
    return ".".join(quote(part, engine) for part in (None if engine == Engine.SQLITE else schema, name) if part)


def select(
    subject: Subject,
    engine: Engine,
    measures: Sequence[Measure],
    shown: Sequence[Grouping],
    filters: Sequence[Grouping],
    *,
    monthly: bool = False,
    ranked: bool = False,
) -> str:
    used = [*shown, *filters, *filter(None, [subject.date])]
    # A LEFT JOIN keeps a row that points at nothing in the totals. A row filter and a ranking need the row pointed at.
    inner = [*subject.confined_by, *(each.path for each in shown if ranked)]
    aliases, tables = _tables(subject, engine, [*inner, *(each.path for each in used)], inner)

    def column(path: Path, name: str) -> str:
        return f"{aliases[path]}.{quote(name, engine)}"

    def of(grouping: Grouping) -> str:
        return column(grouping.path, grouping.place[1])

    outputs = {output_name(each): of(each) for each in shown}
    groups = [column(each.path, name) for each in shown for name in dict.fromkeys([each.key, each.place[1]]) if name]
    conditions = [f"{of(each)} IN (:{name})" for name, each in parameter_names(filters).items()]
    if subject.date:
        conditions.append(f"{of(subject.date)} >= :period_start AND {of(subject.date)} < :period_end")
        if monthly:
            outputs = {"month": _MONTH[engine].format(of(subject.date))} | outputs
            groups.insert(0, outputs["month"])
    order = list(outputs.values())
    for measure in measures:
        outputs[output_name(measure)] = f"{measure.function}({column((), measure.column) if measure.column else '*'})"
    if ranked:
        last = " NULLS LAST" if engine == Engine.POSTGRESQL else ""
        order.insert(0, f"{quote(output_name(measures[0]), engine)} DESC{last}")
    selected = [sql if sql.endswith(f".{name}") else f"{sql} AS {quote(name, engine)}" for name, sql in outputs.items()]
    lines = [
        "SELECT " + ",\n       ".join(selected),
        *tables,
        "WHERE " + "\n  AND ".join(conditions) if conditions else "",
        "GROUP BY " + ", ".join(groups) if groups else "",
        "ORDER BY " + ", ".join(order) if order else "",
        "LIMIT :n" if ranked else "",
    ]
    return "\n".join(filter(None, lines))


def _tables(
    subject: Subject, engine: Engine, paths: list[Path], inner: list[Path]
) -> tuple[dict[Path, str], list[str]]:
    aliases: dict[Path, str] = {}

    def named(path: Path, table: str) -> str:
        initials = re.sub(r"[^a-z]", "", "".join(word[0] for word in noun(table).split())) or "t"
        free = initials not in aliases.values() and initials not in _KEYWORDS
        aliases[path] = initials if free else f"{initials}{len(aliases) + 1}"
        return f"{table_sql(table, engine)} AS {aliases[path]}"

    lines = [f"FROM {named((), subject.table)}"]
    for path in dict.fromkeys(whole[:hops] for whole in paths for hops in range(1, len(whole) + 1)):
        join = path[-1]
        kind = "JOIN" if any(each[: len(path)] == path for each in inner) else "LEFT JOIN"
        table = named(path, join.one[0])
        one, many = quote(join.one[1], engine), quote(join.many[1], engine)
        lines.append(f"{kind} {table} ON {aliases[path]}.{one} = {aliases[path[:-1]]}.{many}")
    return aliases, lines
