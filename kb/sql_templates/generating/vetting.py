"""What every candidate goes through, whoever wrote it: the gate, and a reading of its own example questions."""

import re
from dataclasses import dataclass, replace

from django.utils import timezone

from kb.errors import Invalid
from kb.sql_templates import dialects
from kb.sql_templates.checking import check, explained
from kb.sql_templates.database import Database
from kb.sql_templates.editing.double_counting import double_counting
from kb.sql_templates.editing.keys import Keys
from kb.sql_templates.generating.candidates import Candidate
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.reading.accounting import account
from kb.sql_templates.reading.arguments import Setting
from kb.sql_templates.reading.examples import Lesson, apply_lessons, lessons_from
from kb.sql_templates.reading.lookup import index_names
from kb.sql_templates.reading.question import MOST_WORDS, SAME_COST
from kb.sql_templates.reading.sheet import Sheet
from kb.sql_templates.reading.vocabulary import Vocabulary, vocabulary_of
from kb.sql_templates.resolution import resolve
from kb.sql_templates.shape import shape_of
from kb.sql_templates.template import ParameterType, TemplateContent

_PLACEHOLDER = re.compile(r"[{}<>\[\]]|(?<!\w)[:$@][A-Za-z_]")


@dataclass(frozen=True)
class Rival:
    """A template that exists or is already offered, ready to read questions."""

    title: str
    exists: bool
    sql: str  # without its layout
    vocabulary: Vocabulary
    setting: Setting
    lessons: tuple[Lesson, ...]

    def fit(self, question: str, *, taught: bool = True) -> Sheet | None:
        """The reading, if it answers the whole question with nothing more to ask."""
        sheet = account(self.vocabulary, question, self.setting)
        if taught:
            apply_lessons(sheet, self.lessons)
        missing = any(each.required and name not in sheet.values for name, each in self.template.parameters.items())
        return None if missing or sheet.objections or sheet.doubts or sheet.lacks - {"by currency"} else sheet

    @property
    def template(self) -> TemplateContent:
        return self.vocabulary.template


def rival_of(title: str, template: TemplateContent, layer: SourceContent, *, exists: bool) -> Rival:
    """Raises Invalid. It knows only the values that the layer names, so that no candidate causes a scan."""
    with explained("sql"):
        sql = dialects.write(dialects.parse(template.sql, layer.engine), layer.engine)
        vocabulary = vocabulary_of(template, layer, shape_of(template, layer))
    names = {}
    for name in vocabulary.parameters(ParameterType.VALUE):
        column = layer.column(template.parameters[name].column or "")
        named = column.values if column else {}
        names[name] = index_names(tuple(named), named)
    setting = Setting(timezone.localdate(), None, names, lambda _, values: list(values))
    lessons = lessons_from([account(vocabulary, question, setting) for question in template.questions])
    return Rival(title, exists, sql, vocabulary, setting, lessons)


def vet(candidate: Candidate, database: Database, keys: Keys, rivals: list[Rival]) -> Rival:
    """The candidate with only the examples that are read back to it. Raises Invalid with the reason to omit it."""
    layer, template = database.layer, candidate.template
    _pass_the_gate(template, database)
    optional = [place for name, each in template.parameters.items() for place in each.placeholders(name)]
    with explained("sql"):
        repeated = double_counting(template.sql, layer, keys, optional)
    if repeated:
        raise Invalid("sql", repeated[0].message)
    own = rival_of(candidate.title, template, layer, exists=False)
    if twin := next((rival for rival in rivals if rival.sql == own.sql), None):
        raise Invalid("sql", _covered(twin))
    faults = {question: _fault(question, own, layer, rivals, candidate.by_model) for question in template.questions}
    kept = [question for question, fault in faults.items() if fault is None]
    # With most of its examples gone, what is left would mostly compete with other templates.
    if 2 * len(kept) < len(faults):
        raise Invalid("questions", next(filter(None, faults.values())))
    if len(kept) == len(template.questions):
        return own
    return rival_of(candidate.title, template.model_copy(update={"questions": kept}), layer, exists=False)


def _pass_the_gate(template: TemplateContent, database: Database) -> None:
    """Each combination of drops is checked, so the tables that the SQL does not read are set aside first."""
    layer = database.layer
    with explained("sql"):
        read = {name for _, name in resolve(dialects.parse(template.sql, layer.engine), layer).tables}
    read |= {place[0] for each in template.parameters.values() if (place := layer.place(each.column or ""))}
    few = layer.model_copy(update={"tables": {name: layer.tables[name] for name in read}})
    check(template, few, replace(database, layer=few))


def _fault(question: str, own: Rival, layer: SourceContent, rivals: list[Rival], by_model: bool) -> str | None:
    if _PLACEHOLDER.search(question):
        return f"The example “{question}” holds a placeholder."
    # An example teaches its template its own words. The rules have only the layer's, which must do without that.
    sheet = own.fit(question, taught=by_model) if len(question.split()) <= MOST_WORDS else None
    if sheet is None:
        return f"The example “{question}” is not read back to this template."
    for name in sheet.values:
        parameter = own.template.parameters[name]
        place = layer.place(parameter.column or "") if parameter.type == ParameterType.VALUE else None
        if place and layer.tables[place[0]].row_filter:
            return "An example quotes a value from a table with a row filter."
    for rival in rivals:
        other = rival.fit(question)
        if question in rival.template.questions or (other and (rival.exists or other.cost - sheet.cost < SAME_COST)):
            return _covered(rival)
    return None


def _covered(rival: Rival) -> str:
    return f"The {'template' if rival.exists else 'candidate'} “{rival.title}” already answers this."
