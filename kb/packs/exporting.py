"""Writes an agent's published content as a pack that restricts no less than the original."""

import shutil
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from django.db import transaction

from kb.accounts.models import User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.documents.content import DocumentContent
from kb.documents.files import open_file
from kb.errors import Forbidden, Problem
from kb.packs import yaml_text
from kb.packs.reach import items_bundled, items_reached
from kb.packs.reading import FORMAT, MANIFEST, MOST_MEGABYTES, SECTIONS
from kb.review import kinds
from kb.review.agents import AgentSettings
from kb.review.models import STOPPED, Publication, Revision
from kb.sql_templates import connections
from kb.sql_templates.layer import Engine, SourceContent


@dataclass(frozen=True)
class Exported:
    items: int
    warnings: list[str]


@transaction.atomic
def export_pack(slug: str, folder: Path, *, actor: User) -> Exported:
    if not actor.is_operator:
        raise Forbidden("Only the operator can export a pack: it holds restricted items too.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Problem(f"{folder} is not an empty folder. Name an empty or a new one.")
    lock()
    agent = Revision.objects.of(kinds.AGENT, slug).live().first()
    if agent is None:
        raise Problem(f"There is no published agent {slug!r}.")
    settings = agent.read(AgentSettings)
    bundled = items_bundled(settings)
    _refuse_suspended(bundled)
    revisions = list(Revision.objects.live().filter(item__in=items_reached(settings)).select_related("item"))
    serving = bundled & {revision.item_id for revision in revisions}
    warnings = _add_superseded(revisions)
    if left_out := len(bundled - serving):
        warnings.append(f"Items in the bundle that are not published were left out: {left_out}.")

    about = {name: value for name, value in settings.stored().items() if name != "bundle"}
    pack: dict[str, Any] = {"format": FORMAT, "agent": {"slug": slug} | about}
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        for revision in sorted(revisions, key=lambda each: (kinds.ORDER.index(each.item.kind), each.item.key)):
            head = {"key": revision.item.key} | ({} if revision.item_id in serving else {"in_bundle": False})
            fields = _fields(revision, Path(scratch), warnings)
            pack.setdefault(SECTIONS[revision.item.kind], []).append(head | fields)
        _refuse_same_url(pack.get(SECTIONS[kinds.SOURCE], []))
        if (Path(scratch) / MANIFEST).write_bytes(yaml_text.dump(pack).encode()) > MOST_MEGABYTES * 1_000_000:
            warnings.append(f"{MANIFEST} is over {MOST_MEGABYTES} MB. Split it into several packs to import it.")
        record(Happening.EXPORTED, actor=actor, subject=agent, revisions=sorted(each.pk for each in revisions))
        for written in list(Path(scratch).iterdir()):
            written.rename(folder / written.name)
    return Exported(len(revisions), warnings)


def _refuse_suspended(bundled: set[int]) -> None:
    stopped = Publication.objects.last_begun().filter(item__in=bundled, ending__in=STOPPED).first()
    if stopped:
        raise Problem(
            f"{stopped.item} is {stopped.ending}, which keeps documents from answering in its place. "
            "A pack cannot say that, so mend or retire the item first."
        )


def _refuse_same_url(sources: list[dict[str, Any]]) -> None:
    keys: dict[str, str] = {}
    for source in sources:
        if (first := keys.setdefault(source["url"].casefold(), source["key"])) != source["key"]:
            raise Problem(f"The sources {first!r} and {source['key']!r} would share {source['url']}. Rename one.")


def _add_superseded(revisions: list[Revision]) -> list[str]:
    """The chain of older documents travels too, so that each link of it holds wherever the pack goes."""
    warnings = []
    documents = {revision.item.key: revision for revision in revisions if revision.item.kind == kinds.DOCUMENT}
    waiting = list(documents.values())
    while waiting:
        newer = waiting.pop()
        key = newer.read(DocumentContent).supersedes
        if key is None or key in documents:
            continue
        older = Revision.objects.of(kinds.DOCUMENT, key).last_published().first()
        if older is None:
            continue
        if older.item.live() is None:
            warnings.append(
                f"{older.item} is retired. It is in the pack, outside the bundle, because it is superseded."
            )
        documents[key] = older
        waiting.append(older)
        revisions.append(older)
    return warnings


def _fields(revision: Revision, folder: Path, warnings: list[str]) -> dict[str, Any]:
    content = revision.read(revision.kind.schema)
    fields: dict[str, Any] = content.stored()
    try:
        if isinstance(content, DocumentContent):
            file = _new_file(folder / "docs", revision, PurePath(content.file).suffix)
            with open_file(content.file) as stored, file.open("xb") as copy:
                shutil.copyfileobj(stored, copy)
            fields["file"] = file.relative_to(folder).as_posix()
            if content.filename == file.name:
                del fields["filename"]
        elif isinstance(content, SourceContent):
            del fields["engine"], fields["location"]
            fields = {"url": connections.export(content, folder, key=revision.item.key)} | fields
            if content.engine != Engine.SQLITE:
                warnings.append(f"To import {revision.item}, set {fields['url']} to its address, with its account.")
    except Problem as problem:
        raise Problem(f"{revision.item} cannot be exported. {problem}") from problem
    return fields


def _new_file(folder: Path, revision: Revision, suffix: str) -> Path:
    folder.mkdir(exist_ok=True)
    name = f"{revision.item.key}{suffix}"
    # Keys may differ in case alone, and on many disks file names may not.
    if name.casefold() in {file.name.casefold() for file in folder.iterdir()}:
        name = f"{revision.item.key}~{revision.item_id}{suffix}"
    return folder / name
