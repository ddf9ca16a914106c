"""What each engine reads of a database, and how it keeps time and money."""

import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from kb.errors import Invalid
from kb.sql_templates import dialects, gate
from kb.sql_templates.connections import adopt, export
from kb.sql_templates.database import Database
from kb.sql_templates.failures import SourceDown
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.locations import Account, sqlite_file
from tests.sql_templates.databases import connect, every_engine, mysql_url, on_mysql

mysql = pytest.mark.parametrize("engine", ["mysql"])


@pytest.fixture
def extend(database, engine, request):
    """Makes tables, and gives a database whose layer lists them. They are dropped afterwards."""
    made = []

    def change(script):
        if engine == "mysql":
            on_mysql(request.getfixturevalue("mysql_shop"), script)
        elif engine == "postgresql":
            with connect("shop") as shop:
                shop.execute(f"SET ROLE shop_owner; {script}")
        else:
            with closing(sqlite3.connect(sqlite_file(database.layer.location))) as shop:
                shop.executescript(script)

    def make(script, **tables):
        change(script)
        made.extend(name for name in tables if name not in made)
        listed = {name: {"columns": columns} for name, columns in tables.items()}
        return Database(SourceContent.parse(database.layer.model_dump() | {"tables": listed}), database.account)

    yield make
    for name in reversed(made):
        change(f"DROP TABLE {name}")


def rows(database, sql, zone="UTC", **values):
    tree = dialects.parse(sql, database.layer.engine)
    bindings = {name: [value] for name, value in values.items()}
    return gate.execute(database, tree, bindings, attributes={}, most_rows=99, zone=zone).rows.rows


@every_engine
def test_catalog_has_views_comments_and_keys(extend, engine):
    comments = {
        "sqlite": "",
        "postgresql": "COMMENT ON TABLE parts IS 'Stock'; COMMENT ON COLUMN parts.b IS 'Bin'",
        "mysql": "ALTER TABLE parts COMMENT 'Stock', MODIFY b integer COMMENT 'Bin'",
    }
    script = f"""
        CREATE TABLE parts (a integer, b integer, buyer integer UNIQUE, PRIMARY KEY (b, a),
            FOREIGN KEY (buyer) REFERENCES customers (id));
        CREATE TABLE uses (a integer, b integer, FOREIGN KEY (b, a) REFERENCES parts (b, a)); {comments[engine]}
    """
    catalog = extend(script, parts={"a": None}, uses={"a": None}).inspect()
    assert catalog.views == {"big_orders"}
    assert catalog.foreign_keys == {("parts", "buyer"): ("customers", "id")}
    assert catalog.unique_keys["parts"] == (("b", "a"), ("buyer",))
    assert catalog.comments == ({} if engine == "sqlite" else {"parts": "Stock", ("parts", "b"): "Bin"})
    assert list(catalog.tables["Price List"]) == ["Item", "price"]


@mysql
def test_mysql_reads_a_table_of_another_schema(database):
    assert list(database.inspect().tables["hr.orders"]) == ["id"]
    layer = SourceContent.parse(database.layer.model_dump() | {"tables": {"hr.orders": {"columns": {"id": None}}}})
    assert rows(Database(layer, database.account), "SELECT id FROM hr.orders") == [(7,)]


@mysql
def test_mysql_account_that_can_write_is_noticed(database, mysql_shop):
    on_mysql(mysql_shop, "CREATE ROLE clerk; GRANT DELETE ON shop.orders TO clerk")
    for number, (grant, can_write) in enumerate(
        [
            ("SELECT (id, units) ON shop.orders", False),
            ("SHOW VIEW ON shop.*", False),
            ("UPDATE (units) ON shop.orders", True),
            ("FILE ON *.*", True),
            ("clerk", True),
        ]
    ):
        user = f"user{number}"
        on_mysql(
            mysql_shop,
            f"""CREATE USER {user} IDENTIFIED BY 'pâss€'; GRANT SELECT ON shop.customers TO {user};
            GRANT {grant} TO {user}; SET DEFAULT ROLE ALL TO {user}""",
        )
        catalog = Database(database.layer, Account(user, "pâss€")).inspect()
        assert catalog.can_write == can_write, grant
        assert "margin" not in catalog.tables.get("orders", ())
        assert catalog.unique_keys["customers"] == (("id",),)


@mysql
def test_mysql_account_is_never_shown_or_exported(database, mysql_shop, pack, operator):
    assert export(database.layer, pack, key="shop") == "${SHOP_URL}"
    assert adopt("mysql://u:s3cret@Db/erp", pack, key="erp", actor=operator) == ("mysql", "mysql://db:3306/erp")
    with pytest.raises(SourceDown) as refusal:
        Database(database.layer, Account("shop_owner", "wr0ng")).inspect()
    assert "Access denied" in refusal.value.detail
    assert "shop_owner" not in refusal.value.detail and "wr0ng" not in refusal.value.detail
    for location in ["postgresql://db/erp", mysql_url(mysql_shop)]:
        with pytest.raises(Invalid, match="location"):
            SourceContent.parse({"engine": "mysql", "location": location})


@mysql
def test_mysql_binds_values_whatever_the_columns_collation(extend):
    script = "CREATE TABLE t (a text COLLATE utf8mb4_unicode_ci, b text CHARSET latin1, n integer);"
    database = extend(f"{script} INSERT INTO t VALUES ('é', 'é', 7)", t=dict.fromkeys("abn"))
    sql = "SELECT n * :x, ':x ?' FROM t WHERE a IN (:text) AND b = :text AND n < :x"
    assert rows(database, sql, text="é", x=Decimal("7.1")) == [(Decimal("49.7"), ":x ?")]
    assert rows(database, sql, text="\\' OR 1 -- ", x=8) == []


# Either side of midnight at a month's end, and of each change of the clocks, in Sydney and in New York.
MOMENTS = [
    *("2026-01-31 12:59:59", "2026-01-31 13:00:00", "2026-06-30 13:59:59", "2026-06-30 14:00:00"),
    *("2026-04-04 15:59:59", "2026-04-04 16:00:00", "2026-10-03 15:59:59", "2026-10-03 16:00:00"),
    *("2026-02-01 04:59:59", "2026-03-01 04:59:59", "2026-03-08 06:59:59", "2026-03-08 07:00:00"),
]


@every_engine
def test_timestamps_are_compared_and_grouped_in_the_agents_zone(extend, engine):
    moments = [datetime.fromisoformat(f"{moment}Z") for moment in sorted(MOMENTS)]
    kind, shown = {
        "sqlite": ("text", "strftime('%Y-%m-%d %H:%M', moment)"),
        "postgresql": ("timestamptz", "to_char(moment, 'YYYY-MM-DD HH24:MI')"),
        "mysql": ("timestamp", "DATE_FORMAT(moment, '%Y-%m-%d %H:%i')"),
    }[engine]
    written = [each.astimezone(ZoneInfo("Asia/Tokyo" if n % 2 else "UTC")) for n, each in enumerate(moments)]
    values = ", ".join(f"({n}, '{each.isoformat()}', '2026-01-31 23:30:00')" for n, each in enumerate(written))
    naive = "datetime" if engine == "mysql" else "timestamp"
    script = f"CREATE TABLE t (n integer, moment {kind}, wall {naive}); INSERT INTO t VALUES {values}"
    database = extend(script, t=dict.fromkeys(["n", "moment", "wall"]))
    february = {"a": date(2026, 2, 1), "b": date(2026, 3, 1)}
    for zone in ["Australia/Sydney", "America/New_York", "Asia/Kolkata", "UTC"]:
        local = [f"{each.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M}" for each in moments]
        assert rows(database, f"SELECT {shown} FROM t ORDER BY n", zone) == [(each,) for each in local]
        months = [each[:7] for each in local]
        grouped = rows(database, f"SELECT SUBSTR({shown}, 1, 7), COUNT(*) FROM t GROUP BY 1", zone)
        assert dict(grouped) == {month: months.count(month) for month in months}
        within = rows(database, "SELECT n FROM t WHERE moment >= :a AND moment < :b ORDER BY n", zone, **february)
        assert within == [(n,) for n, month in enumerate(months) if month == "2026-02"]
        assert rows(database, "SELECT n FROM t WHERE wall >= :a AND wall < :b", zone, **february) == []


@mysql
def test_mysql_uses_its_own_zone_tables_where_it_has_them(database, mysql_shop):
    zone = """
        INSERT INTO time_zone VALUES (1, 'N'); INSERT INTO time_zone_name VALUES ('Etc/GMT-8', 1);
        INSERT INTO time_zone_transition_type VALUES (1, 0, 28800, 0, '+08')
    """
    on_mysql(mysql_shop, zone, "mysql")
    assert rows(database, "SELECT HOUR(FROM_UNIXTIME(0))", "Etc/GMT-8") == [(8,)]


@pytest.mark.parametrize(
    ("engine", "kind"), [("postgresql", "numeric"), ("postgresql", "money"), ("mysql", "decimal(20, 2)")]
)
def test_money_stays_exact(extend, kind):
    script = f"CREATE TABLE t (a {kind}); INSERT INTO t VALUES (-9007199254740993.10), (0.20)"
    ((total, most),) = rows(extend(script, t={"a": None}), "SELECT SUM(a), MAX(a) FROM t")
    assert (repr(total), repr(most)) == ("Decimal('-9007199254740992.90')", "Decimal('0.20')")
