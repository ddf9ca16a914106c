"""The form for a SQL template, with a table of its parameters."""

import re
from contextlib import suppress
from itertools import count, takewhile
from typing import Any

from django import forms
from sqlglot import exp

from kb.errors import Invalid
from kb.review import kinds
from kb.review.item_form import GroupsField, ItemForm, LinesField, NotQuestionsField
from kb.review.models import Revision
from kb.sql_templates import conditions, dialects, typed_text
from kb.sql_templates.failures import Refused
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.resolution import resolve
from kb.sql_templates.template import LONGEST_SQL, ParameterType

PARTS = ("name", "type", "column", "optional", "default", "min", "max")


class TemplateForm(ItemForm):
    layout = "sql_templates/template_form.html"

    source = forms.ChoiceField(label="Data source")
    questions = LinesField(help_text="Plain examples with real values, one to a line. Askers are shown the first.")
    not_questions = NotQuestionsField()
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    sql = forms.CharField(
        label="SQL",
        strip=False,
        widget=forms.Textarea({"rows": 10, "class": "code", "spellcheck": "false"}),
        help_text="One SELECT. Write a parameter as :name, several values as IN (:name), and a period as "
        ":name_start and :name_end, which is the day after it.",
    )
    droppable = forms.MultipleChoiceField(
        label="Columns that may be left out",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="A grouping is left out unless the question asks for that breakdown.",
    )
    groups = GroupsField()

    class Media:
        css = {"all": ["sql_templates/forms.css"]}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.data = dict(self.data.items()) | {name: self[name].data or [] for name in ("groups", "droppable")}
        sources = self._sources()
        self._offer("source", {key: f"{source.listing().title} ({key})" for key, source in sources.items()})
        self.layer = sources.get(self["source"].value() or next(iter(sources), ""))
        self.refusal = ""
        outputs, used = self._read_sql()
        ticked = list(self["droppable"].value() or [])
        names = [*ticked, *(name for name in outputs if name.lower() not in map(str.lower, ticked))]
        self._offer("droppable", {name: name for name in names})

        if self.is_bound:
            numbers = takewhile(lambda number: f"p{number}_name" in self.data, count())
            rows = [{part: self.data.get(f"p{number}_{part}", "") for part in PARTS} for number in numbers]
        else:
            rows = [{"name": name, **body} for name, body in sorted(self.before.get("parameters", {}).items())]
        rows = [row for row in rows if row["name"].strip()]
        if "refresh" in self.data:
            bound = {row["name"] + end for row in rows for end in ("", "_start", "_end")}
            rows += {row["name"]: row for placeholder, row in used.items() if placeholder not in bound}.values()
        self.rows = [self._row(number, row) for number, row in enumerate([*rows, {}])]

    def content(self) -> dict[str, Any]:
        cleaned, before = self.cleaned_data, self.before
        parameters: dict[str, dict[str, Any]] = {}
        for row in self.rows:
            body = {part: cleaned[box.name] for part, box in row.items() if cleaned[box.name] not in ("", None)}
            if (name := body.pop("name", "")) in parameters:
                raise Invalid(row["name"].name, "Another parameter has this name.")
            if name:
                parameters[name] = body | {
                    part: _number(row[part], body[part]) for part in body.keys() & {"min", "max"}
                }
        return {
            **{name: cleaned[name] for name in ("source", "questions", "not_questions", "droppable", "groups")},
            **{name: typed_text.as_typed(cleaned[name], before.get(name, "")) for name in ("sql", "description")},
            "parameters": parameters,
        }

    def show(self, error: Invalid) -> None:
        head, name, part, *_ = [*error.field.split("."), "", ""]
        for row in self.rows:
            if head == "parameters" and name and str(row["name"].value()).strip() == name:
                return self.add_error(row.get(part, row["name"]).name, error.message)
        return super().show(error)

    def _sources(self) -> dict[str, SourceContent]:
        visible = Revision.objects.of(kinds.SOURCE).visible_to(self.actor)
        keys = sorted(set(visible.values_list("item__key", flat=True)))
        upcoming = {key: visible.upcoming(kinds.SOURCE, key) for key in keys}
        return {key: revision.read(SourceContent) for key, revision in upcoming.items() if revision}

    def _offer(self, name: str, labels: dict[str, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(labels.items())

    def _read_sql(self) -> tuple[list[str], dict[str, dict[str, Any]]]:
        """The names of the outputs, and a first guess at the parameter behind each placeholder."""
        sql = self["sql"].value() or ""
        if not self.layer or not sql.strip() or len(sql) > LONGEST_SQL:
            return [], {}
        try:
            tree = dialects.parse(sql, self.layer.engine)
            found = resolve(tree, self.layer)
        except Refused as refusal:
            self.refusal = refusal.detail
            return [], {}
        used: dict[str, dict[str, Any]] = {}
        for place in tree.find_all(exp.Placeholder, bfs=False):
            test = place.find_ancestor(exp.Predicate)
            columns = found.describe(test).columns if test else ()
            if period := re.fullmatch(r"(.+)_(start|end)", place.name):
                guess = {"name": period[1], "type": "period"}
            elif isinstance(test, exp.EQ | exp.In) and len(columns) == 1:
                guess = {"name": place.name, "type": "value", "column": columns[0]}
            else:
                guess = {"name": place.name, "type": "integer" if conditions.counts_rows(place) else "number"}
            used.setdefault(place.name, guess)
        return [output.name for output in found.outputs], used

    def _row(self, number: int, row: dict[str, Any]) -> dict[str, forms.BoundField]:
        tables = self.layer.tables if self.layer else {}
        columns = {f"{name}.{column}" for name, table in tables.items() for column in table.columns}
        columns |= {row.get("column") or ""} | {""}
        fields: dict[str, forms.Field] = {
            "name": forms.CharField(),
            "type": forms.ChoiceField(choices=[(each.value, each.label) for each in ParameterType]),
            "column": forms.ChoiceField(choices=[(column, column or "None") for column in sorted(columns)]),
            "optional": forms.BooleanField(),
            **{part: forms.CharField() for part in ("default", "min", "max")},
        }
        for part, field in fields.items():
            name = f"p{number}_{part}"
            field.required = False
            field.widget.attrs["aria-label"] = f"Parameter {number + 1}: {part}"
            self.fields[name] = field
            self.initial[name] = row.get(part, "")
            if isinstance(self.data, dict):
                self.data[name] = row.get(part, "")
        return {part: self[f"p{number}_{part}"] for part in PARTS}


def _number(box: forms.BoundField, text: str) -> int | float:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    raise Invalid(box.name, "This should be a number.")
