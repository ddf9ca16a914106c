import numpy as np
import pytest
from django.db import connection

from kb.documents import held_vectors, vectors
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
    monkeypatch.setattr(held_vectors, "_blocks", [])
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


def test_filter_that_leaves_one_percent_loses_no_recall(corpus, monkeypatch, settings):
    few, many, recall = corpus
    settings.KB_VECTOR_MEMORY_MB = 0.1  # too little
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


def test_search_in_memory_is_exact_and_sees_only_the_named_revisions(corpus, monkeypatch, django_assert_num_queries):
    few, many, recall = corpus
    monkeypatch.setattr(vectors, "HELD_FROM", 0)
    assert recall([few, many], TOTAL) == 1
    with django_assert_num_queries(0):
        assert recall([few], FEW) == recall([few, many], TOTAL) == 1
        assert len(vectors.nearest("1", [few], FEW, 50)) == FEW


def test_vectors_make_way_only_once_idle_and_are_never_held_in_part(corpus, monkeypatch, settings):
    few, many, _ = corpus

    def is_held(revision, size):
        return bool(held_vectors.nearest("synthetic", np.ones(16, np.float32), [revision], size, MOST))

    settings.KB_VECTOR_MEMORY_MB = (TOTAL - 1) * 16 * 4 / 10**6
    assert not is_held(few, FEW + 1)
    assert is_held(many, TOTAL - FEW)
    assert not is_held(few, FEW)
    monkeypatch.setattr(held_vectors, "IDLE_SECONDS", 0)
    assert is_held(few, FEW)
    assert [len(block.chunks) for block in held_vectors._blocks] == [FEW]
