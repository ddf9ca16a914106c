import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from kb.accounts import actions, lockout
from kb.accounts.models import Tries
from kb.audit.models import Event
from kb.cli.user import user as command
from kb.errors import Forbidden
from tests.accounts.test_sign_in import CHOSEN, choose, is_signed_in, sign_in
from tests.content import PASSWORD
from tests.review.console.pages import as_user


def fail(name, times=5, client=None):
    return [sign_in(client or Client(), name, "wrong").status_code for _ in range(times)]


def events(happening):
    return [(int(event.subject_id), event.details) for event in Event.objects.filter(happening=happening)]


def test_the_fifth_failure_locks_for_a_time_that_more_tries_do_not_extend(client, asker, outsider):
    assert fail("asker", 4) == [200] * 4
    assert sign_in(Client(), "asker").status_code == 302
    assert fail("asker") == [200] * 4 + [429]
    end = Tries.objects.get().ends_at
    refused = sign_in(client, "asker")
    assert ("in 15 minutes" in refused.text, is_signed_in(client)) == (True, False)
    assert 0 < int(refused["Retry-After"]) <= 900
    assert Tries.objects.get().ends_at == end
    assert events("locked_out") == [(asker.pk, {"place": "new_browser"})]
    assert sign_in(Client(), "outsider").status_code == 302
    Tries.objects.update(ends_at=timezone.now())
    assert sign_in(client, "asker").status_code == 302
    assert not Tries.objects.exists()


def test_a_name_that_nobody_has_looks_the_same_in_every_spelling(asker):
    def seen(name):
        spellings = [name, name.upper(), f" {name} ", name.replace("a", "ａ"), name.replace("s", "ſ"), name]
        replies = [sign_in(Client(), spelling, "wrong") for spelling in spellings]
        return [(each.status_code, sorted(each.cookies), re.sub('value="[^"]*"', "", each.text)) for each in replies]

    real = seen("asker")
    assert seen("basket") == real
    assert [status for status, *_ in real] == [200] * 4 + [429] * 2
    assert len(events("locked_out")) == 1


def test_a_stranger_cannot_lock_out_a_known_browser(client, asker, outsider, admin):
    strangers = Client()
    sign_in(strangers, "outsider")
    sign_in(client, "asker")
    client.post(reverse("accounts:sign-out"))
    # The mark of one's own account is worth nothing for another.
    mark = next(name for name in strangers.cookies if name.startswith("kb-browser"))
    strangers.cookies[f"{mark.rpartition('-')[0]}-{asker.pk}"] = strangers.cookies[mark].value
    fail("asker")
    assert sign_in(strangers, "asker").status_code == 429
    assert sign_in(client, "asker").status_code == 302
    assert fail("asker", client=client) == [200] * 4 + [429]

    new_laptop = Client()
    choose(new_laptop, actions.issue_link(asker, actor=admin)[1])
    fail("asker")
    assert sign_in(client, "asker", CHOSEN).status_code == 429
    assert sign_in(new_laptop, "asker", CHOSEN).status_code == 302


def test_an_admin_or_the_command_lifts_it(asker, admin, author):
    console = as_user(admin)
    fail("asker")
    with pytest.raises(Forbidden):
        lockout.unlock(asker, actor=author)
    assert list(console.get(reverse("accounts:users"), {"status": "locked"}).context["page"]) == [asker]
    assert "Locked out by wrong passwords" in console.get(reverse("accounts:user", args=[asker.pk])).text
    console.post(reverse("accounts:unlock", args=[asker.pk]))
    assert sign_in(Client(), "asker").status_code == 302
    fail("asker")
    assert "Unlocked ASKER" in CliRunner().invoke(command, ["unlock", "ASKER"]).output
    assert "was not locked" in CliRunner().invoke(command, ["unlock", "asker"]).output
    assert sign_in(Client(), "asker").status_code == 302
    assert events("unlocked") == [(asker.pk, {})] * 2


def test_the_change_password_form_is_no_way_round(asker, admin):
    client = as_user(asker)

    def change(old):
        fields = {"old_password": old, "new_password1": CHOSEN, "new_password2": CHOSEN}
        return client.post(reverse("accounts:password"), fields)

    assert ["Too many" in change(old).text for old in [*"abcde", PASSWORD]] == [False] * 4 + [True] * 2
    assert events("locked_out") == [(asker.pk, {"place": "password_form"})]
    lockout.unlock(asker, actor=admin)
    assert change(PASSWORD).status_code == 302
    fail("asker")
    assert sign_in(client, "asker", CHOSEN).status_code == 302


def test_tries_on_many_connections_at_once_stay_within_the_limit(transactional_db):
    checked = []

    def guess(_):
        with suppress(lockout.LockedOut):
            lockout.try_password("nobody", None, lockout.NEW_BROWSER, lambda: bool(checked.append(1)))
        connection.close()

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(guess, range(12)))
    assert len(checked) == 5


def test_use_does_not_put_off_the_end_of_a_session(client, asker):
    sign_in(client, "asker")
    end = client.session.get_expiry_date()
    client.post(reverse("accounts:email"), {"email": ""})
    assert client.session.get_expiry_date() == end <= timezone.now() + timedelta(hours=12)
