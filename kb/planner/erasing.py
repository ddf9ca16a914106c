"""Taking a deleted document's words out of stored conversations."""

from django.db.models import Q

from kb.planner.models import Turn

DELETED = "A document that this reply rested on has been deleted."


def erase_quotes(revision_ids: list[int]) -> None:
    """A turn keeps its question and its approved answers. It still names the revisions, so it is never shown again."""
    deleted = set(revision_ids)
    touched = Q(revisions__overlap=revision_ids)
    for pk in revision_ids:
        touched |= Q(trace__contains=[{"notes": [{"revision_id": pk}]}])
    for turn in Turn.objects.filter(touched).iterator():
        turn.trace = [span | {"notes": _without(span["notes"], deleted)} for span in turn.trace]
        if deleted.intersection(turn.revisions):
            turn.reply = {name: _without(value, deleted) for name, value in turn.reply.items()} | {"message": DELETED}
        turn.save(update_fields=["trace", "reply"])


def _without(value: object, deleted: set[int]) -> object:
    if isinstance(value, list):
        return [each for each in value if not _quotes(each, deleted)]
    return None if _quotes(value, deleted) else value


def _quotes(value: object, deleted: set[int]) -> bool:
    if isinstance(value, list):
        return any(_quotes(each, deleted) for each in value)
    # An approved answer only links to its source.
    if not isinstance(value, dict) or value.get("verified"):
        return False
    return value.get("revision_id") in deleted or _quotes(list(value.values()), deleted)
