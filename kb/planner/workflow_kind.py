"""Workflows as a kind of item."""

import json
import re
from typing import Any

from django import forms

from kb.accounts.models import Role
from kb.errors import Invalid
from kb.jobs.queue import Progress
from kb.matching.index import index_phrasings
from kb.planner.workflow import MOST_WORKFLOW_STEPS, WorkflowContent, WorkflowStep
from kb.review import kinds
from kb.review.item_form import GroupsField, ItemForm, LinesField, NotQuestionsField
from kb.review.kinds import NOT_QUESTIONS, Fact, Kind, Reference
from kb.review.models import Dependency, Item, Revision
from kb.review.references import hidden_from
from kb.sql_templates.template import TemplateContent

SPARE_STEPS = 3
# Stands in a form for the kind of a step that its editor may not read.
KEPT = "kept"


class WorkflowForm(ItemForm):
    questions = LinesField(help_text="One way of asking for this workflow to a line.")
    not_questions = NotQuestionsField()
    groups = GroupsField()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        steps = [WorkflowStep.parse(step) for step in self.before.get("steps", [])]
        usable = Revision.objects.visible_to(self.actor).filter(item__kind__in=[kinds.QA, kinds.TEMPLATE])
        rows = usable.order_by("item_id", "-number").distinct("item_id").values_list("item__kind", "item__key", "title")
        titles = {f"{kind}:{key}": f"{kinds.named(kind).label}: {title}" for kind, key, title in rows}
        hidden = hidden_from(self.actor, (_reference(i, step) for i, step in enumerate(steps)))
        shown = []
        for i, step in enumerate(steps):
            if _reference(i, step) in hidden:
                titles[f"{KEPT}:{i}"] = f"The restricted item that was step {i + 1}"
                shown.append((f"{KEPT}:{i}", ""))
            else:
                shown.append((f"{step.kind}:{step.key}", _values(step)))
        self.rows = min(len(steps) + SPARE_STEPS, MOST_WORKFLOW_STEPS)
        for i in range(self.rows):
            self.fields[f"steps_{i}"] = forms.ChoiceField(
                label=f"Step {i + 1}",
                choices=[("", "None"), *sorted(titles.items(), key=lambda pair: pair[1])],
                required=i == 0,
                initial=shown[i][0] if i < len(steps) else "",
                help_text="Save the draft to get room for more steps." if i == self.rows - 1 else "",
            )
            self.fields[f"values_{i}"] = forms.CharField(
                label=f"Fixed values for step {i + 1}",
                required=False,
                initial=shown[i][1] if i < len(steps) else "",
                help_text="Such as “period = last month; state = NSW | VIC”. The rest come from the question."
                * (i == 0),
            )
        self.fields["groups"] = self.fields.pop("groups")

    def content(self) -> dict[str, Any]:
        steps = []
        for i in range(self.rows):
            if chosen := self.cleaned_data[f"steps_{i}"]:
                kind, _, key = chosen.partition(":")
                if kind != KEPT:
                    steps.append({"kind": kind, "key": key, "parameters": self._parameters(i)})
                elif self.cleaned_data[f"values_{i}"]:
                    raise Invalid(f"values_{i}", "You may not read this step, so you cannot change its values.")
                else:
                    steps.append(self.before["steps"][int(key)])
        return {name: self.cleaned_data[name] for name in ("questions", "not_questions", "groups")} | {"steps": steps}

    def _parameters(self, i: int) -> dict[str, Any]:
        typed = self.cleaned_data[f"values_{i}"]
        if typed and typed == self.fields[f"values_{i}"].initial:
            return dict(self.before["steps"][i]["parameters"])
        parameters: dict[str, Any] = {}
        for pair in filter(str.strip, typed.split(";")):
            if not (match := re.fullmatch(r"\s*(\w+)\s*=\s*(\S.*?)\s*", pair)):
                raise Invalid(f"values_{i}", "Write each value as “name = value”, with a semicolon between two.")
            values = [value.strip() for value in match[2].split("|")]
            parameters[match[1]] = values if len(values) > 1 else values[0]
        return parameters


def validate(key: str, content: WorkflowContent) -> None:
    for i, step in enumerate(content.steps):
        revision = Revision.objects.upcoming(step.kind, step.key)
        if problem := _problem(step, revision):
            raise Invalid(f"steps.{i}", f"The {kinds.named(step.kind).label} {step.key!r} {problem}")


def references(content: WorkflowContent) -> list[Reference]:
    return [_reference(i, step) for i, step in enumerate(content.steps)]


def _reference(i: int, step: WorkflowStep) -> Reference:
    return Reference(step.kind, step.key, json.dumps(step.parameters, sort_keys=True), f"steps.{i}")


def render(content: WorkflowContent) -> list[Fact]:
    steps = [f"{kinds.named(step.kind).label} {step.key} {_values(step)}".strip() for step in content.steps]
    return [
        Fact("Questions", "\n".join(content.questions)),
        Fact("Not this question", "\n".join(content.not_questions)),
        *(Fact(f"Step {i + 1}", steps[i], reveals=named) for i, named in enumerate(references(content))),
        Fact("Only for these groups", ", ".join(content.groups)),
    ]


def index(revision: Revision, progress: Progress) -> None:
    content = revision.read(WorkflowContent)
    index_phrasings(revision, content.questions)
    for kind, key in {(step.kind, step.key) for step in content.steps}:
        Dependency.objects.create(revision=revision, on=Item.objects.get(kind=kind, key=key))


def recheck(revision: Revision) -> str | None:
    """Steps go by number, since this is shown to people who may not read them."""
    for i, step in enumerate(revision.read(WorkflowContent).steps, 1):
        live = Revision.objects.of(step.kind, step.key).live().first()
        if live is None:
            return f"Its step {i} is not published."
        if _problem(step, live):
            return f"Its step {i} fixes a value that the published template does not take."
    return None


def _problem(step: WorkflowStep, revision: Revision | None) -> str | None:
    if revision is None:
        return "does not exist."
    known = revision.read(TemplateContent).parameters if step.kind == kinds.TEMPLATE else {}
    if unknown := set(step.parameters) - set(known):
        return f"has no parameter {min(unknown)!r}."
    return None


def _values(step: WorkflowStep) -> str:
    shown = {name: " | ".join(v) if isinstance(v, list) else v for name, v in step.parameters.items()}
    return "; ".join(f"{name} = {value}" for name, value in shown.items())


KIND = Kind(
    name=kinds.WORKFLOW,
    label="Workflow",
    plural="Workflows",
    writers=(Role.AUTHOR, Role.ANALYST),
    schema=WorkflowContent,
    form=WorkflowForm,
    validate=validate,
    render=render,
    index=index,
    recheck=recheck,
    references=references,
    lesson=NOT_QUESTIONS,
)
