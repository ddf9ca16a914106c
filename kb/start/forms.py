from typing import Any

from django import forms
from django.contrib.auth.password_validation import password_validators_help_texts

from kb.documents.console.upload_pages import MOST_FILES, UploadForm
from kb.documents.parsing import MOST_MEGABYTES
from kb.errors import Invalid, Problem
from kb.review.agents import Mode, time_zones


class StepForm(forms.Form):
    def show(self, problem: Problem) -> None:
        if isinstance(problem, Invalid):
            self.add_error(problem.field if problem.field in self.fields else None, problem.message)
        else:
            self.add_error(None, str(problem))


def _new_password() -> forms.PasswordInput:
    return forms.PasswordInput({"autocomplete": "new-password"})


class AccountForm(StepForm):
    full_name = forms.CharField(label="Your name", max_length=150, help_text="Shown on what you write and approve.")
    username = forms.CharField(label="User name", max_length=150, help_text="You sign in with it.")
    password = forms.CharField(
        strip=False, widget=_new_password(), help_text=" ".join(password_validators_help_texts())
    )
    again = forms.CharField(label="Password again", strip=False, widget=_new_password())

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ.")
        return again


class AgentForm(StepForm):
    name = forms.CharField(
        label="Agent’s name", max_length=100, help_text="Askers choose it by this name, such as “HR desk”."
    )
    mode = forms.ChoiceField(
        label="What it answers with",
        choices=[(mode.value, mode.promise) for mode in (Mode.GROUNDED, Mode.VERIFIED_ONLY)],
        initial=Mode.GROUNDED.value,
        widget=forms.RadioSelect,
    )
    timezone = forms.ChoiceField(
        label="Time zone",
        choices=lambda: [(zone, zone) for zone in sorted(time_zones())],
        initial="UTC",
        help_text="Answers start and expire by it.",
    )
    alone = forms.BooleanField(
        label="I work alone for now: turn on single-person mode",
        required=False,
        help_text="Writers may then approve their own work, in every agent that does not forbid it. "
        "The badge and the audit log say “self-approved”. Without it, you invite a reviewer next.",
    )


class FilesForm(StepForm):
    sheet = forms.FileField(
        label="A spreadsheet of questions and answers",
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.json"}),
        help_text="Excel, CSV or TSV, with a column headed “Question” and one headed “Answer”.",
    )
    documents = forms.Field(
        label="PDFs and other documents",
        required=False,
        widget=UploadForm.base_fields["chosen"].widget,
        help_text=f"Up to {MOST_FILES - 1} at once, each up to {MOST_MEGABYTES} MB.",
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # The spreadsheet counts towards the request's limit.
        self.fields["documents"].widget.attrs["data-most-files"] = MOST_FILES - 1

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError("Choose a spreadsheet, some documents, or both.")
