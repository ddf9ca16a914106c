"""SQL text to a syntax tree and back, with its meaning unchanged.

sqlglot is a translator: it rewrites the functions and types that it knows, so that SQLite's CAST(x AS NUMERIC) comes
back as REAL. These dialects know no ordinary function, so each call is written back as it was read.
"""

import string
from itertools import pairwise
from typing import Any, ClassVar

from sqlglot import TokenType, exp
from sqlglot.dialects import MySQL, Postgres, SQLite
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import ErrorLevel, ParseError, SqlglotError
from sqlglot.generator import Generator
from sqlglot.generators.mysql import MySQLGenerator
from sqlglot.generators.postgres import PostgresGenerator
from sqlglot.generators.sqlite import SQLiteGenerator
from sqlglot.parser import Parser
from sqlglot.parsers.mysql import MySQLParser
from sqlglot.parsers.postgres import PostgresParser
from sqlglot.parsers.sqlite import SQLiteParser
from sqlglot.tokenizer_core import Token

from kb.sql_templates import grammar
from kb.sql_templates.failures import Refused
from kb.sql_templates.layer import Engine

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_UNITS = ("MICROSECOND", "SECOND", "MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR")


def _placeholder(parser: Parser) -> exp.Placeholder | None:
    """Any word right after a colon, keywords such as :limit included."""
    word = parser._curr
    if not word or word.start != parser._prev.end + 1 or not word.text.isidentifier():
        return None
    parser._advance()
    return exp.Placeholder(this=word.text)


def _only(parsers: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: parsers[name] for name in names}


class _SQLiteParser(SQLiteParser):
    FUNCTIONS: ClassVar[dict[Any, Any]] = {}
    LAMBDAS: ClassVar[dict[Any, Any]] = {}
    FUNCTION_PARSERS = _only(SQLiteParser.FUNCTION_PARSERS, "CAST")
    NO_PAREN_FUNCTION_PARSERS = _only(SQLiteParser.NO_PAREN_FUNCTION_PARSERS, "CASE")
    PLACEHOLDER_PARSERS = {**SQLiteParser.PLACEHOLDER_PARSERS, TokenType.COLON: _placeholder}
    # Otherwise a comma becomes CROSS JOIN, which forbids SQLite to choose the order of the tables.
    JOINS_HAVE_EQUAL_PRECEDENCE = False
    ADD_JOIN_ON_TRUE = False


class _SQLiteGenerator(SQLiteGenerator):
    SUPPORTS_TABLE_ALIAS_COLUMNS = True
    TYPE_MAPPING = {**SQLiteGenerator.TYPE_MAPPING, exp.DType.DECIMAL: "NUMERIC"}


class _PostgresParser(PostgresParser):
    FUNCTIONS: ClassVar[dict[Any, Any]] = {}
    LAMBDAS: ClassVar[dict[Any, Any]] = {}
    FUNCTION_PARSERS = _only(PostgresParser.FUNCTION_PARSERS, "CAST", "EXTRACT", "POSITION", "SUBSTRING", "TRIM")
    NO_PAREN_FUNCTION_PARSERS = _only(PostgresParser.NO_PAREN_FUNCTION_PARSERS, "CASE", "ANY")
    PLACEHOLDER_PARSERS = {**Parser.PLACEHOLDER_PARSERS, TokenType.COLON: _placeholder}


class _PostgresGenerator(PostgresGenerator):
    # To sqlglot, string_agg(DISTINCT a, ',') is DISTINCT over two values, which it would rewrite.
    MULTI_ARG_DISTINCT = True
    TRANSFORMS = {**PostgresGenerator.TRANSFORMS, exp.Pow: lambda self, power: self.binary(power, "^")}

    def placeholder_sql(self, expression: exp.Placeholder) -> str:
        return f"${expression.name}" if expression.name.isdecimal() else f":{expression.name}"


def _group_concat(parser: Parser) -> exp.Anonymous:
    arguments = parser._parse_csv(parser._parse_lambda)
    if arguments and parser._match(TokenType.SEPARATOR):
        arguments[-1] = grammar.Separated(this=arguments[-1], expression=parser._parse_string())
    return exp.Anonymous(this="GROUP_CONCAT", expressions=arguments)


def _with_unit(name: str, parser: Parser) -> exp.Anonymous:
    """The first argument is a word such as DAY, and no column."""
    unit = parser._parse_var(any_token=True, upper=True)
    if unit is None or unit.name not in _UNITS or not parser._match(TokenType.COMMA):
        raise Refused(f"{name} starts with a unit, such as DAY.")
    return exp.Anonymous(this=name, expressions=[unit, *parser._parse_csv(parser._parse_lambda)])


class _MySQLParser(MySQLParser):
    FUNCTIONS: ClassVar[dict[Any, Any]] = {}
    LAMBDAS: ClassVar[dict[Any, Any]] = {}
    FUNCTION_PARSERS = {
        **_only(MySQLParser.FUNCTION_PARSERS, "CAST", "EXTRACT", "POSITION", "SUBSTRING", "TRIM"),
        "GROUP_CONCAT": _group_concat,
        "TIMESTAMPADD": lambda self: _with_unit("TIMESTAMPADD", self),
        "TIMESTAMPDIFF": lambda self: _with_unit("TIMESTAMPDIFF", self),
    }
    NO_PAREN_FUNCTION_PARSERS = _only(MySQLParser.NO_PAREN_FUNCTION_PARSERS, "CASE", "ANY")
    PLACEHOLDER_PARSERS = {**MySQLParser.PLACEHOLDER_PARSERS, TokenType.COLON: _placeholder}


class _MySQLGenerator(MySQLGenerator):
    MULTI_ARG_DISTINCT = True
    LIMIT_ONLY_LITERALS = False
    TRANSFORMS = {
        # For a SELECT, sqlglot would imitate what MySQL lacks, such as FULL JOIN.
        **{node: write for node, write in MySQLGenerator.TRANSFORMS.items() if node is not exp.Select},
        grammar.Separated: lambda self, node: f"{self.sql(node, 'this')} SEPARATOR {self.sql(node, 'expression')}",
        exp.IntDiv: lambda self, node: self.binary(node, "DIV"),
        exp.RegexpLike: lambda self, node: self.binary(node, "REGEXP"),
        exp.StrPosition: lambda self, node: f"POSITION({self.sql(node, 'substr')} IN {self.sql(node, 'this')})",
    }


_DIALECTS: dict[Engine, tuple[Dialect, type[Parser], type[Generator]]] = {
    Engine.SQLITE: (SQLite(), _SQLiteParser, _SQLiteGenerator),
    Engine.POSTGRESQL: (Postgres(), _PostgresParser, _PostgresGenerator),
    Engine.MYSQL: (MySQL(), _MySQLParser, _MySQLGenerator),
}


def parse(sql: str, engine: Engine) -> exp.Query:
    """One SELECT in the allowed grammar, or Refused."""
    try:
        tree = grammar.check(_read(sql, engine), engine)
        text = write(tree, engine)
        again = _read(text, engine)
        # The database reads what is written back, so that has to be the query that was checked.
        if _outline(again) != _outline(tree) or write(again, engine) != text:
            raise Refused("Part of this SQL can be read in two ways. Add parentheses, or use the dialect's own form.")
    except ParseError as error:
        first = error.errors[0] if error.errors else {}
        near = f" near “{first['highlight']}” on line {first['line']}" if first.get("highlight") else ""
        raise Refused(f"This is not valid {engine.label} SQL{near}.") from error
    except (SqlglotError, ValueError) as error:
        raise Refused(f"This is not valid {engine.label} SQL. Look for a quote that is not closed.") from error
    except RecursionError:
        raise Refused("This SQL is nested too deeply.") from None
    return tree


def write(tree: exp.Expr, engine: Engine, *, pretty: bool = False) -> str:
    dialect, _, generator = _DIALECTS[engine]
    return generator(dialect=dialect, pretty=pretty, comments=False, unsupported_level=ErrorLevel.RAISE).generate(tree)


def positional(sql: str) -> tuple[str, list[str]]:
    """MySQL's text with ? for each :name, and the names in their order."""
    parts, names, done = [], [], 0
    for colon, word in pairwise(_DIALECTS[Engine.MYSQL][0].tokenize(sql)):
        if colon.token_type == TokenType.COLON:
            parts.append(sql[done : colon.start])
            names.append(word.text)
            done = word.end + 1
    return "?".join([*parts, sql[done:]]), names


def layer_key(name: str, engine: Engine) -> str:
    """What a name in the layer is compared by. Outside PostgreSQL the case of ASCII letters is ignored."""
    return name if engine == Engine.POSTGRESQL else name.translate(_ASCII_LOWER)


def key(identifier: exp.Expr, engine: Engine) -> str:
    """What a name in SQL is compared by. PostgreSQL keeps its case only between quotes."""
    if not isinstance(identifier, exp.Identifier):
        raise Refused("Only a name can stand for a table or a column, never a parameter or an expression.")
    exact = engine == Engine.POSTGRESQL and identifier.quoted
    return identifier.name if exact else identifier.name.translate(_ASCII_LOWER)


def table_parts(name: str, engine: Engine) -> tuple[str | None, str]:
    """The schema and the table that a name in the layer stands for."""
    schema, dot, table = name.partition(".")
    if engine == Engine.SQLITE:
        return "main", table if dot and schema.lower() == "main" else name
    return (schema, table) if dot else (None, name)


def table_node(name: str, engine: Engine) -> exp.Table:
    schema, table = table_parts(name, engine)
    return exp.Table(this=quoted(table), db=quoted(schema) if schema else None)


def quoted(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


def _read(sql: str, engine: Engine) -> exp.Expr:
    dialect, parser, _ = _DIALECTS[engine]
    tokens = dialect.tokenize(sql)
    if engine == Engine.MYSQL:
        _refuse_what_depends_on_the_server(tokens, sql)
    parsed = parser(dialect=dialect).parse(tokens, sql)
    statements = [each for each in parsed if each and not isinstance(each, exp.Semicolon)]
    if len(statements) != 1:
        raise Refused("A template is exactly one SELECT statement.")
    return statements[0]


def _refuse_what_depends_on_the_server(tokens: list[Token], sql: str) -> None:
    """What the analyst tried on their own MySQL server has to mean the same here."""
    for token in tokens:
        if token.token_type == TokenType.DPIPE:
            raise Refused("In MySQL, what || means depends on the server's sql_mode. Write CONCAT(a, b), or OR.")
        if token.token_type == TokenType.STRING and sql[token.end] == '"':
            raise Refused("In MySQL, text goes in single quotes, and a name in `backticks`.")
        if any(comment.startswith(("!", "M!")) for comment in token.comments):
            raise Refused("MySQL runs what is inside /*! … */, so such a comment is not allowed.")


def _outline(tree: exp.Expr) -> list[tuple[type, str]]:
    nodes = (node for node in tree.dfs() if not isinstance(node, exp.Paren))
    return [(type(node), node.name if node.is_string else "") for node in nodes]
