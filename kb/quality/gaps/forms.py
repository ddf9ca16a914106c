"""The inbox's filters, and the fields of a gap's page."""

from typing import Any

from django import forms
from pgvector.django import CosineDistance

from kb.curated_qa.kind import QAForm
from kb.language.store import Task
from kb.matching.models import Phrasing
from kb.quality.gaps.actions import PHRASED
from kb.quality.gaps.models import Miss
from kb.review.agents import Agent
from kb.review.models import Revision
from kb.review.scope import Scope

MOST_SUGGESTED = 5
CAUSES = {"unanswered": "Not answered", "disliked": "Thumbs down", "wants_person": "Asked for a person"}


class Filters(forms.Form):
    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput)
    agent = forms.ChoiceField(required=False)

    def __init__(self, data: Any, agents: list[Agent]) -> None:
        super().__init__(data)
        field = self.fields["agent"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", "All"), *((agent.slug, agent.settings.name) for agent in agents)]


class GapFilters(Filters):
    cause = forms.ChoiceField(label="Why", required=False, choices=[("", "Any"), *CAUSES.items()])
    state = forms.ChoiceField(label="Show", required=False, choices=[("", "Open"), *Miss.State.choices[1:]])


class AnswerForm(QAForm):
    """It shares a page's one form with other actions, so the browser must not insist on its fields."""

    use_required_attribute = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        del self.fields["not_questions"]
        questions = self.fields["questions"]
        questions.label, questions.required, questions.widget.attrs["rows"] = "Your own phrasings", False, 2
        questions.help_text = "Optional. They come before the ticked questions, and askers are shown the first."


def suggested(scope: Scope, miss: Miss, words: str) -> list[Revision]:
    """The items with these words in their title or key, or else the nearest: first those that the reply named."""
    offered = (
        Revision.objects.servable(scope).visible_to(scope.asker).filter(item__kind__in=PHRASED).select_related("item")
    )
    if words:
        found = offered.filter(title__icontains=words) | offered.filter(item__key__icontains=words)
        return list(found.order_by("title")[: 4 * MOST_SUGGESTED])
    named = list(offered.filter(item__revisions__in=miss.turn.revisions).distinct().values_list("pk", flat=True))
    phrasings = Phrasing.objects.filter(revision__in=offered.values("pk"), model=miss.model)
    nearest = phrasings.order_by(CosineDistance("embedding", miss.embedding)).values_list("revision", flat=True)
    ranked = list(dict.fromkeys(nearest[:200])) if miss.model == Task.MATCHER.model else []
    chosen = sorted(
        {*ranked, *named}, key=lambda pk: (pk not in named, ranked.index(pk) if pk in ranked else len(ranked))
    )
    revisions = offered.in_bulk(chosen[:MOST_SUGGESTED])
    return [revisions[pk] for pk in chosen if pk in revisions]
