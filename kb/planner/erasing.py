"""Finding a deleted document's words in turns and receipts, and taking them out. `kb.records` decides when."""

import json
from typing import Any

from django.db.models import BooleanField, F, Func, Q, QuerySet, Value

from kb.planner.kept_calls import erased
from kb.planner.models import Receipt, Turn

DELETED = "A document that this reply rested on has been deleted."

_QUOTE = "strict $.** ? (@.revision_id == $ids[*] && exists(@.quote))"
_CALL = "$[*].calls[*] ? (@.holds[*] == $ids[*] && exists(@.sent.content))"
_NOTE = "$[*].notes[*] ? (@.revision_id == $ids[*])"


def turns_quoting(revision_ids: list[int]) -> QuerySet[Turn]:
    in_reply = Q(_holds("reply", _QUOTE, revision_ids), revisions__overlap=revision_ids)
    in_trace = Q(_holds("trace", _NOTE, revision_ids)) | Q(_holds("trace", _CALL, revision_ids))
    return Turn.objects.filter(in_reply | in_trace)


def receipts_quoting(revision_ids: list[int]) -> QuerySet[Receipt]:
    return Receipt.objects.filter(_holds("reply", _QUOTE, revision_ids), mentions__overlap=revision_ids)


def erase_from_turn(turn: Turn, deleted: set[int]) -> None:
    """A turn keeps its question and its approved answers. It still names the revisions, so it is never shown again."""
    turn.trace = [span | {"notes": _without(span["notes"], deleted)} for span in erased(turn.trace, deleted)]
    if deleted.intersection(turn.revisions):
        turn.reply = without_quotes(turn.reply, deleted)
    turn.save(update_fields=["trace", "reply"])


def without_quotes(reply: dict[str, Any], deleted: set[int]) -> dict[str, Any]:
    return {name: _without(value, deleted) for name, value in reply.items()} | {"message": DELETED}


def _holds(field: str, path: str, revision_ids: list[int]) -> Func:
    variables = Value(json.dumps({"ids": revision_ids}))
    return Func(F(field), Value(path), variables, function="jsonb_path_exists", output_field=BooleanField())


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
