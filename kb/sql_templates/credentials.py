"""Accounts on source databases, encrypted with KB_SECRET_KEY."""

import base64
import json

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.conf import settings
from django.db import transaction

from kb.accounts.models import Role, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden
from kb.review import kinds
from kb.review.models import Revision
from kb.sql_templates.locations import Account
from kb.sql_templates.models import Credentials


@transaction.atomic
def set_account(key: str, location: str, account: Account, *, actor: User) -> None:
    lock()
    require_access(key, actor)
    if account_for(key, location) == account:
        return
    sealed = _cipher(key, location).encrypt(json.dumps([account.user, account.password]).encode()).decode()
    row, _ = Credentials.objects.update_or_create(source_key=key, location=location, defaults={"sealed": sealed})
    record(Happening.CREDENTIALS_SET, actor=actor, subject=row, source=key)


def require_access(key: str, actor: User) -> None:
    """Only an analyst who may see a source sets its account, or browses its database with it."""
    latest = Revision.objects.of(kinds.SOURCE, key).order_by("number").last()
    hidden = latest is not None and not Revision.objects.visible_to(actor).filter(pk=latest.pk).exists()
    if hidden or not actor.has_role(Role.ANALYST):
        raise Forbidden("You may not connect a source with this key.")


def account_for(key: str, location: str) -> Account | None:
    """None also when it was sealed with another secret key."""
    row = Credentials.objects.filter(source_key=key, location=location).first()
    try:
        return Account(*json.loads(_cipher(key, location).decrypt(row.sealed))) if row else None
    except InvalidToken:
        return None


def _cipher(key: str, location: str) -> Fernet:
    # Each row has a key of its own, so that one edited to point elsewhere does not decrypt.
    purpose = json.dumps(["source credentials", key, location]).encode()
    derived = HKDF(SHA256(), length=32, salt=None, info=purpose).derive(settings.KB_SECRET_KEY.encode())
    return Fernet(base64.urlsafe_b64encode(derived))
