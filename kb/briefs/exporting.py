"""An accepted brief as a file. Markdown and Word are made from one outline."""

import io
import re
from collections.abc import Iterator
from datetime import UTC

from django.db import transaction
from django.utils import timezone

from kb.accounts.models import User
from kb.audit.chain import record
from kb.audit.models import Happening
from kb.briefs.access import briefs_for, claims_of
from kb.briefs.changes import changes_to
from kb.briefs.grid import Cell, grid_of
from kb.briefs.models import Brief, Claim
from kb.errors import Forbidden, Problem

TYPES = {
    "md": "text/markdown; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~!$]|^[-+]|(?<=\d)[.)](?= )")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# The styles of the outline, by Word's names, with what opens each in Markdown.
_OPENINGS = {"Title": "# ", "Heading 1": "## ", "Heading 2": "### ", "Normal": "", "List Bullet": "- ", "Quote": "> "}

Block = tuple[str, str] | list[list[str]]  # a style and its text, or a table


def export(brief_id: int, suffix: str, *, actor: User) -> bytes:
    brief = briefs_for(actor).filter(pk=brief_id).first()
    if brief is None:
        raise Forbidden("There is no such brief that you may read.")
    if brief.accepted_at is None:
        raise Problem("Only an accepted brief can be exported.")
    blocks = list(_outline(brief, actor))
    content = _as_markdown(blocks) if suffix == "md" else _as_word(blocks, brief)
    with transaction.atomic():
        record(Happening.EXPORTED, actor=actor, subject=brief, format=suffix)
    return content


def _outline(brief: Brief, viewer: User) -> Iterator[Block]:
    claims = list(claims_of(brief))
    grid, changes = grid_of(brief, claims), changes_to(brief, claims, viewer)
    accepted, today = (f"{timezone.localtime(at, UTC):%-d %B %Y}" for at in (brief.accepted_at, timezone.now()))
    yield "Title", brief.title
    yield "Normal", f"Asked for by {brief.by}. Accepted by {brief.accepted_by} on {accepted}. Exported on {today}."
    if changes.notes:
        yield "Heading 1", "Changed since the search"
        yield from (("List Bullet", note) for note in changes.notes)
    yield "Heading 1", "Facts"
    yield [["Fact", *grid.subjects], *([fact, *map(_cell, cells)] for fact, cells in grid.rows)]
    sections = {"Comparisons": grid.comparisons, "Conflicts": grid.conflicts, "Open questions": grid.questions}
    for heading, points in sections.items():
        yield "Heading 1", heading
        for point in points:
            yield "List Bullet", " ".join([f"{point.about}: {point.text}", *map(_cited, point.claims)])
        if not points:
            yield "Normal", "None."
    yield "Heading 1", "Evidence"
    for claim in claims:
        if claim.state != Claim.State.ERASED:
            yield "Heading 2", f"{brief.facts[claim.fact][0]} of {grid.subjects[claim.subject]}: {claim.evidence_id}"
            yield "Quote", f"{claim.label}: {claim.quote}".removeprefix(": ")
            place = ", ".join(filter(None, [claim.source, f"page {claim.page}" if claim.page else "", claim.section]))
            yield "Normal", f"{place}. {claim.basis} {_decision(claim)} {changes.claims.get(claim.pk, '')}".strip()
    yield "Heading 1", "Documents searched"
    yield from (("List Bullet", f"{each.title}, version {each.number}") for each, _ in changes.documents)


def _cell(cell: Cell) -> str:
    if cell.prevailing is None:
        return "Open question"
    ids = "; ".join(each.evidence_id for each in cell.supporting)
    return f"{cell.prevailing.value} ({ids})" + (". See the conflicts." if cell.dissenting else "")


def _cited(claim: Claim) -> str:
    return f"{claim.value or 'Unclear'} ({claim.revision.title}, {claim.evidence_id})."


def _decision(claim: Claim) -> str:
    if claim.state == Claim.State.UNSUPPORTED:
        return f"“{claim.value}” was marked unsupported by {claim.decided_by}: {claim.reason}"
    if claim.state == Claim.State.UNCLEAR:
        return "It supports no claim."
    edited = f", who changed it from “{claim.found}”" if claim.value != claim.found else ""
    return f"“{claim.value}” was accepted by {claim.decided_by}{edited}."


def _as_markdown(blocks: list[Block]) -> bytes:
    def escaped(text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))

    pieces = []
    for block in blocks:
        if isinstance(block, tuple):
            pieces.append(_OPENINGS[block[0]] + escaped(block[1]))
        else:
            rows = [f"| {' | '.join(map(escaped, row))} |" for row in block]
            pieces.append("\n".join([rows[0], "|---" * len(block[0]) + "|", *rows[1:]]))
    return ("\n\n".join(pieces) + "\n").encode()


def _as_word(blocks: list[Block], brief: Brief) -> bytes:
    from docx import Document

    document, file = Document(), io.BytesIO()
    about = document.core_properties
    about.title, about.author, about.comments = _NOT_IN_XML.sub("", brief.title), "Countersign", ""
    about.created = about.modified = timezone.now()
    for block in blocks:
        if isinstance(block, tuple):
            document.add_paragraph(_NOT_IN_XML.sub("", block[1]), block[0])
            continue
        table = document.add_table(len(block), len(block[0]), "Table Grid")
        for i, row in enumerate(block):
            for j, text in enumerate(row):
                table.cell(i, j).paragraphs[0].add_run(_NOT_IN_XML.sub("", text)).bold = i == 0 or j == 0
    document.save(file)
    return file.getvalue()
