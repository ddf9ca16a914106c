"""Workflows as a kind of item."""

from kb.accounts.models import Role
from kb.errors import Invalid
from kb.jobs.queue import Progress
from kb.matching.index import index_phrasings
from kb.planner.workflow import WorkflowContent, WorkflowStep, parameters_of, reference_to, spelt
from kb.planner.workflow_form import WorkflowForm
from kb.review import kinds
from kb.review.kinds import NOT_QUESTIONS, Fact, Kind, Reference
from kb.review.models import Dependency, Item, Revision
from kb.sql_templates.reading.wording import label


def validate(key: str, content: WorkflowContent) -> None:
    for i, step in enumerate(content.steps):
        revision = Revision.objects.upcoming(step.kind, step.key)
        if problem := _problem(step, revision):
            raise Invalid(f"steps.{i}", f"The {kinds.named(step.kind).label} {step.key!r} {problem}")


def references(content: WorkflowContent) -> list[Reference]:
    return [reference_to(i, step) for i, step in enumerate(content.steps)]


def render(content: WorkflowContent) -> list[Fact]:
    steps = [_described(step) for step in content.steps]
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
    if unknown := set(step.parameters) - set(parameters_of(revision)):
        return f"has no parameter {min(unknown)!r}."
    return None


def _described(step: WorkflowStep) -> str:
    revision = Revision.objects.upcoming(step.kind, step.key)
    lines = [f"{kinds.named(step.kind).label} {step.key}" + (f": “{revision.title}”" if revision else "")]
    if step.parameters:
        lines.append("Fixed: " + "; ".join(f"{label(name)} = {spelt(v)}" for name, v in step.parameters.items()))
    if free := [label(name) for name in parameters_of(revision) if name not in step.parameters]:
        lines.append(f"From the question: {', '.join(free)}")
    return "\n".join(lines)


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
