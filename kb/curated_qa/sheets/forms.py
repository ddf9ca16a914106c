from typing import Any

from django import forms

from kb.accounts.models import User
from kb.curated_qa.sheets.planning import Outcome, Step
from kb.curated_qa.sheets.reading import DATE_ORDERS, MOST_BYTES
from kb.curated_qa.sheets.tables import MOST_ITEMS, MOST_MEGABYTES, TOO_LARGE
from kb.language.text import fold
from kb.review.agents import agents_for


class AgentForm(forms.Form):
    agent = forms.ChoiceField()

    def __init__(self, *arguments: Any, actor: User, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.agents = [(agent.slug, agent.settings.name) for agent in agents_for(actor)]
        field = self.fields["agent"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = self.agents if len(self.agents) == 1 else [("", "Choose an agent"), *self.agents]


class ExportForm(AgentForm):
    drafts = forms.BooleanField(label="Include drafts and revisions in review", required=False)


class UploadForm(AgentForm):
    file = forms.FileField(
        label="Spreadsheet",
        max_length=255,
        help_text="Excel, CSV or TSV, or an export of Azure question answering, AWS QnABot or Dify. "
        f"Up to {MOST_MEGABYTES} MB and {MOST_ITEMS:,} answers.",
    )
    dates = forms.TypedChoiceField(
        label="A date like 03/04/2026 is",
        choices=[("", "Pointed out, if it is in doubt"), ("day-first", "3 April"), ("month-first", "4 March")],
        coerce=DATE_ORDERS.__getitem__,
        empty_value=None,
        required=False,
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MOST_BYTES:
            raise forms.ValidationError(TOO_LARGE)
        return self.cleaned_data["file"]


class Filters(forms.Form):
    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput)
    outcome = forms.ChoiceField(
        label="Show", required=False, choices=[("", "All rows"), *((each.value, each.title()) for each in Outcome)]
    )

    def narrow(self, steps: list[Step]) -> list[Step]:
        self.is_valid()
        words, outcome = fold(self.cleaned_data.get("q", "")), self.cleaned_data.get("outcome")
        return [
            step
            for step in steps
            if outcome in (None, "", step.outcome)
            and (not words or words in fold(" ".join([step.entry.key, *step.entry.questions, step.entry.answer])))
        ]
