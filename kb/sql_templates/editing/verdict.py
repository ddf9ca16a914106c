"""What the editor and the reviewer's page say of a template before it runs."""

from dataclasses import dataclass, field

from kb.errors import Invalid
from kb.review.models import Revision
from kb.sql_templates.checking import check
from kb.sql_templates.database import database_of
from kb.sql_templates.editing.advice import advice_for
from kb.sql_templates.editing.double_counting import Finding, double_counting
from kb.sql_templates.editing.keys import keys_of
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.template import TemplateContent


@dataclass(frozen=True)
class Verdict:
    refusal: str = ""
    advice: str = ""
    warnings: list[Finding] = field(default_factory=list)


def verdict_on(template: TemplateContent, source: Revision, *, plan: bool) -> Verdict:
    """With `plan`, the database is asked too, as it is at submission. It reads no row."""
    layer = source.read(SourceContent)
    try:
        check(template, layer, database_of(source) if plan else None)
    except Invalid as error:
        return refusal(error, layer)
    optional = [
        placeholder
        for name, parameter in template.parameters.items()
        if parameter.optional and parameter.default is None
        for placeholder in parameter.placeholders(name)
    ]
    return Verdict(warnings=double_counting(template.sql, layer, keys_of(source), optional))


def refusal(error: Invalid, layer: SourceContent) -> Verdict:
    head, name, *_ = [*error.field.split("."), ""]
    lead = f"Parameter {name}: " if head == "parameters" and name else ""
    return Verdict(lead + error.message, advice_for(error.message, layer))
