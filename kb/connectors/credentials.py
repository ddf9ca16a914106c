"""A bucket's keys, encrypted with KB_SECRET_KEY."""

import base64
import json
from dataclasses import dataclass

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.conf import settings

from kb.connectors.models import Connector


@dataclass(frozen=True, repr=False)
class Keys:
    access: str
    secret: str


def seal(connector: Connector, keys: Keys) -> str:
    return _cipher(connector).encrypt(json.dumps([keys.access, keys.secret]).encode()).decode()


def keys_of(connector: Connector) -> Keys | None:
    """None also when they were sealed for another endpoint, or with another secret key."""
    try:
        return Keys(*json.loads(_cipher(connector).decrypt(connector.sealed_keys)))
    except InvalidToken:
        return None


def _cipher(connector: Connector) -> Fernet:
    # The endpoint is part of the key, so that a row edited to point elsewhere does not decrypt.
    purpose = json.dumps(["connector keys", connector.pk, connector.endpoint]).encode()
    derived = HKDF(SHA256(), length=32, salt=None, info=purpose).derive(settings.KB_SECRET_KEY.encode())
    return Fernet(base64.urlsafe_b64encode(derived))
