import re

from django.urls import reverse

from tests.review.console.pages import as_user

# What the policy would block without a word on the server.
INLINE = re.compile(
    r"""<style|<(?:embed|object|iframe|base)\b|<script(?![^>]*(?:\bsrc=|application/json))|\s(?:style|on[a-z]{3,})=["']"""
    r"""|hx-on|hx-vars|["'](?:js|javascript):|(?:src=|url\()["']?(?:data:|https?:|//)|\beval\(|new Function"""
)


def test_every_kind_of_response_has_the_strict_policy(client, asker):
    addresses = ["/", reverse("accounts:sign-in"), "/missing", "/static/kb/kb.js", "/api/v1/agents/x/ask", "/healthz"]
    responses = [client.get(address) for address in addresses]
    responses += [as_user(asker).get(reverse("accounts:users")), client.get("/", headers={"Host": "other.test"})]
    assert [each.status_code for each in responses] == [302, 200, 404, 200, 401, 200, 403, 400]
    (policy,) = {each["Content-Security-Policy"] for each in responses}
    assert "script-src 'self';" in policy and "frame-ancestors 'none'" in policy
    assert not re.search(r"unsafe|data:|\*", policy)
    assert not any("Strict-Transport-Security" in each for each in responses)


def test_no_template_or_static_file_needs_more(pytestconfig):
    root = pytestconfig.rootpath
    files = [path for folder in ("kb", "templates") for path in (root / folder).rglob("*.*")]
    files = [path for path in files if path.suffix in (".html", ".js", ".css", ".svg") and "demo" not in path.parts]
    assert len(files) > 100
    assert [(path.name, found) for path in files for found in INLINE.findall(path.read_text())] == []


def test_the_deployment_check_is_clean_with_an_https_address(installation):
    checked = installation.run("check", "--deploy", "--fail-level=WARNING", KB_PUBLIC_URL="https://answers.example.com")
    assert (checked.returncode, checked.stderr) == (0, "")
    assert "no issues (0 silenced)" in checked.stdout


def test_probes_past_the_proxy_are_not_redirected(db, client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/").url.startswith("https://")
    assert [client.get(path).status_code for path in ("/healthz", "/metrics")] == [200, 401]
    assert client.get("/readyz").status_code in (200, 503)
