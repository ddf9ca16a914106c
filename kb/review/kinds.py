"""All that the lifecycle and the console know of a kind of item. Each kind registers itself when its app is ready."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from django.http import HttpRequest
from django.utils.safestring import SafeString

from kb.accounts.models import Role
from kb.jobs.queue import Progress
from kb.review.content import Content

if TYPE_CHECKING:
    from kb.review.item_form import ItemForm
    from kb.review.models import Revision

C = TypeVar("C", bound=Content)

AGENT, SOURCE, DOCUMENT, QA, TEMPLATE, WORKFLOW = "agent", "source", "document", "qa", "sql", "workflow"
# An item depends only on kinds before its own, so this is the order to publish in.
ORDER = (SOURCE, DOCUMENT, QA, TEMPLATE, WORKFLOW, AGENT)


@dataclass(frozen=True)
class Reference:
    """Another item that some content names, with what it says of it. Two are equal wherever they stand."""

    kind: str
    key: str
    detail: str
    field: str = dataclasses.field(compare=False)


@dataclass(frozen=True)
class Lesson:
    """The one field of a published item that teaches the matcher, and who may propose a change to it alone."""

    field: str
    invitation: str
    teachers: tuple[Role, ...]


NOT_QUESTIONS = Lesson("not_questions", "Teach it what it does not answer", (Role.REVIEWER,))


@dataclass(frozen=True)
class Fact:
    """One labelled piece of plain text that a reviewer reads, and compares between revisions."""

    label: str
    text: str
    code: bool = False
    # Only someone who may read this other item is shown the text.
    reveals: Reference | None = None
    # It comes from outside the content, and goes when the revision is deleted.
    erasable: bool = False


@dataclass(frozen=True)
class Kind(Generic[C]):
    name: str
    label: str
    plural: str
    writers: tuple[Role, ...]
    schema: type[C]
    form: type["ItemForm"]
    # Given the key and content, checks what the schema cannot, against other items, drafts included. Raises Invalid.
    validate: Callable[[str, C], None]
    # Everything in the content, since a reviewer approves only what they were shown.
    render: Callable[[C], list[Fact]]
    # Builds the revision's search rows and dependencies, in a transaction, once it is frozen.
    index: Callable[["Revision", Progress], None]
    # Why the revision cannot be served beside what is published now, or None if it can.
    recheck: Callable[["Revision"], str | None]
    # Whether indexing is too slow for a request.
    on_worker: bool = False
    # More for the revision's page in the console.
    panel: Callable[[HttpRequest, "Revision"], SafeString] | None = None
    # The items that the content names. Only someone who may read one can name it, or change what is said of it.
    references: Callable[[C], list[Reference]] = lambda content: []
    lesson: Lesson | None = None
    # Whether its items can be deleted, and held. Its package then registers an eraser.
    deletable: bool = False


_kinds: dict[str, Kind[Any]] = {}


def register(kind: Kind[C]) -> None:
    _kinds[kind.name] = kind


def named(name: str) -> Kind[Any]:
    return _kinds[name]


def every() -> list[Kind[Any]]:
    return [_kinds[name] for name in ORDER if name in _kinds]
