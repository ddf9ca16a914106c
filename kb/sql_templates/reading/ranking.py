"""Reads "top", "lowest" and "most" against the template's ordering."""

from decimal import Decimal

from kb.sql_templates.filling import Origin, Value
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.nouns import BEFORE_A_NAME, noun_after, outputs_named, with_names
from kb.sql_templates.reading.sheet import Named, Role, Sheet
from kb.sql_templates.reading.words import root


def read_ranking(sheet: Sheet, bound: set[Named]) -> bool:
    """Whether the text asks for the end of the scale that the template ranks by."""
    vocabulary, ordering = sheet.vocabulary, sheet.vocabulary.shape.ordering
    ranks = False
    for place in sheet.unclaimed(lexicon.HIGH | lexicon.LOW | lexicon.SUPERLATIVES.keys()):
        word = sheet.at(place)
        sheet.claim([place], Role.OPERATOR)
        direction, scales = lexicon.SCALED.get(lexicon.SUPERLATIVES.get(word, ""), ("", ""))
        high = word in lexicon.HIGH or direction == ">"
        scaled = {o for s in scales.split() if (m := vocabulary.phrases.get((root(s),))) for o in m.outputs}
        names = noun_after(sheet, place, skip=BEFORE_A_NAME | {"single"})
        extremes = [m for m in vocabulary.measures if ("max" if high else "min") in m.aggregates]
        extremes = [m for m in extremes if all(m.name in named.meaning.outputs for named in names[-1:])]
        plural = bool(names) and sheet.at(names[-1].end - 1).endswith("s")
        if extremes and not plural and word not in ("most", "least", "fewest") and (names or word != "top"):
            if scales and not scaled & {m.name for m in extremes}:
                sheet.object_to([place], "rank")
            sheet.asked.update(measure.name for measure in extremes)
            bound.update(names)
        elif vocabulary.ranked and ordering and ordering.descending == high:
            ranks = True
            if scales and ordering.output not in scaled:
                sheet.object_to([place], "rank")
            _ranked_noun(sheet, place, names)
        else:
            sheet.object_to([place], "rank", "high" if high else "low")
    for place in sheet.unclaimed(lexicon.RANKING):
        if ordering and ordering.descending:
            sheet.claim([place], Role.OPERATOR)
            ranks = True
    if ranks:
        _just_one(sheet)
    return ranks or (vocabulary.ranked and any(sheet.at(i - 1) == "number" for i in _limit_places(sheet)))


def _limit_places(sheet: Sheet) -> list[int]:
    compared = {i for places in sheet.thresholds.values() for i in places}
    return [i for i, role in sheet.roles.items() if role == Role.NUMBER and i not in compared]


def _ranked_noun(sheet: Sheet, place: int, names: list[Named]) -> None:
    """What follows "top" or "most" is what the rows are, or what they are ordered by."""
    vocabulary = sheet.vocabulary
    ordered_by = vocabulary.shape.ordering.output if vocabulary.shape.ordering else None
    for named in names[-1:]:
        rows = outputs_named(sheet, named, vocabulary.groupings) or (not vocabulary.measures and named.meaning.subject)
        if sheet.at(place) in ("most", "fewest", "least") and named.first == place + 1:
            rows = False
        if not rows and ordered_by not in named.meaning.outputs:
            sheet.object_to(with_names(place, [named]), "ranked")


def _just_one(sheet: Sheet) -> None:
    """ "Which customer spent the most?" asks for one row."""
    vocabulary = sheet.vocabulary
    limits = [name for name, use in vocabulary.shape.parameters.items() if use.in_limit]
    if len(limits) != 1 or limits[0] in sheet.values or limits[0] in sheet.doubts:
        return
    rows = [
        named
        for named in sheet.names
        if outputs_named(sheet, named, vocabulary.groupings) or (not vocabulary.measures and named.meaning.subject)
    ]
    if not rows and any(sheet.phrases("who (?:is|was|s)")):
        # In "who is the biggest spender?", the measure's name stands for the row.
        rows = [named for named in sheet.names if sheet.at(named.end - 1).endswith("er")]
    last_words = [sheet.at(place) for named in rows for place in named.places]
    plural = any(w in ("people", "children", "men", "women", "staff") or _is_plural(w) for w in last_words)
    plural = plural or sheet.says({"are", "were", "list"} | lexicon.RANKING)
    singular = sheet.says({"which"}) or (
        sheet.says({"what", "who"}) and rows and not sheet.at(rows[-1].end).endswith("s")
    )
    was = sheet.says({"is", "was", "s"}) or (rows and sheet.at(rows[0].first - 1) in ("which", "what"))
    admitted = vocabulary.template.parameters[limits[0]].admits(Decimal(1))
    if not plural and admitted and rows and (single := sheet.unclaimed({"single"})):
        was, singular = True, single[0] < rows[0].first
    if rows and was and singular and admitted and not plural:
        words = sheet.quote(rows[0].places)
        sheet.values[limits[0]] = Value(name=limits[0], origin=Origin.QUESTION, words=words, number=Decimal(1))


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us"))
