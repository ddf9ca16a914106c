"""Keyword search: BM25 in SQL, over a table of postings."""

import re
from collections.abc import Sequence
from typing import Any

from django.db import connection

from kb.language.codes import find_codes
from kb.language.english import FUNCTION_WORDS
from kb.language.text import fold, stem

LONGEST_TERM = 60
# Scripts that are written without spaces are indexed by character.
_WORD = re.compile(r"[\u2e80-\u9fff]|\d+(?:[.,]\d+)+|[^\W_\u2e80-\u9fff]+")

# Frequencies are counted among the permitted chunks alone, so that a hidden document cannot move a score.
# Without the casts, PostgreSQL works in exact decimals, which takes twice as long.
_BM25 = """
    SELECT chunk_id FROM (
        SELECT chunk_id, count, length, count(*) OVER (PARTITION BY term) AS holders
        FROM documents_posting WHERE term = ANY(%(terms)s) AND revision_id = ANY(%(revisions)s)
    ) AS hits
    GROUP BY chunk_id
    ORDER BY sum(
        ln((%(chunks)s + 1) / (holders + 0.5::float8))
        * count * (%(k1)s + 1) / (count + %(k1)s * (1 - %(b)s + %(b)s * length::float8 / %(mean_length)s))
    ) DESC, chunk_id
    LIMIT %(most)s
"""


def terms(text: str) -> list[str]:
    """Stems, and each product code as one more term, the same however it was typed."""
    words = [stem(word[:LONGEST_TERM]) for word in _WORD.findall(fold(text)) if word not in FUNCTION_WORDS]
    return words + [code.name[:LONGEST_TERM] for code in find_codes(text)]


def best_matches(question: str, revisions: Sequence[int], chunks: int, term_count: int, most: int) -> list[int]:
    """Ids of chunks, best first. `chunks` and `term_count` are the totals of these revisions."""
    values: dict[str, Any] = {
        "terms": sorted(set(terms(question))),
        "revisions": list(revisions),
        "chunks": chunks,
        "most": most,
    }
    with connection.cursor() as cursor:
        cursor.execute(_BM25, values | {"k1": 1.2, "b": 0.75, "mean_length": max(1.0, term_count / chunks)})
        return [row[0] for row in cursor.fetchall()]
