"""What a template gives that a text does not ask for."""

from kb.sql_templates.reading.sheet import Sheet
from kb.sql_templates.reading.vocabulary import names_people


def note_lacks(sheet: Sheet, *, ranks: bool) -> None:
    vocabulary = sheet.vocabulary
    if vocabulary.ranked and not ranks and (vocabulary.shape.limit or 0) < 100:
        sheet.lacks.add("rank")
    if vocabulary.measures:
        if not ranks and not any(measure.name in sheet.asked for measure in vocabulary.measures):
            sheet.lacks.add("measure")
    elif not any(named.meaning.subject or named.meaning.outputs for named in sheet.names) and not sheet.asked:
        sheet.lacks.add("subject")
    fixed = [output for output in vocabulary.groupings if output.name not in vocabulary.template.droppable]
    if sheet.says({"who", "anyone", "anybody"}) and len(fixed) == 1 and names_people(fixed[0]):
        by_measure = any(measure.name in sheet.asked for measure in vocabulary.measures)
        if by_measure or sheet.thresholds:
            sheet.asked.add(fixed[0].name)
    unasked = [
        output
        for output in fixed
        if output.name not in sheet.asked
        and not any(
            name in sheet.values or name in sheet.doubts or vocabulary.template.parameters[name].required
            for name in vocabulary.filters(output)
        )
    ]
    sheet.lacks.update(f"by {output.name}" for output in unasked)
    if vocabulary.measures and not fixed and not any(output.name in sheet.asked for output in vocabulary.groupings):
        for place in sheet.unclaimed({"who", "whom", "when", "which"}):
            sheet.object_to([place], "word")
