from django import template

from kb.curated_qa.content import QAContent
from kb.curated_qa.proposing.numbers import unsupported
from kb.review import kinds
from kb.review.models import Revision
from kb.review.references import hidden_from

register = template.Library()


@register.simple_tag(takes_context=True)
def unsupported_numbers(context: template.Context, revision: Revision) -> list[str]:
    """Someone who may not read the document is told nothing, or they could test which numbers its passage holds."""
    if revision.item.kind != kinds.QA or "evidence" not in revision.content:
        return []
    content = revision.read(QAContent)
    numbers = unsupported(content)
    return numbers if numbers and not hidden_from(context["user"], revision.kind.references(content)) else []
