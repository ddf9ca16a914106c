"""Removing a deleted document's files and search rows."""

from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction

from kb.audit.chain import lock
from kb.documents.models import Chunk, Posting, StoredText
from kb.documents.texts import parse_stored
from kb.jobs.queue import Progress, enqueue, no_progress
from kb.review import kinds
from kb.review.models import Revision

DISCARD_JOB = "discard_file"


def erase_documents(revision_ids: list[int]) -> None:
    Posting.objects.filter(chunk__revision__in=revision_ids).delete()
    Chunk.objects.filter(revision__in=revision_ids).only("pk").delete()
    StoredText.objects.filter(revision__in=revision_ids).delete()
    parse_stored.cache_clear()
    documents = Revision.objects.of(kinds.DOCUMENT).filter(pk__in=revision_ids)
    for name in {content["file"] for content in documents.values_list("content", flat=True)}:
        # A removed file cannot be rolled back, so it goes after the commit. The job covers a crash in between.
        enqueue(DISCARD_JOB, stored_name=name)
        transaction.on_commit(partial(discard_file, name))


@transaction.atomic
def discard_file(stored_name: str, progress: Progress = no_progress) -> None:
    """Removes a stored file, unless a revision that is not deleted has the same bytes."""
    lock()
    if not Revision.objects.of(kinds.DOCUMENT).filter(content__file=stored_name, deletion=None).exists():
        default_storage.delete(f"documents/{stored_name}")
