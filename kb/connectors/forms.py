"""The console's forms for connectors."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings

from kb.accounts.models import SENSITIVITIES, Group, User
from kb.connectors.actions import Setup
from kb.connectors.credentials import Keys
from kb.connectors.models import Connector, File
from kb.documents.content import Authority
from kb.errors import Invalid, Problem
from kb.review.agents import agents_for
from kb.review.item_form import GroupsField

BUCKET_FIELDS = ("endpoint", "region", "bucket", "prefix", "access_key", "secret_key")


def _key_field() -> forms.CharField:
    return forms.CharField(max_length=500, widget=forms.PasswordInput({"autocomplete": "new-password"}))


class ConnectorForm(forms.Form):
    edition = forms.IntegerField(widget=forms.HiddenInput)
    name = forms.CharField(max_length=100)
    folder = forms.CharField(max_length=1000)
    endpoint = forms.CharField(max_length=300, help_text="Such as https://storage.example.com.")
    region = forms.CharField(required=False, help_text="Leave it empty if the server has no regions.")
    bucket = forms.CharField()
    prefix = forms.CharField(  # type: ignore[assignment]
        required=False, max_length=500, help_text="A folder in the bucket. Empty for all of it."
    )
    access_key = _key_field()
    secret_key = _key_field()
    minutes = forms.TypedChoiceField(label="Sync", choices=Connector.Schedule.choices, coerce=int)
    sensitivity = forms.ChoiceField(choices=[(level, level.capitalize()) for level in SENSITIVITIES])
    groups = GroupsField()
    authority = forms.ChoiceField(
        choices=[(each.value, each.capitalize()) for each in Authority],
        help_text="When documents disagree, official beats reference, and reference beats informal.",
    )
    joins = forms.MultipleChoiceField(
        label="Agents to join",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="A new document joins them when a reviewer approves it.",
    )

    def __init__(self, data: Mapping[str, Any] | None, *, connector: Connector, actor: User) -> None:
        super().__init__(data, initial={name: getattr(connector, name) for name in ("edition", *Setup.model_fields)})
        groups = {*Group.objects.values_list("name", flat=True), *connector.groups}
        agents = dict.fromkeys(connector.joins, "A retired or restricted agent")
        agents |= {agent.slug: agent.settings.name for agent in agents_for(actor)}
        for name, choices in (("groups", [(group, group) for group in sorted(groups)]), ("joins", agents.items())):
            field = self.fields[name]
            assert isinstance(field, forms.MultipleChoiceField)
            field.choices = list(choices)
        allowed = " or ".join(map(str, settings.KB_CONNECTOR_FOLDERS))
        self.fields["folder"].help_text = (
            f"The full path of a folder on the server, inside {allowed}."
            if allowed
            else "No folder is allowed yet. The operator names them in KB_CONNECTOR_FOLDERS."
        )
        if connector.pk:
            self.fields["access_key"].required = self.fields["secret_key"].required = False
            self.fields["access_key"].help_text = "Leave both keys empty to keep them. A new endpoint needs them again."
        for name in BUCKET_FIELDS if connector.type == Connector.Type.FOLDER else ("folder",):
            del self.fields[name]

    def setup(self) -> Setup:
        return Setup.parse({name: value for name, value in self.cleaned_data.items() if name in Setup.model_fields})

    def given_keys(self) -> Keys | None:
        access, secret = (self.cleaned_data.get(name, "") for name in ("access_key", "secret_key"))
        return Keys(access, secret) if access or secret else None

    def show(self, problem: Problem) -> None:
        if isinstance(problem, Invalid) and problem.field in self.fields:
            self.add_error(problem.field, problem.message)
        else:
            self.add_error(None, str(problem))


class Search(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200, widget=forms.SearchInput)


class FileFilters(Search):
    state = forms.ChoiceField(required=False, choices=[("", "Any state"), *File.State.choices])
