"""Drafting, up to review."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from django.db import transaction
from pydantic import Field, StrictBool

from kb.accounts.models import TokenScope
from kb.api.rest.content import as_sent
from kb.api.rest.operations import Call, operation
from kb.api.rest.revisions import MarkedContent, NewContent, RevisionSummary, summary_now
from kb.api.rest.shapes import described_as
from kb.errors import Forbidden, Invalid
from kb.review import drafting, kinds
from kb.review.console.finding import find_revision
from kb.review.content import Strict
from kb.review.permissions import STAFF, Action, require

JOINS = "The agents whose bundles it joins once it is approved."


class Seen(Strict):
    seen_hash: str = Field(description="The `content_hash` that you read. If it has changed since, nothing is done.")


class NewItem(Strict):
    kind: Literal["qa", "sql", "workflow", "source", "agent"]
    key: str = Field("", description="Left out, one is made from the title. It cannot change later.")
    content: Annotated[dict[str, Any], described_as(NewContent)]
    joins: list[str] = Field([], description=JOINS)
    submit: StrictBool = Field(False, description="Whether to submit it for review at once.")


class Edit(Seen):
    content: MarkedContent = Field(description="All of it. A mark that is sent back keeps the value behind it.")
    joins: list[str] | None = Field(None, description=f"{JOINS} Left out, they stay as they are.")
    submit: StrictBool = False


class Teaching(Seen):
    value: list[str] | dict[str, list[str]] = Field(description="The whole new `not_questions`, or `glossary`.")


@operation(TokenScope.WRITE, *STAFF, status=201)
def create_item(request: Call, body: NewItem) -> RevisionSummary:
    """Write a new item, as a draft.

    Each kind has its own writing roles, as in the console. A document is made by an upload.
    """
    actor, kind = request.user, kinds.named(body.kind)
    if not actor.has_role(*kind.writers):
        raise Forbidden("Your roles do not let you write this kind of item.")
    with _saving(body.content):
        content = as_sent(kind, body.key, body.content, actor, None)
        key = body.key or drafting.free_key(kind.name, content.listing().title)
        draft = drafting.create(kind.name, key, content, actor=actor, joins=body.joins)
        return summary_now(drafting.submit(draft, actor=actor, seen_hash=draft.content_hash) if body.submit else draft)


@operation(TokenScope.WRITE, *STAFF)
def edit_revision(request: Call, kind: str, key: str, number: int, body: Edit) -> RevisionSummary:
    """Change an item.

    A draft changes in place. Any other revision is frozen, so the change becomes a new draft with the next number.
    """
    actor, revision = request.user, find_revision(request.user, kind, key, number)
    require(Action.EDIT, revision, actor)
    with _saving(body.content):
        content = as_sent(revision.kind, key, body.content, actor, revision)
        draft = drafting.edit(revision, content, actor=actor, seen_hash=body.seen_hash, joins=body.joins)
        return summary_now(drafting.submit(draft, actor=actor, seen_hash=draft.content_hash) if body.submit else draft)


@operation(TokenScope.WRITE, *STAFF)
def submit_revision(request: Call, kind: str, key: str, number: int, body: Seen) -> RevisionSummary:
    """Submit a draft for review."""
    revision = find_revision(request.user, kind, key, number)
    return summary_now(drafting.submit(revision, actor=request.user, seen_hash=body.seen_hash))


@operation(TokenScope.WRITE, *STAFF)
def withdraw_revision(request: Call, kind: str, key: str, number: int, body: Seen) -> RevisionSummary:
    """Withdraw a draft, or a revision in review."""
    revision = find_revision(request.user, kind, key, number)
    drafting.withdraw(revision, actor=request.user, seen_hash=body.seen_hash)
    return summary_now(revision)


@operation(TokenScope.WRITE, *STAFF)
def teach_item(request: Call, kind: str, key: str, number: int, body: Teaching) -> RevisionSummary:
    """Propose what a published item does not answer, or an agent's glossary.

    It goes to review as a new revision in which nothing else differs.
    """
    revision = find_revision(request.user, kind, key, number)
    return summary_now(drafting.teach(revision, body.value, actor=request.user, seen_hash=body.seen_hash))


@contextmanager
def _saving(content: dict[str, Any]) -> Iterator[None]:
    """All or nothing. An error about the content gets the path that the value has in the body."""
    try:
        with transaction.atomic():
            yield
    except Invalid as error:
        if error.field in ("key", "joins") and error.field not in content:
            raise
        raise Invalid(f"content.{error.field}".rstrip("."), error.message) from None
