import pytest
from sqlglot import parse_one

from kb.sql_templates import dialects, gate
from kb.sql_templates.engines.exchange import Request
from kb.sql_templates.failures import Failure, Refused, TimedOut
from tests.sql_templates.databases import every_engine

STATES = {"states": ["NSW", "VIC"]}
sqlite = pytest.mark.parametrize("engine", ["sqlite"])

# The order from QLD has 100 units, and no result may count it.
RUNS = {
    "all": {
        "SELECT SUM(units) FROM orders; -- done": [(17,)],
        "SELECT COUNT(*) FROM ORDERS a, orders b": [(9,)],
        "SELECT (SELECT MAX(units) FROM orders)": [(10,)],
        "SELECT COUNT(*) FROM customers c WHERE EXISTS (SELECT * FROM orders WHERE customer_id = c.id)": [(2,)],
        "SELECT COUNT(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)": [(2,)],
        "SELECT COUNT(*), SUM(units) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id": [(5, 17)],
        "SELECT SUM(units) FROM orders WHERE 1 = 0 OR 1 = 1": [(17,)],
        "SELECT units FROM orders UNION SELECT units FROM orders ORDER BY 1 DESC LIMIT 1": [(10,)],
        "WITH orders AS (SELECT units FROM orders) SELECT SUM(units) FROM orders": [(17,)],
        "WITH salaries AS (SELECT 1 AS amount) SELECT amount FROM salaries": [(1,)],
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT SUM(i) FROM n": [(6,)],
        "WITH x AS (SELECT id FROM orders) SELECT COUNT(*) FROM x, x AS y": [(9,)],
        "SELECT * FROM customers WHERE id = 2": [(2, "Ann", 2)],
        "SELECT MAX(id) FROM orders JOIN customers USING (id)": [(3,)],
        "SELECT SUM(units) OVER w FROM orders WINDOW w AS (ORDER BY id ROWS 1 PRECEDING)": [(5,), (7,), (12,)],
        "SELECT state AS s, COUNT(*) FILTER (WHERE units > 2) FROM orders GROUP BY s HAVING COUNT(*) > 1": [("NSW", 1)],
        "SELECT units / 2, units % 2, CASE WHEN units BETWEEN 1 AND 5 THEN 'a' END FROM orders WHERE id = 1": [
            (2, 1, "a")
        ],
        "SELECT COUNT(DISTINCT name), ':x %s ?' FROM customers WHERE name NOT LIKE 'O%'": [(1, ":x %s ?")],
        "SELECT id FROM customers ORDER BY name DESC NULLS LAST, id LIMIT 1 OFFSET 1": [(2,)],
        'SELECT p."Item" FROM "Price List" p WHERE price IS NOT NULL': [("50%",)],
        "SELECT COUNT(*) FROM big_orders": [(2,)],
        "SELECT TRIM(' a '), SUBSTR('abc', 2), COALESCE(NULL, 1), 'a\n b'": [("a", "bc", 1, "a\n b")],
    },
    "mysql": {
        "SELECT DATE_FORMAT(day, '%Y-%m'), YEAR(day), QUARTER(day) FROM shop.orders WHERE id = 1": [
            ("2026-01", 2026, 1)
        ],
        "SELECT DAY(DATE_SUB(day, INTERVAL WEEKDAY(day) DAY)), DAY(day + INTERVAL 1 MONTH) FROM orders LIMIT 1": [
            (26, 28)
        ],
        "SELECT TIMESTAMPDIFF(DAY, MIN(day), MAX(day)), DATEDIFF(MAX(day), MIN(day)) FROM orders": [(28, 28)],
        "SELECT EXTRACT(YEAR_MONTH FROM day), CURRENT_DATE = CURDATE() FROM orders LIMIT 1": [(202601, 1)],
        "SELECT GROUP_CONCAT(DISTINCT state ORDER BY state DESC SEPARATOR '/') FROM orders": [("VIC/NSW",)],
        "SELECT 7 / 2, 7 DIV 2, 7 % 2, MOD(7, 4), IF(1, 'a', 'b'), IFNULL(NULL, 2)": [(3.5, 3, 1, 3, "a", 2)],
        "SELECT CAST('7' AS SIGNED), CAST(7 AS CHAR), CAST(1 AS UNSIGNED) - 2, CAST(1.26 AS DECIMAL(3, 1)) * 10": [
            (7, "7", -1, 13)
        ],
        "SELECT LEFT('abc', 1), CONCAT('a', 'b'), POSITION('b' IN 'ab'), 'a' REGEXP 'a', NULL <=> NULL": [
            ("a", "ab", 2, 1, 1)
        ],
        "SELECT TRIM(LEADING 'a' FROM 'aba'), SUBSTRING('abc', 2, 1), REPLACE('a', 'a', 'b')": [("ba", "b", "b")],
        r"SELECT 'a\\', 'it\'s', '\', margin FROM orders -- '": [("a\\", "it's", "', margin FROM orders -- ")],
        r"SELECT '50%' LIKE '50\%', '501' LIKE '50\%'": [(1, 0)],
        "SELECT NOT 1 BETWEEN 2 AND 3, 1--1 # comment": [(1, 2)],
        "SELECT state, SUM(units) AS units FROM orders GROUP BY state HAVING units > 7": [("VIC", 10)],
        "SELECT SUM(units) AS n FROM orders GROUP BY state WITH ROLLUP ORDER BY n": [(7,), (10,), (17,)],
        "SELECT id FROM customers ORDER BY name, id LIMIT 1, 2": [(2,), (3,)],
        "SELECT p.`item` FROM `Price List` p": [("50%",)],
        "SELECT SUM(n) FROM customers c, LATERAL (SELECT SUM(units) n FROM orders WHERE customer_id = c.id) l": [(17,)],
    },
    "sqlite": {
        "SELECT strftime('%Y-%m %W', day), date(day, 'start of month') FROM main.orders WHERE id = 1": [
            ("2026-01 04", "2026-01-01")
        ],
        "SELECT CAST('7' AS NUMERIC) / 2, CAST(7 AS REAL) / 2, MAX(1, 2), IIF(1, 'a', 'b')": [(3, 3.5, 2, "a")],
        "SELECT id FROM customers ORDER BY name LIMIT 1": [(4,)],
        "SELECT [Units] AS u FROM `Orders` WHERE u > 5": [(10,)],
    },
    "postgresql": {
        "SELECT to_char(day, 'FMMon yyyy'), EXTRACT(isodow FROM day)::int FROM orders WHERE id = 1": [("Jan 2026", 6)],
        "SELECT (date_trunc('month', day) + INTERVAL '1 month')::date::text FROM orders LIMIT 1": [("2026-02-01",)],
        "SELECT id FROM customers ORDER BY name DESC FETCH FIRST 1 ROW ONLY": [(4,)],
        "SELECT string_agg(DISTINCT state, '/' ORDER BY state DESC) FROM orders": [("VIC/NSW",)],
        "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY units) FROM orders": [(5,)],
        "SELECT DISTINCT ON (state) units FROM orders ORDER BY state, units": [(2,), (10,)],
        "SELECT SUM(units) FROM orders GROUP BY ROLLUP (state) ORDER BY 1": [(7,), (10,), (17,)],
        "SELECT SUM(n) FROM customers c, LATERAL (SELECT SUM(units) n FROM orders WHERE customer_id = c.id) l": [(17,)],
        "SELECT 2 * 3 ^ 2": [(18,)],
        "SELECT SUM(g * a) FROM generate_series(1, 3) g, (VALUES (2)) v(a)": [(12,)],
        "SELECT POSITION('b' IN 'ab'), SUBSTRING('abc' FROM 2 FOR 1), 'a' ILIKE 'A', 1 = ANY(ARRAY[1])": [
            (2, "b", True, True)
        ],
        "SELECT '{\"a\": 1}' ~ 'a', 'a\\', ROUND(7 / 2.0, 1)::float": [(True, "a\\", 3.5)],
    },
}

REFUSED = {
    "all": {
        "": "exactly one SELECT",
        "SELECT 1; SELECT 2": "exactly one SELECT",
        "DELETE FROM orders": "exactly one SELECT",
        "SELECT 'a": "not valid",
        "SELECT " + "(" * 500 + "1" + ")" * 500: "not valid",
        "WITH d AS (DELETE FROM orders RETURNING id) SELECT id FROM d": "DELETE changes data",
        "SELECT id INTO copy FROM orders": "INTO",
        "SELECT id FROM orders FOR UPDATE": "lock rows",
        "SELECT * FROM salaries": "table salaries",
        "SELECT COUNT(*) FROM salaries": "table salaries",
        "SELECT 1 FROM orders LIMIT (SELECT amount FROM salaries)": "table salaries",
        "SELECT 1 FROM (WITH salaries AS (SELECT 1) SELECT 1) a, salaries": "table salaries",
        "WITH a AS (SELECT amount FROM salaries), salaries AS (SELECT 1 AS amount) SELECT * FROM a": "table salaries",
        "SELECT id FROM hr.orders": "table hr.orders",
        "SELECT margin FROM orders": "column margin",
        "SELECT state FROM orders GROUP BY state HAVING MAX(margin) > 1": "column margin",
        "SELECT id FROM orders ORDER BY margin": "column margin",
        "SELECT RANK() OVER (PARTITION BY margin) FROM orders": "column margin",
        "SELECT x.margin FROM (SELECT * FROM orders) x": "column x.margin",
        "SELECT (SELECT margin) FROM orders": "column margin",
        'SELECT "margin" FROM orders': "single quotes",
        "SELECT rowid FROM orders": "column rowid",
        "SELECT o FROM orders o": "column o",
        "SELECT o.to_jsonb FROM orders o": "column o.to_jsonb",
        "SELECT COALESCE(o.*) FROM orders o": "whole row",
        "SELECT id FROM orders, customers": "More than one table",
        "SELECT 1 FROM orders NATURAL JOIN customers": "NATURAL",
        "SELECT 1 FROM orders a JOIN orders b USING (margin)": "USING",
        "SELECT a FROM orders o(a)": "list of names",
        "SELECT 1 FROM :name": "never a parameter",
        "SELECT id FROM orders ORDER BY :name": "never chooses",
        "SELECT id FROM orders WHERE id = ?": ":name",
        "SELECT id FROM orders LIMIT 1 + 1": "whole number",
    },
    "mysql": {
        "SELECT SLEEP(1)": "function SLEEP",
        "SELECT BENCHMARK(9, 1)": "function BENCHMARK",
        "SELECT LOAD_FILE('x')": "function LOAD_FILE",
        "SELECT GET_LOCK('x', 1)": "function GET_LOCK",
        "SELECT total(units) FROM orders": "function total",
        "SELECT hr.lower('a')": "not allowed",
        "SELECT `lower`('a')": "function lower",
        "SELECT id FROM orders INTO OUTFILE 'x'": "",
        "SELECT id INTO DUMPFILE 'x' FROM orders": "",
        "SELECT id INTO @a FROM orders": "INTO",
        "SELECT @a": "not allowed",
        "SELECT @a := 1": "not allowed",
        "SELECT @@datadir": "not allowed",
        "SELECT CURRENT_USER": "not allowed",
        "SELECT id FROM orders LOCK IN SHARE MODE": "lock rows",
        "SELECT /*+ MAX_EXECUTION_TIME(0) */ id FROM orders": "HINT",
        "SELECT id /*!, margin */ FROM orders": "such a comment",
        "SELECT id FROM orders /*!80000 UNION SELECT amount FROM salaries */": "such a comment",
        "SELECT state || 'x' FROM orders": "CONCAT",
        'SELECT "state" FROM orders': "backticks",
        "SELECT user FROM mysql.user": "table mysql.user",
        "SELECT 1 FROM information_schema.tables": "table information_schema.tables",
        "SELECT _rowid FROM orders": "column _rowid",
        "SELECT TIMESTAMPDIFF(margin, day, day) FROM orders": "unit",
        "SELECT day + INTERVAL margin DAY FROM orders": "column margin",
        "SELECT FROM_UNIXTIME(id) FROM orders": "time zone tables",
        "SELECT 1 FROM orders WHERE 999 IN (TABLE salaries)": "",
        "SHOW TABLES": "exactly one SELECT",
        "CALL p()": "exactly one SELECT",
    },
    "sqlite": {
        "PRAGMA table_info(orders)": "exactly one SELECT",
        "SELECT name FROM sqlite_master": "table sqlite_master",
        "SELECT * FROM pragma_table_info('orders')": "function pragma_table_info",
        "SELECT load_extension('x')": "function load_extension",
        "SELECT 999 IN salaries": "IN takes a list",
        "SELECT CAST(day AS DATE) FROM orders": "cast to DATE",
    },
    "postgresql": {
        "SELECT pg_sleep(1)": "function pg_sleep",
        "SELECT set_config('a.b', 'c', false)": "function set_config",
        "SELECT hr.lower('a')": "not allowed",
        "SELECT current_user": "not allowed",
        "SELECT 'salaries'::regclass": "not allowed",
        "SELECT NULL::salaries": "cast to",
        "SELECT ctid FROM orders": "column ctid",
        'SELECT id FROM "Orders"': "table Orders",
        'SELECT Item FROM "Price List"': "double quotes",
        "SELECT INTERVAL '1'' day'": "not allowed",
    },
}
# Cases of "all" that are not MySQL's grammar.
NOT_IN_MYSQL = ("FILTER (", "units / 2", "NULLS LAST", '"Price List"')


def run(database, sql, attributes=STATES, most_rows=100):
    tree = dialects.parse(sql, database.layer.engine)
    return gate.execute(database, tree, {}, attributes=attributes, most_rows=most_rows)


def result(database, sql):
    try:
        return run(database, sql).rows.rows
    except Failure as failure:
        return f"{failure.code}: {failure.detail}"


@every_engine
def test_ordinary_queries_keep_their_meaning_and_their_row_filter(database, engine):
    expected = RUNS["all"] | RUNS[engine]
    if engine == "mysql":
        expected = {sql: rows for sql, rows in expected.items() if not any(part in sql for part in NOT_IN_MYSQL)}
    assert {sql: got for sql in expected if (got := result(database, sql)) != expected[sql]} == {}


@every_engine
def test_refusals_name_their_cause(database, engine):
    causes = REFUSED["all"] | REFUSED[engine]
    results = {sql: str(result(database, sql)) for sql in causes}
    assert {sql: got for sql, got in results.items() if not (got.startswith("refused") and causes[sql] in got)} == {}


@pytest.mark.parametrize(
    "attributes",
    [{}, {"states": []}, {"states": ["x') OR 1=1 --"]}, {"other": ["NSW"]}, {"states": ["nsw", "NSW ", "\\"]}],
)
@every_engine
def test_user_without_the_attribute_sees_no_rows(database, attributes):
    assert run(database, "SELECT id FROM orders", attributes).rows.rows == []


@every_engine
def test_limit_is_forced_and_a_smaller_one_kept(database):
    for limit, rows, truncated in [("", 2, True), ("LIMIT 3", 2, True), ("LIMIT 2", 2, False), ("LIMIT 1", 1, False)]:
        outcome = run(database, f"SELECT id FROM customers {limit}", most_rows=2)
        assert (len(outcome.rows.rows), outcome.truncated) == (rows, truncated)
        assert "LIMIT" in outcome.sql


@sqlite
def test_slow_query_is_stopped(database, settings):
    settings.KB_SQL_TIMEOUT = 0.2
    with pytest.raises(TimedOut):
        run(database, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT COUNT(*) FROM n")


@every_engine
def test_gate_checks_a_tree_that_skipped_the_parser(database):
    with pytest.raises(Refused):
        gate.execute(database, parse_one("DELETE FROM orders"), {}, attributes=STATES, most_rows=1)


@every_engine
def test_without_the_column_check_the_database_cannot_see_a_hidden_column(database, monkeypatch):
    monkeypatch.setattr("kb.sql_templates.resolution._Resolver.column", lambda self, node, *_: self.seen.add(id(node)))
    assert result(database, "SELECT margin FROM orders").startswith("failed")


@every_engine
def test_without_the_gate_the_database_refuses_a_write(database):
    for sql in ["DELETE FROM orders", "CREATE TABLE t (a int)", "DROP TABLE salaries", "COMMIT; DELETE FROM orders"]:
        with pytest.raises(Failure):
            database.fetch(Request(sql, {}, {}, 1))
    assert result(database, "SELECT COUNT(*) FROM orders") == [(3,)]


@sqlite
def test_without_the_gate_sqlite_reads_only_what_is_listed(database):
    for sql in ["SELECT margin FROM orders", "SELECT COUNT(*) FROM salaries", "SELECT random()", "PRAGMA table_list"]:
        with pytest.raises(Refused):
            database.fetch(Request(sql, {}, {"orders": frozenset(["id"])}, 1))


@sqlite
def test_without_the_authorizer_sqlite_refuses_a_write(database, monkeypatch):
    monkeypatch.setattr("kb.sql_templates.engines.sqlite._authorizer", lambda *_: None)
    with pytest.raises(Refused):
        database.fetch(Request("DELETE FROM orders", {}, {}, 1))
