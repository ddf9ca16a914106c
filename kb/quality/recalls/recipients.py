"""Who was given a revision's text or rows. It is read from receipts, so a deleted conversation still counts."""

from collections.abc import Sequence
from typing import Any

from django.contrib.postgres.aggregates import ArrayAgg
from django.db import transaction
from django.db.models import Count, Max, Min, OuterRef, QuerySet, Subquery

from kb.accounts.models import Role, User
from kb.audit.chain import record
from kb.audit.models import Happening
from kb.errors import Forbidden
from kb.planner.models import Receipt
from kb.quality.recalls.models import Recall, Telling
from kb.review import kinds
from kb.review.csv_rows import csv_file
from kb.review.models import Revision

READERS = (Role.REVIEWER, Role.ADMIN, Role.AUDITOR)
HEADINGS = ("Name", "User name", "Email", "Active", "Times given", "First given", "Last given", "Agents", "Told")


def giving(kind: str, revisions: Sequence[int]) -> QuerySet[Receipt]:
    # A data source has no words of its own. A receipt with rows mentions the one that they came from.
    if kind == kinds.SOURCE:
        return Receipt.objects.filter(mentions__overlap=list(revisions), layers__contains=[kinds.TEMPLATE])
    return Receipt.objects.filter(revisions__overlap=list(revisions))


def recipients(revisions: Sequence[Revision], recall: Recall | None) -> "QuerySet[Any, Any]":
    """One row for each person, the most recent first."""
    told = Telling.objects.filter(recall=recall.pk if recall else 0, to=OuterRef("asker")).values("at")
    return (
        giving(revisions[0].item.kind, [each.pk for each in revisions])
        .values("asker", "asker__username", "asker__full_name", "asker__email", "asker__is_active")
        .annotate(times=Count("pk"), first=Min("at"), last=Max("at"), agents=ArrayAgg("agent", distinct=True))
        .annotate(told=Subquery(told))
        .order_by("-last", "asker")
    )


def with_agent_names(rows: Sequence[dict[str, Any]], viewer: User) -> list[dict[str, Any]]:
    """An agent that the viewer may not see is not named."""
    names = dict(Revision.objects.of(kinds.AGENT).last_published().visible_to(viewer).values_list("item", "title"))
    return [row | {"agents": ", ".join(sorted(names[pk] for pk in row["agents"] if pk in names))} for row in rows]


def export(revision: Revision, revisions: Sequence[Revision], recall: Recall | None, *, actor: User) -> bytes:
    if not actor.has_role(*READERS) or not Revision.objects.visible_to(actor).filter(pk=revision.pk).exists():
        raise Forbidden("You may not see who was given this.")
    rows = [
        [
            row["asker__full_name"] or row["asker__username"],
            row["asker__username"],
            row["asker__email"],
            "yes" if row["asker__is_active"] else "no",
            row["times"],
            row["first"].isoformat(timespec="seconds"),
            row["last"].isoformat(timespec="seconds"),
            row["agents"],
            row["told"].isoformat(timespec="seconds") if row["told"] else "",
        ]
        for row in with_agent_names(list(recipients(revisions, recall)), actor)
    ]
    with transaction.atomic():
        record(Happening.EXPORTED, actor=actor, subject=revision, what="recipients", rows=len(rows))
    return csv_file([HEADINGS, *rows])
