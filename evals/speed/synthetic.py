"""Synthetic items and passages, written straight to the tables. They pass through no review and no parser.

Their words are drawn from the project's sets, as often as those use them, so keyword search meets common words.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.utils import timezone
from pgvector.psycopg import register_vector

from evals.speed.homes import AGENTS, READERS, SETS
from kb.accounts.models import User
from kb.documents import keywords, vectors
from kb.documents.models import Chunk, StoredText
from kb.language.english import FUNCTION_WORDS
from kb.language.inference import Floats, embed, embedder_name
from kb.language.store import Task
from kb.matching.models import Phrasing
from kb.review import kinds
from kb.review.models import Bundle, Item, Publication, Revision, State

PHRASINGS = ("What is the {} for {} {}?", "How do I find the {} of {} {}?", "Is there a {} on {} {}?")
PASSAGES_IN_A_DOCUMENT = 50
# Of a passage's words, half are from its document's topic.
WORDS_IN_A_PASSAGE, WORDS_IN_A_TOPIC, VOCABULARY = 24, 40, 3000

chance = np.random.default_rng(1)


@transaction.atomic
def add_items(count: int) -> None:
    """To the Q&A agent and the SQL agent. An item's vectors are near each other, and as near the real ones' mean."""
    words, _ = _vocabulary()
    asked = [[form.format(*three) for form in PHRASINGS] for three in chance.choice(words, (count, 3))]
    contents = [{"questions": texts, "answer": f"Answer {number}."} for number, texts in enumerate(asked)]
    revisions = _published(kinds.QA, contents, [AGENTS["qa"], AGENTS["sql"]])
    trade = np.mean(list(Phrasing.objects.values_list("embedding", flat=True)), axis=0)
    centres = trade + 0.7 * _unit(chance.standard_normal((count, len(trade))))
    rows = (
        (revision.pk, text, Task.MATCHER.model, _unit(centre + 0.3 * _unit(chance.standard_normal(len(trade)))))
        for revision, texts, centre in zip(revisions, asked, centres, strict=True)
        for text in texts
    )
    _copy("matching_phrasing", {"revision_id": "int8", "text": "text", "model": "text", "embedding": "vector"}, rows)


@transaction.atomic
def add_passages(count: int) -> None:
    """A passage's vector is the sum of the embedder's vectors of its words, so real questions have near neighbours."""
    words, usage = _vocabulary()
    meanings = embed(words)
    meanings -= meanings.mean(axis=0)
    stems = [keywords.terms(word)[0] for word in words]
    real = Revision.objects.of(kinds.DOCUMENT).earliest("pk").content
    documents = count // PASSAGES_IN_A_DOCUMENT
    contents = [real | {"title": f"Notes {n}", "groups": _readers(n)} for n in range(documents)]
    revisions = _published(kinds.DOCUMENT, contents, [AGENTS["documents"]])
    chunks: list[tuple[Any, ...]] = []
    postings, stored = [], []
    first = Chunk.objects.latest("pk").pk + 1
    for revision in revisions:
        topic = np.argsort(-meanings @ meanings[chance.integers(len(words))])[:WORDS_IN_A_TOPIC]
        half = (PASSAGES_IN_A_DOCUMENT, WORDS_IN_A_PASSAGE // 2)
        drawn = np.hstack([chance.choice(topic, half), chance.choice(len(words), half, p=usage)])
        text, lines = "", []
        for row, vector in zip(drawn.tolist(), _unit(meanings[drawn].sum(axis=1)), strict=True):
            pk, said = first + len(chunks), f"The {' the '.join(words[i] for i in row)}."
            span = (len(text), len(text) + len(said))
            chunks.append((pk, revision.pk, *span, *span, "prose", said, "", [], "", embedder_name(), vector))
            counts = Counter(stems[i] for i in row)
            lines += [f"{pk}\t{revision.pk}\t{term}\t{n}\t{len(row)}\n" for term, n in counts.items()]
            text += f"{said}\n\n"
        postings.append("".join(lines))
        sizes = {"chunk_count": len(drawn), "term_count": drawn.size}
        stretches: list[Any] = [("prose", 0, len(text), None, [], False)]
        stored.append(StoredText(revision=revision, text=text, stretches=stretches, **sizes))
    StoredText.objects.bulk_create(stored, batch_size=200)

    columns = {"id": "int8", "revision_id": "int8", "start": "int4", '"end"': "int4", "unit_start": "int4"}
    columns |= {"unit_end": "int4", "shape": "text", "text": "text", "description": "text", "headings": "text[]"}
    with _indexed_afterwards(), connection.cursor() as cursor:
        _copy("documents_chunk", columns | {"table_header": "text", "model": "text", "embedding": "vector"}, chunks)
        cursor.execute("SELECT setval(pg_get_serial_sequence('documents_chunk', 'id'), %s)", [first + len(chunks)])
        with cursor.copy("COPY documents_posting (chunk_id, revision_id, term, count, length) FROM STDIN") as copy:
            for block in postings:
                copy.write(block)
    vectors.ensure_index(meanings.shape[1])


def _vocabulary() -> tuple[list[str], Floats]:
    """The commonest words of the sets, and each one's share of their use."""
    files = sorted([*SETS.glob("*/docs/*.md"), *SETS.glob("*/pack.yaml")])
    text = re.sub(r"(?m)^[\s-]*\w+:", "", "\n".join(file.read_text() for file in files)).lower()
    used = Counter(word for word in re.findall(r"\b[a-z]{3,}\b", text) if word not in FUNCTION_WORDS)
    words, counts = zip(*used.most_common(VOCABULARY), strict=True)
    return list(words), np.array(counts) / sum(counts)


def _readers(document: int) -> list[str]:
    return [name for name, share in READERS.items() if document % 100 < round(100 * share)]


def _unit(rows: Any) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True), np.float32)


def _published(kind: str, contents: Sequence[dict[str, Any]], agents: Sequence[str]) -> list[Revision]:
    operator, now = User.objects.operator(), timezone.now()
    items = Item.objects.bulk_create(Item(kind=kind, key=f"synthetic-{n}") for n in range(len(contents)))
    fixed = {"number": 1, "state": State.APPROVED, "author": operator, "indexed": True, "decided_at": now}
    revisions = Revision.objects.bulk_create(
        Revision(item=item, content=c, title=c.get("title", item.key), groups=c.get("groups", []), **fixed)
        for item, c in zip(items, contents, strict=True)
    )
    Publication.objects.bulk_create(
        Publication(item_id=each.item_id, revision=each, reason=Publication.Reason.IMPORTED, by=operator, starts_at=now)
        for each in revisions
    )
    for bundle in Bundle.objects.filter(revision__item__key__in=agents):
        bundle.items += [item.pk for item in items]
        bundle.save()
    return revisions


def _copy(table: str, columns: dict[str, str], rows: Iterable[Sequence[Any]]) -> None:
    register_vector(connection.connection)
    statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN (FORMAT binary)"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        copy.set_types(list(columns.values()))
        for row in rows:
            copy.write_row(row)


@contextmanager
def _indexed_afterwards() -> Iterator[None]:
    """Drops the vector index, which the caller makes again, and builds the postings' keys once the rows are in."""
    connection.check_constraints()
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL maintenance_work_mem = '1GB'; SET LOCAL max_parallel_maintenance_workers = 0")
        cursor.execute("SELECT indexname FROM pg_indexes WHERE indexname LIKE 'chunks_near_%'")
        cursor.execute(f"DROP INDEX {cursor.fetchone()[0]}")
        cursor.execute(
            "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint"
            " WHERE conrelid = 'documents_posting'::regclass AND contype IN ('p', 'f')"
        )
        keys = cursor.fetchall()
        cursor.execute("SELECT pg_get_indexdef('postings'::regclass)")
        (index,) = cursor.fetchone()
        for name, _ in keys:
            cursor.execute(f"ALTER TABLE documents_posting DROP CONSTRAINT {name}")
        cursor.execute("DROP INDEX postings")
        yield
        connection.check_constraints()
        cursor.execute(index)
        for name, definition in keys:
            cursor.execute(f"ALTER TABLE documents_posting ADD CONSTRAINT {name} {definition}")
