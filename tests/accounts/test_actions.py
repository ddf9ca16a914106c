from datetime import timedelta

import pytest
from django.utils import timezone

from kb.accounts import actions
from kb.audit.models import Event
from kb.errors import Forbidden, Invalid

ADMINS_ONLY = {
    "add": lambda user, actor: actions.add_user("new", actor=actor),
    "change": lambda user, actor: actions.change_user(
        user, actor=actor, full_name="", roles=[], groups=[], attributes={}
    ),
    "deactivate": lambda user, actor: actions.deactivate(user, actor=actor),
    "reactivate": lambda user, actor: actions.reactivate(user, actor=actor),
    "link": lambda user, actor: actions.issue_link(user, actor=actor),
    "revoke": lambda user, actor: actions.revoke_token(user.tokens.get(), actor=actor),
}


@pytest.mark.parametrize("act", ADMINS_ONLY.values(), ids=ADMINS_ONLY)
def test_managing_users_takes_an_admin_and_leaves_one_event(admin, reviewer, asker, act):
    actions.issue_token(asker, actor=asker)
    before = Event.objects.count()
    with pytest.raises(Forbidden):
        act(asker, reviewer)
    act(asker, admin)
    assert [event.actor_id for event in Event.objects.filter(number__gt=before)] == [admin.pk]


def test_an_admin_can_neither_set_a_password_nor_make_a_token_for_another(admin, asker):
    with pytest.raises(Forbidden):
        actions.set_password(asker, "a long new passphrase", actor=admin)
    with pytest.raises(Forbidden):
        actions.issue_token(asker, actor=admin)


def test_a_weak_password_leaves_the_link_open(admin, asker):
    link, secret = actions.issue_link(asker, actor=admin)
    with pytest.raises(Invalid):
        actions.use_link(secret, "password")
    assert actions.open_link(secret) == link


def test_an_invitation_outlasts_a_reset(admin, asker):
    invitation, _ = actions.issue_link(actions.add_user("new", actor=admin), actor=admin)
    reset, _ = actions.issue_link(asker, actor=admin)
    assert reset.expires_at <= timezone.now() + timedelta(days=1) < invitation.expires_at - timedelta(days=5)


def test_secrets_are_not_stored(admin, asker):
    secrets = [actions.issue_token(asker, actor=asker), actions.issue_link(asker, actor=admin)[1]]
    stored = str([list(rows.values()) for rows in (asker.tokens, asker.links, Event.objects)])
    assert not any(secret in stored for secret in secrets)
