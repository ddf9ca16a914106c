"""Questions that differ from a phrasing in one number, code or opposite, and so ask something else."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from kb.language.codes import find_codes
from kb.language.numbers import find_numbers
from kb.language.text import plain

MOST_NEAR_MISSES = 12
MOST_PHRASINGS = 20

# Pairs that can stand in each other's place. Wider than the matcher's own list, which could only ever agree with it.
_OPPOSITES = """
maximum/minimum max/min most/least highest/lowest largest/smallest longest/shortest earliest/latest best/worst
more/less higher/lower high/low large/small above/below over/under before/after first/last early/late
increase/decrease raise/lower upgrade/downgrade add/remove install/uninstall enable/disable activate/deactivate
lock/unlock block/unblock freeze/unfreeze connect/disconnect subscribe/unsubscribe charge/discharge
open/close opening/closing start/stop begin/end join/leave accept/reject approve/decline allow/forbid show/hide
buy/sell buying/selling buyer/seller lend/borrow lender/borrower deposit/withdraw deposits/withdrawals credit/debit
send/receive sending/receiving import/export upload/download incoming/outgoing inbound/outbound input/output
arrival/departure employer/employee landlord/tenant adult/child with/without include/exclude included/excluded
domestic/international internal/external indoor/outdoor indoors/outdoors inside/outside online/offline public/private
fixed/variable gross/net secured/unsecured paid/unpaid permanent/temporary mandatory/optional manual/automatic
new/used retail/wholesale personal/business monthly/yearly weekday/weekend weekdays/weekends summer/winter hot/cold
front/rear top/bottom full-time/part-time full_time/part_time turn_on/turn_off switch_on/switch_off log_in/log_out
sign_in/sign_out check_in/check_out opt_in/opt_out move_in/move_out
"""
_PAIRS = [pair.replace("_", " ").split("/") for pair in _OPPOSITES.split()]

Variant = tuple[str, str]  # the question, and how it differs


def near_misses_of(phrasings: Sequence[str], *, values_vary: bool = False) -> list[Variant]:
    """Each phrasing has its turn. With `values_vary`, as in a template, another number or code is a fair question."""
    ways = (_opposites,) if values_vary else (_codes, _numbers, _opposites)
    each = [[variant for way in ways for variant in way(text)] for text in phrasings[:MOST_PHRASINGS]]
    own = set(map(plain, phrasings))
    found: dict[str, Variant] = {}
    for variant in chain.from_iterable(zip_longest(*each)):
        if variant and plain(variant[0]) not in own:
            found.setdefault(plain(variant[0]), variant)
    return list(found.values())[:MOST_NEAR_MISSES]


def _codes(text: str) -> Iterator[Variant]:
    for code in find_codes(text):
        other = re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), text[code.start : code.end], count=1)
        yield _swapped(text, code.start, code.end, other)


def _numbers(text: str) -> Iterator[Variant]:
    codes = find_codes(text)
    for number in find_numbers(text):
        if not any(code.start <= number.start < code.end for code in codes):
            is_year = re.fullmatch(r"(19|20)\d\d", text[number.start : number.end])
            other = number.value - 1 if is_year else number.value * 2 or number.value + 5
            yield _swapped(text, number.start, number.end, f"{other.normalize():f}")


def _opposites(text: str) -> Iterator[Variant]:
    for phrase, opposite in chain(_PAIRS, (pair[::-1] for pair in _PAIRS)):
        if found := re.search(rf"(?<![\w-]){phrase}(?![\w-])", text, re.IGNORECASE):
            yield _swapped(text, *found.span(), opposite.capitalize() if found[0].istitle() else opposite)


def _swapped(text: str, start: int, end: int, other: str) -> Variant:
    return text[:start] + other + text[end:], f"“{other}” for “{text[start:end]}”"
