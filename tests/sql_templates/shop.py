"""A small database with a hidden table, a hidden column and a row filter, the same in each engine."""

SCHEMA = """
    CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer, state text, units integer, day date,
        margin integer);
    CREATE TABLE customers (id integer PRIMARY KEY, name text, tier integer, card text);
    CREATE TABLE salaries (amount integer);
    CREATE TABLE "Price List" ("Item" text, price numeric);
    CREATE VIEW big_orders AS SELECT id, units FROM orders WHERE margin > 2;
    INSERT INTO orders VALUES (1, 1, 'NSW', 5, '2026-01-31', 1), (2, 2, 'NSW', 2, '2026-02-01', 2),
        (3, 1, 'VIC', 10, '2026-02-28', 3), (4, 3, 'QLD', 100, '2026-02-10', 4);
    INSERT INTO customers VALUES (1, 'O''Neil', 1, 'a'), (2, 'Ann', 2, 'b'), (3, 'Ann', 2, 'c'), (4, NULL, 3, 'd');
    INSERT INTO salaries VALUES (999);
    INSERT INTO "Price List" VALUES ('50%', 1.5);
"""
TABLES = {
    "orders": {
        "row_filter": {"column": "state", "attribute": "states"},
        "columns": dict.fromkeys(["id", "customer_id", "state", "units", "day"]),
    },
    "customers": {"columns": dict.fromkeys(["id", "name", "tier"])},
    "Price List": {"columns": dict.fromkeys(["Item", "price"])},
    "big_orders": {"columns": {"units": None}},
}
