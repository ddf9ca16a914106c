"""What a template's SQL does, read from its syntax tree, for the code that matches questions to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from sqlglot import exp

from kb.sql_templates import conditions, dialects
from kb.sql_templates.fields import Resolution
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.resolution import resolve
from kb.sql_templates.template import TemplateContent

OPERATORS: dict[type[exp.Expr], str] = {
    exp.EQ: "=",
    exp.NullSafeEQ: "=",
    exp.NEQ: "<>",
    exp.NullSafeNEQ: "<>",
    exp.GT: ">",
    exp.GTE: ">=",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.In: "in",
    exp.Like: "like",
    exp.ILike: "like",
}
MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
NEGATED = {"=": "<>", "<>": "=", ">": "<=", ">=": "<", "<": ">=", "<=": ">", "in": "not in", "like": "not like"}


@dataclass(frozen=True)
class Output:
    name: str
    grouping: bool
    aggregates: tuple[str, ...]  # in lower case: sum, count, avg, min, max…
    grain: str | None  # year, quarter, month, week, day, weekday or hour
    columns: tuple[str, ...]  # "table.column", as the layer spells them


@dataclass(frozen=True)
class Comparison:
    """Reads as `what is compared` `operator` `the parameter`, whichever way round the SQL has it."""

    operator: str  # =, <>, <, <=, >, >=, in, not in, like or not like
    columns: tuple[str, ...]
    aggregates: tuple[str, ...]
    output: str | None  # the output column that shows what is compared


@dataclass(frozen=True)
class Use:
    """How the SQL uses one parameter. `operator`, `columns` and `output` sum up its comparisons."""

    name: str
    several: bool
    in_limit: bool
    comparisons: tuple[Comparison, ...]

    @property
    def operator(self) -> str | None:
        return self.comparisons[0].operator if self.comparisons else None

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for each in self.comparisons for column in each.columns))

    @property
    def output(self) -> str | None:
        return next((each.output for each in self.comparisons if each.output), None)


@dataclass(frozen=True)
class Ordering:
    output: str | None  # None when the first key is not shown
    columns: tuple[str, ...]
    descending: bool


@dataclass(frozen=True)
class Shape:
    outputs: tuple[Output, ...]
    parameters: Mapping[str, Use]
    ordering: Ordering | None
    tables: tuple[str, ...]
    limit: int | None = None  # a LIMIT that is written as a number


def shape_of(template: TemplateContent, source: SourceContent) -> Shape:
    """Raises Refused for SQL that the gate would not pass."""
    return _shape(template.model_dump_json(), source.model_dump_json())


@lru_cache(maxsize=1024)
def _shape(template_json: str, source_json: str) -> Shape:
    template = TemplateContent.model_validate_json(template_json)
    source = SourceContent.model_validate_json(source_json)
    tree = dialects.parse(template.sql, source.engine)
    resolution = resolve(tree, source)
    outputs = []
    for field in resolution.outputs:
        name = next((name for name in template.droppable if name.lower() == field.name.lower()), None)
        # Dropping a column that an inner query grouped by would merge no rows.
        grouping = field.grouping or (field.grouped_within and name is None)
        outputs.append(Output(name or field.name, grouping, field.aggregates, field.grain, field.columns))
    uses = {}
    for name, parameter in template.parameters.items():
        places = conditions.places(tree, parameter.placeholders(name))
        uses[name] = Use(
            name,
            several=bool(places) and all(map(conditions.takes_several, places)),
            in_limit=any(isinstance(place.parent, exp.Limit | exp.Fetch) for place in places),
            comparisons=tuple(filter(None, (_comparison(place, resolution, outputs) for place in places))),
        )
    limit = conditions.row_count(tree)
    return Shape(
        tuple(outputs),
        uses,
        _ordering(tree, resolution, outputs),
        tuple(dict.fromkeys(name for _, name in resolution.tables)),
        int(limit.name) if isinstance(limit, exp.Literal) and limit.name.isdecimal() else None,
    )


def _comparison(place: exp.Expr, resolution: Resolution, outputs: list[Output]) -> Comparison | None:
    side = place
    while side.parent and not isinstance(side.parent, (*OPERATORS, exp.Between, exp.Query)):
        side = side.parent
    test = side.parent
    if isinstance(test, exp.Between) and side.arg_key != "this":
        operator, other = ">=" if side.arg_key == "low" else "<=", test.this
    elif test is None or type(test) not in OPERATORS:
        return None
    elif side.arg_key == "this":
        operator = MIRRORED.get(OPERATORS[type(test)], OPERATORS[type(test)])
        other = test.args.get("expression") or test
    else:
        operator, other = OPERATORS[type(test)], test.this
    above = test.parent
    while isinstance(above, exp.Paren | exp.Escape):
        above = above.parent
    if isinstance(above, exp.Not) != bool(test.args.get("negate")):
        operator = NEGATED[operator]
    field = resolution.describe(other)
    return Comparison(operator, field.columns, field.aggregates, _shown_as(other, resolution, outputs))


def _ordering(tree: exp.Query, resolution: Resolution, outputs: list[Output]) -> Ordering | None:
    if not (order := tree.args.get("order")):
        return None
    first = order.expressions[0]
    columns = resolution.describe(first.this).columns
    return Ordering(_shown_as(first.this, resolution, outputs), columns, bool(first.args.get("desc")))


def _shown_as(node: exp.Expr, resolution: Resolution, outputs: list[Output]) -> str | None:
    meaning = resolution.describe(node).meaning
    shown = zip(outputs, resolution.outputs, strict=True)
    return next((output.name for output, field in shown if field.meaning == meaning), None)
