"""A stored report as one viewer may see it. What names anything that is hidden from them is left out, uncounted."""

from dataclasses import dataclass, field
from functools import cache

from django.db.models import Func

from kb.accounts.models import User
from kb.documents.texts import layout_of
from kb.planner.models import Turn
from kb.planner.reply import Reason
from kb.quality.impact.report import Change, Collision, Effect, Gist, NearMiss, Report
from kb.quality.store import cases_for
from kb.review import kinds
from kb.review.agents import agents_for
from kb.review.console.finding import revision_url
from kb.review.models import Bundle, Publication, Revision

NO_ANSWERS = {
    Reason.UNSURE: "Asks which question is meant",
    Reason.MISSING_VALUE: "Asks for a missing value",
    Reason.PARTLY_COVERED: "Offers part of an answer",
    Reason.SUSPENDED: "No answer: its item is suspended",
    Reason.SOURCE_FAILED: "No answer: the data source failed",
    Reason.INTERNAL_ERROR: "No answer: an error",
}


@dataclass(frozen=True)
class Said:
    title: str
    url: str = ""
    text: str = ""
    previewed: bool = False


@dataclass(frozen=True)
class Row:
    question: str
    agent: str
    effect: Effect
    before: list[Said]
    after: list[Said]

    @property
    def taken(self) -> bool:
        """Whether the revision would answer it, and the item does not today."""
        return any(each.previewed for each in self.after) and not any(each.previewed for each in self.before)


@dataclass
class Findings:
    agents: list[str] = field(default_factory=list)
    cases: list[Row] = field(default_factory=list)
    questions: list[Row] = field(default_factory=list)
    suspends: list[Said] = field(default_factory=list)
    collisions: list[tuple[Collision, Said]] = field(default_factory=list)
    near_misses: list[NearMiss] = field(default_factory=list)
    broken: int = 0
    overtaken: bool = False  # other items of its agents were published after it ran


def findings_for(viewer: User, revision: Revision, report: Report, slugs: list[str]) -> Findings:
    """`slugs` are those of the agents that the revision reaches."""
    agents = {agent.slug: agent for agent in agents_for(viewer) if agent.slug in slugs}
    changes = [change for change in report.changes if change.agent in agents]
    case_ids = [change.case for change in changes if change.case]
    cases = {
        pk: question
        for agent in agents.values()
        for pk, question in cases_for(viewer, agent).filter(pk__in=case_ids).values_list("pk", "content__question")
    }
    turns = Turn.objects.only("question", "revisions").in_bulk([change.turn for change in changes if change.turn])

    def rests_on(change: Change) -> set[int]:
        given = turns[change.turn].revisions if change.turn in turns else []
        return {*change.before.rests_on, *change.after.rests_on, *given}

    named = {*report.suspends, *(each.revision for each in report.collisions)}.union(*map(rests_on, changes))
    readable = Revision.objects.visible_to(viewer).filter(deletion=None)
    visible = readable.select_related("item").in_bulk(named)
    text_of = cache(lambda pk: layout_of(visible[pk]).text)

    def said(pk: int, start: int = 0, end: int = 0) -> Said:
        each = visible[pk]
        text = text_of(pk)[start:end] if end else each.content.get("answer", "")
        if each.item.kind == kinds.TEMPLATE:
            text = f"Rows from revision {each.number} of this template."
        return Said(each.title, revision_url(each), text, each.item_id == revision.item_id)

    def told(gist: Gist) -> list[Said]:
        parts = [said(each.revision, each.start, each.end) for each in gist.given]
        return parts or [Said(NO_ANSWERS.get(Reason(gist.reason), "No answer"))]

    findings = Findings(agents=[agent.settings.name for agent in agents.values()])
    for change in sorted(changes, key=lambda change: list(Effect).index(change.effect)):
        question = turns[change.turn].question if change.turn in turns else cases.get(change.case or 0)
        if question is not None and rests_on(change) <= visible.keys():
            name = agents[change.agent].settings.name
            row = Row(question, name, change.effect, told(change.before), told(change.after))
            (findings.cases if change.case else findings.questions).append(row)
            findings.broken += change.breaks
    findings.suspends = [said(pk) for pk in report.suspends if pk in visible]
    collisions = {each.revision: each for each in report.collisions if each.agent in agents}
    findings.collisions = [(each, said(pk)) for pk, each in collisions.items() if pk in visible]
    findings.near_misses = list({each.question: each for each in report.near_misses if each.agent in agents}.values())
    bundles = Bundle.objects.filter(revision__in=[agent.revision_id for agent in agents.values()])
    findings.overtaken = Publication.objects.filter(
        pk__gt=report.last_publication,
        item__in=bundles.values(item=Func("items", function="unnest")),
        revision__in=readable,
    ).exists()
    return findings
