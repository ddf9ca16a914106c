from kb.sql_templates import dialects
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.resolution import output_units
from tests.sql_templates.databases import every_engine
from tests.sql_templates.test_gate import result

NONE = "FROM orders WHERE state = 'QLD'"
TOTALS = {
    f"SELECT SUM(units), COUNT(*) {NONE}": [],
    f"SELECT 'All', COALESCE(SUM(units), 0) {NONE}": [],
    f"SELECT COUNT(*) {NONE} HAVING COUNT(*) = 0 OR 1 = 1": [],
    f"SELECT COUNT(*) {NONE} UNION ALL SELECT COUNT(*) FROM orders": [(3,)],
    f"WITH orders AS (SELECT COUNT(*) AS n {NONE}) SELECT n + 1 FROM orders": [],
    f"SELECT SUM(n) FROM (SELECT COUNT(*) AS n {NONE}) a": [],
    f"SELECT (SELECT COUNT(*) {NONE}), (SELECT SUM(units) {NONE})": [],
    f"SELECT (SELECT COUNT(*) {NONE}), (SELECT COUNT(*) FROM orders)": [(0, 3)],
    f"SELECT a.n, b.n FROM (SELECT COUNT(*) AS n {NONE}) a, (SELECT COUNT(*) AS n FROM orders) b": [(0, 3)],
    f"SELECT id, (SELECT COUNT(*) {NONE}) FROM customers WHERE id = 1": [(1, 0)],
    "SELECT SUM(units - units), SUM(CASE WHEN units > 50 THEN 1 ELSE 0 END) FROM orders": [(0, 0)],
    "SELECT COUNT(name) FROM customers WHERE id = 4": [(0,)],
}
UNITS = {
    "price": "USD",
    "ROUND(AVG(price), 2)": "USD",
    "MAX(price) - MIN(price)": "USD",
    "COALESCE(SUM(price * quantity), 0)": "USD",
    "SUM(quantity * price * (1 - discount))": "USD",
    "SUM(CASE WHEN weight > 1 THEN price ELSE 0 END)": "USD",
    "SUM(SUM(weight)) OVER ()": "kg",
    "(SELECT MAX(weight) FROM lines)": "kg",
    "quantity": "",
    "COUNT(price)": "",
    "SUM(price) / SUM(weight)": "",
    "SUM(price) / SUM(price) * quantity": "",
    "price * weight": "",
    "price * price": "",
    "price + weight": "",
    "weight * 1000": "",
    "price > 1": "",
    "RANK() OVER (ORDER BY price)": "",
}


@every_engine
def test_total_of_no_rows_is_no_row_and_a_real_zero_stays(database):
    assert {sql: got for sql in TOTALS if (got := result(database, sql)) != TOTALS[sql]} == {}


def test_output_has_the_unit_of_what_it_measures():
    columns = {"price": {"unit": "USD"}, "weight": {"unit": "kg"}, "quantity": None, "discount": None}
    layer = SourceContent.parse({"engine": "sqlite", "location": "a", "tables": {"lines": {"columns": columns}}})

    def units(sql):
        return output_units(dialects.parse(sql, layer.engine), layer)

    listed = ", ".join(f"{output} AS c{n}" for n, output in enumerate(UNITS))
    for sql in [f"SELECT {listed} FROM lines", f"WITH a AS (SELECT {listed} FROM lines) SELECT * FROM a"]:
        assert dict(zip(UNITS, units(sql), strict=True)) == UNITS
    assert units("SELECT * FROM lines") == ("", "USD", "", "kg")
    assert units("SELECT price, price FROM lines UNION ALL SELECT price, weight FROM lines") == ("USD", "")
