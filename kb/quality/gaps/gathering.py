"""Turns become misses and proposed phrasings, some time after they were answered."""

import logging
import time
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from kb.audit import chain
from kb.language.store import Task
from kb.matching.glossary import Glossary, glossary_of
from kb.planner.models import Turn
from kb.planner.reply import GENERAL, Outcome, Reason
from kb.quality.gaps.grouping import gap_for, vector_of, wording_of
from kb.quality.gaps.models import Feedback, Miss, Proposal, Seen
from kb.review import kinds
from kb.review.models import Item, Revision

GATHERING_LOCK = 0x6B62_0601
BATCH = 1000
LONGEST_PHRASING = 1000
# Refusals that content could mend. A source that is down, or a question that is too long, is no gap.
LACKING = (
    Reason.NO_VERIFIED_ANSWER,
    Reason.UNSURE,
    Reason.CANNOT_HONOUR,
    Reason.PARTLY_COVERED,
    Reason.SUSPENDED,
    Reason.PLAN_REJECTED,
)

log = logging.getLogger(__name__)


def waiting() -> QuerySet[Turn]:
    """Turns that may belong in the inbox, and have not been gathered."""
    telling = Q(reply__reason__in=[str(each) for each in LACKING]) | ~Q(picked="") | Q(feedback__isnull=False)
    telling |= Q(reply__parts__0__kind=GENERAL)
    return Turn.objects.filter(telling, gap_seen=None)


def gather(turns: QuerySet[Turn], *, seconds: float, most: int = BATCH) -> None:
    """Does at least one. A turn that fails is tried again next time, and holds up no other."""
    deadline = time.monotonic() + seconds
    for pk in list(turns.order_by("asked_at").values_list("pk", flat=True)[:most]):
        try:
            _gather(pk)
        except Exception:
            log.exception("Turn %s could not be gathered into the gap inbox", pk)
        if time.monotonic() > deadline:
            return


@transaction.atomic
def pass_over_the_rest() -> None:
    """Marks the turns that say nothing of a gap, so that their replies are not read again each minute."""
    unseen = list(
        Turn.objects.filter(gap_seen=None).exclude(pk__in=waiting()).values_list("pk", flat=True)[: 5 * BATCH]
    )
    if unseen:
        chain.lock()
        still = Turn.objects.filter(pk__in=unseen, feedback=None).values_list("pk", flat=True)
        Seen.objects.bulk_create([Seen(turn_id=pk) for pk in still], ignore_conflicts=True)


def reembed() -> None:
    """Moves some of the misses that another model embedded to the current one."""
    for miss in Miss.objects.exclude(model=Task.MATCHER.model)[:100]:
        vector = vector_of(miss.question, _glossary(miss.agent_id))
        Miss.objects.filter(pk=miss.pk).update(model=Task.MATCHER.model, embedding=vector)


@transaction.atomic
def _gather(pk: UUID) -> None:
    # One at a time, or two like questions would each start a gap. The chain's lock waits until the models have run.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [GATHERING_LOCK])
    turn = Turn.objects.filter(pk=pk, gap_seen=None).select_related("conversation").first()
    if turn is None:
        return
    offer = _offer_behind(turn)
    question, after, rests_on = _asked(offer or turn)
    about = {
        "agent_id": turn.conversation.agent_id,
        "question": question,
        "wording": wording_of(question),
        "rests_on": sorted({*rests_on, *_revisions(turn)}),
        "asked_at": turn.asked_at,
    }
    feedback = Feedback.objects.filter(turn=turn).first() or Feedback()
    causes = {
        "unanswered": _lacks_content(turn) and not _was_taken(turn),
        "disliked": feedback.helpful is False,
        "wants_person": feedback.wants_person,
    }
    placed: dict[str, Any] = {}
    if question and any(causes.values()):
        glossary = _glossary(turn.conversation.agent_id)
        gap = gap_for(turn.conversation.agent_id, question, glossary)
        placed = {"gap": gap, "model": Task.MATCHER.model, "embedding": vector_of(question, glossary), "after": after}

    chain.lock()
    unchanged = Q(feedback__at=feedback.at if feedback.pk else None)
    if not Turn.objects.filter(unchanged, pk=pk).exists():
        return
    _keep(turn, causes, about | placed if placed else None)
    if offer:
        offered = Miss.objects.filter(turn=offer, state=Miss.State.OPEN)
        offered.filter(disliked=False, wants_person=False).delete()
        offered.update(unanswered=False)
        _propose(turn, about, wanted=not any(causes.values()) and len(question) <= LONGEST_PHRASING)
    Seen.objects.create(turn=turn)


def _lacks_content(turn: Turn) -> bool:
    return turn.reply["reason"] in LACKING or any(part["kind"] == GENERAL for part in turn.reply["parts"])


def _keep(turn: Turn, causes: dict[str, bool], fields: dict[str, Any] | None) -> None:
    misses = Miss.objects.filter(turn=turn)
    if fields is None:
        misses.delete()
    elif (miss := misses.first()) is None:
        Miss.objects.create(turn=turn, **causes, **fields)
    else:
        pressed = any(now and not getattr(miss, cause) for cause, now in causes.items())
        misses.update(**causes, state=Miss.State.OPEN if pressed and miss.state == Miss.State.DISMISSED else miss.state)


def _propose(pick: Turn, about: dict[str, Any], *, wanted: bool) -> None:
    kind, _, key = pick.picked.partition(":")
    item = Item.objects.filter(kind=kind, key=key).first()
    if wanted and item:
        Proposal.objects.get_or_create(turn=pick, defaults=about | {"item": item})
    else:
        Proposal.objects.filter(turn=pick, decided=False).delete()


def _offer_behind(turn: Turn) -> Turn | None:
    """The last question that the asker typed, if this turn picks one of the options that it got."""
    if not turn.picked:
        return None
    typed = _earlier(turn).filter(picked="").last()
    return typed if typed and _takes(turn.picked, typed) else None


def _was_taken(offer: Turn) -> bool:
    later = Turn.objects.filter(conversation=offer.conversation_id, asked_at__gt=offer.asked_at)
    for picked in later.values_list("picked", flat=True)[:10] if offer.reply["options"] else ():
        if not picked or _takes(picked, offer):
            return bool(picked)
    return False


def _takes(picked: str, offer: Turn) -> bool:
    """An option for one of several questions neither answers the message nor is phrased by it."""
    whole = offer.reply["reason"] != Reason.PARTLY_COVERED and len(_readings(offer)) <= 1
    options = [f"{option['kind']}:{option['key']}" for option in offer.reply["options"]]
    return offer.reply["outcome"] == Outcome.CLARIFY and whole and picked in options


def _asked(turn: Turn) -> tuple[str, str, set[int]]:
    """The question standing alone, the one that it follows if any, and the revisions whose words they may hold."""
    typed, readings = " ".join(turn.question.split()), _readings(turn)
    if len(readings) == 1 and wording_of(readings[0]) != wording_of(typed) and (before := _earlier(turn).last()):
        # Words pass down a run of follow-ups, so any earlier reply may have lent some.
        lent = {pk for revisions in _earlier(turn).values_list("revisions", flat=True) for pk in revisions}
        return " ".join(readings[0].split()), before.memory.get("question", ""), _revisions(turn) | lent
    return typed, "", _revisions(turn)


def _readings(turn: Turn) -> list[str]:
    notes = [note["text"] for span in turn.trace if span["stage"] == "understand" for note in span["notes"]]
    return [text.removeprefix("Question: “").removesuffix("”") for text in notes if text.startswith("Question: “")]


def _revisions(turn: Turn) -> set[int]:
    """A refusal can come from a candidate that the reply does not name."""
    kept = [note["revision_id"] for span in turn.trace for note in span["notes"] if note.get("kept")]
    return {*turn.revisions, *filter(None, kept if turn.reply["outcome"] != Outcome.ANSWERED else ())}


def _earlier(turn: Turn) -> QuerySet[Turn]:
    return Turn.objects.filter(conversation=turn.conversation_id, asked_at__lt=turn.asked_at)


def _glossary(agent_id: int) -> Glossary:
    published = Revision.objects.of(kinds.AGENT).filter(item=agent_id).last_published()
    return glossary_of(published.values_list("content__glossary", flat=True).first() or {})
