"""Just enough of a browser to sign in to a server on this machine under any host name."""

import http.client
import re
from contextlib import closing
from dataclasses import dataclass
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.urls import reverse


@dataclass
class Page:
    status: int
    headers: http.client.HTTPMessage
    text: str


class Visitor:
    def __init__(self, port, host="127.0.0.1", *, tls=None):
        self.port = port
        self.host = f"{host}:{port}"
        self.tls = tls
        self.cookies = SimpleCookie()

    def request(self, path, form=None, headers=None):
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        sent = {"Host": self.host, "Cookie": cookies}
        if form:
            sent["Origin"] = f"{'https' if self.tls else 'http'}://{self.host}"
            sent["Content-Type"] = "application/x-www-form-urlencoded"
        if self.tls:
            connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls)
        else:
            connection = http.client.HTTPConnection("127.0.0.1", self.port)
        with closing(connection):
            connection.request("POST" if form else "GET", path, form and urlencode(form), sent | (headers or {}))
            response = connection.getresponse()
            for cookie in response.headers.get_all("Set-Cookie", []):
                self.cookies.load(cookie)
            return Page(response.status, response.headers, response.read().decode())

    def sign_in(self, name, password, headers=None):
        path = reverse("accounts:sign-in")
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.request(path).text)[1]
        return self.request(path, {"username": name, "password": password, "csrfmiddlewaretoken": token}, headers)

    def is_signed_in(self):
        return reverse("accounts:sign-in") not in self.request("/").headers.get("Location", "")
