"""One run of a connector. Each file has a transaction of its own, so a run can stop anywhere and start again."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import PurePosixPath

from django.db import connection, transaction
from django.utils import timezone
from django.utils.text import slugify

from kb.accounts.models import User
from kb.audit.chain import lock
from kb.connectors import bucket, documents
from kb.connectors.credentials import keys_of
from kb.connectors.folder import Folder, allowed_folder
from kb.connectors.models import Connector, File
from kb.connectors.origin import Entry, Inventory, Origin
from kb.documents.parsing import FORMATS, MOST_MEGABYTES, format_of, read_bytes
from kb.errors import Invalid, Problem, Stale
from kb.jobs.queue import Progress, no_progress
from kb.review.content import UNSTORABLE

SYNC_JOB = "sync_connector"
RUN_LOCK = 0x6B62_0005
OUTCOMES = ("submitted for review", "unchanged", "waiting", "failed", "removed")
SUBMITTED, UNCHANGED, WAITING, FAILED, REMOVED = OUTCOMES
EMPTY = "No documents were found, though there were some before. If that is right, retire them under Items."

log = logging.getLogger(__name__)


def run(connector_id: int, progress: Progress = no_progress) -> None:
    with _turn(connector_id) as ours:
        while ours and (connector := Connector.objects.filter(pk=connector_id).first()):
            counts: Counter[str] = Counter()
            try:
                with _origin(connector) as origin:
                    error = _sync(connector, origin, counts, progress)
            except Stale:
                continue
            except Problem as problem:
                error = _cause(problem)
            summary = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in OUTCOMES if counts[outcome])
            error = _storable(f"{error} Nothing was retired.") if error else ""
            unchanged = Connector.objects.filter(pk=connector_id, edition=connector.edition)
            if unchanged.update(ran_at=timezone.now(), summary=summary, error=error):
                return


@contextmanager
def _turn(connector_id: int) -> Iterator[bool]:
    """Whether no other run of this connector is under way. A killed worker's lock ends with its connection."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s::int, %s::int)", [RUN_LOCK, connector_id])
        ours = cursor.fetchone()[0]
        try:
            yield ours
        finally:
            if ours:
                cursor.execute("SELECT pg_advisory_unlock(%s::int, %s::int)", [RUN_LOCK, connector_id])


def _origin(connector: Connector) -> AbstractContextManager[Origin]:
    if connector.type == Connector.Type.FOLDER:
        return nullcontext(Folder(allowed_folder(connector.folder)))
    keys = keys_of(connector)
    if keys is None:
        raise Problem("The stored keys cannot be used with this endpoint and KB_SECRET_KEY. Enter them again.")
    return bucket.connected(connector.endpoint, connector.region, connector.bucket, connector.prefix, keys)


def _sync(connector: Connector, origin: Origin, counts: Counter[str], progress: Progress) -> str:
    """Returns why nothing could be retired, if that is so."""
    progress("Listing the files", 0)
    inventory, operator = origin.list(), User.objects.operator()
    known = {file.key: file for file in connector.files.all()}
    for number, entry in enumerate(sorted(inventory.entries, key=lambda entry: entry.path)):
        progress("Reading the files", 100 * number // len(inventory.entries))
        key = _key(connector, entry.path)
        file = known.pop(key, None) or File(connector=connector, key=key, path=_storable(entry.path))
        if entry.version and entry.version == file.version:
            counts[FAILED if file.state == File.State.FAILED else UNCHANGED] += 1
        else:
            counts[_take_in(connector, origin, entry, file, operator)] += 1

    # A folder that has turned into a broken link says nothing of the files that were in it.
    unreadable = tuple(f"{entry.path}/" for entry in inventory.entries if entry.fault)
    gone = [file for file in known.values() if file.state != File.State.REMOVED]
    gone = [file for file in gone if not file.path.startswith(unreadable)]
    if inventory.gap:
        return inventory.gap
    if _is_empty(inventory) and any(file.item_id for file in gone):
        return EMPTY
    with _unchanged(connector):
        for file in gone:
            _remove(connector, file, operator)
    counts[REMOVED] = len(gone)
    return ""


def _take_in(connector: Connector, origin: Origin, entry: Entry, file: File, operator: User) -> str:
    # Faults of the bytes are remembered. Any other may pass, so the next run tries again.
    faulty_version = ""
    try:
        data = _read(origin, entry)
        digest = hashlib.sha256(data).hexdigest()
        if digest != file.digest:
            try:
                format_of(entry.path).check(data)
            except Invalid:
                faulty_version = entry.version
                raise
        with _unchanged(connector):
            return _settle(connector, File.objects.filter(key=file.key).first() or file, entry, data, digest, operator)
    except Stale:
        raise
    except Problem as problem:
        note = _cause(problem)
    except Exception:
        log.exception("Connector %s could not take in the file with key %s", connector.pk, file.key)
        note = "An unexpected error stopped this file. The server’s log has the cause."
    failure = {"state": File.State.FAILED, "note": _storable(note), "version": faulty_version}
    with _unchanged(connector):
        connector.files.update_or_create(key=file.key, defaults={"path": file.path, **failure})
    return FAILED


def _read(origin: Origin, entry: Entry) -> bytes:
    if entry.fault:
        raise Problem(entry.fault)
    if UNSTORABLE.search(entry.path):
        raise Problem("The file’s name holds a character that is not text. Rename it.")
    format_of(entry.path)
    if entry.size > MOST_MEGABYTES * 1024 * 1024:
        raise Problem(f"The file is larger than the limit of {MOST_MEGABYTES} MB.")
    with origin.open(entry.path) as opened:
        data = read_bytes(opened)
    if len(data) != entry.size:
        raise Problem("The file changed while it was being read. The next run tries again.")
    return data


def _settle(connector: Connector, file: File, entry: Entry, data: bytes, digest: str, operator: User) -> str:
    if digest != file.digest and documents.is_with_a_person(file.item, operator):
        file.state, file.version = File.State.WAITING, ""
        file.note = "The file has changed, but someone is working on its document. It follows when they are done."
        file.save()
        return WAITING
    submitted = digest != file.digest and documents.offer(connector, file, data, digest, operator)
    file.state, file.note, file.version, file.digest = File.State.SYNCED, "", entry.version, digest
    file.save()
    return SUBMITTED if submitted else UNCHANGED


def _remove(connector: Connector, file: File, operator: User) -> None:
    if file.item is None:
        file.delete()
        return
    documents.take_down(connector, file.item, operator)
    file.state, file.note, file.version, file.digest = File.State.REMOVED, "", "", ""
    file.save()


@contextmanager
def _unchanged(connector: Connector) -> Iterator[None]:
    """A transaction in which the connector is still set up as this run read it."""
    with transaction.atomic():
        lock()
        if not Connector.objects.filter(pk=connector.pk, edition=connector.edition).exists():
            raise Stale("The connector was changed during the run.")
        yield


def _is_empty(inventory: Inventory) -> bool:
    return not any(PurePosixPath(e.path).suffix.lower() in FORMATS and not e.fault for e in inventory.entries)


def _key(connector: Connector, path: str) -> str:
    mark = hashlib.sha256(f"{connector.pk}/{path}".encode(errors="surrogatepass")).hexdigest()[:16]
    return f"{slugify(PurePosixPath(path).stem)[:60].strip('-_') or 'file'}-{mark}"


def _cause(problem: Problem) -> str:
    if isinstance(problem, Invalid) and problem.field == "joins":
        return "An agent that this connector names is no longer published. Change the connector’s settings."
    return problem.message if isinstance(problem, Invalid) else str(problem)


def _storable(text: str) -> str:
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)
