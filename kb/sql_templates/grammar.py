"""The gate's first layer: one SELECT, made only of listed node types, clauses, types and functions."""

import re

from sqlglot import ErrorLevel, exp

from kb.sql_templates.failures import Refused
from kb.sql_templates.layer import Engine


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Separated(exp.Expression):
    """The last argument of MySQL's GROUP_CONCAT, with its SEPARATOR."""

    arg_types = {"this": True, "expression": True}


AGGREGATES = _words("""
    array_agg avg bool_and bool_or corr count covar_pop covar_samp every group_concat max min mode percentile_cont
    percentile_disc regr_count regr_intercept regr_r2 regr_slope std stddev stddev_pop stddev_samp string_agg sum total
    var_pop var_samp variance
""")
_EVERYWHERE = (AGGREGATES - {"std"}) | _words("""
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
    abs acos asin atan atan2 ceil ceiling cos degrees exp floor ln log log10 mod pi pow power radians round sign sin
    sqrt tan trunc
    coalesce nullif concat concat_ws date format length lower ltrim octet_length replace rtrim substr substring trim
    upper
""")
FUNCTIONS = {
    Engine.SQLITE: _EVERYWHERE
    | _words("""
        char datetime glob hex ifnull iif instr json_array_length json_extract json_group_array julianday like log2
        printf strftime time timediff typeof unicode unixepoch
    """),
    Engine.POSTGRESQL: _EVERYWHERE
    | _words("""
        age array_length array_to_string ascii btrim cardinality cbrt char_length character_length chr date_bin
        date_part date_trunc div generate_series greatest grouping initcap isfinite jsonb_array_length
        jsonb_extract_path_text justify_days justify_hours justify_interval least left lpad make_date make_interval
        make_time make_timestamp make_timestamptz md5 now regexp_count regexp_like regexp_match regexp_replace
        regexp_substr reverse right rpad split_part starts_with string_to_array strpos timezone to_char to_date
        to_number to_timestamp translate width_bucket
    """),
    # MySQL takes a name that is not built in for a stored function, so the list has no other engine's names.
    Engine.MYSQL: _words("""
        avg count group_concat max min std stddev stddev_pop stddev_samp sum var_pop var_samp variance
        cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
        abs acos asin atan atan2 ceil ceiling cos degrees exp floor ln log log10 log2 mod pi pow power radians round
        sign sin sqrt tan truncate
        coalesce greatest grouping if ifnull isnull least nullif
        ascii char_length character_length concat concat_ws elt field find_in_set format hex instr lcase left length
        locate lower lpad ltrim md5 mid octet_length regexp_instr regexp_like regexp_replace regexp_substr replace
        reverse right rpad rtrim strcmp substr substring substring_index trim ucase upper
        json_contains json_extract json_length json_unquote
        adddate addtime convert_tz curdate curtime date date_add date_format date_sub datediff day dayname dayofmonth
        dayofweek dayofyear from_days from_unixtime hour last_day makedate maketime minute month monthname now
        period_add period_diff quarter sec_to_time second str_to_date subdate subtime time time_format time_to_sec
        timediff timestamp timestampadd timestampdiff to_days unix_timestamp week weekday weekofyear year yearweek
    """),
}

_NUMBERS_AND_TEXT = _words("BIGINT CHAR DECIMAL DOUBLE FLOAT INT SMALLINT TEXT VARCHAR")
TYPES = {
    # SQLite has no DATE to cast to: CAST('2026-03-01' AS DATE) is the number 2026.
    Engine.SQLITE: _NUMBERS_AND_TEXT,
    Engine.POSTGRESQL: _NUMBERS_AND_TEXT | _words("ARRAY BOOLEAN DATE INTERVAL TIME TIMESTAMP TIMESTAMPTZ UUID"),
    Engine.MYSQL: _words("BIGINT CHAR DATE DATETIME DECIMAL DOUBLE FLOAT TEXT TIME UBIGINT"),
}

_OPERATORS = (
    *(exp.Add, exp.Sub, exp.Mul, exp.IntDiv, exp.Pow, exp.BitwiseAnd, exp.BitwiseOr, exp.And, exp.Or),
    *(exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ),
    *(exp.Glob, exp.RegexpLike, exp.RegexpILike, exp.Escape, exp.Collate, exp.Filter, exp.WithinGroup),
)
_WRAPPERS = (exp.From, exp.Where, exp.Having, exp.Paren, exp.Not, exp.Neg, exp.Pos, exp.Exists, exp.Any, exp.All)
_LEAVES = (exp.Null, exp.Star, exp.CurrentDate, exp.CurrentTime, exp.CurrentTimestamp, exp.Localtimestamp)
_SET_OPERATION = "with_ this expression distinct order limit offset"

# Each node type, with the only parts that it may have.
_PARTS: dict[type[exp.Expr], str] = {
    **dict.fromkeys(_OPERATORS, "this expression"),
    **dict.fromkeys(_WRAPPERS, "this"),
    **dict.fromkeys(_LEAVES, ""),
    **dict.fromkeys((exp.Union, exp.Intersect, exp.Except), _SET_OPERATION),
    **dict.fromkeys((exp.Like, exp.ILike, exp.SimilarTo, exp.Is), "this expression negate"),
    **dict.fromkeys((exp.Tuple, exp.Array, exp.Rollup, exp.Cube, exp.GroupingSets, exp.JSONPath), "expressions"),
    **dict.fromkeys((exp.Boolean, exp.Var, exp.Placeholder, exp.DataTypeParam, exp.JSONPathKey), "this"),
    **dict.fromkeys((exp.JSONExtract, exp.JSONExtractScalar), "this expression only_json_types scalar_only"),
    Separated: "this expression",
    exp.JSONPathRoot: "",
    exp.Select: "with_ expressions distinct from_ joins where group having windows order limit offset",
    exp.With: "expressions recursive",
    exp.CTE: "this alias materialized",
    exp.Subquery: "this alias",
    exp.Lateral: "this alias",
    exp.Values: "expressions alias",
    exp.Table: "this db alias",
    exp.TableAlias: "this columns",
    exp.Join: "this on using side kind",
    exp.Group: "expressions grouping_sets cube rollup",
    exp.Order: "this expressions",
    exp.Ordered: "this desc nulls_first",
    exp.Limit: "expression",
    exp.Offset: "expression",
    exp.Fetch: "direction count limit_options",
    exp.LimitOptions: "rows",
    exp.Distinct: "expressions on",
    exp.Window: "this partition_by order spec alias over",
    exp.WindowSpec: "kind start start_side end end_side exclude",
    exp.Alias: "this alias",
    exp.Column: "this table db",
    exp.Identifier: "this quoted",
    exp.Literal: "this is_string",
    exp.Anonymous: "this expressions",
    exp.Case: "this ifs default",
    exp.If: "this true",
    exp.In: "this expressions query",
    exp.Between: "this low high",
    exp.Div: "this expression typed safe",
    exp.Mod: "this expression typed safe",
    exp.DPipe: "this expression safe",
    exp.Cast: "this to",
    exp.DataType: "this expressions nested",
    exp.Interval: "this unit fraction_in_string",
    exp.AtTimeZone: "this zone",
    exp.Extract: "this expression zero_based_dow uses_session_timezone",
    exp.Substring: "this start length",
    exp.StrPosition: "this substr",
    exp.Trim: "this expression position",
}
ALLOWED = {node: _words(parts) for node, parts in _PARTS.items()}

_REASONS = {
    "into": "SELECT INTO writes a table. A template only reads.",
    "locks": "FOR UPDATE and FOR SHARE lock rows. A template only reads.",
    "method": "A NATURAL join changes its meaning when a column is added. Name the columns with ON or USING.",
    "field": "IN takes a list or a subquery, in parentheses: IN (:name).",
    "catalog": "A template reads one database. Name a table as the semantic layer does.",
    "jdbc": "Write each parameter as :name.",
}
_WORDS = re.compile(r"[A-Za-z_]\w*( \w+)*")


def check(tree: exp.Expr, engine: Engine) -> exp.Query:
    if not isinstance(tree, exp.Select | exp.SetOperation):
        raise Refused("A template is exactly one SELECT statement.")
    for node in tree.walk():
        if type(node) not in ALLOWED:
            if isinstance(node, exp.DML | exp.DDL):
                raise Refused(f"{node.key.upper()} changes data. A template only reads.")
            raise Refused(f"This is not allowed in a template: {node.sql(unsupported_level=ErrorLevel.IGNORE)[:80]}")
        _check_node(node, engine)
        for part, value in node.args.items():
            if value and part not in ALLOWED[type(node)]:
                clause = part.rstrip("_").replace("_", " ").upper()
                raise Refused(_REASONS.get(part, f"{clause} is not allowed in a template's {node.key.upper()}."))
    return tree


def is_aggregate(node: exp.Expr) -> bool:
    """Whether this call gathers a group's rows. With two arguments, or over a window, it does not."""
    if not isinstance(node, exp.Anonymous) or node.name.lower() not in AGGREGATES:
        return False
    call = node.parent if isinstance(node.parent, exp.Filter) else node
    windowed = isinstance(call.parent, exp.Window) and call.arg_key == "this"
    return not windowed and not (node.name.lower() in ("min", "max") and len(node.expressions) > 1)


def _check_node(node: exp.Expr, engine: Engine) -> None:
    if isinstance(node, exp.Anonymous):
        if not isinstance(node.this, str) or not node.name.isascii() or node.name.lower() not in FUNCTIONS[engine]:
            raise Refused(f"The function {node.name} is not on the list of allowed {engine.label} functions.")
    elif isinstance(node, exp.DataType):
        if getattr(node.this, "name", None) not in TYPES[engine]:
            raise Refused(f"A cast to {node.sql()} is not allowed in {engine.label}.")
    elif isinstance(node, exp.Star):
        counted = isinstance(node.parent, exp.Anonymous) and node.parent.name.lower() == "count"
        item = node.parent if isinstance(node.parent, exp.Column) else node
        if not counted and not (isinstance(item.parent, exp.Select) and item.arg_key == "expressions"):
            raise Refused("A whole row cannot be used as a value. Name its columns.")
    elif isinstance(node, exp.Placeholder):
        if not isinstance(node.this, str) or not re.fullmatch(r"[A-Za-z]\w*", node.this, re.ASCII):
            raise Refused("Write each parameter as :name.")
        is_unit = isinstance(node.parent, exp.Interval) and (engine != Engine.MYSQL or node.arg_key != "this")
        if node.arg_key == "alias" or is_unit or isinstance(node.parent, exp.Ordered | exp.Group):
            raise Refused(f":{node.name} stands where a value cannot. A parameter never chooses a column or a unit.")
    elif isinstance(node, exp.Interval) and engine == Engine.MYSQL:
        if not isinstance(node.args.get("unit"), exp.Var):
            raise Refused("Write an interval with its unit: INTERVAL 1 DAY.")
    elif not _is_plain(node):
        raise Refused(f"This is not allowed in a template: {node.name[:80]}")


def _is_plain(node: exp.Expr) -> bool:
    """sqlglot writes these without quoting or escaping them."""
    if isinstance(node, exp.Var):
        return bool(_WORDS.fullmatch(node.name))
    if isinstance(node, exp.Identifier):
        return node.quoted or node.name.replace("$", "_").isidentifier()
    if isinstance(node, exp.Interval):
        return isinstance(node.this, exp.Literal) and bool(re.fullmatch(r"[\w .:+-]+", node.this.name))
    if isinstance(node, exp.JSONPathKey):
        return bool(re.fullmatch(r"[\w -]+", node.name))
    if isinstance(node, exp.Literal):
        return node.is_string or bool(re.fullmatch(r"-?[\d.]+([eE][+-]?\d+)?", node.name))
    return True
