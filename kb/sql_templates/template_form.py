"""The form for a SQL template, with its parameters, proposals for more, and a preview."""

import hashlib
from contextlib import suppress
from functools import cached_property
from itertools import count, takewhile
from typing import Any

from django import forms

from kb.errors import Invalid, Problem
from kb.review import kinds
from kb.review.audience import AudienceField
from kb.review.item_form import GroupsField, ItemForm, LinesField, NotQuestionsField
from kb.review.models import Revision
from kb.review.references import hidden_from
from kb.sql_templates import typed_text
from kb.sql_templates.editing import proposals, trial, verdict
from kb.sql_templates.editing.rows import PARTS, Row, boxes, in_step, parameters_in, read_sql
from kb.sql_templates.failures import Refused
from kb.sql_templates.filling import Filling
from kb.sql_templates.layer import Column, SourceContent, Table
from kb.sql_templates.template import LONGEST_SQL, TemplateContent

# What a template says of its source.
QUERY = ("source", "sql", "parameters", "droppable")
TICKED = ("groups", "droppable", "accept", "accept_droppable", "leave_out")
MOST_COLUMNS_OFFERED = 500
TRIAL_HINTS = {"value": "A value, or several with ; between", "period": "Such as last month, or 2025"}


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
    audience = AudienceField()
    groups = GroupsField()

    accept = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    accept_droppable = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    leave_out = forms.Field(required=False, widget=forms.CheckboxSelectMultiple)

    class Media:
        css = {"all": ["sql_templates/forms.css", "sql_templates/editor.css"]}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.data = dict(self.data.items()) | {name: self[name].data or [] for name in TICKED}
        self.action = self.data.get("refresh")
        sources = self._sources()
        # Someone who may not read the source can change the wording, and sees nothing of the query.
        self.restricted = bool(self.before) and self.before["source"] not in sources and self._is_hidden()
        self.rows: list[dict[str, forms.BoundField]] = []
        if self.restricted:
            for name in ("source", "sql", "droppable"):
                del self.fields[name]
            return
        self._offer("source", {key: f"{source.title} ({key})" for key, source in sources.items()})
        self.chosen = sources.get(self["source"].value() or next(iter(sources), ""))
        self.layer = self.chosen.read(SourceContent) if self.chosen else None
        self.typed_sql = (self["sql"].value() or "").replace("\r\n", "\n")

        rows = self._typed_rows()
        if self.action == "accept":
            rows += self._accept(rows)
        outputs, used, self.read = self._read_sql()
        self.guessed = set(self.data.get("guessed", "").split())
        if self.action is not None and outputs:
            typed, rows = rows, in_step(rows, used, self.guessed)
            self.guessed |= {row["name"] for row in rows if row not in typed}
        self.guessed &= {row["name"] for row in rows}
        self.rows = [self._row(number, row) for number, row in enumerate([*rows, {}])]
        self.trials = {row["name"].strip(): self._trial_box(row) for row in rows}

        self.droppable_now = list(self["droppable"].value() or [])
        others = (name for name in outputs if name.lower() not in map(str.lower, self.droppable_now))
        names = [*self.droppable_now, *others]
        self._offer("droppable", {name: name for name in names})
        self.fields["leave_out"].widget.choices = [(name, name) for name in self.droppable_now]
        self.understood = bool(outputs)
        self.drawn = {
            "source": _digest(self.chosen and self.chosen.pk),
            "tables": _digest(self.chosen and self.chosen.pk, sorted(set(self.read))),
            "parameters": _digest(list(self.trials), sorted(names), sorted(self.columns)),
            "trials": _digest([(name, box.help_text) for name, box in self.trials.items()], self.droppable_now),
            "tried": _digest(
                self.typed_sql,
                [[box.value() or "" for box in row.values()] for row in self.rows],
                self["source"].value(),
            ),
        }

    @property
    def stale(self) -> set[str]:
        """The parts of the page to draw again. Any more would interrupt someone who is typing or reading there."""
        parts = {part for part, digest in self.drawn.items() if self.data.get(f"drawn_{part}", digest) != digest}
        about_sql = self.action is not None and (self.understood or "source" in parts)
        return parts if about_sql else parts - {"tables", "parameters"}

    def content(self) -> dict[str, Any]:
        cleaned, before = self.cleaned_data, self.before
        wording = {
            **{name: cleaned[name] for name in ("questions", "not_questions", "groups")},
            "audience": cleaned["audience"] or "internal",
            "description": typed_text.as_typed(cleaned["description"], before.get("description", "")),
        }
        if self.restricted:
            return wording | {name: before[name] for name in QUERY if name in before}
        return wording | {
            **{name: cleaned[name] for name in ("source", "droppable")},
            "sql": typed_text.as_typed(cleaned["sql"], before.get("sql", "")),
            "parameters": parameters_in(self.rows),
        }

    def show(self, error: Invalid) -> None:
        head, name, part, *_ = [*error.field.split("."), "", ""]
        for row in self.rows:
            if head == "parameters" and name and str(row["name"].value()).strip() == name:
                return self.add_error(row.get(part, row["name"]).name, error.message)
        return super().show(error)

    @cached_property
    def checked(self) -> verdict.Verdict | None:
        if self.chosen is None or self.layer is None or not self.typed_sql.strip():
            return None
        try:
            # Opening the form does not wait for the database to plan the query.
            return verdict.verdict_on(self._so_far(), self.chosen, plan=self.is_bound)
        except Invalid as error:
            return verdict.refusal(error, self.layer)

    @cached_property
    def proposed(self) -> list[proposals.Proposal]:
        return self._proposals(list(self.trials))

    @cached_property
    def proposed_droppable(self) -> list[str]:
        if self.layer and len(self.typed_sql) <= LONGEST_SQL:
            with suppress(Refused):
                ticked = {name.lower() for name in self.droppable_now}
                return [
                    name
                    for name in proposals.droppable_groupings(self.typed_sql, self.layer)
                    if name.lower() not in ticked
                ]
        return []

    @cached_property
    def tried(self) -> dict[str, trial.Preview | str]:
        """The preview, or the trouble that there is in its place."""
        if self.chosen is None or not self.typed_sql.strip():
            return {"trouble": "Choose a data source and write the SQL first."}
        try:
            attempt = trial.trial_for(self.actor, self._so_far(), self.key)
            values = trial.read_values(attempt, {name: box.value() or "" for name, box in self.trials.items()})
            dropped = tuple(name for name in self.droppable_now if name in self["leave_out"].data)
            return {"preview": trial.preview(attempt, Filling(values=values, dropped=dropped))}
        except Problem as problem:
            return {"trouble": problem.message if isinstance(problem, Invalid) else str(problem)}

    @property
    def tables(self) -> list[tuple[str, Table, list[tuple[str, Column]], bool]]:
        """Each with its columns, and whether the SQL reads it. Those that it reads come first."""
        tables = self.layer.tables if self.layer else {}
        names = sorted(tables, key=lambda name: (name not in self.read, name.lower()))
        return [(name, tables[name], sorted(tables[name].columns.items()), name in self.read) for name in names]

    @cached_property
    def columns(self) -> set[str]:
        """Where a parameter's values may come from. Of a large layer, only the tables that the SQL reads."""
        tables = self.layer.tables if self.layer else {}
        large = sum(len(table.columns) for table in tables.values()) > MOST_COLUMNS_OFFERED
        return {f"{name}.{column}" for name in (self.read if large else tables) for column in tables[name].columns}

    @property
    def trial_boxes(self) -> list[forms.BoundField]:
        return list(self.trials.values())

    def _so_far(self) -> TemplateContent:
        """The query, whatever the state of the wording. Raises Invalid."""
        query = {"sql": self.typed_sql, "parameters": parameters_in(self.rows), "droppable": self.droppable_now}
        return TemplateContent.parse(
            {"source": self.chosen and self.chosen.item.key, "questions": ["Preview"], **query}
        )

    def _sources(self) -> dict[str, Revision]:
        visible = Revision.objects.of(kinds.SOURCE).visible_to(self.actor).select_related("item")
        keys = sorted(set(visible.values_list("item__key", flat=True)))
        upcoming = {key: visible.upcoming(kinds.SOURCE, key) for key in keys}
        return {key: revision for key, revision in upcoming.items() if revision}

    def _is_hidden(self) -> bool:
        return bool(hidden_from(self.actor, [kinds.Reference(kinds.SOURCE, self.before["source"], "", "source")]))

    def _offer(self, name: str, labels: dict[str, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(labels.items())

    def _typed_rows(self) -> list[Row]:
        if self.is_bound:
            numbers = takewhile(lambda number: f"p{number}_name" in self.data, count())
            rows = [{part: self.data.get(f"p{number}_{part}", "") for part in PARTS} for number in numbers]
        else:
            rows = [{"name": name, **body} for name, body in sorted(self.before.get("parameters", {}).items())]
        return [row for row in rows if row["name"].strip()]

    def _read_sql(self) -> tuple[list[str], dict[str, Row], list[str]]:
        if self.layer and len(self.typed_sql) <= LONGEST_SQL:
            with suppress(Refused):
                return read_sql(self.typed_sql, self.layer)
        return [], {}, []

    def _proposals(self, taken: list[str]) -> list[proposals.Proposal]:
        if self.layer and len(self.typed_sql) <= LONGEST_SQL:
            with suppress(Refused):
                return proposals.propose(self.typed_sql, self.layer, taken)
        return []

    def _accept(self, rows: list[Row]) -> list[Row]:
        """Rewrites the SQL, and gives the rows of the new parameters. Their trial values are the old literals."""
        offered = self._proposals([row["name"].strip() for row in rows])
        accepted = [each for each in offered if each.key in self.data["accept"]]
        self.typed_sql = proposals.rewrite(self.typed_sql, accepted)
        self.data = {
            **self.data,
            **{f"trial_{each.name}": each.trial for each in accepted},
            "sql": self.typed_sql,
            "droppable": list(dict.fromkeys([*self.data["droppable"], *self.data["accept_droppable"]])),
        }
        return [{"name": each.name, **each.parameter.model_dump(mode="json", exclude_none=True)} for each in accepted]

    def _row(self, number: int, row: Row) -> dict[str, forms.BoundField]:
        for part, field in boxes(self.columns | {row.get("column") or ""}).items():
            name = f"p{number}_{part}"
            field.required = False
            field.widget.attrs["aria-label"] = f"Parameter {number + 1}: {part}"
            self.fields[name] = field
            self.initial[name] = row.get(part, "")
            if isinstance(self.data, dict):
                self.data[name] = row.get(part, "")
        return {part: self[f"p{number}_{part}"] for part in PARTS}

    def _trial_box(self, row: Row) -> forms.BoundField:
        name = row["name"].strip()
        hint = TRIAL_HINTS.get(row.get("type", ""), "A number")
        self.fields[f"trial_{name}"] = forms.CharField(label=name, required=False, help_text=hint)
        return self[f"trial_{name}"]


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
