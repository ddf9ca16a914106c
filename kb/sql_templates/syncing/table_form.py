"""The form for one table of a source."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict

from kb.errors import Invalid
from kb.sql_templates import typed_text
from kb.sql_templates.layer import Column, SourceContent, Table
from kb.sql_templates.syncing import switching
from kb.sql_templates.syncing.schema import RealColumn, Schema


@dataclass(frozen=True)
class Row:
    name: str
    real: RealColumn
    fields: dict[str, forms.BoundField]
    unsure_join: bool


class TableForm(forms.Form):
    description = forms.CharField(label="What one row is", required=False, widget=forms.Textarea({"rows": 2}))
    filter = forms.ChoiceField(label="Show only rows whose…", required=False)
    attribute = forms.CharField(label="…is among the asker's values of this attribute", required=False)

    def __init__(
        self, data: QueryDict | None, *, layer: SourceContent, schema: Schema, name: str, before: Table | None
    ) -> None:
        super().__init__(data)
        self.layer, self.schema, self.name = layer, schema, name
        real, rule = schema[name], before.row_filter if before else None
        self.initial = {
            "description": before.description if before else real.comment,
            "filter": rule.column if rule else "",
            "attribute": rule.attribute if rule else "",
        }
        # A filter whose column is gone stays chosen, so that saving cannot lift it unnoticed.
        choices = dict.fromkeys([*real.columns, *([rule.column] if rule else [])])
        field = self.fields["filter"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", "No filter: every row"), *((each, each) for each in choices)]
        self.rows = [
            self._row(column, about, before.columns.get(column) if before else None)
            for column, about in real.columns.items()
        ]

    def join_targets(self) -> list[str]:
        """Unique columns, and any column of a table that declares no key, such as a view."""
        targets = []
        for name, table in sorted(self.layer.tables.items()):
            real = self.schema[name].columns if name in self.schema else {}
            unique = [column for column, about in real.items() if about.unique]
            targets += [f"{name}.{column}" for column in unique or real if column in table.columns]
        return targets

    def clean(self) -> None:
        if bool(self.cleaned_data.get("filter")) != bool(self.cleaned_data.get("attribute")):
            self.add_error("attribute", "A row filter needs both a column and an attribute.")

    def content(self) -> SourceContent:
        """The whole layer, with this table as the form has it. May raise Invalid."""
        columns = {row.name: self._column(row) for row in self.rows if self.cleaned_data[row.fields["on"].name]}
        if not columns:
            if self.name in self.layer.tables:
                return switching.switch_off(self.layer, self.schema, [self.name])
            raise Invalid("", "Tick at least one column to switch this table on.")
        column, attribute = self.cleaned_data["filter"], self.cleaned_data["attribute"]
        rule = {"column": column, "attribute": attribute} if column else None
        table = Table.parse({"description": self._text(self["description"]), "row_filter": rule, "columns": columns})
        self._check_joins(table)
        return switching.with_tables(self.layer, self.schema, self.layer.tables | {self.name: table})

    def show(self, error: Invalid) -> None:
        path = error.field.removeprefix(f"tables.{self.name}.")
        for row in sorted(self.rows, key=lambda row: -len(row.name)):
            if f"{path}.".startswith(lead := f"columns.{row.name}."):
                part = path.removeprefix(lead).partition(".")[0]
                return self.add_error(row.fields.get(part, row.fields["on"]).name, error.message)
        name = {"row_filter.column": "filter", "row_filter.attribute": "attribute"}.get(path, path)
        return self.add_error(*((name, error.message) if name in self.fields else (None, str(error))))

    def _check_joins(self, table: Table) -> None:
        """A join that was just typed must hold. An old one ends quietly when its target is switched off."""
        layer = self.layer.model_copy(update={"tables": self.layer.tables | {self.name: table}})
        for row in self.rows:
            target = table.columns[row.name].references if row.name in table.columns else None
            if target and row.fields["references"].initial != target and layer.place(target) is None:
                raise Invalid(row.fields["references"].name, "Name a column that is switched on, as table.column.")

    def _row(self, name: str, real: RealColumn, before: Column | None) -> Row:
        body = before or Column(description=real.comment)
        is_on = self.layer.column(f"{self.name}.{name}") is not None
        parts: dict[str, tuple[forms.Field, object]] = {
            "on": (forms.BooleanField(label=name, required=False), is_on),
            "description": (_box(f"Description of {name}"), body.description),
            "synonyms": (_box(f"Other names for {name}"), typed_text.write_names(body.synonyms)),
            "values": (_box(f"Names for values of {name}"), typed_text.write_values(body.values)),
            "unit": (_line(f"Unit of {name}", size="5"), body.unit),
            "references": (_line(f"{name} joins to", list="join-targets"), body.references or ""),
        }
        fields = {}
        for part, (field, initial) in parts.items():
            # Named for the column and not its position, which the database can change while the page is open.
            field_name = f"c{name.encode().hex()}_{part}"
            self.fields[field_name], self.initial[field_name] = field, initial
            fields[part] = self[field_name]
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = min(str(fields[part].value() or "").count("\n") + 2, 6)
        table, column = self.layer.place(body.references or "") or ("", "")
        target = self.schema[table].columns.get(column) if table in self.schema else None
        return Row(name, real, fields, unsure_join=target is not None and not target.unique)

    def _column(self, row: Row) -> dict[str, Any]:
        fields = row.fields
        return {
            "description": self._text(fields["description"]),
            "synonyms": self._read(fields["synonyms"], lambda text: typed_text.read_names(text.replace("\n", ";"))),
            "values": self._read(fields["values"], typed_text.read_values),
            "unit": self._text(fields["unit"]),
            "references": self._text(fields["references"]) or None,
        }

    def _text(self, box: forms.BoundField) -> str:
        return typed_text.as_typed(self.cleaned_data[box.name], box.initial or "")

    def _read(self, box: forms.BoundField, reader: Callable[[str], object]) -> object:
        try:
            return reader(self._text(box))
        except ValueError as error:
            raise Invalid(box.name, str(error)) from error


def _box(label: str) -> forms.CharField:
    return forms.CharField(required=False, widget=forms.Textarea({"aria-label": label, "cols": 16}))


def _line(label: str, **attributes: str) -> forms.CharField:
    widget = forms.TextInput({"aria-label": label, "autocomplete": "off", **attributes})
    return forms.CharField(required=False, widget=widget)
