"""Content may name other items, and quote them. Staff who may not read those learn nothing of them through it."""

from collections.abc import Iterable
from typing import Any

from kb.accounts.models import User
from kb.errors import Invalid
from kb.review.content import Content
from kb.review.kinds import Kind, Reference
from kb.review.models import Revision


def hidden_from(viewer: User, references: Iterable[Reference]) -> set[Reference]:
    """An item that does not exist is hidden too, so that the two cannot be told apart."""
    if viewer.is_operator:
        return set()
    return {reference for reference in set(references) if not _may_read(viewer, reference)}


def newly_hidden_from(viewer: User, kind: Kind[Any], content: Content, before: Content | None) -> list[Reference]:
    """What the content says of hidden items, and `before` did not."""
    kept = kind.references(before) if before else []
    added = [reference for reference in kind.references(content) if reference not in kept]
    hidden = hidden_from(viewer, added)
    return [reference for reference in added if reference in hidden]


def validate_for(actor: User, kind: Kind[Any], key: str, content: Content, before: Content | None) -> None:
    """The kind's own checks, whose errors would otherwise say which hidden items exist and what words they hold."""
    if hidden := newly_hidden_from(actor, kind, content, before):
        raise Invalid(hidden[0].field, f"There is no item {hidden[0].key!r} of this kind that you may read.")
    try:
        kind.validate(key, content)
    except Invalid as error:
        for reference in hidden_from(actor, kind.references(content)):
            if f"{error.field}.".startswith(f"{reference.field}."):
                raise Invalid(reference.field, "This rests on a restricted item, and no longer holds.") from None
        raise


def _may_read(viewer: User, reference: Reference) -> bool:
    # Checks are made against the upcoming revision, which may be more restricted than the published one.
    revisions = Revision.objects.of(reference.kind, reference.key).defer("content")
    revision = revisions.upcoming(reference.kind, reference.key) or revisions.order_by("number").last()
    return revision is not None and Revision.objects.visible_to(viewer).filter(pk=revision.pk).exists()
