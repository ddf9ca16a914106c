"""The documents that one audience may search."""

import json
from dataclasses import dataclass

from django.db.models import QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from kb.documents.filters import Metadata
from kb.documents.models import StoredText
from kb.review import kinds
from kb.review.editions import for_edition
from kb.review.models import Revision, RevisionQuerySet
from kb.review.scope import Scope


@dataclass
class Alike:
    """Documents with the same metadata, which a filter admits or leaves out together."""

    metadata: Metadata
    revisions: list[int]
    chunks: int = 0
    terms: int = 0


def superseded(scope: Scope) -> set[str]:
    """Keys of documents that have been replaced, even if by one that this asker may not read."""
    return set(_replaced_keys(scope))


def searchable(scope: Scope) -> RevisionQuerySet:
    """One statement, so that a document published meanwhile cannot appear beside the one that it replaces."""
    return Revision.objects.servable(scope).of(kinds.DOCUMENT).exclude(item__key__in=_replaced_keys(scope))


def _replaced_keys(scope: Scope) -> QuerySet[Revision, str]:
    documents = Revision.objects.in_force(scope).of(kinds.DOCUMENT)
    replacing = documents.annotate(replaces=Cast(KT("content__supersedes"), TextField())).filter(replaces__isnull=False)
    return replacing.values_list("replaces", flat=True)


@for_edition(size=lambda found: sum(len(alike.revisions) for alike in found))
def collection(scope: Scope) -> list[Alike]:
    stored = StoredText.objects.filter(revision__in=searchable(scope)).order_by("pk")
    found: dict[str, Alike] = {}
    for metadata, pk, chunks, terms in stored.values_list(
        "revision__content__metadata", "pk", "chunk_count", "term_count"
    ):
        alike = found.setdefault(json.dumps(metadata), Alike(metadata or {}, []))
        alike.revisions.append(pk)
        alike.chunks += chunks
        alike.terms += terms
    return list(found.values())


def are_searchable(scope: Scope, revision_ids: set[int]) -> bool:
    return not revision_ids.difference(*(alike.revisions for alike in collection(scope)))
