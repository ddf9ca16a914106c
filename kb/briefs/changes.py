"""What has become of a brief's documents since they were searched."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kb.accounts.models import User
from kb.briefs.models import Brief, Claim
from kb.documents.evidence import places
from kb.documents.search import searchable
from kb.documents.texts import layout_of
from kb.errors import Forbidden
from kb.review.models import Revision
from kb.review.scope import scope_for


@dataclass
class Changes:
    documents: list[tuple[Revision, str]] = field(default_factory=list)  # each, with what has become of it
    claims: dict[int, str] = field(default_factory=dict)
    current: set[int] = field(default_factory=set)  # the items that the agent still serves

    @property
    def notes(self) -> list[str]:
        return [f"“{revision.title}” {note}" for revision, note in self.documents if note]


def changes_to(brief: Brief, claims: Iterable[Claim], viewer: User) -> Changes:
    documents = list(brief.documents.select_related("item").order_by("title", "pk"))
    try:
        served = searchable(scope_for(viewer, brief.agent.key)).filter(item__in=[each.item_id for each in documents])
    except Forbidden:
        served = Revision.objects.none()
    present = {each.item_id: each for each in served}
    changes, claims = Changes(current=set(present)), list(claims)
    for revision in documents:
        own, now = [each for each in claims if each.revision_id == revision.pk], present.get(revision.item_id)
        note = ""
        if revision.deletion_id:
            note = "has been deleted, and its words have been erased from this brief."
        elif now is None:
            note = "is no longer in force: it was retired, superseded or taken from the agent."
            changes.claims |= {each.pk: "Its document is no longer in force." for each in own}
        elif now != revision:
            note = f"is now at version {now.number}. This brief rests on version {revision.number}."
            layout = layout_of(now)
            for claim in own:
                kept = next(places(layout, _wording(claim)), None)
                changes.claims[claim.pk] = (
                    f"Version {now.number} {'still has' if kept else 'no longer has'} these words."
                )
        changes.documents.append((revision, note))
    return changes


def _wording(claim: Claim) -> str:
    """A cell is looked for with its whole row, since its figure alone could stand anywhere."""
    if not claim.table_header:
        return claim.quote
    text = claim.revision.stored_text.text
    return text[text.rfind("\n", 0, claim.start) + 1 : claim.end] + text[claim.end :].partition("\n")[0]
