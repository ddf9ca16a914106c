"""Short ways to open the console's pages and press its buttons."""

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

QA = {"questions": ["How long is the warranty?"], "answer": "Ten years."}


def as_user(user):
    client = Client()
    client.force_login(user)
    return client


def address(page, revision):
    place = [revision.item.kind, revision.item.key]
    return reverse(f"console:{page}", args=place if page == "item" else [*place, revision.number])


def decide(user, revision, action, **fields):
    data = {"action": action, "seen_hash": revision.content_hash} | fields
    return as_user(user).post(address("revision", revision), data, follow=True)


def queries(client, url):
    client.get(url)
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 200
    return len(captured)
