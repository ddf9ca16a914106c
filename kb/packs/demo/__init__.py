"""The demo: Tallowmere Energy, an invented maker of batteries and inverters."""

from datetime import date
from zoneinfo import ZoneInfo

from django.utils import timezone

from kb.accounts.models import User
from kb.audit.models import Event, Happening
from kb.briefs.models import Brief
from kb.packs.copies import all_or_nothing
from kb.packs.demo import brief, content, memory, people
from kb.packs.demo.people import SignIn
from kb.review.models import Item

__all__ = ["SignIn", "demo_brief", "demo_items", "demo_users", "load_demo", "was_removed"]

ZONE = ZoneInfo("Australia/Sydney")


def was_removed() -> bool:
    """The log says so, and not the data folder, so that a restored backup knows it too."""
    return Event.objects.filter(subject_type="accounts.user", happening=Happening.DEMO_REMOVED).exists()


def demo_users() -> list[User]:
    return list(people.known(memory.read()).values())


def demo_brief() -> Brief | None:
    return brief.asked_by(demo_users())


def demo_items() -> list[Item]:
    """What the demo loaded. Anything else that was written under one of its sign-ins is somebody's own."""
    keys = content.keys()
    written = Item.objects.filter(revisions__number=1, revisions__author__in=demo_users(), key__in={k for _, k in keys})
    return [item for item in written if (item.kind, item.key) in keys]


def load_demo(today: date | None = None) -> list[SignIn]:
    """The content is loaded once. Later calls bring the company's database up to today, until the demo is removed."""
    if was_removed():
        return []
    today = today or timezone.now().astimezone(ZONE).date()
    with all_or_nothing() as copies:
        remembered = memory.read()
        cast = people.gather(remembered)
        content.load(cast, today, remembered, copies)
        content.refresh_database(today, remembered)
        # Before the commit, so that no account can exist whose password was lost.
        memory.write(remembered)
    return people.sign_ins(cast, remembered)
