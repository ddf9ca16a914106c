"""The console's two steps: keep a file for its preview, then import what the preview showed."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from kb.accounts.models import User
from kb.audit.chain import lock
from kb.curated_qa.sheets.importing import import_sheet, submit_all
from kb.curated_qa.sheets.models import Upload
from kb.curated_qa.sheets.reading import read_sheet
from kb.jobs.queue import Progress, enqueue

SUBMIT_JOB = "submit_imported_sheet"
KEPT_FOR = timedelta(days=1)


def keep(data: bytes, name: str, *, agent: str, actor: User, day_first: bool | None) -> Upload:
    """Raises Problem for a file that has nothing to preview."""
    read_sheet(data, day_first=day_first)
    forget_old()
    return Upload.objects.create(by=actor, agent=agent, name=name, data=data, day_first=day_first)


def forget_old() -> None:
    Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).only("pk").delete()


@transaction.atomic
def confirm(upload: Upload, *, actor: User, seen: str, submit: bool) -> None:
    """A second click changes nothing."""
    lock()
    upload.refresh_from_db()
    if upload.summary:
        return
    imported = import_sheet(
        bytes(upload.data), upload.name, agent=upload.agent, actor=actor, day_first=upload.day_first, seen=seen
    )
    upload.data, upload.summary = b"", imported.summary
    upload.drafts = [draft.content_hash for draft in imported.drafts + imported.waiting]
    upload.save()
    if submit:
        submit_later(upload)


@transaction.atomic
def submit_later(upload: Upload) -> None:
    """Submitting embeds every phrasing, which is too slow for a request."""
    upload.submitting = enqueue(SUBMIT_JOB, upload_id=str(upload.pk))
    upload.save(update_fields=["submitting"])


def submit_drafts(upload_id: str, progress: Progress) -> None:
    if upload := Upload.objects.filter(pk=upload_id).first():
        submit_all(upload.drafts, actor=upload.by, progress=progress)
