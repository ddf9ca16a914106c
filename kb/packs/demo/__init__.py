"""The demo: Tallowmere Energy, an invented maker of batteries and inverters."""

from datetime import date
from zoneinfo import ZoneInfo

from django.utils import timezone

from kb.packs.copies import all_or_nothing
from kb.packs.demo import content, memory, people
from kb.packs.demo.people import SignIn

__all__ = ["SignIn", "load_demo"]

ZONE = ZoneInfo("Australia/Sydney")


def load_demo(today: date | None = None) -> list[SignIn]:
    """The content is loaded once. Later calls only bring the company's database up to today."""
    today = today or timezone.now().astimezone(ZONE).date()
    with all_or_nothing() as copies:
        remembered = memory.read()
        cast = people.gather(remembered)
        content.load(cast, today, remembered, copies)
        content.refresh_database(today, remembered)
        # Before the commit, so that no account can exist whose password was lost.
        memory.write(remembered)
    return people.sign_ins(cast, remembered)
