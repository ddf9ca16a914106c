import datetime
import http.client
import ipaddress
import ssl
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.cli.installation import Installation
from tests.cli.visitor import Visitor

PASSWORD = "a long enough password"
# What a browser at https://answers.test sends through a proxy that passes on where the request came from.
FORWARDED = {"Origin": "https://answers.test", "X-Forwarded-Proto": "https", "X-Forwarded-Host": "answers.test"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("office") / "home") as installation:
        assert installation.run("user", "add", "ana", KB_PASSWORD=PASSWORD).returncode == 0
    return installation.home


@pytest.fixture
def office(folder):
    with Installation(folder) as installation:
        yield installation


class Forwarder(BaseHTTPRequestHandler):
    """Like nginx as it comes: it replaces the Host header, and adds no X-Forwarded ones."""

    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.upstream)) as upstream:
            upstream.request(self.command, self.path, body, headers)
            response = upstream.getresponse()
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.read())

    do_GET = do_POST = forward


def write_certificate(path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=answers.test")
    now = datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + datetime.timedelta(days=1))
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = builder.add_extension(names, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + certificate.public_bytes(pem))


@pytest.fixture
def proxy(tmp_path):
    write_certificate(tmp_path / "proxy.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "proxy.pem")
    with HTTPServer(("127.0.0.1", 0), Forwarder) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        server.trust.load_verify_locations(tmp_path / "proxy.pem")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_colleagues_sign_in_under_any_name_over_plain_http_with_a_warning(office):
    server = office.up("--host=0.0.0.0")
    visitor = Visitor(server.port, "anas-laptop.test")

    assert visitor.sign_in("ana", PASSWORD, FORWARDED).status == 403
    assert not visitor.is_signed_in()
    assert visitor.sign_in("ana", PASSWORD).status == 302
    assert visitor.is_signed_in()
    assert not any(cookie["secure"] for cookie in visitor.cookies.values())
    assert "unencrypted" in server.stderr


def test_sign_in_behind_a_tls_proxy(office, proxy):
    server = office.up(KB_PUBLIC_URL=f"https://answers.test:{proxy.server_port}/")
    proxy.upstream = server.port
    visitor = Visitor(proxy.server_port, "answers.test", tls=proxy.trust)

    assert visitor.sign_in("ana", PASSWORD, {"Origin": "https://elsewhere.test"}).status == 403
    assert visitor.sign_in("ana", PASSWORD).status == 302
    assert visitor.is_signed_in()
    assert [cookie["secure"] for cookie in visitor.cookies.values()] == [True, True, True]
    assert "unencrypted" not in server.stderr


def test_a_trusted_proxy_may_say_where_a_request_came_from_but_only_listed_names_are_served(office):
    server = office.up("--host=0.0.0.0", KB_TRUSTED_PROXY="127.0.0.1", KB_ALLOWED_HOSTS="answers.test")

    assert Visitor(server.port).sign_in("ana", PASSWORD, FORWARDED).status == 302
    assert Visitor(server.port, "elsewhere.test").request("/").status == 400
    assert "KB_ALLOWED_HOSTS" in server.stderr
    assert "Traceback" not in server.stderr


def test_one_browser_stays_signed_in_to_two_folders(office, tmp_path):
    with Installation(tmp_path / "second") as second:
        second.run("user", "add", "ben", KB_PASSWORD=PASSWORD)
        here, there = Visitor(office.up().port), Visitor(second.up().port)
        there.cookies = here.cookies

        here.sign_in("ana", PASSWORD)
        there.sign_in("ben", PASSWORD)

        assert here.is_signed_in()
        assert there.is_signed_in()
        assert Visitor(here.port, "elsewhere.test").request("/").status == 400
