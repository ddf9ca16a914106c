"""Documents for the tests to read."""

import io

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from kb.documents.files import store_file
from kb.jobs import queue
from kb.review import drafting, kinds
from tests.content import draft, publish

STYLES = getSampleStyleSheet()
RATINGS = [["Model", "Capacity", "Weight"], ["KT-40", "4 litres", "11 kg"], ["KT-60", "6 litres", "17 kg"]]
CARE = """# Kettle care

## Descaling

Descale the kettle every **six weeks** with citric acid.

## Warranty

The warranty on the KT-40 lasts three years. It doesn’t cover 10.5 kg loads, or use below -5 °C.
"""


def paragraph(text, style="BodyText"):
    return Paragraph(text, STYLES[style])


def ruled(rows, *style, **options):
    return Table(rows, style=[("GRID", (0, 0), (-1, -1), 0.5, "black"), *style], **options)


def pdf(*story, **options):
    def furniture(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 810, "Tern Appliances handbook")
        canvas.drawString(72, 30, f"Printed copy, sheet {document.page}")

    file = io.BytesIO()
    SimpleDocTemplate(file, invariant=True, **options).build(list(story), furniture, furniture)
    return file.getvalue()


def manual():
    return pdf(
        paragraph("Urn manual", "Title"),
        paragraph("Setting up", "Heading2"),
        paragraph("Stand the urn on a level bench. Leave a gap of 150 mm behind it, so that steam can escape."),
        PageBreak(),
        paragraph("Ratings", "Heading2"),
        ruled(RATINGS),
    )


def stored(data, name="notes.md"):
    data = data.encode() if isinstance(data, str) else data
    return {"file": store_file(name, io.BytesIO(data)), "filename": name}


def publish_document(key, data, name="notes.md", **content):
    return publish(kinds.DOCUMENT, key, **stored(data, name), **content)


def by_the_worker(key, text, **content):
    """Submitted as the console does it. Only then may a chat model describe its tables."""
    revision = draft(kinds.DOCUMENT, key, **stored(text), **content)
    revision = drafting.submit(revision, actor=revision.author, seen_hash=revision.content_hash)
    queue.run(revision.indexing_id)
    revision.refresh_from_db()
    return revision
