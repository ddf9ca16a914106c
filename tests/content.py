"""Short ways to write and publish items, through the real actions."""

from kb.accounts.models import User
from kb.review import drafting, kinds, publishing
from kb.review.models import Item

PASSWORD = "correct horse battery"


def draft(kind, key, /, *, by=None, joins=(), **content):
    by = by or User.objects.operator()
    parsed = kinds.named(kind).schema.parse(content)
    if item := Item.objects.filter(kind=kind, key=key).first():
        latest = item.latest()
        return drafting.edit(latest, parsed, actor=by, seen_hash=latest.content_hash, joins=joins)
    return drafting.create(kind, key, parsed, actor=by, joins=joins)


def submitted(kind, key, /, **content):
    revision = draft(kind, key, **content)
    return drafting.submit(revision, actor=revision.author, seen_hash=revision.content_hash, inline=True)


def publish(kind, key, /, *, agent="desk", **content):
    """Publishes a new item or a new revision as the operator, in the agent's bundle if there is such an agent."""
    revision = submitted(kind, key, **content)
    publishing.publish_imported(revision, actor=User.objects.operator())
    if kind != kinds.AGENT and (item := Item.objects.filter(kind=kinds.AGENT, key=agent).first()):
        settings = item.live().content
        bundle = settings.get("bundle", {})
        if key not in bundle.get(kind, []):
            publish(kinds.AGENT, agent, **settings | {"bundle": bundle | {kind: [*bundle.get(kind, []), key]}})
    revision.refresh_from_db()
    return revision
