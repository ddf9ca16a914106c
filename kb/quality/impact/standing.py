"""Whether a revision needs a preview, and whether a stored one still counts."""

import hashlib
import json

from django.db.models import QuerySet

from kb.quality.impact.reach import agent_revisions
from kb.quality.impact.report import Report
from kb.quality.models import StoredCase
from kb.review.models import Impact, Revision

# An agent's settings that change no answer.
INERT = {"name", "description", "approver_groups", "approvals", "review_here"}


def cases_at_stake(revision: Revision) -> QuerySet[StoredCase]:
    return StoredCase.objects.filter(agent__in=agent_revisions(revision).values("item"))


def is_needed(revision: Revision) -> bool:
    return StoredCase.objects.exists() and cases_at_stake(revision).exists()


def basis_of(revision: Revision) -> str:
    """A hash of what the revision would replace, of what rests on that, and of how its agents match.

    Bundles are left out, or else approving one item of a batch would void the previews of all the others.
    """
    settings = {
        slug: {name: value for name, value in content.items() if name not in {*INERT, "bundle"}}
        for slug, content in agent_revisions(revision).values_list("item__key", "content")
    }
    live = Revision.objects.live().order_by("pk").values_list("pk", flat=True)
    replaced, resting = live.filter(item=revision.item_id), live.filter(dependencies__on=revision.item_id)
    return hashlib.sha256(json.dumps([settings, list(replaced), list(resting)], sort_keys=True).encode()).hexdigest()


def still_broken(revision: Revision, impact: Impact) -> int | None:
    """None if the result is out of date. A case that has since been removed no longer counts."""
    report = Report.model_validate(impact.report)
    cases = set(cases_at_stake(revision).values_list("pk", flat=True))
    if not cases.issubset(report.cases) or report.basis != basis_of(revision):
        return None
    return sum(change.breaks and change.case in cases for change in report.changes)
