"""Running a checked plan: verbatim, through the gate, or cited."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.utils import timezone

from kb.curated_qa.content import QAContent
from kb.curated_qa.sources import source_of
from kb.documents import citing, writing
from kb.documents.answering import Finding
from kb.documents.links import citation_url
from kb.documents.writing_evidence import NotWritten
from kb.errors import Stale
from kb.language import chat
from kb.planner.plan import Found, Plan, Step
from kb.planner.reply import Citation, DocumentsPart, Part, QAPart, SQLPart
from kb.planner.trace import Trace
from kb.review import kinds
from kb.review.editions import still_served
from kb.review.models import Approval, Revision
from kb.review.scope import Scope
from kb.sql_templates import execution, reading
from kb.sql_templates.filling import Filling

WITHDRAWN = "What I was about to use was withdrawn a moment ago. Please ask again."


def run(scope: Scope, plan: Plan, trace: Trace, everything: Sequence[Found] = ()) -> list[Part]:
    """All of the parts, or a Problem. Each revision is fetched anew, since it may have been retired meanwhile.

    Pass `everything` that was found: a chat model writes a document answer only for a question that is among it.
    """
    asked = {each.step.finding: found for found in everything for each in found.candidates}
    parts: list[Part] = []
    for step in plan.steps:
        if step.finding:
            parts.append(_from_documents(scope, step.finding, asked.get(step.finding), trace))
        else:
            parts += _run(scope, step, trace)
    return parts


def _run(scope: Scope, step: Step, trace: Trace) -> list[Part]:
    revision = _servable(scope, step.revision_id)
    trace.note(f"{revision}.", revision.pk)
    if step.kind == kinds.WORKFLOW:
        return [part for inner in step.steps for part in _run(scope, inner, trace)]
    if step.filling:
        return [_queried(scope, revision, step.filling)]
    content = revision.read(QAContent)
    source = source_of(scope, content)
    return [QAPart(text=content.answer, question=content.questions[0], source=source, **_badge(revision))]


def _queried(scope: Scope, revision: Revision, filling: Filling) -> SQLPart:
    source = execution.source_for(scope, revision)
    if source is None:
        raise Stale(WITHDRAWN)
    result = execution.run(scope, revision, filling)
    return SQLPart(
        text=reading.describe(scope, revision, filling),
        parameters=reading.parameters(filling),
        sql=result.sql,
        columns=list(result.columns),
        rows=[[_without_noise(cell) for cell in row] for row in result.rows],
        units=list(result.units),
        ran_at=timezone.now().astimezone(scope.agent.zone).isoformat(timespec="seconds"),
        truncated=result.truncated,
        source_revision_id=source.pk,
        **_badge(revision),
    )


def _without_noise(cell: object) -> object:
    """A float has 15 sound digits. The rest come from adding binary fractions: 0.1 + 0.2 is 0.3."""
    return float(f"{cell:.15g}") if isinstance(cell, float) else cell


def cited(scope: Scope, citations: Iterable[citing.Citation]) -> list[Citation]:
    """As the asker is shown them. A document that was withdrawn meanwhile is left out."""
    citations = list(citations)
    allowed = still_served(scope, [each.revision_id for each in citations])
    return [
        Citation(
            document=each.document,
            title=each.title,
            version=each.version,
            page=each.page,
            section=each.section,
            quote=each.quote,
            url=citation_url(scope.agent.slug, each.revision_id, each.start, each.end),
            revision_id=each.revision_id,
            date=each.effective.isoformat() if each.effective else None,
            review_overdue=each.review_by is not None and each.review_by < scope.today,
            table=each.table,
        )
        for each in citations
        if each.revision_id in allowed
    ]


def _from_documents(scope: Scope, finding: Finding, found: Found | None, trace: Trace) -> DocumentsPart:
    written = _written(scope, finding, found, trace) if found and chat.enabled() else None
    text, sources = (written.text, written.citations) if written else (finding.text or "", finding.citations)
    citations = cited(scope, sources)
    if len(citations) < len(sources):
        raise Stale(WITHDRAWN)
    trace.note("Written by the chat model, and checked sentence by sentence." if written else "Quoted from documents.")
    conflicts = cited(scope, finding.conflicts)
    return DocumentsPart(text=text, citations=citations, conflicts=conflicts, written_by_model=bool(written))


def _written(scope: Scope, finding: Finding, found: Found, trace: Trace) -> writing.Written | None:
    _servable(scope, finding.citations[0].revision_id)
    # Only the quote has been compared with approved answers and with other documents. What is around it may differ.
    contested = finding.conflicts or any(each.standing and not each.step.finding for each in found.candidates)
    try:
        return writing.write(found.ask.standing_alone, finding, trace.note, quote_only=bool(contested))
    except (NotWritten, chat.ChatFailure) as failure:
        trace.note(str(failure))
        return None


def _servable(scope: Scope, revision_id: int | None) -> Revision:
    if revision_id is None or not still_served(scope, [revision_id]):
        raise Stale(WITHDRAWN)
    return Revision.objects.select_related("item").get(pk=revision_id)


def _badge(revision: Revision) -> dict[str, Any]:
    return badge(revision, list(revision.approvals.select_related("by").order_by("at")))


def badge(revision: Revision, approvals: Sequence[Approval]) -> dict[str, Any]:
    """The fields that every verified part has, but for its text."""
    return {
        "key": revision.item.key,
        "revision": revision.number,
        "revision_id": revision.pk,
        "approved_by": [str(approval.by) for approval in approvals],
        "self_approved": any(approval.own for approval in approvals),
        # Only a draft in a preview is undecided.
        "approved_at": (revision.decided_at or timezone.now()).isoformat(timespec="seconds"),
        "audience": revision.content.get("audience", "internal"),
        "valid_from": revision.valid_from and revision.valid_from.isoformat(),
        "valid_until": revision.valid_until and revision.valid_until.isoformat(),
    }
