import numpy as np
import pytest
from django.db import connection

from kb.documents import vectors
from kb.documents.models import Chunk, StoredText
from tests.documents.samples import publish_document

TOTAL, FEW, MOST = 3000, 30, 10


@pytest.fixture
def corpus(agent, monkeypatch):
    """Random vectors in two revisions, the first of which has 1% of them. A question is the number of a vector."""
    few, many = (publish_document(key, "Text.").pk for key in ("few", "many"))
    points = np.random.default_rng(1).normal(size=(TOTAL, 16)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    monkeypatch.setattr(vectors, "embedder_name", lambda: "synthetic")
    monkeypatch.setattr(vectors, "embed", lambda texts: points[[int(texts[0])]])
    monkeypatch.setattr(vectors, "EXACT_UP_TO", 0)
    same = {"start": 0, "end": 0, "headings": [], "model": "synthetic"}
    chunks = [Chunk(revision_id=few if i < FEW else many, embedding=point, **same) for i, point in enumerate(points)]
    connection.check_constraints()  # an index cannot be made while any is pending
    vectors.ensure_index(16)
    ids = np.array([chunk.pk for chunk in Chunk.objects.bulk_create(chunks)])
    StoredText.objects.filter(pk=few).update(chunk_count=FEW)
    StoredText.objects.filter(pk=many).update(chunk_count=TOTAL - FEW)
    with connection.cursor() as cursor:
        # On so small a table the planner would rather sort.
        cursor.execute("SET LOCAL enable_sort = off; SET LOCAL jit = off")

    def recall(revisions, size):
        hits = 0
        for question in range(100, 120):
            exact = ids[np.argsort(-points[:size] @ points[question])[:MOST]]
            hits += len(set(exact.tolist()) & set(vectors.nearest(str(question), revisions, size, MOST)))
        return hits / (20 * MOST)

    return few, many, recall


def index_scans():
    with connection.cursor() as cursor:
        cursor.execute("SELECT sum(pg_stat_get_xact_numscans(oid)) FROM pg_class WHERE relname LIKE 'chunks_near_%'")
        return cursor.fetchone()[0]


def test_filter_that_leaves_one_percent_loses_no_recall(corpus, monkeypatch):
    few, many, recall = corpus
    before = index_scans()
    assert recall([few], FEW) == 1
    assert index_scans() == before
    assert recall([few, many], TOTAL) >= 0.99
    assert index_scans() == before + 20

    # An index scan that gives up early is made again, exactly.
    monkeypatch.setattr(vectors, "LEAST_SHARE", 0)
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL hnsw.max_scan_tuples = 1")
    assert recall([few], FEW) == 1
    assert index_scans() == before + 40
