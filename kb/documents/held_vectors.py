"""Passages' vectors held in memory, where an exact search of 100,000 takes less time than the index's guess.

A revision's passages never change, and each search names the revisions that it may see.
"""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.conf import settings
from django.db import connection
from numpy.typing import NDArray

from kb.language.inference import Floats

READ_TOGETHER = 100  # revisions
# Only a block that has gone unused for so long makes way, or two large agents would keep pushing each other out.
IDLE_SECONDS = 600

Ids = NDArray[np.int64]


@dataclass
class _Block:
    model: str
    revisions: Ids  # each once
    owners: Ids  # for each row, the place of its revision in `revisions`
    chunks: Ids
    vectors: Floats
    used: float


_blocks: list[_Block] = []
_holding = threading.Lock()


def nearest(model: str, vector: Floats, revisions: Sequence[int], chunks: int, most: int) -> list[int] | None:
    """None if the `chunks` of these revisions cannot all be held."""
    wanted = np.array(revisions, np.int64)
    with _holding:
        held = _hold(model, wanted, chunks, vector.nbytes)
    if not held:
        return None
    ids = np.concatenate([block.chunks[rows] for block, rows in held])
    distances = -np.concatenate([(block.vectors @ vector)[rows] for block, rows in held])
    bound = np.partition(distances, min(most, len(ids)) - 1)[:most].max()
    near = np.flatnonzero(distances <= bound)
    return [int(pk) for pk in ids[near[np.lexsort((ids[near], distances[near]))[:most]]]]


def _hold(model: str, wanted: Ids, chunks: int, row_bytes: int) -> list[tuple[_Block, NDArray[np.bool_]]]:
    held = _rows(model, wanted)
    if not (lacking := chunks - sum(int(rows.sum()) for _, rows in held)):
        return held
    room = settings.KB_VECTOR_MEMORY_MB * 10**6 - lacking * row_bytes
    if sum(block.vectors.nbytes for block in _blocks) > room:
        recent = [block for block in _blocks if time.monotonic() - block.used < IDLE_SECONDS]
        if sum(block.vectors.nbytes for block in recent) > room:
            return []
        _blocks[:] = recent
    missing = np.setdiff1d(wanted, [pk for block, _ in held for pk in block.revisions]).tolist()
    new = [_read(model, missing[i : i + READ_TOGETHER]) for i in range(0, len(missing), READ_TOGETHER)]
    # During a reindex a revision has only some of its vectors, and must not be remembered so.
    if sum(len(block.chunks) for block in new) != lacking:
        return []
    _blocks.extend(new)
    return _rows(model, wanted)


def _rows(model: str, wanted: Ids) -> list[tuple[_Block, NDArray[np.bool_]]]:
    """Each block that has any of these revisions, with the rows that are theirs."""
    found = []
    for block in _blocks:
        if block.model == model and (admitted := np.isin(block.revisions, wanted)).any():
            block.used = time.monotonic()
            found.append((block, admitted[block.owners]))
    return found


def _read(model: str, revisions: list[int]) -> _Block:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT revision_id, id, vector_send(embedding) FROM documents_chunk"
            " WHERE model = %s AND revision_id = ANY(%s)",
            [model, revisions],
        )
        rows = cursor.fetchall()
    owners, chunks = (np.array([row[column] for row in rows], np.int64) for column in (0, 1))
    # pgvector's binary form: four bytes of header, then big-endian floats.
    vectors = np.array([np.frombuffer(row[2], ">f4", offset=4) for row in rows], np.float32)
    distinct, places = np.unique(owners, return_inverse=True)
    return _Block(model, distinct, places, chunks, vectors, time.monotonic())
