from typing import Any

from django import template

from kb.accounts.models import User
from kb.review.desk import discussion, flags
from kb.review.desk.passages import Passage, passage_for
from kb.review.models import Revision

register = template.Library()


@register.inclusion_tag("desk/_discussion.html")
def discussion_of(revision: Revision, viewer: User) -> dict[str, Any]:
    return discussion.about(revision, viewer)


@register.simple_tag
def passage_of(revision: Revision, viewer: User) -> Passage | None:
    return passage_for(revision, viewer)


@register.filter
def flag_label(code: str) -> str:
    return flags.label(code)
