"""Puts timestamps in the agent's zone where the database's session cannot. PostgreSQL's always can."""

from sqlglot import exp

from kb.sql_templates.engines import offsets, sqlite
from kb.sql_templates.failures import Refused
from kb.sql_templates.layer import Engine

NEED_ZONE_TABLES = ("convert_tz", "from_unixtime", "unix_timestamp")


def local(column: exp.Column, zone: str, engine: Engine) -> exp.Expr:
    """The column as the clocks of the zone show it, under its own name."""
    if engine == Engine.SQLITE:
        value = _call(sqlite.IN_ZONE, column)
    else:
        changes = offsets.changes(zone)
        # Each list is one node, so that it takes one line where the SQL is shown.
        starts = exp.Var(this=", ".join(map(str, (0, *changes))))
        shifts = exp.Var(this=", ".join(f"'{offsets.offset_at(zone, second)}'" for second in (0, *changes)))
        shift = _call("ELT", _call("INTERVAL", _call("UNIX_TIMESTAMP", column.copy()), starts), shifts)
        value = _call("CONVERT_TZ", column, exp.Var(this="@@session.time_zone"), shift)
    return exp.Alias(this=value, alias=column.this.copy())


def refuse_conversions(query: exp.Query) -> None:
    """Without zone tables, these give NULL or are an hour out for half of the year."""
    for call in query.find_all(exp.Anonymous):
        if call.name.lower() in NEED_ZONE_TABLES:
            raise Refused(f"{call.name} needs the server's time zone tables. Load them with mysql_tzinfo_to_sql.")


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=list(arguments))
