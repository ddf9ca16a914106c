"""A revision's content as JSON, less what the console's pages and forms keep from this person.

What it says of an item that they may not read is replaced by a mark. Sending the mark back keeps the value.
"""

from copy import deepcopy
from typing import Any

from kb.accounts.models import User
from kb.errors import Invalid
from kb.review import kinds
from kb.review.content import Content
from kb.review.models import Revision
from kb.review.references import hidden_from
from kb.sql_templates import credentials

Bundle = dict[str, list[str]]


def as_seen(revision: Revision, viewer: User) -> dict[str, Any]:
    content: dict[str, Any] = deepcopy(revision.content)
    for path in _hidden_paths(revision, viewer):
        name, _, place = path.partition(".")
        if place:
            content[name][int(place)] = _mark(path)
        else:
            content[name] = _mark(path)
    if revision.item.kind == kinds.AGENT and "bundle" in content:
        content["bundle"] = _split(content["bundle"], viewer)[0]
    return content


def hidden_in_bundle(revision: Revision, viewer: User) -> int:
    if revision.item.kind != kinds.AGENT:
        return 0
    return sum(map(len, _split(revision.content.get("bundle", {}), viewer)[1].values()))


def as_sent(kind: kinds.Kind[Any], key: str, sent: dict[str, Any], actor: User, before: Revision | None) -> Content:
    """The content to save, with what was hidden from the actor put back."""
    whole, kept = _unmarked(sent, before, actor)
    if kind.name == kinds.DOCUMENT:
        # Whoever could name a stored file could read any document whose bytes they knew the hash of.
        if before is None or whole.get("file") != before.content["file"]:
            raise Invalid("file", "A document gets its file by an upload to /api/v1/documents.")
    elif kind.name == kinds.SOURCE:
        credentials.require_access(key, actor)
    content: Content = kind.schema.parse(whole)
    # Without this, saving would tell a right guess at a hidden value from a wrong one.
    for reference in sorted(hidden_from(actor, kind.references(content)), key=lambda each: each.field):
        if reference.field not in kept:
            raise Invalid(reference.field, f"There is no item {reference.key!r} of this kind that you may read.")
    return _with_hidden_items(content, actor, before) if kind.name == kinds.AGENT else content


def _mark(path: str) -> dict[str, str]:
    return {"restricted": path}


def _hidden_paths(revision: Revision, viewer: User) -> list[str]:
    references = revision.kind.references(revision.read(revision.kind.schema))
    hidden = hidden_from(viewer, references)
    return [reference.field for reference in references if reference in hidden]


def _unmarked(sent: dict[str, Any], before: Revision | None, actor: User) -> tuple[dict[str, Any], set[str]]:
    """Gives the paths that were filled in, too. A step's mark may move within its list."""
    whole, kept = deepcopy(sent), set()
    if before is None:
        return whole, set()
    paths = _hidden_paths(before, actor)
    fields = [path for path in paths if "." not in path]
    marked = [name for name in fields if sent.get(name) == _mark(name)]
    # A hidden query would come into view if it could be put beside a source that the actor may read.
    if before.item.kind == kinds.TEMPLATE and marked != fields:
        changed = next(name for name in fields if name not in marked)
        raise Invalid(changed, "You may not read this template's source, so send its query's marks back as they came.")
    for name in marked:
        del whole[name]
        whole |= {name: before.content[name]} if name in before.content else {}
        kept.add(name)
    for path in set(paths) - set(fields):
        name, _, was = path.partition(".")
        for place, entry in enumerate(sent[name] if isinstance(sent.get(name), list) else []):
            if entry == _mark(path):
                whole[name][place] = before.content[name][int(was)]
                kept.add(f"{name}.{place}")
    return whole, kept


def _split(bundle: Bundle, viewer: User) -> tuple[Bundle, Bundle]:
    """The items that the viewer may see, and the rest."""
    visible = set(Revision.objects.visible_to(viewer).values_list("item__kind", "item__key").distinct())
    seen: Bundle = {}
    unseen: Bundle = {}
    for kind, keys in bundle.items():
        for key in keys:
            (seen if (kind, key) in visible else unseen).setdefault(kind, []).append(key)
    return seen, unseen


def _with_hidden_items(settings: Content, actor: User, before: Revision | None) -> Content:
    seen, unseen = _split(settings.stored().get("bundle", {}), actor)
    for kind, keys in unseen.items():
        raise Invalid(f"bundle.{kind}", f"There is no item {min(keys)!r} of this kind.")
    staying = _split(before.content.get("bundle", {}), actor)[1] if before else {}
    bundle = {kind: seen.get(kind, []) + staying.get(kind, []) for kind in seen | staying}
    return settings.parse(settings.stored() | {"bundle": bundle})
