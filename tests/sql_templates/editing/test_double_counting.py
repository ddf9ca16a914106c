import pytest

from kb.sql_templates.editing.double_counting import double_counting
from kb.sql_templates.editing.keys import keys_from
from kb.sql_templates.layer import Engine
from tests.sql_templates.editing.layers import CATALOG, layer_in

ONCE, TWICE, UNKNOWN = [], [True], [False]
LINES = "orders o JOIN lines l ON l.order_id = o.id"
CUSTOMERS = "orders o JOIN customers c ON c.id = o.customer_id"
PER_ORDER = "SELECT order_id, SUM(quantity) AS n FROM lines GROUP BY"
CASES = [
    ("SELECT SUM(total) FROM orders", ONCE),
    (f"SELECT SUM(o.total) FROM {LINES}", TWICE),
    (f"SELECT AVG(total) FROM {LINES}", TWICE),
    (f"SELECT COUNT(o.id) FROM {LINES}", TWICE),
    (f"SELECT SUM(o.total) OVER () FROM {LINES}", TWICE),
    (f"SELECT o.state FROM {LINES} GROUP BY o.state HAVING SUM(o.total) > 1", TWICE),
    (f"SELECT COUNT(DISTINCT o.id), MAX(o.total), COUNT(*), SUM(l.quantity) FROM {LINES}", ONCE),
    (f"SELECT SUM(o.total) FROM {LINES} AND l.position = 1", ONCE),
    (f"SELECT SUM(o.total) FROM {LINES} WHERE l.position = :required", ONCE),
    (f"SELECT SUM(o.total) FROM {LINES} WHERE l.position = :optional", TWICE),
    (f"SELECT SUM(o.total) FROM {LINES} WHERE l.position IN (:required)", TWICE),
    (f"SELECT SUM(l.quantity * p.price) FROM {LINES} JOIN products p ON p.id = l.product_id", ONCE),
    (f"SELECT SUM(l.quantity) FROM {LINES} JOIN payments p ON p.order_id = o.id", TWICE),
    (f"SELECT COUNT(*) FROM {LINES} JOIN payments p ON p.order_id = o.id", TWICE),
    (f"SELECT SUM(o.total) FROM {CUSTOMERS}", ONCE),
    (f"SELECT SUM(c.credit) FROM {CUSTOMERS}", TWICE),
    (f"SELECT SUM(o.total) FROM {CUSTOMERS} OR c.name = o.state", TWICE),
    (f"SELECT SUM(o.total) FROM {CUSTOMERS} JOIN regions r ON r.code = c.region", ONCE),
    ("SELECT SUM(r.target) FROM regions r JOIN customers c ON r.code = c.region", TWICE),
    ("SELECT SUM(o.total) FROM orders o, customers c WHERE c.id = o.customer_id", ONCE),
    ("SELECT SUM(o.total) FROM orders o, customers c", TWICE),
    ("SELECT SUM(amount) FROM payments JOIN lines USING (order_id)", TWICE),
    ("SELECT SUM(total) FROM orders o WHERE EXISTS (SELECT 1 FROM lines l WHERE l.order_id = o.id)", ONCE),
    ("SELECT SUM(o.total) FROM orders o JOIN notes n ON n.order_id = o.id", UNKNOWN),
    (f"SELECT SUM(o.total), SUM(s.n) FROM orders o JOIN ({PER_ORDER} order_id) s ON s.order_id = o.id", ONCE),
    (f"WITH s AS ({PER_ORDER} 1) SELECT SUM(o.total) FROM orders o LEFT JOIN s ON s.order_id = o.id", ONCE),
    (f"WITH s AS ({PER_ORDER} 1, product_id) SELECT SUM(o.total) FROM orders o JOIN s ON s.order_id = o.id", TWICE),
    (f"WITH s (k, n) AS ({PER_ORDER} 1) SELECT SUM(o.total) FROM orders o JOIN s ON s.k = o.id", ONCE),
    ("SELECT SUM(total) FROM orders o JOIN (SELECT DISTINCT order_id FROM notes) n ON n.order_id = o.id", ONCE),
    ("SELECT SUM(total) FROM orders o JOIN (SELECT * FROM lines) l ON l.order_id = o.id", TWICE),
    ("SELECT SUM(total / a.n) FROM orders, (SELECT COUNT(*) AS n FROM customers) a", ONCE),
    (f"WITH j AS (SELECT o.total, l.quantity FROM {LINES}) SELECT SUM(total) FROM j", TWICE),
    (f"WITH j AS (SELECT o.total, l.quantity FROM {LINES}) SELECT SUM(quantity), SUM(total * quantity) FROM j", ONCE),
    (f"WITH j AS (SELECT o.total FROM {LINES}), k AS (SELECT * FROM j) SELECT SUM(total) FROM k", TWICE),
    (f"SELECT SUM(total) FROM (SELECT DISTINCT o.id, o.total FROM {LINES}) j", ONCE),
    (f"SELECT SUM(x) FROM (SELECT amount AS x FROM payments UNION ALL SELECT total FROM {LINES}) u", TWICE),
    (f"SELECT (SELECT SUM(o.total) FROM {LINES}) AS x", TWICE),
    ("WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT SUM(n) FROM r", ONCE),
]


@pytest.mark.parametrize(("sql", "expected"), CASES)
def test_finds_rows_that_a_join_repeats(sql, expected):
    for layer in map(layer_in, Engine):
        found = double_counting(sql, layer, keys_from(layer, CATALOG), ["optional"])
        assert [each.repetition.certain for each in found] == expected, layer.engine


def test_the_warning_names_the_sum_and_both_tables():
    layer = layer_in("sqlite")
    (found,) = double_counting(f"SELECT SUM(o.total) FROM {LINES}", layer, keys_from(layer, CATALOG))
    assert found.message.startswith(
        "SUM(o.total) crosses a one-to-many join: one row of orders can match several rows of lines"
    )


@pytest.mark.parametrize(
    ("joined", "expected"),
    [
        ("JOIN (VALUES (1), (1)) v (n) ON v.n = o.id", UNKNOWN),
        ("JOIN generate_series(1, 3) g ON g = o.id", UNKNOWN),
        (", LATERAL (SELECT MAX(quantity) AS n FROM lines l WHERE l.order_id = o.id) m", ONCE),
        (", LATERAL (SELECT quantity FROM lines l WHERE l.order_id = o.id) m", TWICE),
        ("JOIN (SELECT DISTINCT ON (order_id) order_id, quantity FROM lines) l ON l.order_id = o.id", ONCE),
    ],
)
def test_what_only_postgresql_can_join(joined, expected):
    layer = layer_in("postgresql")
    found = double_counting(f"SELECT SUM(o.total) FROM orders o {joined}", layer, keys_from(layer, CATALOG))
    assert [each.repetition.certain for each in found] == expected


def test_a_chain_too_long_to_follow_is_not_called_safe():
    layer = layer_in("sqlite")
    chain = ",".join(f"c{n + 1} AS (SELECT x FROM c{n})" for n in range(500))
    sql = f"WITH c0 AS (SELECT total AS x FROM {LINES}), {chain} SELECT SUM(x) FROM c500"
    assert len(double_counting(sql, layer, keys_from(layer, CATALOG))) == 1
