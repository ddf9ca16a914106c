"""Where personal data and secrets stand in a text. These are common forms, and no guarantee: names are not found."""

import re
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str
    start: int
    end: int


# In each pattern, a named group is the value itself where a label comes before it.
_EMAIL = re.compile(
    r"(?<![\w.+%'-])'*+(?P<address>[\w.+%'-]++(?<=[\w+-])@[^\W_][\w-]{0,62}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2,})"
)
# A bare run of digits could be anything, so a phone number needs a country code, its usual grouping or a label.
_PHONE = re.compile(
    r"""(?<![\w+-])(?<!\d\.)(?:
        \+[1-9](?:[ ().-]{0,2}\d){8,14}
        | \(\d{2,5}\)\ ?\d{3,4}[ .-]?\d{3,4}
        | [2-9]\d\d([.-])\d{3}\1\d{4}
        | 0[1-9]\d{0,3}\ \d{3,4}\ \d{3,4}
        | (?:tel|(?:tele)?phone|mobile|cell|fax)(?:\ (?:number|no))?(?:\ is)?[\s.:|]{1,4}
          (?P<labelled>\(?\d(?:[ ().-]{0,2}\d){6,14})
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
          (?i:\ (?:number|no))?(?:\ is)?[\s.:\#|]{1,4}(?P<labelled>[A-Z]{0,2}\d(?:[ .-]?\d){5,14}[A-Z]?)
    )(?![\w-])""",
    re.VERBOSE,
)
_SECRET = re.compile(
    r"""-----BEGIN\ [A-Z ]{0,20}PRIVATE\ KEY(?s:.*?)(?:-----END[A-Z ]{0,40}-----|\Z)
    | \b(?:AKIA|ASIA)[A-Z0-9]{16}\b
    | \b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|AIza)[\w-]{20,}
    | \beyJ[\w-]{8,500}\.eyJ[\w-]*(?:\.[\w-]+)?
    | ://[^\s/:@]{0,100}:(?P<in_url>[^\s/]{3,100})@
    | \b(?i:bearer)\ (?P<bearer>(?=\S{0,60}\d)[\w.~+/-]{16,}=*)
    | (?i:password|passwd|passphrase|secret|(?:api|access|secret)[ _-]?key|token)["']?(?:\ ?[:=]|\ is:?)\ ?
      (?: (["'])(?P<quoted>(?=[^"'\n]{0,60}[\d!@\#$%&])(?=[^"'\n]{0,60}[A-Za-z])[^"'\n]{6,200})\3(?!\w)
        | ["']?(?P<labelled>(?=\S{0,60}[\d!@\#$%&])(?=\S{0,60}[A-Za-z])\S{6}(?:\S*[^\s.,;"'])?))
    """,
    re.VERBOSE,
)
_PATTERNS = {"secret": _SECRET, "national_id": _NATIONAL_ID, "email": _EMAIL, "phone": _PHONE}


def find(text: str) -> Iterator[Finding]:
    """In no order, and some may overlap."""
    for kind, pattern in _PATTERNS.items():
        for match in pattern.finditer(text):
            value = next((name for name, found in match.groupdict().items() if found), 0)
            yield Finding(kind, *match.span(value))
    for match in _CARD.finditer(text):
        if _passes_luhn(re.sub(r"\D", "", match[1])):
            yield Finding("card", *match.span(1))
    yield from _ibans(text)


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (2 if place % 2 else 1) for place, digit in enumerate(reversed(digits)))
    return sum(value - 9 if value > 9 else value for value in weighted) % 10 == 0


def _ibans(text: str) -> Iterator[Finding]:
    for match in _IBAN.finditer(text):
        # The match may run on into the next word, so each place where a group ends is tried.
        account = ""
        for group in re.finditer(r"\S+", match[1]):
            account += group[0]
            if len(account) >= 15 and int("".join(str(int(c, 36)) for c in account[4:] + account[:4])) % 97 == 1:
                yield Finding("iban", match.start(), match.start() + group.end())
