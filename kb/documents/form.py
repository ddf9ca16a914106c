"""The console's form for a document."""

from typing import Any

from django import forms

from kb.accounts.models import SENSITIVITIES
from kb.documents.content import Authority
from kb.documents.files import store_file
from kb.documents.parsing import FORMATS, MOST_MEGABYTES
from kb.errors import Invalid
from kb.review import kinds
from kb.review.item_form import DayField, GroupsField, ItemForm, LinesField
from kb.review.kinds import Reference
from kb.review.models import Revision
from kb.review.references import hidden_from

# Stands in the form for a superseded document that its editor may not read. No key looks like it.
KEPT = "*"


def reference_to(superseded_key: str) -> Reference:
    return Reference(kinds.DOCUMENT, superseded_key, "", "supersedes")


def metadata_line(name: str, value: object) -> str:
    shown = ", ".join(map(str, value)) if isinstance(value, list) else value
    return " ".join(f"{name}: {shown}".split())


class DocumentForm(ItemForm):
    file = forms.FileField(
        widget=forms.FileInput({"accept": ",".join(FORMATS)}),
        help_text=f"PDF, Word, PowerPoint, Excel, CSV, HTML, Markdown, text or an image, up to {MOST_MEGABYTES} MB.",
    )
    title = forms.CharField(required=False, help_text="Citations show it. Left empty, it is the file’s name.")
    authority = forms.ChoiceField(
        initial=Authority.OFFICIAL.value,
        choices=[(each.value, each.capitalize()) for each in Authority],
        help_text="When documents disagree, official beats reference, and reference beats informal.",
    )
    effective = DayField(label="Effective from", help_text="It is not served before this day.")
    review_by = DayField(help_text="After this day it is still served, with a warning that its review is overdue.")
    supersedes = forms.ChoiceField()
    sensitivity = forms.ChoiceField(
        choices=[(level, level.capitalize()) for level in SENSITIVITIES],
        initial="internal",
        help_text="Confidential and restricted documents are only for people with that clearance.",
    )
    groups = GroupsField()
    metadata = LinesField(label="Details", required=False, help_text="One to a line, such as “region: AU”.")

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.before.get("file"):
            self.fields["file"].required = False
            self.fields["file"].help_text += f" Choose none to keep {self.before['filename']}."
        visible = Revision.objects.visible_to(self.actor).of(kinds.DOCUMENT).order_by("item_id", "-number")
        titles = dict(visible.distinct("item_id").values_list("item__key", "title"))
        choices = [("", "No other document"), *((key, f"{titles[key]} ({key})") for key in sorted(titles))]
        if (kept := self.before.get("supersedes")) and hidden_from(self.actor, [reference_to(kept)]):
            choices.append((KEPT, "A document that you may not read"))
            self.initial = {**self.initial, "supersedes": KEPT}
        help_text = "That document is no longer searched once this one is in effect."
        self.fields["supersedes"] = forms.ChoiceField(choices=choices, required=False, help_text=help_text)

    def initial_from(self, content: dict[str, Any]) -> dict[str, Any]:
        lines = [metadata_line(*entry) for entry in content.get("metadata", {}).items()]
        return content | {"file": None, "metadata": lines}

    def content(self) -> dict[str, Any]:
        content = super().content() | {"metadata": self._metadata()}
        if content.get("supersedes") == KEPT:
            content["supersedes"] = self.before["supersedes"]
        if upload := self.cleaned_data["file"]:
            upload.seek(0)
            return content | {"file": store_file(upload.name, upload), "filename": upload.name}
        return content | {"file": self.before["file"], "filename": self.before["filename"]}

    def _metadata(self) -> dict[str, Any]:
        # A line that was left alone keeps its value, which may be a number or a list.
        before = {metadata_line(*entry): entry for entry in self.before.get("metadata", {}).items()}
        metadata = {}
        for line in self.cleaned_data["metadata"]:
            name, colon, value = map(str.strip, line.partition(":"))
            if line in before:
                name, value = before[line]
            elif not (name and colon):
                raise Invalid("metadata", f"Write “{line}” as a name, a colon and a value.")
            if name in metadata:
                raise Invalid("metadata", f"“{name}” is given twice.")
            metadata[name] = value
        return metadata
