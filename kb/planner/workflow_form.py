"""The workflow editor: pick, order and remove steps, and fix or free each of their values."""

from dataclasses import dataclass
from typing import Any

from django import forms

from kb.accounts.models import Role, User
from kb.errors import Invalid
from kb.planner.workflow import MOST_WORKFLOW_STEPS, WorkflowStep, parameters_of, reference_to, spelt
from kb.review import kinds, policy
from kb.review.agents import agents_for
from kb.review.item_form import GroupsField, ItemForm, LinesField, NotQuestionsField
from kb.review.models import Revision
from kb.review.references import hidden_from
from kb.review.scope import scope_for
from kb.sql_templates.execution import runnable
from kb.sql_templates.filling import Origin
from kb.sql_templates.reading.completing import Preset, value_from
from kb.sql_templates.reading.reader import readers_for
from kb.sql_templates.reading.wording import bounds, label
from kb.sql_templates.template import Parameter, ParameterType

SPARE_STEPS = 2
# Stands in a form for the kind of a step that its editor may not read.
KEPT = "kept"


@dataclass(frozen=True)
class Row:
    step: forms.BoundField
    place: forms.BoundField
    remove: forms.BoundField
    values: dict[str, forms.BoundField]  # by the name of the parameter


class WorkflowForm(ItemForm):
    layout = "workflows/form.html"

    questions = LinesField(help_text="One way of asking for it to a line, with an example of each value that is free.")
    not_questions = NotQuestionsField()
    groups = GroupsField()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.steps = [WorkflowStep.parse(step) for step in self.before.get("steps", [])]
        usable = Revision.objects.visible_to(self.actor).filter(item__kind__in=[kinds.QA, kinds.TEMPLATE])
        rows = usable.order_by("item_id", "-number").distinct("item_id").values_list("item__kind", "item__key", "title")
        self.titles = {f"{kind}:{key}": f"{kinds.named(kind).label}: {title}" for kind, key, title in rows}
        hidden = hidden_from(self.actor, (reference_to(i, step) for i, step in enumerate(self.steps)))
        self.were = [f"{step.kind}:{step.key}" for step in self.steps]
        for i, step in enumerate(self.steps):
            if reference_to(i, step) in hidden:
                self.titles.pop(self.were[i], None)
                self.were[i] = f"{KEPT}:{i}"
                self.titles[self.were[i]] = f"The restricted item that was step {i + 1}"
        picked = [i + 1 for i in range(MOST_WORKFLOW_STEPS) if self.data.get(f"steps_{i}")]
        self.rows = [
            self._row(i) for i in range(min(max([len(self.steps), *picked]) + SPARE_STEPS, MOST_WORKFLOW_STEPS))
        ]
        # The rows that the content's steps came from, in their new order.
        self.order: list[int] = []

    def content(self) -> dict[str, Any]:
        said = self.cleaned_data
        kept = [i for i in range(len(self.rows)) if said[f"steps_{i}"] and not said[f"remove_{i}"]]
        if not kept:
            raise Invalid("steps_0", "A workflow needs at least one step.")
        # Of two steps with the same position, the one that was moved there gets it.
        places = {i: said[f"place_{i}"] or i + 1 for i in kept}
        self.order = sorted(kept, key=lambda i: (places[i], places[i] - i))
        steps = [self._step(i) for i in self.order]
        return {name: said[name] for name in ("questions", "not_questions", "groups")} | {"steps": steps}

    def show(self, error: Invalid) -> None:
        name, _, rest = error.field.partition(".")
        if name == "steps" and (number := rest.partition(".")[0]).isdigit():
            error = Invalid(f"steps_{self.order[int(number)]}", error.message)
        super().show(error)

    @property
    def leaves_no_approver(self) -> bool:
        reviewers = User.objects.filter(is_active=True, roles__contains=[Role.REVIEWER])
        return list(reviewers[:2]) == [self.actor] and not policy.single_person()

    def _row(self, i: int) -> Row:
        was = self.were[i] if i < len(self.were) else ""
        choices = [("", "None"), *sorted(self.titles.items(), key=lambda pair: pair[1])]
        self.fields |= {
            f"steps_{i}": forms.ChoiceField(label=f"Step {i + 1}", choices=choices, required=False, initial=was),
            f"place_{i}": forms.IntegerField(label="Position", required=False, initial=i + 1, min_value=1),
            f"remove_{i}": forms.BooleanField(label=f"Remove step {i + 1}", required=False),
        }
        chosen, values = self[f"steps_{i}"].value() or "", {}
        kind, _, key = chosen.partition(":")
        readable = kind == kinds.TEMPLATE and chosen in self.titles
        for name, parameter in parameters_of(Revision.objects.upcoming(kind, key) if readable else None).items():
            self.fields[f"values_{i}_{name}"] = forms.CharField(
                label=label(name).capitalize(),
                required=False,
                max_length=1000,
                initial=spelt(self.steps[i].parameters.get(name, "")) if chosen == was else "",
                widget=forms.TextInput({"placeholder": "From the question"}),
                help_text=_takes(parameter),
            )
            values[name] = self[f"values_{i}_{name}"]
        return Row(self[f"steps_{i}"], self[f"place_{i}"], self[f"remove_{i}"], values)

    def _step(self, i: int) -> dict[str, Any]:
        kind, _, key = self.cleaned_data[f"steps_{i}"].partition(":")
        if kind == KEPT:
            return self.steps[int(key)].stored()
        parameters: dict[str, Preset] = {}
        for name, field in self.rows[i].values.items():
            typed = self.cleaned_data[field.name]
            if typed and typed == field.initial:
                parameters[name] = self.steps[i].parameters[name]
            elif typed:
                several = [each.strip() for each in typed.split("|")]
                parameters[name] = several if len(several) > 1 else typed
                if _cannot_take(self.actor, key, name, parameters[name]):
                    raise Invalid(field.name, f"This step cannot take “{typed}” as its {label(name)}.")
        return {"kind": kind, "key": key, "parameters": parameters}


def _takes(parameter: Parameter) -> str:
    if parameter.type == ParameterType.PERIOD:
        return "To fix it, write a period such as “last month”."
    if parameter.type == ParameterType.VALUE:
        return "To fix it, write a value, or several with | between them."
    return f"To fix it, write {bounds(parameter)}."


def _cannot_take(actor: User, key: str, name: str, given: Preset) -> bool:
    """Known only of a published template, on an agent that the actor may use, whose source can be read just now."""
    for agent in agents_for(actor):
        if key in agent.settings.bundle.get(kinds.TEMPLATE, []):
            scope = scope_for(actor, agent.slug)
            for reader in readers_for(scope, [pair for pair in runnable(scope) if pair[0].item.key == key]):
                if name in reader.template.parameters and not reader.blind:
                    return value_from(reader, name, given, Origin.WORKFLOW) is None
    return False
