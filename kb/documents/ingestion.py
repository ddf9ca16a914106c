"""From a stored file to search rows, in named stages. The caller holds the transaction."""

from collections import Counter

from django.db import connection

from kb.documents import chunking, descriptions, keywords, vectors
from kb.documents.blocks import Shape
from kb.documents.content import DocumentContent
from kb.documents.files import open_file
from kb.documents.models import Chunk, StoredText
from kb.documents.parsing import Fraction, parse
from kb.jobs.queue import Progress
from kb.language.inference import Floats, embed, embedder_name
from kb.review.leaving import may_leave
from kb.review.models import Revision

READ, CUT, EMBED, STORE = "Reading the file", "Cutting it into passages", "Embedding passages", "Indexing words"
DESCRIBE = "Describing tables and figures"
# Each stage's stretch of the progress bar.
STAGES = {READ: (0, 40), DESCRIBE: (40, 50), CUT: (50, 55), EMBED: (55, 90), STORE: (90, 100)}


def ingest(revision: Revision, progress: Progress) -> None:
    def begin(stage: str) -> Fraction:
        low, high = STAGES[stage]
        progress(stage, low)
        return lambda fraction: progress(stage, round(low + fraction * (high - low)))

    content = revision.read(DocumentContent)
    with open_file(content.file) as file:
        layout = parse(content.file, file, begin(READ))
    layout = descriptions.describe(layout, revision.title, may_leave(revision), begin(DESCRIBE))

    begin(CUT)
    chunks = [
        Chunk(
            revision=revision,
            start=cut.start,
            end=cut.end,
            unit_start=(cut.whole or cut).start,
            unit_end=(cut.whole or cut).end,
            shape=cut.whole.shape if cut.whole else Shape.PROSE,
            description=cut.whole.description if cut.whole else "",
            text=layout.text[cut.start : cut.end],
            page=cut.page,
            headings=list(cut.headings),
            table_header=cut.table_header,
            model=embedder_name(),
        )
        for cut in chunking.cut(layout)
    ]
    texts = [chunking.as_searched(revision.title, c.headings, c.table_header, c.text, c.description) for c in chunks]

    for chunk, vector in zip(chunks, _embed(texts, begin(EMBED)), strict=True):
        chunk.embedding = vector

    begin(STORE)
    vectors.ensure_index(len(chunks[0].embedding))
    Chunk.objects.bulk_create(chunks, batch_size=500)
    StoredText.objects.create(
        revision=revision,
        text=layout.text,
        stretches=[(s.shape, s.start, s.end, s.page, s.headings, s.continues) for s in layout.stretches],
        chunk_count=len(chunks),
        term_count=_post(chunks, texts),
    )


def _embed(texts: list[str], done: Fraction) -> list[Floats]:
    embedded: list[Floats] = []
    for first in range(0, len(texts), vectors.BATCH):
        embedded.extend(embed(texts[first : first + vectors.BATCH]))
        done(len(embedded) / len(texts))
    return embedded


def _post(chunks: list[Chunk], texts: list[str]) -> int:
    total = 0
    statement = "COPY documents_posting (chunk_id, revision_id, term, count, length) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for chunk, text in zip(chunks, texts, strict=True):
            terms = keywords.terms(text)
            total += len(terms)
            for term, count in Counter(terms).items():
                copy.write_row((chunk.pk, chunk.revision_id, term, count, len(terms)))
    return total
