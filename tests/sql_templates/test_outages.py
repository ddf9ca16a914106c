"""Sources that are slow, down or silent."""

import socket
import struct
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from kb.sql_templates.database import Database
from kb.sql_templates.engines import admission
from kb.sql_templates.engines.exchange import Request
from kb.sql_templates.failures import Refused, SourceBusy, SourceDown, TimedOut
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.locations import Account
from tests.sql_templates.databases import connect, on_mysql
from tests.sql_templates.test_gate import result, run

servers = pytest.mark.parametrize("engine", ["postgresql", "mysql"])
SLOW = (
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900) "
    "SELECT SUM(a.i + b.i + c.i + d.i) AS endless FROM n a, n b, n c, n d"
)


@pytest.fixture
def listener(monkeypatch):
    """A port of this test's own. It refuses connections until it listens."""
    monkeypatch.setattr(admission, "_doors", {})
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        own.settimeout(30)
        yield own


def behind(listener, engine):
    location = f"{engine}://127.0.0.1:{listener.getsockname()[1]}/shop?sslmode=disable"
    return Database(SourceContent.parse({"engine": engine, "location": location}), Account("u", "p"))


@servers
def test_slow_query_is_gone_from_the_server(database, engine, settings, request):
    settings.KB_SQL_TIMEOUT = 0.5
    with pytest.raises(TimedOut):
        run(database, SLOW)
    if engine == "mysql":
        busy = "SELECT info FROM information_schema.processlist WHERE user = 'shop_owner' AND info LIKE '%endless%'"
        assert on_mysql(request.getfixturevalue("mysql_shop"), busy) == []
    else:
        busy = "SELECT query FROM pg_stat_activity WHERE usename = 'shop_owner' AND state = 'active'"
        with connect("postgres") as server:
            assert server.execute(busy).fetchall() == []


@servers
def test_read_only_transaction_alone_refuses_an_owners_write(database):
    assert database.inspect().can_write
    for sql in ["DELETE FROM salaries", "DROP TABLE salaries", "CREATE TABLE t (a int)"]:
        with pytest.raises(Refused):
            database.fetch(Request(sql, {}, {}, 1))


@servers
def test_source_that_refuses_connections_is_said_to_be_down(listener, engine):
    with pytest.raises(SourceDown, match="cannot be reached") as refusal:
        behind(listener, engine).inspect()
    assert "refused" in refusal.value.detail


@pytest.mark.parametrize(("engine", "silent"), [("sqlite", "postgresql"), ("sqlite", "mysql")])
def test_silent_source_holds_up_no_other(listener, database, silent, settings, monkeypatch):
    settings.KB_QUESTIONS_AT_ONCE, settings.KB_SQL_TIMEOUT = 2, 2
    monkeypatch.setattr(admission, "LONGEST_WAIT", 0.01)
    listener.listen()
    source = behind(listener, silent)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(source.inspect)
        with listener.accept()[0]:
            with pytest.raises(SourceBusy):
                source.inspect()
            assert result(database, "SELECT COUNT(*) FROM orders") == [(3,)]
            assert type(first.exception(timeout=30)) is SourceDown
    with pytest.raises(SourceDown) as refusal:
        source.inspect()
    assert "tried again within" in refusal.value.detail

    monkeypatch.setattr(admission._doors[source.layer.location], "shut_until", 0)
    with admission.admitted(source.layer.location):
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_postgresql_that_falls_silent_after_its_greeting_is_cut_off(listener, settings, monkeypatch):
    settings.KB_SQL_TIMEOUT = 0.2
    monkeypatch.setattr("kb.sql_templates.engines.postgresql.LONGEST_CONNECT", 1)
    listener.listen()

    def greet():
        with listener.accept()[0] as client:
            client.recv(999)
            encoding = b"client_encoding\0UTF8\0"
            for kind, body in [(b"R", bytes(4)), (b"S", encoding), (b"Z", b"I")]:
                client.sendall(kind + struct.pack("!I", len(body) + 4) + body)
            while client.recv(999):
                pass

    threading.Thread(target=greet, daemon=True).start()
    with pytest.raises(SourceDown) as refusal:
        behind(listener, "postgresql").inspect()
    assert refusal.value.detail.startswith("PostgreSQL says")
