"""Vector search: exact while the vectors fit in memory, and beyond that through the model's own HNSW index."""

import hashlib
from collections.abc import Sequence

from django.db import connection, transaction
from django.db.models import Sum
from psycopg import sql

from kb.documents import held_vectors
from kb.documents.chunking import as_searched
from kb.documents.models import Chunk, StoredText
from kb.jobs.queue import Progress
from kb.language.inference import Floats, embed, embedder_name

# In permitted chunks. PostgreSQL scans the first number in a few milliseconds, so those are not worth holding.
HELD_FROM, EXACT_UP_TO = 2000, 20_000
# An approximate scan loses recall when the filter discards most of what it finds.
LEAST_SHARE = 0.1
MOST_INDEXED_DIMENSIONS = 2000  # pgvector's limit
BATCH = 64


def nearest(question: str, revisions: Sequence[int], chunks: int, most: int) -> list[int]:
    """Ids of chunks, nearest first. `chunks` is how many these revisions have."""
    vector = embed([question])[0]
    if chunks >= HELD_FROM and (held := held_vectors.nearest(embedder_name(), vector, revisions, chunks, most)):
        return held
    if chunks > EXACT_UP_TO and chunks >= LEAST_SHARE * _total():
        # Only the cast expression is indexed, so the plain column is always searched exactly.
        found = _scan(f"embedding::vector({len(vector)})", vector, revisions, most)
        # The index gives up early when all that lies near the question is filtered out.
        if len(found) == most:
            return found
    return _scan("embedding", vector, revisions, most)


def _scan(column: str, vector: Floats, revisions: Sequence[int], most: int) -> list[int]:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL hnsw.ef_search = 1000; SET LOCAL hnsw.iterative_scan = strict_order")
        cursor.execute(
            "SELECT id FROM documents_chunk WHERE model = %s AND revision_id = ANY(%s)"
            f" ORDER BY {column} <#> %s::vector LIMIT %s",
            [embedder_name(), list(revisions), str(vector.tolist()), most],
        )
        return [row[0] for row in cursor.fetchall()]


def _total() -> int:
    """Counted, because the planner's estimate lags behind a large import."""
    return int(StoredText.objects.aggregate(total=Sum("chunk_count", default=0))["total"])


def ensure_index(dimensions: int) -> None:
    """Call it before storing a model's vectors: the index is then empty when made, and quick to make."""
    name = "chunks_near_" + hashlib.sha256(embedder_name().encode()).hexdigest()[:16]
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_regclass(%s)", [name])
        if cursor.fetchone()[0] or dimensions > MOST_INDEXED_DIMENSIONS:
            return
        # Two workers may both have found it missing.
        cursor.execute("LOCK TABLE documents_chunk IN SHARE ROW EXCLUSIVE MODE")
        statement = sql.SQL(
            "CREATE INDEX IF NOT EXISTS {} ON documents_chunk"
            " USING hnsw ((embedding::vector({})) vector_ip_ops) WHERE model = {}"
        ).format(sql.Identifier(name), dimensions, embedder_name())
        cursor.execute(statement.as_string())


def reembed(progress: Progress) -> int:
    """Gives every chunk a vector from the current model, and says how many changed. It resumes if interrupted."""
    stale = Chunk.objects.exclude(model=embedder_name()).select_related("revision").order_by("pk")
    total, done, last = stale.count(), 0, 0
    while batch := list(stale.filter(pk__gt=last)[:BATCH]):
        texts = [as_searched(c.revision.title, c.headings, c.table_header, c.text, c.description) for c in batch]
        vectors = embed(texts)
        for chunk, vector in zip(batch, vectors, strict=True):
            chunk.model, chunk.embedding = embedder_name(), vector
        with transaction.atomic():
            ensure_index(vectors.shape[1])
            Chunk.objects.bulk_update(batch, ["model", "embedding"])
        done, last = done + len(batch), batch[-1].pk
        progress("Embedding passages", min(100, 100 * done // max(total, 1)))
    return done
