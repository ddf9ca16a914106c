"""The phrasing index, for Q&A, templates and workflows."""

import threading
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache, cached
from django.db.models import BinaryField, Func

from kb.errors import Problem
from kb.language.inference import embed
from kb.language.store import Task
from kb.matching.glossary import Glossary
from kb.matching.models import Phrasing
from kb.matching.shelf import Entry, Shelf
from kb.matching.vectors import question_vectors
from kb.review.models import Revision

MOST_KEPT_PHRASINGS = 100_000
# In revisions. A process keeps the memory that its largest read took.
READ_TOGETHER = 500

# These caches cannot outlive a change: what a revision says is fixed, and what is servable is asked anew each time.
_entries: LRUCache[tuple[int, str, Glossary], Entry] = LRUCache(MOST_KEPT_PHRASINGS, lambda entry: len(entry.texts))
# A shelf has its own copy of its vectors, and tables that take as much room as about a thousand more.
_shelves: LRUCache[object, Shelf] = LRUCache(
    MOST_KEPT_PHRASINGS, lambda shelf: min(len(shelf.texts) + 1000, MOST_KEPT_PHRASINGS)
)
_keeping = threading.Lock()


def index_phrasings(revision: Revision, texts: Sequence[str]) -> None:
    Phrasing.objects.bulk_create(
        Phrasing(revision=revision, text=text, model=Task.MATCHER.model, embedding=vector)
        for text, vector in zip(texts, embed(texts, Task.MATCHER), strict=True)
    )


def reembed_phrasings() -> None:
    """Moves the phrasings that another model embedded to the current one."""
    while rows := list(Phrasing.objects.exclude(model=Task.MATCHER.model).order_by("pk")[:500]):
        for row, vector in zip(rows, embed([row.text for row in rows], Task.MATCHER), strict=True):
            row.model, row.embedding = Task.MATCHER.model, vector
        Phrasing.objects.bulk_update(rows, ["model", "embedding"])


def shelf(revision_ids: Sequence[int], glossary: Glossary) -> Shelf:
    """Pass the ids that `servable` gave for this question."""
    return _shelf(tuple(sorted(revision_ids)), Task.MATCHER.model, glossary)


def entry_of(
    revision_id: int, phrasings: Sequence[str], glossary: Glossary, not_questions: Sequence[str] = (), answer: str = ""
) -> Entry:
    """An entry for texts that are not in the index."""
    texts = tuple(map(glossary.apply, phrasings))
    examples = tuple(map(glossary.apply, not_questions))
    return Entry(revision_id, tuple(phrasings), texts, question_vectors(texts), examples, glossary.apply(answer))


# With the condition, questions that come together wait for one shelf, and do not each build their own.
@cached(_shelves, lock=_keeping, condition=threading.Condition(_keeping))
def _shelf(revision_ids: tuple[int, ...], model: str, glossary: Glossary) -> Shelf:
    with _keeping:
        found = {pk: _entries[pk, model, glossary] for pk in revision_ids if (pk, model, glossary) in _entries}
    missing = [pk for pk in revision_ids if pk not in found]
    new: dict[int, Entry] = {}
    for i in range(0, len(missing), READ_TOGETHER):
        new |= _load(missing[i : i + READ_TOGETHER], model, glossary)
    with _keeping:
        _entries.update({(pk, model, glossary): entry for pk, entry in new.items()})
    found |= new
    return Shelf(tuple(found[pk] for pk in revision_ids), glossary)


def _load(revision_ids: list[int], model: str, glossary: Glossary) -> dict[int, Entry]:
    rows: dict[int, list[tuple[str, bytes]]] = defaultdict(list)
    # Vectors come in pgvector's binary form, since parsing their text takes seconds for a large agent.
    packed = Func("embedding", function="vector_send", output_field=BinaryField())
    stored = Phrasing.objects.filter(revision__in=revision_ids).order_by("pk")
    for pk, indexed_by, text, vector in stored.values_list("revision", "model", "text", packed):
        if indexed_by != model:
            raise Problem(f"Some phrasings were indexed with {indexed_by}, but KB_MATCHER is {model}. Run: kb reindex")
        rows[pk].append((text, vector))
    entries = {}
    for pk, content in Revision.objects.filter(pk__in=revision_ids).values_list("pk", "content"):
        phrasings = tuple(text for text, _ in rows[pk])
        texts = tuple(map(glossary.apply, phrasings))
        vectors = np.array([np.frombuffer(vector, ">f4", offset=4) for _, vector in rows[pk]], np.float32)
        if changed := [i for i, text in enumerate(texts) if text != phrasings[i]]:
            vectors[changed] = question_vectors([texts[i] for i in changed])
        examples = tuple(map(glossary.apply, content.get("not_questions", ())))
        entries[pk] = Entry(pk, phrasings, texts, vectors, examples, glossary.apply(content.get("answer", "")))
    return entries
