"""The base of each kind's form, and the fields that they share."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.datastructures import MultiValueDict

from kb.accounts.models import Group, User
from kb.errors import Invalid
from kb.review.glossary import read_glossary, write_glossary


class ItemForm(forms.Form):
    """Turns content into fields and back. By default each field has the name of its place in the content.

    The console owns the key and the agents to join, parses `content()` with the kind's schema, and saves it.
    """

    # For a form that lays itself out; it receives `form`.
    layout = ""

    def __init__(
        self,
        data: Mapping[str, Any] | None = None,
        files: "MultiValueDict[str, UploadedFile[Any]] | None" = None,
        *,
        actor: User,
        before: Mapping[str, Any] | None = None,
        key: str = "",
    ) -> None:
        """`before` and `key` are those of the item that is being changed. A new one has neither."""
        self.actor = actor
        self.key = key
        self.before = dict(before or {})
        super().__init__(data, files, initial=self.initial_from(self.before))
        if isinstance(groups := self.fields.get("groups"), GroupsField):
            names = {*Group.objects.values_list("name", flat=True), *self.before.get("groups", [])}
            groups.choices = [(name, name) for name in sorted(names)]

    def initial_from(self, content: dict[str, Any]) -> dict[str, Any]:
        return content

    def clean(self) -> None:
        # A line of a pack may hold a line break. A list that nobody touched keeps it.
        for name, field in self.fields.items():
            before = self.before.get(name)
            if before and isinstance(field, LinesField) and self.cleaned_data.get(name) == _lines("\n".join(before)):
                self.cleaned_data[name] = before

    def content(self) -> dict[str, Any]:
        """The content that a valid form describes. May raise Invalid."""
        return {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}

    def show(self, error: Invalid) -> None:
        """Puts an error about the content beside the field that it came from."""
        path = error.field.split(".")
        name = next((n for n in ("_".join(path[:2]), path[0]) if n in self.fields), None)
        self.add_error(name, error.message if name else str(error))


class GroupsField(forms.MultipleChoiceField):
    def __init__(self) -> None:
        super().__init__(
            label="Only for these groups",
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="Tick none for everyone who may use the agent.",
        )


class LinesField(forms.CharField):
    """A list of strings, typed one to a line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": 4}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return _lines(super().clean(value))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class NotQuestionsField(LinesField):
    def __init__(self) -> None:
        super().__init__(
            label="Not this question",
            required=False,
            help_text="Questions that look alike but must never get this answer, one to a line.",
        )


class GlossaryField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            required=False,
            widget=forms.Textarea({"rows": 6}),
            help_text="Words that mean exactly the same here, one entry to a line, as in “Warranty: guarantee, cover”. "
            "Put double quotes around a term with a colon in it, or a name with a comma.",
        )

    def prepare_value(self, value: Any) -> Any:
        return write_glossary(value) if isinstance(value, dict) else value

    def clean(self, value: Any) -> dict[str, list[str]]:
        try:
            return read_glossary(super().clean(value))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class DayField(forms.DateField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            required=False, input_formats=["%Y-%m-%d"], widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options
        )
