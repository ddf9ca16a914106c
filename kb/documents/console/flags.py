"""What a reviewer should look at before a document is served. These are common forms: a hint, and no guarantee."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from django.db import models

from kb.documents.instructions import is_aimed_at_a_model
from kb.documents.models import StoredText
from kb.review.models import Revision


class Flag(models.TextChoices):
    INSTRUCTION = "instruction", "Seems to instruct a model"
    SECRET = "secret", "Password or key"
    CARD = "card", "Card number"
    IBAN = "iban", "Bank account (IBAN)"
    NATIONAL_ID = "national_id", "National ID"
    EMAIL = "email", "Email address"
    PHONE = "phone", "Phone number"


_EMAIL = re.compile(r"(?<=[\w+-])@[^\W_][\w-]{0,62}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2,}")
# A bare run of digits could be anything, so a phone number needs a country code, its usual grouping or a label.
_PHONE = re.compile(
    r"""(?<![\w.,+-])(?:
        \+[1-9](?:[ ().-]{0,2}\d){8,14}
        | \(\d{2,5}\)\ ?\d{3,4}[ .-]?\d{3,4}
        | [2-9]\d\d([.-])\d{3}\1\d{4}
        | 0[1-9]\d{0,3}\ \d{3,4}\ \d{3,4}
        | (?:tel|(?:tele)?phone|mobile|cell|fax)(?:\ (?:number|no))?[\s.:|]{1,4}\(?\d(?:[ ().-]{0,2}\d){6,14}
    )(?![\w-])""",
    re.VERBOSE | re.IGNORECASE,
)
_CARD = re.compile(
    r"(?<![\w.-])(?=([2-6]\d{12,18}|[2-6]\d{3}([ -])\d{4}\2\d{4}\2\d{4}|3\d{3}([ -])\d{6}\3\d{4,5})(?!\w|\.\d))"
)
_IBAN = re.compile(r"\b(?=([A-Z]{2}\d\d(?: ?[A-Z0-9]){11,30}))")
_NATIONAL_ID = re.compile(
    r"""(?<![\w-])(?:
        (?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}  # United States
        | [A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z]\ ?\d\d\ ?\d\d\ ?\d\d\ ?[A-D]  # United Kingdom
        | (?i:ssn|tfn|nric|cpf|dni|bsn|aadhaar|passport|tax\ (?:file|id)|social\ (?:security|insurance)
            |national\ (?:id|identity|insurance)|driver['’]?s?\ licen[cs]e)
          (?i:\ (?:number|no))?(?:\ is)?[\s.:\#|]{1,4}[A-Z]{0,2}\d(?:[ .-]?\d){5,14}[A-Z]?
    )(?![\w-])""",
    re.VERBOSE,
)
_SECRET = re.compile(
    r"""-----BEGIN\ [A-Z ]{0,20}PRIVATE\ KEY
    | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b
    | \b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|AIza)[\w-]{20}
    | \beyJ[\w-]{8,500}\.eyJ
    | ://[^\s/:@]{1,100}:[^\s/@]{3,100}@
    | (?i:password|passwd|passphrase|secret|(?:api|access|secret)[ _-]?key|token)["']?(?:\ ?[:=]|\ is)\ ?["']?
      (?=\S{0,60}[\d!@\#$%&])(?=\S{0,60}[A-Za-z])\S{6}""",
    re.VERBOSE,
)


def flags_in(text: str) -> list[Flag]:
    text = unicodedata.normalize("NFKC", text)
    return [flag for flag in Flag if _FINDERS[flag](text)]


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


def _has_card(text: str) -> bool:
    return any(_passes_luhn(re.sub(r"\D", "", match[1])) for match in _CARD.finditer(text))


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (2 if place % 2 else 1) for place, digit in enumerate(reversed(digits)))
    return sum(value - 9 if value > 9 else value for value in weighted) % 10 == 0


def _has_iban(text: str) -> bool:
    for match in _IBAN.finditer(text):
        # The match may run on into the next word, so each place where a group ends is tried.
        account = ""
        for group in match[1].split():
            account += group
            if len(account) >= 15 and int("".join(str(int(c, 36)) for c in account[4:] + account[:4])) % 97 == 1:
                return True
    return False


_FINDERS: dict[Flag, Callable[[str], object]] = {
    Flag.INSTRUCTION: is_aimed_at_a_model,
    Flag.SECRET: _SECRET.search,
    Flag.CARD: _has_card,
    Flag.IBAN: _has_iban,
    Flag.NATIONAL_ID: _NATIONAL_ID.search,
    Flag.EMAIL: _EMAIL.search,
    Flag.PHONE: _PHONE.search,
}
