"""The form for a source: connect, then switch on and describe the database's own tables and columns."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings

from kb.errors import Invalid, Problem
from kb.review import kinds
from kb.review.content import KEY
from kb.review.item_form import GroupsField, ItemForm
from kb.review.models import Revision
from kb.sql_templates import credentials, typed_text
from kb.sql_templates.database import Database
from kb.sql_templates.dialects import layer_key
from kb.sql_templates.engines.exchange import Catalog
from kb.sql_templates.failures import Failure
from kb.sql_templates.layer import Engine, SourceContent
from kb.sql_templates.locations import EXAMPLE, Account

MOST_FILES_OFFERED = 100


@dataclass(frozen=True)
class Entry:
    """A table or a column on the page."""

    name: str
    note: str
    fields: dict[str, forms.BoundField]
    columns: list["Entry"] = field(default_factory=list)


class SourceForm(ItemForm):
    layout = "sql_templates/source_form.html"

    engine = forms.ChoiceField(label="Database", choices=[(each.value, each.label) for each in Engine])
    location = forms.CharField(
        widget=forms.TextInput({"list": "sqlite-files", "autocomplete": "off"}),
        help_text=f"For SQLite, a file in the server's folder for sources. For PostgreSQL, {EXAMPLE}.",
    )
    user = forms.CharField(label="PostgreSQL user", required=False, widget=forms.TextInput({"autocomplete": "off"}))
    password = forms.CharField(
        label="PostgreSQL password",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    description = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 2}), help_text="Its first line names the source in lists."
    )
    groups = GroupsField()

    class Media:
        css = {"all": ["sql_templates/forms.css"]}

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
        except Problem as problem:
            self.trouble = Invalid("location", problem.detail if isinstance(problem, Failure) else str(problem))
        self.tables = [self._table(name, columns) for name, columns in sorted(self._offered().items())]

    def clean(self) -> dict[str, Any] | None:
        if self.trouble and self.trouble.field not in self.errors:
            self.show(self.trouble)
        return super().clean()

    def content(self) -> dict[str, Any]:
        content = {name: self.cleaned_data[name] for name in ("engine", "location", "groups")}
        tables = {table.name: self._table_content(table) for table in self.tables if table.fields["on"].data}
        return content | {"description": self._text(self["description"]), "tables": tables}

    def show(self, error: Invalid) -> None:
        for table in self.tables:
            for column in table.columns:
                if f"{error.field}.".startswith(f"tables.{table.name}.columns.{column.name}."):
                    return self.add_error(column.fields["on"].name, error.message)
            if f"{error.field}.".startswith(f"tables.{table.name}."):
                return self.add_error(table.fields["on"].name, error.message)
        return super().show(error)

    def sqlite_files(self) -> list[str]:
        folder = Path(settings.KB_SQLITE_FOLDER)
        return sorted(path.name for path in folder.glob("[!.]*") if path.is_file())[:MOST_FILES_OFFERED]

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

    def _offered(self) -> dict[str, dict[str, str]]:
        """Table -> column -> its type. What is listed or typed stays on the page when the database lacks it."""
        offered = {name: dict.fromkeys(body["columns"], "") for name, body in self.before.get("tables", {}).items()}
        for posted in self.data:
            if match := re.fullmatch(r"t([0-9a-f]+)(?:_c([0-9a-f]+))?_on", posted):
                with suppress(ValueError):
                    table, column = (bytes.fromhex(part).decode() for part in match.groups(""))
                    offered.setdefault(table, {}).update({column: ""} if column else {})
        if self.catalog is None:
            return offered
        engine = Engine(self["engine"].value())
        aliases = {layer_key(alias, engine): name for alias, name in self.catalog.aliases.items()}
        spelt = {layer_key(aliases.get(layer_key(name, engine), name), engine): name for name in offered}
        for name, real in self.catalog.tables.items():
            name = spelt.get(layer_key(name, engine), name)
            listed = {layer_key(column, engine): column for column in offered.get(name, {})}
            columns = {listed.pop(layer_key(c, engine), c): kind.lower() or "any type" for c, kind in real.items()}
            offered[name] = columns | dict.fromkeys(listed.values(), "not in the database")
        return offered

    def _table(self, name: str, columns: dict[str, str]) -> Entry:
        prefix, before = f"t{name.encode().hex()}", self.before.get("tables", {}).get(name)
        on = self._add(f"{prefix}_on", forms.BooleanField(label=name, required=False), before is not None, fresh=False)
        if not on.value():
            return Entry(name, "", {"on": on})
        # A table that was only just switched on has posted none of its own fields.
        fresh, before = f"{prefix}_description" not in self.data, before or {}
        rule = before.get("row_filter", {})
        filtered = [rule.get("column", ""), self.data.get(f"{prefix}_filter", "")]
        choices = [("", "No filter"), *((each, each) for each in dict.fromkeys([*columns, *filtered]) if each)]
        own: dict[str, tuple[forms.Field, object]] = {
            "description": (_box("What one row is"), before.get("description", "")),
            "filter": (forms.ChoiceField(label="Only rows whose…", choices=choices, required=False), filtered[0]),
            "attribute": (
                forms.CharField(label="…is among the asker's values of this attribute", required=False),
                rule.get("attribute", ""),
            ),
        }
        fields = {part: self._add(f"{prefix}_{part}", *made, fresh=fresh) for part, made in own.items()}
        entries = [
            self._column(prefix, column, kind, before.get("columns", {}).get(column), fresh)
            for column, kind in columns.items()
        ]
        return Entry(name, "", {"on": on, **fields}, entries)

    def _column(self, table: str, name: str, kind: str, before: dict[str, Any] | None, fresh: bool) -> Entry:
        body = before or {}
        own: dict[str, tuple[forms.Field, object]] = {
            "on": (forms.BooleanField(label=name, required=False), before is not None),
            "description": (_box(f"Description of {name}"), body.get("description", "")),
            "synonyms": (_box(f"Other names for {name}"), typed_text.write_names(body.get("synonyms", []))),
            "values": (_box(f"Names for values of {name}"), typed_text.write_values(body.get("values", {}))),
        }
        prefix = f"{table}_c{name.encode().hex()}"
        fields = {part: self._add(f"{prefix}_{part}", *made, fresh=fresh) for part, made in own.items()}
        return Entry(name, kind, fields)

    def _add(self, name: str, added: forms.Field, initial: object, *, fresh: bool) -> forms.BoundField:
        self.fields[name], self.initial[name] = added, initial
        if fresh and isinstance(self.data, dict):
            self.data[name] = initial
        if isinstance(added.widget, forms.Textarea):
            added.widget.attrs["rows"] = min(str(self[name].value() or "").count("\n") + 2, 5)
        return self[name]

    def _table_content(self, table: Entry) -> dict[str, Any]:
        column, attribute = (self.cleaned_data[table.fields[part].name] for part in ("filter", "attribute"))
        if bool(column) != bool(attribute):
            raise Invalid(table.fields["attribute"].name, "A row filter needs both a column and an attribute.")
        columns = {
            each.name: {
                "description": self._text(each.fields["description"]),
                "synonyms": self._read(each.fields["synonyms"], lambda t: typed_text.read_names(t.replace("\n", ";"))),
                "values": self._read(each.fields["values"], typed_text.read_values),
            }
            for each in table.columns
            if each.fields["on"].data
        }
        return {
            "description": self._text(table.fields["description"]),
            "row_filter": {"column": column, "attribute": attribute} if column else None,
            "columns": columns,
        }

    def _text(self, box: forms.BoundField) -> str:
        return typed_text.as_typed(self.cleaned_data[box.name], box.initial or "")

    def _read(self, box: forms.BoundField, reader: Callable[[str], object]) -> object:
        try:
            return reader(self._text(box))
        except ValueError as error:
            raise Invalid(box.name, str(error)) from error


def _box(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.Textarea({"aria-label": label, "cols": 20}))
