from typing import Any

from django import forms

from kb.briefs import actions
from kb.documents.search import searchable
from kb.review.scope import Scope

LONGEST_LIST = 10_000  # characters


class BriefForm(forms.Form):
    title = forms.CharField(max_length=actions.LONGEST_TITLE)
    subjects = forms.CharField(
        max_length=LONGEST_LIST,
        widget=forms.Textarea({"rows": 3}),
        help_text=f"Up to {actions.MOST_SUBJECTS}, one a line, as the documents name them. "
        "Put other names after a semicolon: Acme Metering; AML.",
    )
    facts = forms.CharField(
        label="Facts needed",
        max_length=LONGEST_LIST,
        widget=forms.Textarea({"rows": 4}),
        help_text=f"Up to {actions.MOST_FACTS}, one a line, such as Set-up fee, Recurring fee and Term. "
        "These can have other names too.",
    )
    documents = forms.MultipleChoiceField(
        label="Documents to search",
        widget=forms.CheckboxSelectMultiple,
        help_text="Only people who may read all of them will see the brief.",
    )

    def __init__(self, scope: Scope, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        offered = searchable(scope).order_by("title").values_list("item__key", "title")
        self.fields["documents"].choices = list(offered)  # type: ignore[attr-defined]


class BriefFilters(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200)
    state = forms.ChoiceField(required=False, choices=[("", "Any"), ("open", "Not accepted"), ("accepted", "Accepted")])


class DecisionForm(forms.Form):
    """The actions check the value and the reason."""

    claim = forms.IntegerField()
    seen = forms.IntegerField()
    action = forms.ChoiceField(choices=[(name, name) for name in ("accept", "edit", "unsupported")])
