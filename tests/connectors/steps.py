"""What people do around a connector, through the real actions."""

from kb.connectors import actions, syncing
from kb.connectors.models import File
from kb.documents.content import DocumentContent
from kb.review import drafting, publishing
from kb.review.models import Revision


def sync(connector):
    syncing.run(connector.pk)
    connector.refresh_from_db()
    return connector.summary


def change(connector, actor, keys=None, **changes):
    connector.refresh_from_db()
    setup = actions.Setup.parse({name: getattr(connector, name) for name in actions.Setup.model_fields} | changes)
    return actions.set_up(connector, setup, actor=actor, keys=keys)


def item(path):
    return File.objects.get(path=path).item


def states(path):
    return list(item(path).revisions.order_by("number").values_list("state", flat=True))


def faults():
    return dict(File.objects.filter(state="failed").values_list("path", "note"))


def approve(path, reviewer):
    revision = item(path).open()
    # Reading the file into chunks is slow, and has tests of its own.
    Revision.objects.filter(pk=revision.pk).update(indexed=True)
    publishing.approve(revision, actor=reviewer, seen_hash=revision.content_hash)
    return revision


def edit(path, author, **changes):
    latest = item(path).latest()
    content = DocumentContent.parse(latest.content | changes)
    return drafting.edit(latest, content, actor=author, seen_hash=latest.content_hash)
