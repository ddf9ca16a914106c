"""Reading for workflows, whose steps a person chose."""

from collections.abc import Mapping, Sequence

from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates.execution import runnable
from kb.sql_templates.filling import Origin
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.completing import Preset, complete, value_from
from kb.sql_templates.reading.reader import reader_for, readers_for
from kb.sql_templates.reading.result import Reading
from kb.sql_templates.reading.sheet import Role
from kb.sql_templates.reading.wording import label


def read_step(scope: Scope, revision: Revision, preset: Mapping[str, Preset], question: str) -> Reading:
    """A step is broken down only on request. Words that are not its values belong to the workflow."""
    reader = reader_for(scope, revision)
    sheet = reader.read(question)
    for name in sheet.pointed:
        del sheet.doubts[name]
    for objection in sheet.objections:
        # These change what a value means, so passing over them would give a wrong figure.
        if objection.key[0] in ("second value", "comparison") or objection.key == ("negation", "of a value"):
            sheet.values = {name: value for name, value in sheet.values.items() if value.period}
            if not preset.keys() >= reader.template.parameters.keys():
                return complete(reader, sheet, ())
    for name, given in preset.items():
        sheet.doubts.pop(name, None)
        if name in reader.template.parameters and (value := value_from(reader, name, given, Origin.WORKFLOW)):
            sheet.values[name] = value
        else:
            sheet.doubts[name] = f"The workflow sets a {label(name)} that its query cannot take. Tell its owner."
    asked = sheet.asked if sheet.says(lexicon.EACH) else set()
    unasked = {output.name for output in reader.vocabulary.groupings} - asked
    dropped = [name for name in reader.template.droppable if name in unasked] if reader.vocabulary.measures else []
    return complete(reader, sheet, dropped, strict=False)


def without_values(scope: Scope, revisions: Sequence[Revision], text: str) -> str:
    """The text without what those templates would take as values, or the preposition that leads to one."""
    cuts: set[int] = set()
    for reader in readers_for(scope, [pair for pair in runnable(scope) if pair[0] in revisions]):
        sheet = reader.read(text)
        refused = {place for objection in sheet.objections for place in objection.places}
        taken = {i for i, role in sheet.roles.items() if role in (Role.VALUE, Role.PERIOD, Role.NUMBER)} - refused
        taken |= {i - 1 for i in taken if sheet.at(i - 1) == "the"}
        taken |= {i + 1 for i in taken if sheet.at(i + 1) == "s" or (sheet.at(i + 1) == "and" and i + 2 in taken)}
        taken |= {i - 1 for i in taken if sheet.at(i - 1) in ("for", "in", "of", "to", "from", "on", "at", "during")}
        for i in taken:
            cuts.update(range(sheet.words[i - 1].end if i - 1 in taken else sheet.words[i].start, sheet.words[i].end))
    rest = " ".join("".join(letter for i, letter in enumerate(text) if i not in cuts).split())
    return rest.replace(" ?", "?").replace(" .", ".").replace(" ,", ",").strip(" ,")
