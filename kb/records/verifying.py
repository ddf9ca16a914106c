"""Checking both chains, and each receipt against them."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast

from kb.audit import chain
from kb.audit.chain import Altered
from kb.audit.models import AnswerEvent, Event, Happening
from kb.planner.models import Receipt
from kb.planner.receipts import digest

BATCH = 200
RECEIPT = Receipt._meta.label_lower


@dataclass(frozen=True)
class Tally:
    events: int
    answers: int
    receipts: int


class Erasures:
    """What the chain of changes says was done to receipts, by their numbers in the chain of answers."""

    def __init__(self) -> None:
        # A bit for each answer, in blocks, since years of retention remove millions.
        self._removed: defaultdict[int, int] = defaultdict(int)
        self._redactions: dict[tuple[int, str], str] = {}

    def add(self, event: Event) -> None:
        for number in event.details.get("receipts", ()):
            self._removed[number // 1024] |= 1 << number % 1024
        for change in event.details.get("redacted", ()):
            number, before, after = change.split(":")
            self._redactions[int(number), before] = after

    def expected(self, link: AnswerEvent) -> str | None:
        """The hash that the link's receipt has now, or None if it was deleted."""
        if self._removed.get(link.number // 1024, 0) >> link.number % 1024 & 1:
            return None
        current: str = link.details["receipt_hash"]
        while later := self._redactions.pop((link.number, current), None):
            current = later
        return current


def verify(heads: Sequence[str] = ()) -> Tally:
    """Raises at the first event or receipt that is not as it was written. `heads` are from `chain.head`."""
    kept = [chain.read_head(each) for each in heads]
    erasures, events, answers, receipts = Erasures(), 0, 0, 0
    with chain.snapshot():
        for event in chain.checked(Event, [changes for changes, _ in kept]):
            events += 1
            if event.happening == Happening.ERASED:
                erasures.add(event)
        links = chain.checked(AnswerEvent, [mark for _, mark in kept])
        while batch := list(islice(links, BATCH)):
            found = {str(each.pk): each for each in Receipt.objects.filter(pk__in=[link.subject_id for link in batch])}
            for link in batch:
                if finding := _fault(link, found.get(link.subject_id), erasures):
                    raise Altered(f"the receipt of answer {link.number} ({link.subject_id}) {finding}")
            answers, receipts = answers + len(batch), receipts + len(found)
        if Receipt.objects.count() != receipts:
            vouching = AnswerEvent.objects.filter(subject_type=RECEIPT, subject_id=Cast(OuterRef("pk"), TextField()))
            stray = Receipt.objects.exclude(Exists(vouching)).values_list("pk", flat=True).first()
            raise Altered(f"receipt {stray} is not in the chain of answers")
    return Tally(events, answers, receipts)


def links_of(receipt_ids: Iterable[uuid.UUID]) -> QuerySet[AnswerEvent]:
    return AnswerEvent.objects.filter(subject_type=RECEIPT, subject_id__in=[str(pk) for pk in receipt_ids])


def link_of(receipt: Receipt) -> tuple[AnswerEvent | None, bool]:
    """The receipt's link, and whether the two agree. The chains themselves are not checked."""
    link = links_of([receipt.pk]).first()
    if link is None:
        return None, False
    erasures = Erasures()
    bearing = Q(details__has_key="redacted") | Q(details__contains={"receipts": [link.number]})
    for event in Event.objects.filter(bearing, happening=Happening.ERASED).iterator():
        erasures.add(event)
    return link, not _fault(link, receipt, erasures)


def _fault(link: AnswerEvent, receipt: Receipt | None, erasures: Erasures) -> str:
    expected = erasures.expected(link)
    if receipt is None:
        return "is missing, and no event deleted it" if expected else ""
    if expected is None:
        return "was deleted, and has been put back"
    return "" if digest(receipt) == expected else "does not match its hash"
