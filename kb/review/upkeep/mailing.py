"""Notices by email. Mail leaves the platform's permissions behind, so it holds only headlines and a link."""

import logging
import smtplib
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from email.utils import make_msgid, parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.db import connection, transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from kb.accounts.models import User
from kb.review.models import Notice
from kb.review.notices import notices_for
from kb.review.upkeep.models import Bounce

# Also keeps a whole history from going out when mail is first set up.
GIVE_UP_AFTER = timedelta(days=7)
MAIL_LOCK = 0x6B62_6D61

log = logging.getLogger(__name__)


def send_mail() -> None:
    """One message to each person, for all their new notices. Whatever fails is tried again at the next call."""
    if not settings.SMTP:
        return
    waiting = Q(mailed_at=None, read_at=None, bounce=None, created_at__gt=timezone.now() - GIVE_UP_AFTER)
    people = User.objects.filter(is_active=True, pk__in=Notice.objects.filter(waiting).values("to")).exclude(email="")
    server = EmailBackend(**settings.SMTP)
    try:
        for user in people.order_by("pk"):
            _mail(server, user, waiting)
    except OSError as error:
        log.warning("The mail server did not take the notices (%r). They will be sent again.", error)
    finally:
        with suppress(OSError):
            server.close()


@transaction.atomic
def _mail(server: EmailBackend, user: User, waiting: Q) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s, %s)", [MAIL_LOCK, user.pk % 2**31])
        if not cursor.fetchone()[0]:
            return
    headlines = dict(notices_for(user).filter(waiting).order_by("pk").values_list("pk", "headline"))
    if not headlines:
        return
    server.open()
    try:
        server.send_messages([_message(user, list(headlines.values()))])
    except smtplib.SMTPRecipientsRefused as refusal:
        _refused(user, list(headlines), *next(iter(refusal.recipients.values())))
    except smtplib.SMTPDataError as refusal:
        # The server's policy on messages can be mended, so this is never final.
        log.warning("The mail server refused a message to user %s (%s). It will be sent again.", user.pk, refusal)
    except ValueError:
        log.warning("No mail can be addressed to user %s. Check their address and KB_MAIL_FROM.", user.pk)
    else:
        Notice.objects.filter(pk__in=headlines).update(mailed_at=timezone.now())


def _refused(user: User, notice_ids: list[int], code: int, reply: bytes) -> None:
    # 530 and 5.7.x are about this installation's right to send, and not about the address.
    final = code >= 500 and code != 530 and not reply.startswith(b"5.7.")
    log.warning("The mail server refused the address of user %s (%s)%s.", user.pk, code, "" if final else " for now")
    if final:
        kept = Notice.objects.filter(pk__in=notice_ids).values_list("pk", flat=True)
        Bounce.objects.bulk_create([Bounce(notice_id=pk) for pk in kept], ignore_conflicts=True)


def _message(user: User, headlines: list[str]) -> EmailMessage:
    counts = Counter(" ".join(headline.split()) for headline in headlines)
    subject = next(iter(counts)) if len(headlines) == 1 else f"{len(headlines)} new notices"
    listed = "".join(f"- {headline}{f' ({count})' if count > 1 else ''}\n" for headline, count in counts.items())
    where = f":\n{settings.KB_PUBLIC_URL}{reverse('console:notices')}" if settings.KB_PUBLIC_URL else ", under Notices."
    body = f"New in Countersign:\n\n{listed}\nSign in to read more{where}\n"
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {"Auto-Submitted": "auto-generated", "Message-ID": make_msgid(domain=domain)}
    return EmailMessage(f"Countersign: {subject}", body, settings.DEFAULT_FROM_EMAIL, [user.email], headers=headers)
