"""Writing a turn's receipt, and the hash by which the chain of answers vouches for it."""

import hashlib
import json
import secrets
from collections.abc import Iterable
from datetime import UTC
from decimal import Decimal
from typing import Any

import simplejson

from kb.audit.chain import record_answer
from kb.planner.exact_json import ExactEncoder
from kb.planner.kept_calls import calls_in, cost_of
from kb.planner.models import Receipt, Turn
from kb.review.scope import Scope

# The most that the column holds. A provider can claim any number of tokens.
MOST_COST = Decimal("999999.999999")


def issue(scope: Scope, turn: Turn) -> Receipt:
    """The last thing in the turn's transaction. If it fails there is no turn, and so no answer."""
    parts = turn.reply["parts"]
    quoted = [each for part in parts for each in (*part.get("citations", ()), *part.get("conflicts", ()))]
    # A workflow gives no words of its own, so only the trace names it.
    ran = [note for span in turn.trace if span["stage"] == "run" for note in span["notes"]]
    # A refusal's message can speak of a candidate's columns and values without naming it.
    weighed = [] if parts else [note for span in turn.trace for note in span["notes"] if note.get("kept")]
    # A general answer is unchecked, and can repeat anything that its prompt held.
    wrote = any(part["kind"] == "general" for part in parts)
    prompted = [pk for call in calls_in(turn.trace) for pk in call["holds"]] if wrote else []
    receipt = Receipt.objects.create(
        id=turn.pk,
        conversation_id=turn.conversation_id,
        agent_id=scope.agent.item_id,
        agent_revision_id=scope.agent.revision_id,
        asker=scope.asker,
        at=turn.asked_at,
        question=turn.question,
        reply=turn.reply,
        outcome=turn.reply["outcome"],
        reason=turn.reply["reason"] or "",
        layers=list(dict.fromkeys(part["kind"] for part in parts)),
        revisions=sorted(_named([*parts, *quoted])),
        mentions=sorted({scope.agent.revision_id, *turn.revisions, *_named([*ran, *weighed]), *prompted}),
        attributes=turn.attributes,
        milliseconds=round(sum(span["milliseconds"] for span in turn.trace)),
        cost=min(cost_of(turn.trace), MOST_COST).quantize(MOST_COST),
        salt=secrets.token_hex(16),
    )
    record_answer(actor=scope.asker, subject=receipt, agent=receipt.agent_id, receipt_hash=digest(receipt))
    return receipt


def hashed_fields(receipt: Receipt) -> dict[str, Any]:
    """Adding to these, or changing how one is written, would fail every receipt that is already in the chain."""
    return {
        "id": str(receipt.pk),
        "conversation": str(receipt.conversation_id),
        "agent_id": receipt.agent_id,
        "agent_revision_id": receipt.agent_revision_id,
        "asker_id": receipt.asker_id,
        "at": receipt.at.astimezone(UTC).isoformat(),
        "question": receipt.question,
        "reply": receipt.reply,
        "outcome": receipt.outcome,
        "reason": receipt.reason,
        "layers": receipt.layers,
        "revisions": receipt.revisions,
        "mentions": receipt.mentions,
        "attributes": receipt.attributes,
        "milliseconds": receipt.milliseconds,
        "cost": f"{receipt.cost:.6f}",
        "salt": receipt.salt,
    }


def digest(receipt: Receipt) -> str:
    """The salt goes with the receipt, so the hash of a deleted one confirms no guess at its words."""
    stored = json.loads(ExactEncoder().encode(hashed_fields(receipt)), parse_float=_as_stored)
    return hashlib.sha256(simplejson.dumps(stored, sort_keys=True, use_decimal=True).encode()).hexdigest()


def _as_stored(number: str) -> Decimal:
    """PostgreSQL gives a JSON number back with no exponent, and zero with no sign."""
    value = Decimal(number)
    return Decimal(f"{value or value.copy_abs():f}")


def _named(entries: Iterable[dict[str, Any]]) -> set[int]:
    return {entry["revision_id"] for entry in entries if entry.get("revision_id")}
