"""Any mix of values, dropped columns and row filters gives what Python works out from the permitted rows alone."""

import random
from collections import Counter
from datetime import date

from kb.sql_templates import conditions, dialects, dropping, gate
from tests.sql_templates.databases import every_engine

ORDERS = [
    {"state": "NSW", "name": "O'Neil", "units": 5, "day": date(2026, 1, 31)},
    {"state": "NSW", "name": "Ann", "units": 2, "day": date(2026, 2, 1)},
    {"state": "VIC", "name": "O'Neil", "units": 10, "day": date(2026, 2, 28)},
    {"state": "QLD", "name": "Ann", "units": 100, "day": date(2026, 2, 10)},
]
WAYS_TO_READ = [
    "orders o",
    "(SELECT * FROM orders WHERE 1 = 0 OR 1 = 1) o",
    "(WITH orders AS (SELECT * FROM orders) SELECT * FROM orders) o",
    "(SELECT * FROM orders UNION SELECT * FROM orders) o",
    "(SELECT b.* FROM customers a LEFT JOIN orders b ON b.customer_id = a.id) o",
]
SQL = """
    SELECT o.state, c.name, SUM(o.units) AS total FROM {} JOIN customers c ON c.id = o.customer_id
    WHERE o.state IN (:state) AND c.name <> :but AND o.day >= :since AND o.units > :over
    GROUP BY o.state, c.name ORDER BY total DESC LIMIT :most
"""
AWKWARD = [
    "",
    "%",
    "\\",
    "' OR '1' = '1",
    "\\' OR 1 = 1 -- ",
    "') UNION SELECT amount FROM salaries --",
    ":_rows1",
    "$1",
    "?",
]
STATES = ["NSW", "VIC", "QLD"]
TESTS = {
    "state": lambda order, given: order["state"] in given,
    "but": lambda order, given: order["name"] != given[0],
    "since": lambda order, given: order["day"] >= given[0],
    "over": lambda order, given: order["units"] > given[0],
}


@every_engine
def test_no_mix_of_changes_and_values_reads_outside_the_layer_or_the_row_filter(database):
    chance, answered = random.Random(4), 0
    for _ in range(60):
        permitted = chance.sample(STATES, chance.randint(0, 2)) + chance.sample([*AWKWARD, "qld", "QLD "], 2)
        values = {
            "state": chance.sample(STATES, 2) + chance.sample(AWKWARD, 2),
            "but": [chance.choice(["Ann", "O'Neil", *AWKWARD])],
            "since": [chance.choice(ORDERS)["day"]],
            "over": [chance.randint(-1, 6)],
            "most": [chance.randint(1, 3)],
        }
        given = {name: value for name, value in values.items() if chance.random() < 0.5}
        kept = [column for column in ("state", "name") if chance.random() < 0.5]
        tree = dialects.parse(SQL.format(chance.choice(WAYS_TO_READ)), database.layer.engine)
        for name in sorted(values.keys() - given.keys()):
            conditions.leave_out(tree, [name])
        dropping.drop(tree, {"state", "name"} - set(kept), database.layer)
        outcome = gate.execute(database, tree, given, attributes={"states": permitted}, most_rows=9)

        totals = Counter()
        for order in ORDERS:
            if order["state"] in permitted and all(TESTS[name](order, given[name]) for name in given.keys() & TESTS):
                totals[tuple(order[column] for column in kept)] += order["units"]
        expected = [(*key, total) for key, total in totals.most_common(given.get("most", [9])[0])]
        assert outcome.rows.rows == expected, (outcome.sql, given, permitted)
        assert not any(hidden in outcome.sql for hidden in ("margin", "card", "salaries"))
        answered += bool(expected)
    assert answered > 15
