"""What a file's arrival, change or removal does to its document. Nothing here publishes."""

from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

from kb.accounts.models import SENSITIVITIES, User
from kb.connectors.models import Connector, File
from kb.documents.content import DocumentContent
from kb.documents.files import store_file
from kb.review import drafting, kinds, publishing
from kb.review.models import Item, Revision, State
from kb.review.permissions import Action, obstacle


def is_with_a_person(item: Item | None, operator: User) -> bool:
    revision = item.open() if item else None
    return revision is not None and revision.contributors.exclude(pk=operator.pk).exists()


def offer(connector: Connector, file: File, data: bytes, digest: str, operator: User) -> bool:
    """Submits the bytes for review, unless they are published or were rejected or deleted. Says whether it did."""
    item = file.item
    if item and _is_decided(item, digest):
        _withdraw(item, operator)
        return False
    name = PurePosixPath(file.path).name
    given = {"file": store_file(name, BytesIO(data)), "filename": name}
    if item is None:
        fresh = {"groups": connector.groups, "sensitivity": connector.sensitivity, "authority": connector.authority}
        content = DocumentContent.parse(fresh | given)
        draft = drafting.create(kinds.DOCUMENT, file.key, content, actor=operator, joins=connector.joins)
        file.item = draft.item
    else:
        latest, published = item.latest(), _last_published(item)
        before = published or latest
        content = DocumentContent.parse(before.content | _tightest(connector, [latest, before]) | given)
        # Once it has been published, people decide which agents have it.
        joins = [] if published else connector.joins
        draft = drafting.edit(latest, content, actor=operator, seen_hash=latest.content_hash, joins=joins)
    drafting.submit(draft, actor=operator, seen_hash=draft.content_hash)
    return True


def take_down(connector: Connector, item: Item, operator: User) -> None:
    _withdraw(item, operator)
    published = _last_published(item)
    if published and obstacle(Action.RETIRE, published, operator) is None:
        publishing.retire(published, actor=operator, reason=f"The connector “{connector}” no longer finds its file.")


def _is_decided(item: Item, digest: str) -> bool:
    same = item.revisions.filter(content__file__startswith=digest)
    if same.exclude(deletion=None).exists():
        return True
    last = same.filter(state__in=[State.APPROVED, State.REJECTED]).order_by("number").last()
    return last is not None and (last.state == State.REJECTED or last == item.live())


def _withdraw(item: Item, operator: User) -> None:
    if revision := item.open():
        drafting.withdraw(revision, actor=operator, seen_hash=revision.content_hash)


def _last_published(item: Item) -> Revision | None:
    return Revision.objects.last_published().filter(item=item).first()


def _tightest(connector: Connector, revisions: list[Revision]) -> dict[str, Any]:
    """One group is enough to read a document, so fewer is tighter, but none is everyone. On a clash the first wins."""
    groups: list[str] = []
    for limit in filter(None, [*(revision.groups for revision in revisions), connector.groups]):
        groups = [name for name in groups if name in limit] or groups or limit
    level = max(SENSITIVITIES.index(connector.sensitivity), *(revision.sensitivity for revision in revisions))
    return {"groups": groups, "sensitivity": SENSITIVITIES[level]}
