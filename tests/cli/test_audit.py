import pytest
from click.testing import CliRunner
from django.utils import timezone

from kb.audit.models import Event
from kb.cli import kb
from kb.errors import Problem


def verify():
    return CliRunner().invoke(kb, ["audit", "verify"], catch_exceptions=False)


def test_verify_counts_the_events_of_a_sound_log(author, reviewer):
    assert verify().stdout == "The audit log is intact: 2 events.\n"


def test_verify_names_the_first_bad_event(author):
    Event.objects.create(number=2, at=timezone.now(), happening="approved", actor_id=author.pk, hash="0" * 64)
    with pytest.raises(Problem, match="event 2 does not match"):
        verify()
