"""Streaming records out as CSV or JSON Lines. No download starts until the audit log has it."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import models, transaction
from django.http import Http404, StreamingHttpResponse
from django.utils import timezone

from kb.accounts.models import User
from kb.audit.chain import Detail, record
from kb.audit.models import Happening
from kb.planner.exact_json import ExactEncoder
from kb.review.csv_rows import inert

Row = dict[str, Any]

TYPES = {"csv": "text/csv; charset=utf-8", "jsonl": "application/x-ndjson"}


def download(
    what: str,
    suffix: str,
    records: Iterable[Row],
    columns: Sequence[str],
    *,
    actor: User,
    subject: models.Model | None = None,
    **details: Detail,
) -> StreamingHttpResponse:
    """A CSV file has only the `columns`; JSON Lines has every field."""
    if suffix not in TYPES:
        raise Http404
    with transaction.atomic():
        record(Happening.EXPORTED, actor=actor, subject=subject or actor, what=what, format=suffix, **details)
    lines = _csv(records, columns) if suffix == "csv" else (f"{ExactEncoder().encode(row)}\n" for row in records)
    disposition = f'attachment; filename="{what}-{timezone.now():%Y-%m-%d}.{suffix}"'
    return StreamingHttpResponse(lines, content_type=TYPES[suffix], headers={"Content-Disposition": disposition})


def _csv(records: Iterable[Row], columns: Sequence[str]) -> Iterator[str]:
    # Without the mark, Excel reads UTF-8 as the local code page.
    yield "\N{BYTE ORDER MARK}" + _line(columns)
    for row in records:
        yield _line([_cell(row.get(name)) for name in columns])


def _line(cells: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value in (None, [], {}) else ExactEncoder(ensure_ascii=False).encode(value)
    return str(inert(value))
