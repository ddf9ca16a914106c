"""What a reviewer should look at before a document is served. These are common forms: a hint, and no guarantee."""

import unicodedata
from collections.abc import Iterator

from django.db import models

from kb.documents.instructions import is_aimed_at_a_model
from kb.documents.models import StoredText
from kb.language import personal_data
from kb.review.models import Revision


class Flag(models.TextChoices):
    INSTRUCTION = "instruction", "Seems to instruct a model"
    SECRET = "secret", "Password or key"
    CARD = "card", "Card number"
    IBAN = "iban", "Bank account (IBAN)"
    NATIONAL_ID = "national_id", "National ID"
    EMAIL = "email", "Email address"
    PHONE = "phone", "Phone number"


def flags_in(text: str) -> list[Flag]:
    text = unicodedata.normalize("NFKC", text)
    found = {each.kind for each in personal_data.find(text)}
    if is_aimed_at_a_model(text):
        found.add(Flag.INSTRUCTION)
    return [flag for flag in Flag if flag in found]


def flags_of(revision: Revision) -> list[Flag]:
    """Found once, and kept with the revision. One that has not been read has none yet."""
    if revision.flags is None and StoredText.objects.filter(revision=revision).exists():
        found = {flag for text in _texts(revision) for flag in flags_in(text)}
        revision.flags = [flag.value for flag in Flag if flag in found]
        Revision.objects.filter(pk=revision.pk).update(flags=revision.flags)
    return [Flag(flag) for flag in revision.flags or []]


def _texts(revision: Revision) -> Iterator[str]:
    yield revision.title
    for text in StoredText.objects.filter(revision=revision).values_list("text", flat=True):
        yield from text.split("\n\n")
    yield from revision.chunks.exclude(description="").values_list("description", flat=True)
