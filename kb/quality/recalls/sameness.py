"""Which revisions of an item give the same answer. A new phrasing or date makes a revision, but mends nothing."""

from kb.quality.recalls.models import Recall
from kb.review import kinds
from kb.review.models import Revision

# What can be recalled, and the fields of each that decide what an asker is given.
ANSWERING_FIELDS = {
    kinds.QA: ("answer",),
    kinds.TEMPLATE: ("source", "sql", "parameters", "droppable"),
    kinds.SOURCE: None,  # all of them
    kinds.DOCUMENT: ("file",),
}


def says_the_same(revision: Revision, other: Revision) -> bool:
    fields = ANSWERING_FIELDS[revision.item.kind] or {*revision.content, *other.content}
    return all(revision.content.get(name) == other.content.get(name) for name in fields)


def corrects(revision: Revision, recall: Recall) -> bool:
    """The same words count only if they were approved afresh, as when it was their dates that were wrong."""
    return not says_the_same(recall.revision, revision) or bool(revision.decided_at and revision.decided_at > recall.at)
