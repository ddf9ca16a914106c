"""Submitting many files at once. Each has a transaction of its own, so a bad one fails alone."""

import logging
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO, Any

from django.db import transaction

from kb.accounts.models import SENSITIVITIES, User
from kb.audit.chain import lock
from kb.documents.content import DocumentContent
from kb.documents.erasing import discard_file
from kb.documents.files import store_file
from kb.errors import Invalid, Problem
from kb.jobs.models import Job
from kb.review import drafting, kinds
from kb.review.agents import agents_for
from kb.review.console.status import newest
from kb.review.models import Revision, State

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Shared:
    """What was chosen for all the files."""

    groups: list[str]
    sensitivity: str
    authority: str  # empty leaves a document's own
    joins: list[str]


@dataclass(frozen=True)
class Receipt:
    name: str
    revision_id: int | None = None
    unchanged: bool = False
    error: str = ""


def submit_files(files: list[tuple[str, IO[bytes]]], shared: Shared, *, actor: User) -> list[Receipt]:
    receipts: list[Receipt] = []
    for name, file in files:
        if any(each.name.casefold() == name.casefold() and each.revision_id for each in receipts):
            receipts.append(Receipt(name, error="Another file in this upload has the same name."))
            continue
        try:
            receipts.append(_submit_file(name, file, shared, actor))
        except Problem as problem:
            receipts.append(Receipt(name, error=problem.message if isinstance(problem, Invalid) else str(problem)))
        except Exception:
            log.exception("An uploaded file could not be taken")
            receipts.append(Receipt(name, error="An unexpected error stopped it. The server's log has the cause."))
    return receipts


def _submit_file(name: str, file: IO[bytes], shared: Shared, actor: User) -> Receipt:
    stored_name = store_file(name, file)
    try:
        return _submit(name, stored_name, shared, actor)
    except Exception:
        discard_file(stored_name)
        raise


@transaction.atomic
def _submit(name: str, stored_name: str, shared: Shared, actor: User) -> Receipt:
    lock()
    base = _namesake(name, actor)
    before = base.content if base else {}
    content = DocumentContent.parse(before | _settings(shared, base) | {"file": stored_name, "filename": name})
    if base is None:
        key = drafting.free_key(kinds.DOCUMENT, PurePath(name).stem)
        draft = drafting.create(kinds.DOCUMENT, key, content, actor=actor, joins=shared.joins)
    else:
        member_of = {a.slug for a in agents_for(actor) if base.item.key in a.settings.bundle.get(kinds.DOCUMENT, [])}
        asked = set() if base.state == State.APPROVED else set(base.joins)
        joins = asked | (set(shared.joins) - member_of)
        if content.stored() == before and joins == asked and _stands(base):
            return Receipt(name, base.pk, unchanged=True)
        if base == base.item.open() and base.author != actor:
            raise Problem(f"{base.author} is working on a change to this document. Edit that revision instead.")
        draft = drafting.edit(base, content, actor=actor, seen_hash=base.content_hash, joins=joins)
    return Receipt(name, drafting.submit(draft, actor=actor, seen_hash=draft.content_hash).pk)


def _namesake(name: str, actor: User) -> Revision | None:
    """The revision to build on, if the actor can see a document with a file of this name."""
    found = list(newest(actor).of(kinds.DOCUMENT).filter(content__filename__iexact=name, deletion=None)[:2])
    if len(found) > 1:
        raise Problem("Several documents have a file of this name. Open the one to change, and edit it.")
    if not found:
        return None
    item = found[0].item
    base = item.open() or item.revisions.last_published().filter(deletion=None).first() or found[0]
    if not Revision.objects.visible_to(actor).filter(pk=base.pk).exists():
        raise Problem("Another change to this document is being worked on. Wait until it is decided.")
    return base


def _settings(shared: Shared, base: Revision | None) -> dict[str, Any]:
    """Choices made for many files can narrow who reads an existing document, and never widen it."""
    groups, sensitivity = shared.groups, shared.sensitivity
    if base:
        own = base.read(DocumentContent)
        sensitivity = max(sensitivity, own.sensitivity, key=SENSITIVITIES.index)
        if own.groups:
            groups = [group for group in own.groups if group in (shared.groups or own.groups)]
            if not groups:
                raise Problem(f"This document is only for {', '.join(own.groups)}. Edit it to change its groups.")
    return {"groups": groups, "sensitivity": sensitivity} | (
        {"authority": shared.authority} if shared.authority else {}
    )


def _stands(revision: Revision) -> bool:
    if revision.state == State.SUBMITTED:
        return revision.indexing is None or revision.indexing.state != Job.State.FAILED
    return revision == revision.item.live()
