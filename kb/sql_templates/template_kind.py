"""A SQL template as a kind of item."""

import json

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from kb.accounts.models import Role, User
from kb.errors import Invalid
from kb.jobs.queue import Progress
from kb.matching.index import index_phrasings
from kb.review import kinds
from kb.review.audience import AUDIENCES
from kb.review.kinds import NOT_QUESTIONS, Fact, Kind, Reference
from kb.review.models import Dependency, Revision
from kb.review.references import hidden_from
from kb.sql_templates import values
from kb.sql_templates.checking import check, explained
from kb.sql_templates.database import database_of
from kb.sql_templates.editing.trial import PREVIEWERS
from kb.sql_templates.editing.verdict import verdict_on
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.reading.lexicon import means_all_time
from kb.sql_templates.reading.lookup import index_names, values_called
from kb.sql_templates.reading.periods import find_periods
from kb.sql_templates.reading.words import words_of
from kb.sql_templates.template import Parameter, ParameterType, TemplateContent
from kb.sql_templates.template_form import QUERY, TemplateForm


def validate(key: str, template: TemplateContent) -> None:
    database = database_of(_upcoming_source(template))
    check(template, database.layer, database)


def references(template: TemplateContent) -> list[Reference]:
    """The SQL and the parameters quote the source's tables and columns, so they are as restricted as its key."""
    content = template.model_dump(mode="json")
    return [
        Reference(kinds.SOURCE, template.source, json.dumps([name, content[name]], sort_keys=True), name)
        for name in QUERY
    ]


def render(template: TemplateContent) -> list[Fact]:
    source = references(template)[0]
    return [
        Fact("Questions", "\n".join(template.questions)),
        Fact("Not this question", "\n".join(template.not_questions)),
        Fact("Description", template.description),
        Fact("Data source", template.source, reveals=source),
        Fact("SQL", template.sql, code=True, reveals=source),
        Fact(
            "Parameters", "\n".join(_parameter(*each) for each in sorted(template.parameters.items())), reveals=source
        ),
        Fact("Columns that may be left out", ", ".join(template.droppable), reveals=source),
        Fact("Audience", AUDIENCES[template.audience]),
        Fact("Only for these groups", ", ".join(template.groups)),
    ]


def _parameter(name: str, parameter: Parameter) -> str:
    parts = [
        parameter.type.label.lower() + (f" of {parameter.column}" if parameter.column else ""),
        f"at least {parameter.min}" if parameter.min is not None else "",
        f"at most {parameter.max}" if parameter.max is not None else "",
        f"{parameter.default} unless the question says otherwise" if parameter.default is not None else "",
        "optional" if parameter.optional else "",
        "required" if parameter.required else "",
    ]
    return f"{name}: {', '.join(filter(None, parts))}"


def index(revision: Revision, progress: Progress) -> None:
    template = revision.read(TemplateContent)
    source = _upcoming_source(template)
    Dependency.objects.create(revision=revision, on=source.item)
    for name, parameter in template.parameters.items():
        if parameter.type == ParameterType.VALUE and parameter.column:
            with explained(f"parameters.{name}.column"):
                values.scan(source, parameter.column)
        if isinstance(parameter.default, str) and not _reads_as_one(parameter.default, parameter, source):
            raise Invalid(f"parameters.{name}.default", f"This does not name one {parameter.type}.")
    index_phrasings(revision, template.questions)


def _reads_as_one(default: str, parameter: Parameter, source: Revision) -> bool:
    """A default that the reader cannot make out would stop every question that relies on it."""
    if parameter.type == ParameterType.VALUE and parameter.column:
        column = source.read(SourceContent).column(parameter.column)
        names = index_names(values.known_values(source, parameter.column), column.values if column else {})
        return len(values_called(names, default)) == 1
    mentions = find_periods(default, timezone.localdate(), fiscal_start=1)
    clear = bool(mentions) and all(len(mention.choices) == 1 for mention in mentions)
    return clear or means_all_time(" ".join(word.text for word in words_of(default)))


def recheck(revision: Revision) -> str | None:
    template = revision.read(TemplateContent)
    source = Revision.objects.of(kinds.SOURCE, template.source).live().first()
    if source is None:
        return "Its data source is not published."
    try:
        check(template, source.read(SourceContent))
    except Invalid as error:
        return f"It does not fit the published version of its data source. {error.message}"
    return None


def panel(request: HttpRequest, revision: Revision) -> SafeString:
    viewer, template = request.user, revision.read(TemplateContent)
    if not isinstance(viewer, User) or hidden_from(viewer, references(template)[:1]):
        return SafeString("")
    source = Revision.objects.visible_to(viewer).upcoming(kinds.SOURCE, template.source)
    context = {
        "revision": revision,
        "verdict": source and verdict_on(template, source, plan=False),
        "may_preview": viewer.has_role(*PREVIEWERS),
    }
    return render_to_string("sql_templates/editing/panel.html", context, request)


def _upcoming_source(template: TemplateContent) -> Revision:
    source = Revision.objects.upcoming(kinds.SOURCE, template.source)
    if source is None:
        raise Invalid("source", f"There is no data source {template.source!r} in use.")
    return source


KIND = Kind(
    name=kinds.TEMPLATE,
    label="SQL template",
    plural="SQL templates",
    writers=(Role.ANALYST,),
    schema=TemplateContent,
    form=TemplateForm,
    validate=validate,
    render=render,
    index=index,
    recheck=recheck,
    panel=panel,
    references=references,
    lesson=NOT_QUESTIONS,
)
