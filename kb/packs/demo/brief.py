"""The demo's evidence brief. The worker does its search, so loading the demo waits for nothing."""

from kb.accounts.models import User
from kb.briefs import actions
from kb.briefs.models import Brief

AGENT = "purchasing"
TITLE = "Fleet monitoring: Quillfeather or Brackenvale?"


def ask_for(analyst: User) -> None:
    actions.create(
        AGENT,
        title=TITLE,
        subjects=["Quillfeather Telemetry", "Brackenvale Monitoring"],
        facts=["Set-up fee", "Recurring fee", "Term", "Exit fee"],
        documents=["quillfeather-proposal", "brackenvale-price-list", "supplier-call-notes"],
        actor=analyst,
    )


def asked_by(users: list[User]) -> Brief | None:
    """A later one with the same title is somebody's own."""
    return Brief.objects.filter(agent__key=AGENT, title=TITLE, by__in=users).order_by("pk").first()
