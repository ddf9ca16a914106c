"""Asking a question of the agent as it is and as it would be, and saying what changed."""

import json
from dataclasses import replace

from kb.documents.evidence import locate
from kb.planner.exact_json import ExactEncoder
from kb.planner.reply import DocumentsPart, GeneralPart, Reason, Reply, SQLPart, refusal
from kb.planner.stock import stock_of
from kb.planner.trace import Trace
from kb.quality.cases import Case
from kb.quality.impact.questions import Question, is_beyond_reach
from kb.quality.impact.reach import Reached, as_agent
from kb.quality.impact.report import Change, Effect, Gist, Given
from kb.quality.impact.staging import Sitting, Stage, once_valid
from kb.quality.judging import holds_forbidden, judge
from kb.review import kinds
from kb.review.models import Revision

FAILURES = (Reason.INTERNAL_ERROR, Reason.SOURCE_FAILED)
SHUT_OUT = refusal(Reason.NO_VERIFIED_ANSWER, "")


class Replay:
    """For one agent. Askers with the same permissions share its items, which are read once."""

    def __init__(self, stage: Stage, reached: Reached) -> None:
        self.stage, self.reached = stage, reached
        # A revision of the agent may move its time zone, and with it the day.
        self._next_agent = as_agent(stage.revision) if stage.revision.item.kind == kinds.AGENT else reached.agent
        self._sittings: dict[object, tuple[Sitting, Sitting | None]] = {}

    def change(self, question: Question, *, again: bool = False) -> Change | None:
        before, after = self._sittings_for(question)
        if is_beyond_reach(question, self.stage, before, after):
            return None
        old, old_trace = before.ask(question.text, question.history)
        new, new_trace = after.ask(question.text, question.history) if after else (SHUT_OUT, Trace())
        if Reason.PLAN_REJECTED in (old.reason, new.reason) and not again:
            # Something may have been published since the items were read.
            self._sittings.clear()
            return self.change(question, again=True)
        effect = _effect(question.case, old, new) if question.case else None
        if effect is None and self._substance(old) == self._substance(new):
            return None
        return Change(
            agent=self.reached.agent.slug,
            case=question.case_id,
            turn=question.turn_id,
            before=self._gist(old, old_trace, before),
            after=self._gist(new, new_trace, after),
            effect=effect or Effect.CHANGED,
        )

    def _sittings_for(self, question: Question) -> tuple[Sitting, Sitting | None]:
        scope = question.scope
        if not (question.case and question.case.now):
            scope = once_valid(scope, self.stage.revision)
        days = (scope.today, replace(scope, agent=self._next_agent).today)
        key = (frozenset(scope.groups), scope.asker.clearance, scope.asker.is_operator, days)
        if key not in self._sittings:
            self._sittings[key] = Sitting(scope, stock_of(scope)), self.stage.sitting(scope, holds=self.reached.holds)
        before, after = self._sittings[key]

        def own(sitting: Sitting) -> Sitting:
            return replace(sitting, scope=replace(sitting.scope, asker=scope.asker, now=scope.now))

        return own(before), after and own(after)

    def _substance(self, reply: Reply) -> object:
        """Rows move in a live database, so they are compared only when the source itself is what changes."""
        rows_count = self.stage.revision.item.kind == kinds.SOURCE
        return reply.reason, [
            (part.key, part.sql, part.parameters, rows_count and part.rows)
            if isinstance(part, SQLPart)
            else (part.citations[0].document if isinstance(part, DocumentsPart) else part.key, part.text)
            for part in reply.parts
            if not isinstance(part, GeneralPart)
        ]

    def _gist(self, reply: Reply, trace: Trace, sitting: Sitting | None) -> Gist:
        given, sources = [], []
        for part in reply.parts:
            if isinstance(part, DocumentsPart):
                pk = part.citations[0].revision_id
                place = locate(Revision.objects.get(pk=pk), part.text)
                start, end = (place.start, place.end) if place else (0, 0)
                given.append(Given(revision=self.stage.real_id(pk), start=start, end=end))
            elif not isinstance(part, GeneralPart):
                given.append(Given(revision=self.stage.real_id(part.revision_id)))
            if isinstance(part, SQLPart):
                sources.append(self.stage.real_id(part.source_revision_id))
        offered = [self.stage.real_id(option.revision_id) for option in reply.options]
        # A refusal names no item, yet its reason and its question can tell of the one that caused it.
        causes = [note.revision_id for span in trace.spans for note in span.notes if note.kept and note.revision_id]
        if sitting and reply.reason == Reason.SUSPENDED:
            causes += sitting.stock.suspended
        rests_on = sorted({*(each.revision for each in given), *sources, *offered, *map(self.stage.real_id, causes)})
        return Gist(reason=reply.reason or "", given=given, rests_on=rests_on)


def _effect(case: Case, old: Reply, new: Reply) -> Effect | None:
    if new.reason in FAILURES:
        return Effect.UNCHECKED if old.reason in FAILURES else Effect.BROKEN
    before, after = _merit(case, old), _merit(case, new)
    return None if before == after else Effect.BROKEN if after < before else Effect.FIXED


def _merit(case: Case, reply: Reply) -> int:
    said = json.loads(json.dumps(reply.as_json(), cls=ExactEncoder))
    return -1 if holds_forbidden(case, said) else judge(case, said).merit
