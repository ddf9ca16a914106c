"""Marks a submitted answer whose numbers need a look, so that lists show it and "tick all" passes it over."""

from kb.curated_qa.content import QAContent
from kb.curated_qa.proposing.numbers import unsupported
from kb.review.models import Revision
from kb.review.references import hidden_from

NUMBER = "number"


def flag_numbers(revision: Revision) -> None:
    """If a writer may not read the passage, any number is marked, or they could test which numbers it holds."""
    content = revision.read(QAContent)
    if content.evidence is None:
        return
    cited = revision.kind.references(content)
    blind = any(hidden_from(writer, cited) for writer in {revision.author, *revision.contributors.all()})
    unquoted = content.model_copy(update={"evidence": content.evidence.model_copy(update={"quote": ""})})
    if unsupported(unquoted if blind else content):
        Revision.objects.filter(pk=revision.pk).update(flags=[NUMBER])
