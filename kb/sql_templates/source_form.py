"""The form for a source's connection. Its tables have pages of their own, in `syncing`."""

from itertools import islice
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.views.decorators.debug import sensitive_variables

from kb.errors import Invalid, Problem
from kb.review import kinds
from kb.review.content import KEY
from kb.review.item_form import GroupsField, ItemForm
from kb.review.models import Revision
from kb.sql_templates import credentials, shared_copies, typed_text
from kb.sql_templates.database import Database
from kb.sql_templates.engines.exchange import Catalog
from kb.sql_templates.failures import Failure
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.locations import Account, sqlite_file

MOST_FILES_OFFERED = 200
SQLITE_COMPANIONS = ("-wal", "-shm", "-journal")


class SourceForm(ItemForm):
    layout = "sql_templates/source_form.html"

    description = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 2}), help_text="Its first line names the source in lists."
    )
    engine = forms.ChoiceField(label="Database", choices=[(each.value, each.label) for each in Engine])
    location = forms.CharField(
        widget=forms.TextInput({"list": "sqlite-files", "autocomplete": "off"}),
        help_text="For SQLite, a file in the folder for sources. For a server, its address, such as "
        "postgresql://host:5432/database or mysql://host:3306/database.",
    )
    user = forms.CharField(label="Database user", required=False, widget=forms.TextInput({"autocomplete": "off"}))
    password = forms.CharField(
        required=False, strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    groups = GroupsField()

    class Media:
        css = {"all": ["sql_templates/sources.css"]}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.data = dict(self.data.items()) | {"groups": self["groups"].data or []}
        self.catalog: Catalog | None = None
        self.trouble: Invalid | None = None
        self.has_account = False
        try:
            self.catalog = self._connect()
        except Invalid as error:
            self.trouble = error
            self._forget_secret_in_location()
        except Problem as problem:
            self.trouble = Invalid("location", problem.detail if isinstance(problem, Failure) else str(problem))

    def clean(self) -> None:
        if self.trouble and self.trouble.field not in self.errors:
            self.show(self.trouble)
        super().clean()

    def content(self) -> dict[str, Any]:
        content = {name: self.cleaned_data[name] for name in ("engine", "location", "groups")}
        description = typed_text.as_typed(self.cleaned_data["description"], self.before.get("description", ""))
        return content | {"description": description, "tables": self.before.get("tables", {})}

    def sqlite_files(self) -> list[str]:
        folder = Path(settings.KB_SQLITE_FOLDER)
        paths = (path.relative_to(folder) for path in folder.rglob("*"))
        names = (str(path) for path in paths if not any(part.startswith(".") for part in path.parts))
        usable = (name for name in names if not name.endswith(SQLITE_COMPANIONS) and sqlite_file(name))
        return sorted({*islice(usable, MOST_FILES_OFFERED), *shared_copies.names()[:MOST_FILES_OFFERED]})

    def _forget_secret_in_location(self) -> None:
        """A pasted address often holds its password, and the page must not carry that back."""
        location = self.data.get("location", "")
        scheme, mark, rest = location.partition("://")
        if "password=" in location.lower() or "pwd=" in location.lower():
            self.data = {**self.data, "location": ""}
        elif mark and "@" in rest:
            self.data = {**self.data, "location": f"{scheme}://{rest.rpartition('@')[2]}"}

    @sensitive_variables()
    def _connect(self) -> Catalog | None:
        """A typed account is stored as soon as it connects, since a page never carries a password back."""
        if not self["location"].value():
            return None
        place = SourceContent.parse({name: self[name].value() for name in ("engine", "location")})
        if place.engine == Engine.SQLITE:
            return Database(place).inspect()
        key = self._key()
        credentials.require_access(key, self.actor)
        typed = Account(self.data.get("user", "").strip(), self.data.get("password", ""))
        if "\0" in typed.user + typed.password or (typed.password and not typed.user):
            raise Invalid("user", "Give the user and its password together, as plain text.")
        stored = credentials.account_for(key, place.location)
        self.has_account = stored is not None
        catalog = Database(place, typed if typed.user else stored).inspect()
        if typed.user:
            credentials.set_account(key, place.location, typed, actor=self.actor)
            self.has_account = True
            self.data = {**self.data, "user": ""}
        return catalog

    def _key(self) -> str:
        """The account is stored under it, so a new source needs one before it can connect."""
        if self.key:
            return self.key
        key: str = self.data.get("key", "").strip()
        if not KEY.fullmatch(key) or Revision.objects.of(kinds.SOURCE, key).exists():
            raise Invalid("location", "First give this source a short name, below, that no other source has.")
        return key
