"""Tells secret keys apart, and moves the stored credentials from one to the next."""

import hmac
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from kb import home
from kb.accounts.models import User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.connectors import credentials as buckets
from kb.connectors.models import Connector
from kb.embedded import folder
from kb.errors import Problem
from kb.sql_templates import credentials as sources
from kb.sql_templates.models import Credentials

NEXT_KEY = f"{home.SECRET_KEY}.new"


@dataclass
class Rotation:
    resealed: int = 0
    unreadable: list[str] = field(default_factory=list)
    old_key: Path | None = None  # None when the keys are in the environment


def fingerprint() -> str:
    return hmac.new(settings.KB_SECRET_KEY.encode(), b"backup", "sha256").hexdigest()[:16]


def rotate(*, actor: User) -> Rotation:
    """Each step can be repeated, so that running it again finishes a rotation that was interrupted."""
    given = os.environ.get("KB_NEW_SECRET_KEY", "")
    if os.environ.get("KB_SECRET_KEY"):
        if len(given) < 32 or given == settings.KB_SECRET_KEY:
            raise Problem("KB_SECRET_KEY is set, so give the next key in KB_NEW_SECRET_KEY: 32 characters or more.")
        return reseal(given, actor=actor)
    if given:
        raise Problem("KB_NEW_SECRET_KEY goes with KB_SECRET_KEY. Unset it, and a key is generated into KB_HOME.")
    data = Path(settings.KB_HOME)
    # On disk before anything depends on it.
    rotation = reseal(folder.keep_secret(data, NEXT_KEY), actor=actor)
    rotation.old_key = data / f"{home.SECRET_KEY}.until-{timezone.now():%Y-%m-%d}-{fingerprint()}"
    with folder.written_whole(rotation.old_key) as file:
        file.write(settings.KB_SECRET_KEY.encode())
    (data / NEXT_KEY).replace(data / home.SECRET_KEY)
    return rotation


@transaction.atomic
def reseal(new_key: str, *, actor: User) -> Rotation:
    """What neither key opens is left as it is, since the key that does may yet be found."""
    lock()
    rotation = Rotation()
    for row in Credentials.objects.select_for_update().order_by("pk"):
        account = sources.account_for(row.source_key, row.location)
        with _using(new_key):
            if account:
                sources.set_account(row.source_key, row.location, account, actor=actor)
                rotation.resealed += 1
            elif not sources.account_for(row.source_key, row.location):
                rotation.unreadable.append(f"the source {row.source_key}")
    for connector in Connector.objects.select_for_update().exclude(sealed_keys="").order_by("pk"):
        keys = buckets.keys_of(connector)
        with _using(new_key):
            if keys:
                Connector.objects.filter(pk=connector.pk).update(sealed_keys=buckets.seal(connector, keys))
                rotation.resealed += 1
            elif not buckets.keys_of(connector):
                rotation.unreadable.append(f"the connector {connector.name}")
    record(Happening.KEY_ROTATED, actor=actor, subject=actor, count=rotation.resealed)
    return rotation


@contextmanager
def _using(key: str) -> Iterator[None]:
    """For the whole process, so only a command may do this."""
    current, settings.KB_SECRET_KEY = settings.KB_SECRET_KEY, key
    try:
        yield
    finally:
        settings.KB_SECRET_KEY = current
