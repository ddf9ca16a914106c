"""The vector search's recall in the data folder that KB_HOME names: `python -m evals.speed.recall QUESTIONS`."""

import json
import sys
import time
from collections.abc import Iterator
from itertools import product
from statistics import mean, median

import numpy as np

from evals.speed.homes import AGENTS, READERS, Row, questions
from kb.cli.startup import start

DEPTH = 20


def rows(count: int) -> Iterator[Row]:
    """The exact answer is worked out here, from all the stored vectors and each document's groups."""
    from django.conf import settings
    from django.db.models import BinaryField, Func

    from kb.cli.lines import Line
    from kb.documents import held_vectors, search
    from kb.documents.models import Chunk
    from kb.language.inference import embed
    from kb.review.models import Revision

    packed = Func("embedding", function="vector_send", output_field=BinaryField())
    ids, owners, stored = zip(*Chunk.objects.values_list("pk", "revision", packed), strict=True)
    vectors = np.array([np.frombuffer(each, ">f4", offset=4) for each in stored], np.float32)
    asked = [case["question"] for case in questions("documents")[:count]]
    likeness = embed(asked) @ vectors.T
    groups = dict(Revision.objects.values_list("pk", "groups"))

    yield (
        "Searched in",
        "Passages that the asker may read",
        f"Recall@{DEPTH}",
        "Worst question",
        "Both searches, wall ms",
    )
    for (place, room), name in product([("Memory", settings.KB_VECTOR_MEMORY_MB), ("PostgreSQL", 0)], READERS):
        settings.KB_VECTOR_MEMORY_MB = room
        held_vectors._blocks.clear()
        allowed = np.array([not groups[pk] or name in groups[pk] for pk in owners])
        shares, times = [], []
        for question, row in zip(asked, likeness, strict=True):
            exact = {ids[i] for i in np.argsort(-np.where(allowed, row, -np.inf))[:DEPTH]}
            scope, began = Line(question=question, user=name).scope(AGENTS["documents"]), time.perf_counter()
            found, _ = search._rankings(scope, question, search.FROM_EACH_SEARCH)
            times.append(1000 * (time.perf_counter() - began))
            shares.append(len(exact.intersection(found[:DEPTH])) / len(exact))
        readable = f"{allowed.sum():,} of {len(ids):,} ({allowed.mean():.0%})"
        yield place, readable, f"{mean(shares):.3f}", f"{min(shares):.2f}", f"{median(times):.0f}"


if __name__ == "__main__":
    start()
    print(json.dumps(list(rows(int(sys.argv[1])))))
