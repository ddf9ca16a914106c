"""An agent's Q&A as a workbook that imports again to the byte."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest
from typing import Any

from django.db import transaction
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from kb.accounts.models import User
from kb.audit.chain import record
from kb.audit.models import Happening
from kb.curated_qa.content import QAContent
from kb.curated_qa.kind import references
from kb.curated_qa.sheets.columns import EXPORTED
from kb.curated_qa.sheets.planning import find_agent, known_items, version_of
from kb.curated_qa.sheets.values import RESTRICTED
from kb.curated_qa.sheets.workbooks import escape
from kb.errors import Forbidden, Problem
from kb.review.models import Revision
from kb.review.permissions import STAFF
from kb.review.references import hidden_from

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
LONGEST_CELL = 32_767  # Excel's limit
LINES_IN_A_CELL = 30  # of up to 1,000 characters each. More go on further rows with the same key.
_WIDTHS = (28, 50, 70, 30, 12, 12, 12, 16, 20, 30, 30, 18)
_WRAPPED = Alignment(wrap_text=True, vertical="top")


@dataclass(frozen=True)
class Exported:
    data: bytes
    items: int


def export_sheet(agent: str, *, actor: User, drafts: bool = False) -> Exported:
    """What is published and the actor may see. With `drafts`, an item's open revision takes its place."""
    if not actor.has_role(*STAFF):
        raise Forbidden("Your roles do not let you export items.")
    found = find_agent(actor, agent)
    items = [item for _, item in sorted(known_items(found, actor, set()).items()) if item.ours]
    published = [item.published.pk for item in items if item.published and item.in_bundle]
    live = set(Revision.objects.filter(pk__in=published).live().values_list("pk", flat=True))
    chosen = [item.open if drafts and item.open else item.published for item in items]
    revisions = [each for each in chosen if each and (each.pk in live or (drafts and not each.decided_at))]
    data = _workbook(revisions, actor)
    with transaction.atomic():
        subject = Revision.objects.get(pk=found.revision_id)
        record(Happening.EXPORTED, actor=actor, subject=subject, revisions=sorted(each.pk for each in revisions))
    return Exported(data, len(revisions))


def _workbook(revisions: list[Revision], actor: User) -> bytes:
    contents = [revision.read(QAContent) for revision in revisions]
    cited = {reference.key: reference for content in contents for reference in references(content)}
    secret = {reference.key for reference in hidden_from(actor, cited.values())}
    rows = [row for pair in zip(revisions, contents, strict=True) for row in _rows(*pair, secret)]
    for row in rows:
        if any(isinstance(value, str) and len(value) > LONGEST_CELL for value in row):
            raise Problem(f"The item {row[0]} has more text than a cell of Excel holds. Export the agent as a pack.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Questions and answers")
    sheet.freeze_panes = "A2"
    for number, width in enumerate(_WIDTHS, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    header = [_cell(sheet, name) for name in EXPORTED]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    for row in rows:
        sheet.append([_cell(sheet, value) if value else None for value in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _rows(revision: Revision, content: QAContent, secret: set[str]) -> Iterator[list[str | date | None]]:
    evidence = (content.evidence.document, content.evidence.quote) if content.evidence else ("", "")
    document, quote = (RESTRICTED, "") if evidence[0] in secret else evidence
    groups = "\n".join(content.groups)
    groups += "\n" * bool(re.search(r"[,;|\[]", groups))  # a line end keeps a name whole
    lists = zip_longest(_cells(content.questions), _cells(content.not_questions), fillvalue="")
    for number, (questions, not_questions) in enumerate(lists):
        row: list[str | date | None] = [revision.item.key, questions, "" if number else content.answer, not_questions]
        if not number:
            row += [content.audience, content.valid_from, content.valid_until, groups, document, quote, content.link]
            row.append(version_of(revision))
        yield [escape(value) if isinstance(value, str) else value for value in row]


def _cells(lines: list[str]) -> list[str]:
    return ["\n".join(lines[start : start + LINES_IN_A_CELL]) for start in range(0, len(lines), LINES_IN_A_CELL)]


def _cell(sheet: Any, value: str | date) -> Any:
    if isinstance(value, date) and value < date(1900, 3, 1):  # before Excel's calendar
        value = value.isoformat()
    cell: Any = WriteOnlyCell(sheet)
    cell.value = value
    cell.alignment = _WRAPPED
    if isinstance(value, str):
        # Text, and marked as text, so that it is no formula now or after someone edits the cell.
        cell.data_type, cell.number_format = "s", "@"
        if value.lstrip().startswith(("=", "+", "-", "@", "'")):
            cell.quotePrefix = True
    return cell
