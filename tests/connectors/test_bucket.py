import logging
import socket
import threading
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kb.audit.models import Event
from kb.connectors import actions, bucket
from kb.connectors.credentials import Keys
from kb.connectors.models import Connector
from kb.errors import Invalid
from tests.connectors import s3_server
from tests.connectors.s3_server import BUCKET, KEYS
from tests.connectors.steps import approve, change, faults, item, states, sync

ONE_FILE = "<Contents><Key>{prefix}pay.exe</Key><Size>1</Size></Contents>"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with s3_server.running(tmp_path_factory.mktemp("s3")) as running:
        yield running


@pytest.fixture
def connector(server, admin, monkeypatch):
    monkeypatch.setattr(bucket, "ATTEMPTS", 1)
    setup = actions.Setup(name="Papers", endpoint=server[0], bucket=BUCKET, prefix=uuid.uuid4().hex)
    return actions.set_up(Connector(type="bucket"), setup, actor=admin, keys=KEYS)


@pytest.fixture
def put(server, connector):
    def write(path, text):
        if text is None:
            server[1].delete_object(Bucket=BUCKET, Key=connector.prefix + path)
        else:
            server[1].put_object(Bucket=BUCKET, Key=connector.prefix + path, Body=text.encode())

    return write


@pytest.fixture
def published(connector, put, reviewer):
    put("leave.md", "Leave is 20 days.")
    sync(connector)
    approve("leave.md", reviewer)


@pytest.fixture
def other():
    """A server that notes each request, and gives its `replies` in turn and then status 500."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            status, headers, body = server.replies.pop(0) if server.replies else (500, {}, "")
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

        do_PUT = do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.replies, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_files_arrive_change_and_go_over_several_pages(server, connector, put, reviewer, monkeypatch):
    monkeypatch.setattr(bucket, "PAGE_SIZE", 2)
    for path in ("leave.md", "HR/congé 100% + more.txt", "pay.md", "a.exe", ".hidden.md", "HR/~$a.docx"):
        put(path, f"About {path}.")
    put("folder/", "")
    server[1].put_object(Bucket=BUCKET, Key=connector.prefix.rstrip("/") + "-draft/no.md", Body=b"Not this.")

    assert sync(connector) == "3 submitted for review, 1 failed"
    assert list(faults()) == ["a.exe"]
    approve("leave.md", reviewer)
    approve("pay.md", reviewer)
    put("leave.md", "Leave is 25 days.")
    put("pay.md", None)

    assert sync(connector) == "1 submitted for review, 1 unchanged, 1 failed, 1 removed"
    assert states("leave.md") == ["approved", "submitted"]
    assert (connector.error, item("pay.md").live()) == ("", None)


def test_an_emptied_bucket_retires_nothing(published, connector, put):
    put("leave.md", None)

    sync(connector)

    assert "No documents were found" in connector.error
    assert item("leave.md").live()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"keys": Keys(KEYS.access, "wrong-secret")}, "secret key is wrong"),
        ({"keys": Keys("UNKNOWN", KEYS.secret)}, "does not know this access key"),
        ({"bucket": "missing"}, "no bucket of this name"),
    ],
)
def test_a_refusal_is_explained_and_retires_nothing(published, connector, admin, changes, said):
    change(connector, admin, **changes)

    sync(connector)

    assert said in connector.error
    assert item("leave.md").live()


def test_an_unreachable_endpoint_retires_nothing(published, connector, admin):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        change(connector, admin, keys=KEYS, endpoint=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        sync(connector)

    assert "cannot be reached" in connector.error
    assert item("leave.md").live()


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        ("<IsTruncated>true</IsTruncated><NextContinuationToken>2</NextContinuationToken>", "broke off"),
        ("<IsTruncated>true</IsTruncated>", "did not send the whole list"),
        ("", "did not send the whole list"),
        ("<", "Nothing was retired"),
    ],
)
def test_part_of_a_list_retires_nothing(published, connector, admin, other, ending, said):
    change(connector, admin, keys=KEYS, endpoint=other.url)
    other.replies.append(
        (200, {}, f"<ListBucketResult>{ONE_FILE.format(prefix=connector.prefix)}{ending}</ListBucketResult>")
    )

    sync(connector)

    assert said in connector.error
    assert item("leave.md").live()


def test_a_redirect_is_not_followed(server, connector, admin, other):
    change(connector, admin, keys=KEYS, endpoint=other.url)
    other.replies.append((307, {"Location": f"{server[0]}/{BUCKET}"}, ""))

    sync(connector)

    assert bucket.ELSEWHERE in connector.error
    assert len(other.asked) == 1


def test_the_environment_gives_neither_keys_nor_an_address(connector, put, admin, other, monkeypatch):
    put("leave.md", "Leave is 20 days.")
    for name in ("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "http_proxy"):
        monkeypatch.setenv(name, other.url)
    given = {"ACCESS_KEY_ID": KEYS.access, "SECRET_ACCESS_KEY": KEYS.secret, "PROFILE": "x", "DEFAULTS_MODE": "auto"}
    for name, value in given.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.setenv("no_proxy", "")

    assert sync(connector) == "1 submitted for review"
    change(connector, admin, keys=Keys(KEYS.access, "wrong-secret"))
    sync(connector)

    assert "secret key is wrong" in connector.error
    assert other.asked == []


def test_keys_never_go_to_another_endpoint(connector, admin, other):
    with pytest.raises(Invalid, match="Enter the keys for this endpoint"):
        change(connector, admin, endpoint=other.url)
    Connector.objects.update(endpoint=other.url)

    sync(connector)

    assert "Enter them again" in connector.error
    assert other.asked == []


def test_keys_are_kept_but_never_stored_shown_or_logged_in_clear(connector, put, admin, client, caplog):
    put("leave.md", "Leave is 20 days.")
    change(connector, admin, name="Renamed")
    with caplog.at_level(logging.DEBUG):
        assert sync(connector) == "1 submitted for review"
    client.force_login(admin)
    address = f"/console/connectors/{connector.pk}/settings/"
    refused = client.post(address, {"access_key": KEYS.access, "secret_key": KEYS.secret})

    seen = [
        caplog.text,
        client.get(address).text,
        refused.text,
        KEYS,
        *Connector.objects.values(),
        *Event.objects.values(),
    ]
    assert KEYS.access not in repr(seen) and KEYS.secret not in repr(seen)
