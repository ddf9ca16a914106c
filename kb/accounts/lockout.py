"""Lock-out after repeated wrong passwords. The counts are rows, so every process sees the same ones.

A name has one count for each place that a password is tried from. Strangers all share one, so they cannot use up the
tries of a browser in which the user has signed in before.
"""

import logging
import math
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.crypto import salted_hmac

from kb.accounts.changing import locked
from kb.accounts.models import Role, Tries, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Forbidden, Problem

# Any other place is the mark of a known browser.
NEW_BROWSER = "new_browser"
PASSWORD_FORM = "password_form"

# A try is counted before its password is checked, so tries that arrive together cannot pass the limit.
_TAKE_A_TRY = """
    INSERT INTO accounts_tries AS tries (name_hash, place, user_id, count, ends_at) VALUES (%s, %s, %s, 1, %s)
    ON CONFLICT (name_hash, place) DO UPDATE
    SET count = tries.count + 1, ends_at = excluded.ends_at, user_id = excluded.user_id WHERE tries.count < %s
    RETURNING count
"""

log = logging.getLogger(__name__)


class LockedOut(Problem):
    def __init__(self, wait: timedelta) -> None:
        self.retry_after = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.retry_after / 60)
        super().__init__(
            f"Too many wrong passwords. Try again in {minutes} minute{pluralize(minutes)}, or ask an admin."
        )


def try_password(name: str, user: User | None, place: str, is_right: Callable[[], bool]) -> bool:
    """What `is_right` says. Raises LockedOut, without asking it, once the tries are used up.

    `user` is whoever has the name. With nobody, all that can be seen from outside is the same.
    """
    now, period = timezone.now(), timedelta(minutes=settings.KB_LOCKOUT_MINUTES)
    Tries.objects.filter(ends_at__lte=now).delete()
    name_hash, user_id = _hash(name), user.pk if user else None
    tries = Tries.objects.filter(name_hash=name_hash, place=place)
    with connection.cursor() as cursor:
        cursor.execute(_TAKE_A_TRY, [name_hash, place, user_id, now + period, settings.KB_LOCKOUT_FAILURES])
        taken = cursor.fetchone()
    if taken is None:
        raise LockedOut((tries.values_list("ends_at", flat=True).first() or now) - now)
    if is_right():
        tries.delete()
        return True
    log.info("Wrong password", extra={"facts": {"user": user_id}})
    if taken[0] < settings.KB_LOCKOUT_FAILURES:
        return False
    _record_lock_out(user, place)
    raise LockedOut(period)


def lock_outs() -> QuerySet[Tries]:
    return Tries.objects.filter(count__gte=settings.KB_LOCKOUT_FAILURES, ends_at__gt=timezone.now())


@transaction.atomic
def unlock(user: User, *, actor: User) -> bool:
    """Forgets the user's wrong passwords. Says whether they were locked out."""
    if not actor.has_role(Role.ADMIN):
        raise Forbidden("Only an admin can lift a lock-out.")
    user = locked(user)
    name_hash = _hash(user.username)
    if was_locked := lock_outs().filter(name_hash=name_hash).exists():
        record(Happening.UNLOCKED, actor=actor, subject=user)
    Tries.objects.filter(name_hash=name_hash).delete()
    return was_locked


@transaction.atomic
def _record_lock_out(user: User | None, place: str) -> None:
    # A name that nobody has waits here as long, but leaves no event: strangers could fill the log with those.
    lock()
    if user:
        where = place if place in (NEW_BROWSER, PASSWORD_FORM) else "known_browser"
        record(Happening.LOCKED_OUT, actor=user, subject=user, place=where)


def _hash(name: str) -> str:
    # The database folds the case, as it does to find a user, so that all spellings of a name share one count.
    with connection.cursor() as cursor:
        cursor.execute("SELECT upper(%s::text)", [name])
        return salted_hmac("kb.accounts.tries", cursor.fetchone()[0], algorithm="sha256").hexdigest()
