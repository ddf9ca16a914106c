"""oidc-provider-mock on loopback, with hooks to see what it is sent and to spoil what it sends."""

import json
import threading
from contextlib import contextmanager
from urllib.parse import quote

import flask
import httpx2
import oidc_provider_mock
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from django.urls import reverse
from joserfc import jws, jwt
from joserfc.jwk import RSAKey
from oidc_provider_mock._app import OpenIDCode
from werkzeug.serving import make_server

# The mock uses names that Authlib 1.10 has replaced. These classes are the provider's: Countersign uses neither.
FlaskOAuth2Request.redirect_uri = property(lambda request: request.payload.redirect_uri)
FlaskOAuth2Request.data = property(lambda request: request.payload.data)
OpenIDCode.get_client_claims = lambda code, client: {"iss": code.get_jwt_config(None)["iss"]}
OpenIDCode.resolve_client_private_key = lambda code, client: code.get_jwt_config(None)["key"]


class Provider:
    def __init__(self):
        self.app = oidc_provider_mock.app(require_client_registration=True, require_nonce=True)
        self.app.after_request(self._spoil)
        self.http = httpx2.Client()
        self.reset()

    def reset(self):
        self.replies = {}  # path -> a function from the JSON reply to another, or to a whole response
        self.token_changes, self.other_key, self.token_request = None, None, None

    @contextmanager
    def serving(self):
        server = make_server("127.0.0.1", 0, self.app)
        thread = threading.Thread(target=server.serve_forever, args=[0.05])
        thread.start()
        self.issuer = f"http://localhost:{server.server_port}"
        try:
            yield self
        finally:
            server.shutdown()
            thread.join()
            self.http.close()

    def register(self, origin, **more):
        body = {"redirect_uris": [origin + reverse("accounts:oidc-callback")]} | more
        made = self.http.post(f"{self.issuer}/oauth2/clients", json=body).json()
        return {"KB_OIDC_CLIENT_ID": made["client_id"], "KB_OIDC_CLIENT_SECRET": made["client_secret"]}

    def knows(self, subject, **claims):
        self.http.put(f"{self.issuer}/users/{quote(subject)}", json=claims).raise_for_status()

    def way_back(self, client, form, **query):
        """Starts a sign-in, fills in the provider's form, and returns the address that it sends the browser to."""
        self.asked = client.get(reverse("accounts:oidc"), query).url
        return self.http.post(self.asked, data=form).headers["Location"]

    def sign_in(self, client, subject="u-1", **claims):
        self.knows(subject, **{"preferred_username": "mei"} | claims)
        return client.get(self.way_back(client, {"sub": subject}))

    def _spoil(self, response):
        if flask.request.path == "/oauth2/token":
            self.token_request = flask.request.form.to_dict()
            if self.token_changes is not None:
                key = RSAKey.import_key(flask.g.oidc_provider_mock_storage.jwk.as_dict(is_private=True))
                token = jws.extract_compact(response.json["id_token"].encode())
                claims = json.loads(token.payload) | self.token_changes
                claims = {name: value for name, value in claims.items() if value is not None}
                signed = jwt.encode(token.headers(), claims, self.other_key or key)
                response = flask.jsonify(response.json | {"id_token": signed})
        if change := self.replies.get(flask.request.path):
            return flask.make_response(change(response.json))
        return response
