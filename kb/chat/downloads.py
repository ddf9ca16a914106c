"""The rows of an answer as a file: those that were shown, never a new query."""

import io
import re
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from kb.chat.tables import columns_of, is_number
from kb.chat.views import scope_of
from kb.planner.conversations import conversations_of, shown
from kb.planner.models import Turn
from kb.review import kinds
from kb.review.csv_rows import csv_file

TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
EXCEL_DIGITS, LONGEST_EXCEL_TEXT = 15, 32_767
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@never_cache
@require_safe
def download(request: HttpRequest, slug: str, turn_id: UUID, number: int, suffix: str) -> HttpResponse:
    scope = scope_of(request, slug)
    reply = shown(scope, [get_object_or_404(Turn, pk=turn_id, conversation__in=conversations_of(scope))])[0].reply
    parts = reply["parts"] if reply else []
    if suffix not in TYPES or not 0 < number <= len(parts) or parts[number - 1]["kind"] != kinds.TEMPLATE:
        raise Http404
    part = parts[number - 1]
    cut = f"-first-{len(part['rows'])}-rows" if part["truncated"] else ""
    disposition = content_disposition_header(True, f"{part['key']}-{part['ran_at'][:10]}{cut}.{suffix}")
    content = as_csv(part) if suffix == "csv" else as_excel(part)
    return HttpResponse(content, TYPES[suffix], headers={"Content-Disposition": disposition})


def as_csv(part: dict[str, Any]) -> bytes:
    return csv_file([[column.heading for column in columns_of(part)], *part["rows"]])


def as_excel(part: dict[str, Any]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book, columns = Workbook(), columns_of(part)
    book.remove(book.worksheets[0])
    about = [["What ran", part["text"]], ["When", part["ran_at"]], ["SQL", part["sql"]]]
    if part["truncated"]:
        about.insert(0, ["Cut off", f"These are only the first {len(part['rows']):,} rows. Do not total them."])
    for title, rows in (("Result", [[column.heading for column in columns], *part["rows"]]), ("About", about)):
        sheet = book.create_sheet(title)
        for i, row in enumerate(rows, 1):
            for j, value in enumerate(row, 1):
                cell = sheet.cell(i, j, _for_excel(value))
                if isinstance(cell.value, str):
                    cell.data_type, cell.number_format = "s", "@"
                cell.font = Font(bold=(i if title == "Result" else j) == 1)
                sheet.column_dimensions[cell.column_letter].width = 24
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _for_excel(value: Any) -> Any:
    if isinstance(value, str):
        return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", value)[:LONGEST_EXCEL_TEXT]
    if not is_number(value):
        return value
    # Excel would round a longer number, so that goes in as text.
    number = Decimal(str(value))
    return value if len("".join(map(str, number.as_tuple().digits)).strip("0")) <= EXCEL_DIGITS else f"{number:f}"
