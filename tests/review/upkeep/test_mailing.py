"""Notices by email, through a real SMTP server on loopback."""

import socket
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.db import connection
from django.urls import reverse

from kb.accounts.actions import deactivate
from kb.review import notices
from kb.review.models import Notice
from kb.review.upkeep.mailing import send_mail
from kb.review.upkeep.tasks import keep_up
from tests.content import publish
from tests.review.console.pages import as_user


class Mailbox:
    def __init__(self):
        self.received, self.refusals = [], {}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.received.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"

    def recipients(self):
        return [address.partition("@")[0] for addresses, _ in self.received for address in addresses]


@pytest.fixture
def server(settings):
    """Not yet started, as in an outage."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    settings.SMTP = {"host": "127.0.0.1", "port": port, "timeout": 20}
    settings.DEFAULT_FROM_EMAIL, settings.KB_PUBLIC_URL = "answers@example.com", "https://answers.example.com"
    controller = Controller(Mailbox(), "127.0.0.1", port, server_hostname="mail.example.com", ready_timeout=60)
    yield controller
    if controller.server:
        controller.stop()


@pytest.fixture
def mailbox(server):
    server.start()
    return server.handler


@pytest.fixture
def addressee(person):
    return lambda name, **about: person(name, email=f"{name}@example.com", **about)


def test_the_worker_sends_one_message_with_a_link_and_none_of_the_content(mailbox, addressee):
    mei = addressee("mei", roles=["author"], groups=["board"])
    revision = publish("qa", "merger", by=mei, questions=["When is the merger?"], answer="May.", groups=["board"])
    for _ in range(2):
        notices.tell_owners(revision, "Suspended", "The merger paper changed.")
    assert not mailbox.received
    keep_up(), keep_up()
    [(to, message)] = mailbox.received
    assert (to, message["Subject"]) == (["mei@example.com"], "Countersign: 2 new notices")
    assert "Suspended (2)" in message.get_content() and "merger" not in message.as_string()
    assert "https://answers.example.com/console/notices/" in message.get_content()


def test_line_breaks_in_a_headline_stay_in_the_subject(mailbox, addressee):
    notices.tell([addressee("mei")], "Réponse\r\nBcc: other@example.com", "Text.")
    send_mail()
    [(to, message)] = mailbox.received
    assert (to, message["Bcc"]) == (["mei@example.com"], None)
    assert message["Subject"] == "Countersign: Réponse Bcc: other@example.com"


def test_mail_is_sent_after_an_outage(server, addressee):
    notices.tell([addressee("mei")], "Answered", "Text.")
    send_mail()
    assert Notice.objects.get().mailed_at is None
    server.start()
    send_mail()
    assert server.handler.recipients() == ["mei"]


def test_a_refusal_holds_up_nobody_else_and_is_final_only_for_a_bad_address(mailbox, addressee):
    replies = {"gone": "550 5.1.1 No such user", "full": "452 4.2.2 Full", "relay": "554 5.7.1 Relay denied"}
    mailbox.refusals = {f"{name}@example.com": reply for name, reply in replies.items()}
    notices.tell([addressee(name) for name in [*replies, "mei"]], "Answered", "Text.")
    send_mail()
    mailbox.refusals = {}
    send_mail()
    assert mailbox.recipients() == ["mei", "full", "relay"]


def test_nothing_is_mailed_that_is_read_hidden_or_for_someone_who_left(mailbox, addressee, asker, operator):
    reader, left, outside = addressee("reader"), addressee("left"), addressee("outside")
    notices.tell([asker, reader, left], "Answered", "Text.")
    notices.tell([outside], "Suspended", "", revision=publish("qa", "a", questions=["A?"], answer="B.", groups=["b"]))
    as_user(reader).post(reverse("console:notices"), {"up_to": 2**31})
    deactivate(left, actor=operator)
    send_mail()
    assert mailbox.received == []


def test_two_workers_send_it_once(transactional_db, mailbox, addressee):
    def work(_):
        try:
            send_mail()
        finally:
            connection.close()

    notices.tell([addressee("mei"), addressee("raj")], "Answered", "Text.")
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert sorted(mailbox.recipients()) == ["mei", "raj"]
