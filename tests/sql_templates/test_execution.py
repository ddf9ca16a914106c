import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal

import pytest

from kb.errors import Invalid
from kb.review import kinds
from kb.sql_templates import values
from kb.sql_templates.checking import check
from kb.sql_templates.execution import Refused, SourceDown, run, runnable, source_for
from kb.sql_templates.filling import Filling, Period, Value
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.models import Credentials
from kb.sql_templates.shape import shape_of
from kb.sql_templates.template import TemplateContent
from tests.content import publish
from tests.sql_templates.databases import every_engine

SQL = """
    SELECT o.state, c.name AS customer, SUM(units) AS units, COUNT(*) AS orders
    FROM orders o JOIN customers c ON c.id = o.customer_id AND c.tier = :tier
    WHERE (state IN (:state) AND day >= :period_start) AND day < :period_end AND c.name <> :but
    GROUP BY 1, c.id, c.name HAVING SUM(units) > :over ORDER BY 3 DESC, customer, o.state LIMIT :limit
"""
PARAMETERS = {
    "state": {"type": "value", "column": "orders.state", "optional": True},
    "tier": {"type": "value", "column": "customers.tier", "optional": True},
    "but": {"type": "value", "column": "customers.name", "optional": True},
    "period": {"type": "period", "optional": True},
    "over": {"type": "number", "optional": True},
    "limit": {"type": "integer", "optional": True, "max": 9},
}
FEBRUARY = Period(start=date(2026, 2, 1), end=date(2026, 3, 1))
SALES = {"sql": SQL, "parameters": PARAMETERS, "droppable": ["state", "customer", "units", "orders"]}


def content(**given):
    return {"source": "shop", "questions": ["How many units?"], **given}


def filling(dropped="", **given):
    part = {list: "texts", Period: "period"}
    made = [Value(name=n, origin="question", **{part.get(type(v), "number"): v}) for n, v in given.items()]
    return Filling(values=made, dropped=dropped.split())


@pytest.fixture
def sales(shop):
    return publish(kinds.TEMPLATE, "sales", **content(**SALES))


@every_engine
def test_fillings(sales, scope):
    for given, rows in [
        (filling(), [("VIC", "O'Neil", 10, 1), ("NSW", "O'Neil", 5, 1), ("NSW", "Ann", 2, 1)]),
        (filling("customer"), [("VIC", 10, 1), ("NSW", 7, 2)]),
        (filling("state orders"), [("O'Neil", 15), ("Ann", 2)]),
        (filling("state customer orders"), [(17,)]),
        (filling("customer units", limit=1), [("VIC", 1)]),
        (filling("state customer", period=FEBRUARY), [(12, 2)]),
        (filling("state customer", state=["NSW", "VIC"], tier=["1"]), [(15, 2)]),
        (filling("state customer", but=["O'Neil"]), [(2, 1)]),
        (filling("customer", over=7.5), [("VIC", 10, 1)]),
        (filling(state=["QLD"]), []),
        (filling("state customer", state=["QLD"]), []),
    ]:
        result = run(scope(), sales, given)
        assert list(result.rows) == rows, result.sql
        assert "Neil" not in result.sql and "NSW" not in result.sql


def test_filling_is_checked_again(sales, scope):
    for given in [
        filling(limit=10),
        filling(limit=-1),
        filling(limit=1.5),
        filling(limit=["1"]),
        filling(state=["WA"]),
        filling(tier=["1", "2"]),
        filling(other=1),
        filling(period=Period(start=FEBRUARY.end, end=FEBRUARY.start)),
        filling("day"),
        filling("state customer units orders"),
    ]:
        with pytest.raises(Refused):
            run(scope(), sales, given)


@every_engine
def test_submission_explains_what_is_not_well_defined(database):
    optional = {"a": {"type": "number", "optional": True}}
    grouped = "SELECT state, SUM(units) AS n FROM orders GROUP BY state"
    for sql, rest, cause in [
        ("SELECT id FROM orders WHERE id = :a OR id = 1", {"parameters": optional}, "no single meaning"),
        ("SELECT id FROM orders WHERE NOT (id = :a AND id > 1)", {"parameters": optional}, "no single meaning"),
        ("SELECT id FROM orders WHERE id IN (:a, 1)", {"parameters": optional}, "no single meaning"),
        ("SELECT id + :a FROM orders", {"parameters": optional}, "only in a condition"),
        ("SELECT 1 FROM orders WHERE id BETWEEN :a AND :b", {"parameters": optional | {"b": optional["a"]}}, "also"),
        ("SELECT id FROM orders", {"parameters": optional}, "does not use :a"),
        ("SELECT id FROM orders WHERE id = :a", {}, "not among the parameters"),
        ("SELECT :a", {"parameters": {"a": {"type": "value", "column": "orders.margin"}}}, "semantic layer"),
        ("SELECT lower(1, 2, 3)", {}, "says"),
        (grouped, {"droppable": ["day"]}, "exactly one output"),
        (f"{grouped} HAVING state <> 'x'", {"droppable": ["state"]}, "still used"),
        (f"{grouped}, id IS NULL UNION {grouped}", {"droppable": ["state"]}, "UNION ALL"),
        ("SELECT state, SUM(units) FROM orders, customers GROUP BY state, tier", {"droppable": ["state"]}, "not shown"),
    ]:
        with pytest.raises(Invalid, match=cause):
            check(TemplateContent.parse(content(sql=sql, **rest)), database.layer, database)


@pytest.mark.parametrize("engine", ["sqlite"])
def test_default_must_be_one_that_can_be_read(shop):
    def submit(state, period):
        defaults = {"state": PARAMETERS["state"] | {"default": state}, "period": {"type": "period", "default": period}}
        return publish(kinds.TEMPLATE, "sales", **content(sql=SQL, parameters=PARAMETERS | defaults))

    for state, period, field in [("WA", "last month", "state.default"), ("NSW", "whenever", "period.default")]:
        with pytest.raises(Invalid, match=field):
            submit(state, period)
    assert submit("nsw", "last month").item.live()


def test_cells_are_text_or_exact_numbers(shop, scope, engine):
    template = publish(kinds.TEMPLATE, "t", **content(sql='SELECT day, price, NULL FROM orders, "Price List" LIMIT 1'))
    result = run(scope(), template, Filling())
    assert (result.rows, result.units) == ((("2026-01-31", 1.5, None),), ("", "", ""))
    assert type(result.rows[0][1]) is (float if engine == "sqlite" else Decimal)


@pytest.mark.parametrize("engine", ["postgresql"])
def test_postgresql_works_in_the_agents_zone(shop, scope):
    sql = "SELECT CAST('2026-01-31 14:00Z' AS timestamptz)::date, 'NaN'::float, INTERVAL '1 month'"
    template = publish(kinds.TEMPLATE, "t", **content(sql=sql))
    assert run(scope(), template, Filling()).rows == (("2026-02-01", None, "1 mon"),)


def test_template_of_a_hidden_source_does_not_exist(sales, layer, scope, outsider):
    source = publish(kinds.SOURCE, "shop", **layer, groups=["sales"])
    assert runnable(scope()) == [(sales, source)]
    assert runnable(scope(outsider)) == []
    assert source_for(scope(outsider), sales) is None
    with pytest.raises(Refused):
        run(scope(outsider), sales, Filling())


def test_template_is_suspended_when_its_column_leaves_the_layer(sales, layer):
    publish(kinds.SOURCE, "shop", **layer | {"tables": layer["tables"] | {"customers": {"columns": {"id": None}}}})
    assert sales.item.live() is None


@every_engine
def test_offered_values_obey_the_row_filter(shop, scope, outsider):
    assert values.known_values(shop, "orders.state") == ("NSW", "QLD", "VIC")
    assert values.visible_values(scope(), shop, "orders.state") == ("NSW", "VIC")
    assert values.visible_values(scope(outsider), shop, "orders.state") == ()
    with pytest.raises(Refused):
        values.known_values(shop, "customers.card")


def test_values_outlive_an_outage(sales, shop, scope, settings, tmp_path):
    settings.KB_SQLITE_FOLDER = tmp_path
    Credentials.objects.all().delete()
    assert values.known_values(shop, "customers.tier") == ("1", "2", "3")
    with pytest.raises(SourceDown, match="cannot be reached"):
        run(scope(), sales, Filling())


def test_shape(layer):
    source = SourceContent.parse(layer)
    shape = shape_of(TemplateContent.parse(content(**SALES)), source)
    assert [(o.name, o.grouping, o.aggregates) for o in shape.outputs[1:3]] == [
        ("customer", True, ()),
        ("units", False, ("sum",)),
    ]
    assert [name for name, use in shape.parameters.items() if use.several or use.in_limit] == ["state", "limit"]
    assert (shape.parameters["over"].operator, shape.parameters["over"].output) == (">", "units")
    assert (shape.ordering.output, shape.ordering.descending) == ("units", True)
    month = "strftime('%Y-%m', day)" if layer["engine"] == "sqlite" else "date_trunc('month', day)::date"
    sql = f"WITH m AS (SELECT {month} AS m FROM orders) SELECT m FROM m"
    (output,) = shape_of(TemplateContent.parse(content(sql=sql)), source).outputs
    assert (output.grain, output.columns) == ("month", ("orders.day",))


@pytest.mark.parametrize(
    ("expression", "grain"),
    [
        ("DATE_FORMAT(day, '%Y-%m')", "month"),
        ("YEAR(day)", "year"),
        ("QUARTER(day)", "quarter"),
        ("DAYNAME(day)", "weekday"),
    ],
)
def test_mysql_groupings_by_date_have_their_grain(expression, grain):
    tables = {"orders": {"columns": {"day": {}}}}
    source = SourceContent.parse({"engine": "mysql", "location": "mysql://db.example/shop", "tables": tables})
    template = TemplateContent.parse(content(sql=f"SELECT {expression} AS d, COUNT(*) AS n FROM orders GROUP BY 1"))
    assert shape_of(template, source).outputs[0].grain == grain


@pytest.mark.parametrize("engine", ["sqlite"])
def test_template_outlives_a_column_that_it_does_not_read(shop, scope, settings):
    template = publish(kinds.TEMPLATE, "total", **content(sql="SELECT SUM(units) AS units, COUNT(*) AS n FROM orders"))
    before = run(scope(), template, filling()).rows
    with closing(sqlite3.connect(settings.KB_SQLITE_FOLDER / shop.content["location"])) as database:
        database.execute("ALTER TABLE orders DROP COLUMN day")
    assert run(scope(), template, filling()).rows == before != ()
