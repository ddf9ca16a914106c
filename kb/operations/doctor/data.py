"""Checks of what is stored: files, room for more, models, vectors and sealed passwords."""

import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from kb.connectors.credentials import keys_of
from kb.connectors.models import Connector
from kb.documents.models import Chunk
from kb.language.store import Task, folder_of
from kb.matching.models import Phrasing
from kb.operations.doctor.findings import Finding, cause, fault, ok, warning
from kb.sql_templates.credentials import account_for
from kb.sql_templates.models import Credentials

GIGABYTE = 10**9
TOO_LITTLE, LITTLE = GIGABYTE // 2, 5 * GIGABYTE


def storage() -> Iterator[Finding]:
    remedy = "Check that this account may write to KB_HOME/files, or the bucket's settings and keys if one is used."
    probe = uuid.uuid4().hex
    try:
        name = default_storage.save(f"doctor-{probe}", ContentFile(probe.encode()))
        try:
            with default_storage.open(name, "rb") as file:
                same = file.read() == probe.encode()
        finally:
            default_storage.delete(name)
    except Exception as error:  # each kind of storage has errors of its own
        yield fault(f"A file could not be stored, read and removed: {cause(error)}.", remedy)
    else:
        yield ok("A file was stored, read and removed.") if same else fault("A stored file came back changed.", remedy)


def disk() -> Iterator[Finding]:
    for name in ("KB_HOME", "KB_CACHE"):
        folder = Path(getattr(settings, name))
        free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
        message, remedy = f"{name} has {free / GIGABYTE:,.1f} GB free.", f"Make room on the disk that holds {folder}."
        yield ok(message) if free >= LITTLE else (warning if free >= TOO_LITTLE else fault)(message, remedy)


def models() -> Iterator[Finding]:
    if missing := [task.model for task in Task if not folder_of(task).is_dir()]:
        remedy = "Run `kb up` once with the network, or install from an offline archive."
        yield fault(f"KB_CACHE lacks {', '.join(missing)}.", remedy)
    else:
        yield ok(f"All {len(Task)} local models are in KB_CACHE.")


def vectors() -> Iterator[Finding]:
    findings = []
    for rows, task in ((Phrasing.objects.all(), Task.MATCHER), (Chunk.objects.all(), Task.EMBEDDER)):
        if rows.exists() and not rows.filter(model=task.model).exists():
            message = f"No stored vector is from {task.model}, which {task.value} names."
            findings.append(fault(message, "Run `kb reindex`, or put the setting back."))
    yield from findings or [ok("The stored vectors suit the models that are set.")]


def secret_key() -> Iterator[Finding]:
    opened = [
        (f"source {key}", account_for(key, location) is not None)
        for key, location in Credentials.objects.values_list("source_key", "location")
    ]
    opened += [(f"connector {each.name}", bool(keys_of(each))) for each in Connector.objects.exclude(sealed_keys="")]
    if shut := sorted({name for name, is_open in opened if not is_open}):
        remedy = "Put back the key that sealed them (KB_SECRET_KEY or KB_HOME/secret-key), or enter them again."
        yield fault(f"The secret key cannot decrypt the credentials of: {', '.join(shut)}.", remedy)
    elif opened:
        yield ok(f"It decrypts all stored credentials ({len(opened):,}).")
    else:
        yield ok("No credentials are stored with it yet.")
