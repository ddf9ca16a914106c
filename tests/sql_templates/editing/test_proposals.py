import pytest

from kb.sql_templates.checking import check
from kb.sql_templates.editing.proposals import droppable_groupings, propose, rewrite
from kb.sql_templates.template import TemplateContent
from tests.sql_templates.editing.layers import layer_in

HEAD = "SELECT COUNT(*) AS n FROM orders o WHERE "
PERIOD = "day >= :period_start AND day < :period_end"
YEAR, MARCH = "1 January to 31 December 2024", "1 to 31 March 2024"
ALL = "sqlite postgresql mysql"
# The engines, a condition, what it becomes, and the trial values that give the same rows.
CHANGED = [
    (ALL, "state = 'NSW'", "state IN (:state)", ["NSW"]),
    (ALL, "'O''Neil; 50%' = o.state", "o.state IN (:state)", ['"O\'Neil; 50%"']),
    (ALL, "(state in ('é😀',\n  'VIC') ) -- 'x'", "(state IN (:state) ) -- 'x'", ["é😀; VIC"]),
    (ALL, "customer_id = 7", "customer_id IN (:customer_id)", ["7"]),
    (ALL, "total>=-2.50 AND 10 > total", "total>=:min_total AND :max_total > total", ["-2.50", "10"]),
    (ALL, "total BETWEEN 1 AND 5", "total BETWEEN :min_total AND :max_total", ["1", "5"]),
    (ALL, "ROUND(total, 2) > 2 LIMIT 2", "ROUND(total, 2) > :min_total LIMIT :top", ["2", "2"]),
    (ALL, "1 = 1 GROUP BY state HAVING COUNT(*) > 3", "1 = 1 GROUP BY state HAVING COUNT(*) > :min_n", ["3"]),
    (ALL, "day >= '2024-01-01' AND day < '2025-01-01'", PERIOD, [YEAR]),
    (ALL, "day <= '2024-03-31'\n  and day > '2024-02-29'", "day < :period_end\n  and day >= :period_start", [MARCH]),
    (ALL, "day BETWEEN '2024-03-01' AND '2024-03-31'", PERIOD, [MARCH]),
    (ALL, "day BETWEEN '2024-03-01 00:00:00' AND '2024-03-31 23:59:59'", PERIOD, [MARCH]),
    (ALL, "day >= '2024-03-01'", PERIOD, ["from 1 March 2024"]),
    (ALL, "day = '2024-03-01'", PERIOD, ["1 March 2024"]),
    ("sqlite", "strftime('%Y', day) = '2024'", PERIOD, [YEAR]),
    ("sqlite", "CAST(strftime('%Y', day) AS INTEGER) = 2024", PERIOD, [YEAR]),
    ("sqlite", "strftime('%Y-%m', day) = '2024-03'", PERIOD, [MARCH]),
    ("sqlite", "strftime('%Y', day) = '2024' AND strftime('%m', day) = '03'", PERIOD, [MARCH]),
    ("postgresql", "day >= DATE '2024-01-01' AND day < '2025-01-01'::date", PERIOD, [YEAR]),
    ("postgresql mysql", "EXTRACT(YEAR FROM day) = 2024", PERIOD, [YEAR]),
    ("postgresql", "date_trunc('month', day) = '2024-03-01'", PERIOD, [MARCH]),
    ("postgresql", "to_char(day, 'YYYY-MM') = '2024-03'", PERIOD, [MARCH]),
    ("mysql", "YEAR(day) = 2024 AND MONTH(day) = 3", PERIOD, [MARCH]),
    ("mysql", "DATE_FORMAT(day, '%Y-%m') = '2024-03'", PERIOD, [MARCH]),
    ("mysql", "`o`.`state` = 'NSW' LIMIT 5, 10", "`o`.`state` IN (:state) LIMIT 5, :top", ["NSW", "10"]),
    (
        ALL,
        "state = 'A' AND id IN (SELECT id FROM orders WHERE state = 'A')",
        "state IN (:state) AND id IN (SELECT id FROM orders WHERE state IN (:state))",
        ["A"],
    ),
]
LEFT_ALONE = [
    (ALL, "SELECT ROUND(SUM(total) * 1.1, 2), SUM(CASE WHEN state = 'X' THEN 1 ELSE 0 END) FROM orders"),
    (ALL, HEAD + "state <> 'void' AND state NOT IN ('a', 'b') AND state LIKE 'N%' AND NOT total > 1"),
    (ALL, HEAD + "(state = 'NSW' OR total > 5)"),
    (ALL, HEAD + "LOWER(state) = 'nsw'"),
    (ALL, HEAD + "day >= '2024-03-01 09:30:00'"),
    (ALL, HEAD + "day = '2024-02-30'"),
    (ALL, HEAD + "day < '2024-01-01' AND day >= '2024-06-01'"),
    (ALL, HEAD + "id = (SELECT id FROM orders ORDER BY total LIMIT 1)"),
    (ALL, "SELECT * FROM (SELECT UPPER(state) AS state FROM orders) s WHERE state = 'NSW'"),
    ("sqlite", HEAD + "strftime('%m', day) = '03'"),
    ("sqlite", HEAD + "strftime('%Y', day, '+6 months') = '2024'"),
    ("postgresql", HEAD + "EXTRACT(DOW FROM day) > 5 AND date_trunc('month', day) = '2024-03-02'"),
]


def in_each_engine(cases):
    return [(engine, *rest) for engines, *rest in cases for engine in engines.split()]


@pytest.mark.parametrize(("engine", "condition", "expected", "trials"), in_each_engine(CHANGED))
def test_filters_become_parameters_and_the_rest_stays_as_typed(engine, condition, expected, trials):
    layer = layer_in(engine)
    proposals = propose(HEAD + condition, layer)
    sql = rewrite(HEAD + condition, proposals)
    assert (sql, [each.trial for each in proposals]) == (HEAD + expected, trials)
    parameters = {each.name: each.parameter.model_dump() for each in proposals}
    check(TemplateContent.parse({"source": "s", "questions": ["q"], "sql": sql, "parameters": parameters}), layer)


@pytest.mark.parametrize(("engine", "sql"), in_each_engine(LEFT_ALONE))
def test_other_literals_are_left_alone(engine, sql):
    assert propose(sql, layer_in(engine)) == []


def test_a_number_keeps_its_literal_as_the_default_and_a_value_does_not():
    state, total = propose(HEAD + "state = 'NSW' AND total > 2.5", layer_in("sqlite"), taken=["state"])
    assert (state.name, state.parameter.optional, state.parameter.default) == ("state_2", True, None)
    assert (total.parameter.optional, total.parameter.default) == (False, 2.5)


def test_only_groupings_that_can_go_are_proposed():
    sql = "SELECT state, day, SUM(total) AS total FROM orders GROUP BY state, day HAVING day > MIN(id)"
    assert droppable_groupings(sql, layer_in("sqlite")) == ["state"]
