"""Reads what a text wants computed: which measures, broken down by what, and ranked which way."""

from decimal import Decimal

from kb.language.english import AUXILIARIES
from kb.sql_templates.filling import Origin, Value
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.sheet import Named, Role, Sheet
from kb.sql_templates.reading.wording import request
from kb.sql_templates.reading.words import name_words, root
from kb.sql_templates.shape import Output
from kb.sql_templates.template import ParameterType

_BETWEEN = frozenset({"the", "of", "our", "a", "an", "s", "their", "its", "each", "individual", "different"})
_LEAD_UP = _BETWEEN | {"by", "per", "it", "that", "them", "down", "show", "include", "for", "any"}


def read_intent(sheet: Sheet) -> None:
    _leaving_out(sheet)
    _breakdowns(sheet)
    _thresholds(sheet)
    bound = _aggregates(sheet)
    ranks = _ranking(sheet, bound)
    counted = _counting(sheet, bound)
    _other_names(sheet, bound, counted)
    _money(sheet)
    _several_values(sheet)
    _lacks(sheet, ranks)


def _outputs(sheet: Sheet, named: Named | None, among: tuple[Output, ...] | None = None) -> list[Output]:
    outputs = sheet.vocabulary.shape.outputs if among is None else among
    return [output for output in outputs if named and output.name in named.meaning.outputs]


def _head(sheet: Sheet, place: int, *, skip: frozenset[str] = _BETWEEN) -> list[Named]:
    """The names that make up the noun phrase after a place, past any values in it."""
    names: list[Named] = []
    i = place + 1
    while sheet.same_clause(place, i):
        if named := sheet.named_at(i):
            names.append(named)
            i = named.end
        elif not names and (sheet.at(i) in skip or sheet.roles.get(i) in (Role.VALUE, Role.NUMBER, Role.PERIOD)):
            i += 1
        else:
            break
    return names


def _settle(sheet: Sheet, names: list[Named]) -> None:
    sheet.names = [named for named in sheet.names if named not in names]


def _span(place: int, names: list[Named]) -> list[int]:
    return [place, *(i for named in names for i in named.places)]


def _leaving_out(sheet: Sheet) -> None:
    vocabulary = sheet.vocabulary
    for places in sheet.phrases(lexicon.LEAVING_OUT):
        names = _head(sheet, places[-1], skip=_LEAD_UP | lexicon.SPLITTING) if sheet.free(places) else []
        between = range(places.stop, names[0].first) if names else range(0)
        if not names or not sheet.free(between):
            continue
        outputs = _outputs(sheet, names[-1])
        outputs = [output for output in outputs if output.aggregates == ("count",)] or outputs
        # "Customers with no orders" is a condition, though orders may be a column.
        explicit = sheet.at(places.start) not in ("no", "not", "without") or len(places) > 1 or len(between) > 0
        explicit = explicit or sheet.at(names[-1].end) in {"column", "columns"} | lexicon.COUNTING | lexicon.SPLITTING
        if explicit and len(outputs) == 1 and outputs[0].name in vocabulary.template.droppable:
            sheet.unwanted.add(outputs[0].name)
            sheet.claim([*places, *between], Role.OPERATOR)
            if sheet.at(names[-1].end) in {"column", "columns"} | lexicon.COUNTING:
                sheet.claim([names[-1].end], Role.OPERATOR)
            _settle(sheet, names)


def _breakdowns(sheet: Sheet) -> None:
    vocabulary = sheet.vocabulary
    for place in sheet.unclaimed(lexicon.EACH):
        names = _head(sheet, place)
        if not names or not sheet.free([place]):
            continue
        if any(sheet.roles.get(i) in (Role.VALUE, Role.NUMBER, Role.PERIOD) for i in range(place, names[0].first)):
            continue
        sheet.claim([place], Role.OPERATOR)
        while names:
            _breakdown(sheet, place, names)
            after = names[-1].end
            names = _head(sheet, after) if sheet.at(after) == "and" else []
            names = names if names and _outputs(sheet, names[-1], vocabulary.groupings) else []
    for named in list(sheet.names):
        if sheet.at(named.first) in lexicon.EVERY_GRAIN and len(named.places) == 1:
            _breakdown(sheet, named.first, [named])


def _breakdown(sheet: Sheet, place: int, names: list[Named]) -> None:
    vocabulary = sheet.vocabulary
    marker = sheet.at(place)
    groupings = [output for named in names for output in _outputs(sheet, named, vocabulary.groupings)]
    ordering = vocabulary.shape.ordering
    if marker == "by" and ordering and (vocabulary.ranked or sheet.says(lexicon.RANKING | lexicon.SORTING)):
        if ordering.output not in {output.name for output in _outputs(sheet, names[-1])}:
            sheet.object_to(_span(place, names), "ranked by")
    elif groupings and (_outputs(sheet, names[0], vocabulary.groupings) or len(names) > 1):
        if vocabulary.ranked:
            sheet.object_to(_span(place, names), "ranked within")
        sheet.asked.update(output.name for output in groupings)
        _settle(sheet, [named for named in names if _outputs(sheet, named, vocabulary.groupings)])
    elif marker == "by" and ordering and ordering.output in names[-1].meaning.outputs:
        return
    elif (
        marker in ("every", "each") and not vocabulary.measures and not vocabulary.ranked and names[-1].meaning.subject
    ):
        return
    elif marker == "across" and not names[-1].meaning.parameters:
        return
    elif marker in ("per", "each") and names[-1].meaning.subject and sheet.says({"average", "avg", "mean"}):
        # An average is per row of what it reads, and per nothing else.
        tables = {column.rpartition(".")[0] for measure in vocabulary.measures for column in measure.columns}
        rows = {word.root for table in tables for word in name_words(table)[-1:]}
        if sheet.words[names[-1].end - 1].root in rows:
            _settle(sheet, names)
        else:
            sheet.object_to(_span(place, names), "breakdown")
    else:
        sheet.object_to(sorted(set(_span(place, names))), "breakdown")
        _settle(sheet, names)


def _thresholds(sheet: Sheet) -> None:
    """In "more than 5 orders", orders must be what the SQL compares."""
    for name, places in sheet.thresholds.items():
        compared = sheet.vocabulary.shape.parameters[name].output
        inside = [named for named in sheet.names if named.first in places or named.first == places.stop]
        before = sheet.named_at(places.start - 1)
        if before and _outputs(sheet, before, sheet.vocabulary.measures) and not before.meaning.subject:
            inside.append(before)
        for named in inside:
            if name not in named.meaning.parameters and compared not in named.meaning.outputs:
                sheet.object_to(sorted({*places, *named.places}), "compared", sheet.words[named.first].root)


def _aggregates(sheet: Sheet) -> set[Named]:
    """Ties "average" and "total" to the measure that follows, and returns the names so tied."""
    vocabulary = sheet.vocabulary
    bound: set[Named] = set()
    for place in sheet.unclaimed(lexicon.AGGREGATES):
        kind = lexicon.AGGREGATES[sheet.at(place)]
        sheet.claim([place], Role.OPERATOR)
        names = _head(sheet, place)
        if kind == "sum":
            sheet.combined = True
            pool = [o for named in names[-1:] for o in _outputs(sheet, named)] or vocabulary.shape.outputs
            if names and names[-1].meaning.subject and not names[-1].meaning.outputs:
                # "Total expenses" is the sum of whatever the template adds up.
                sheet.asked.update(
                    m.name for m in vocabulary.measures if m.aggregates == ("sum",) and _is_called(m, kind)
                )
            if not any(set(o.aggregates) & {"sum", "count"} or "total" in o.name.lower() for o in pool):
                sheet.object_to([place], "total")
            elif not vocabulary.measures and (names or sheet.at(place + 1) in ("of", "value", "amount")):
                sheet.object_to([place], "total")
            continue
        pool = [o for o in vocabulary.shape.outputs if kind in o.aggregates or _is_called(o, kind)]
        fitting = [o for o in pool if all(o.name in named.meaning.outputs for named in names[-1:])]
        if names and not fitting and names[-1].meaning.subject and not names[-1].meaning.outputs:
            fitting = pool
        if not fitting or sheet.at(place + 1) in lexicon.COUNTING | lexicon.EVERY_GRAIN:
            sheet.object_to(_span(place, names), "aggregate")
        elif sheet.says({"many"}) and not names:
            sheet.object_to([place], "aggregate")
        elif not names:
            names = [named for named in sheet.names if _outputs(sheet, named, tuple(fitting))]
        sheet.asked.update(output.name for output in fitting)
        bound.update(names)
    return bound


def _is_called(output: Output, kind: str) -> bool:
    return any(lexicon.AGGREGATES.get(word.text) == kind for word in name_words(output.name))


def _ranking(sheet: Sheet, bound: set[Named]) -> bool:
    """Whether the text asks for the end of the scale that the template ranks by."""
    vocabulary, ordering = sheet.vocabulary, sheet.vocabulary.shape.ordering
    ranks = False
    for place in sheet.unclaimed(lexicon.HIGH | lexicon.LOW | lexicon.SUPERLATIVES.keys()):
        word = sheet.at(place)
        sheet.claim([place], Role.OPERATOR)
        direction, scales = lexicon.SCALED.get(lexicon.SUPERLATIVES.get(word, ""), ("", ""))
        high = word in lexicon.HIGH or direction == ">"
        scaled = {o for s in scales.split() if (m := vocabulary.phrases.get((root(s),))) for o in m.outputs}
        names = _head(sheet, place, skip=_BETWEEN | {"single"})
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
        rows = _outputs(sheet, named, vocabulary.groupings) or (not vocabulary.measures and named.meaning.subject)
        if sheet.at(place) in ("most", "fewest", "least") and named.first == place + 1:
            rows = False
        if not rows and ordered_by not in named.meaning.outputs:
            sheet.object_to(_span(place, [named]), "ranked")


def _just_one(sheet: Sheet) -> None:
    """ "Which customer spent the most?" asks for one row."""
    vocabulary = sheet.vocabulary
    limits = [name for name, use in vocabulary.shape.parameters.items() if use.in_limit]
    if len(limits) != 1 or limits[0] in sheet.values or limits[0] in sheet.doubts:
        return
    rows = [
        named
        for named in sheet.names
        if _outputs(sheet, named, vocabulary.groupings) or (not vocabulary.measures and named.meaning.subject)
    ]
    last_words = [sheet.at(place) for named in rows for place in named.places]
    plural = any(w in ("people", "children", "men", "women", "staff") or _is_plural(w) for w in last_words)
    plural = plural or sheet.says({"are", "were", "list"} | lexicon.RANKING)
    singular = sheet.says({"which", "what", "who"}) and rows and not sheet.at(rows[-1].end).endswith("s")
    was = sheet.says({"is", "was", "s"}) or (rows and sheet.at(rows[0].first - 1) in ("which", "what"))
    if rows and was and (singular or sheet.says({"which"})) and not plural:
        if vocabulary.template.parameters[limits[0]].admits(Decimal(1)):
            words = sheet.quote(rows[0].places)
            sheet.values[limits[0]] = Value(name=limits[0], origin=Origin.QUESTION, words=words, number=Decimal(1))


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us"))


def _counting(sheet: Sheet, bound: set[Named]) -> bool:
    vocabulary = sheet.vocabulary
    countable = vocabulary.countable
    counted = False
    for place in sheet.unclaimed(lexicon.COUNTING):
        sheet.claim([place], Role.OPERATOR)
        follows = sheet.at(place) == "many" or sheet.at(place + 1) == "of" or sheet.at(place) in ("count", "number")
        names = _head(sheet, place) if follows else []
        if not names and (before := sheet.named_at(place - 1)) and sheet.at(place) != "many":
            names = [before]
        if sheet.at(place) == "numbers" and sheet.at(place + 1) != "of":
            continue
        fitting = [measure for measure in countable if any(measure.name in n.meaning.outputs for n in names)]
        rows = [n for n in names if _outputs(sheet, n, vocabulary.groupings) and not _outputs(sheet, n, (*fitting,))]
        stored = [o for n in names for o in _outputs(sheet, n) if not o.aggregates and not n.meaning.subject]
        stored = [o for o in stored if not vocabulary.measures and o.name not in vocabulary.money]
        if fitting and not (rows and rows[0] == names[0] and sheet.at(rows[0].end - 1).endswith("s")):
            sheet.asked.update(measure.name for measure in fitting)
        elif averages := [m for m in vocabulary.measures for n in names if m.name in n.meaning.outputs & sheet.asked]:
            sheet.asked.update(measure.name for measure in averages)
        elif stored and any(_is_quantity(output) for output in stored):
            sheet.asked.update(output.name for output in stored)
        elif not names and countable:
            sheet.asked.update(measure.name for measure in countable)
        else:
            sheet.object_to(_span(place, names), "count", names[0].meaning.family if names else "rows")
            sheet.asked.update(measure.name for measure in countable)
        counted = True
        bound.update(names[:1] if rows and not fitting else [n for n in names if n not in rows])
    return counted


def _is_quantity(output: Output) -> bool:
    return any(word.root in ("quantiti", "count", "unit", "number", "total") for word in name_words(output.name))


def _other_names(sheet: Sheet, bound: set[Named], counted: bool) -> None:
    vocabulary = sheet.vocabulary
    for named in sheet.names:
        meaning = named.meaning
        sheet.cost += 0 if meaning.own else 0.1 if meaning.outputs else 0.3
        if named in bound:
            continue
        before = sheet.at(named.first - 1) if sheet.same_clause(named.first - 1, named.first) else ","
        measures = _outputs(sheet, named, vocabulary.measures)
        others = [output for output in _outputs(sheet, named) if output not in measures]
        if not (meaning.outputs or meaning.parameters or meaning.subject):
            sheet.object_to(named.places, "word")
        elif before == "all" or (before in ("the", "our") and sheet.at(named.first - 2) == "all"):
            cleared = set(meaning.parameters) - sheet.values.keys()
            sheet.cleared |= cleared
            listing = not cleared and not any(output.name in vocabulary.template.droppable for output in others)
            sheet.asked.update(output.name for output in [*measures, *(others if listing else [])])
        elif measures:
            _measure(sheet, named, measures, wanted=not counted or _is_listed(sheet, named, before))
        else:
            _dimension(sheet, named, others, before)


def _is_listed(sheet: Sheet, named: Named, before: str) -> bool:
    """Beside a count, another measure is wanted if it is listed, and not if it is the verb of "did we sell"."""
    return before in ("and", "with", "much", "plus", ",") or sheet.at(named.end) == "and"


def _measure(sheet: Sheet, named: Named, measures: list[Output], *, wanted: bool) -> None:
    if any(measure.name in sheet.asked for measure in measures):
        return
    plain = [measure for measure in measures if not set(measure.aggregates) & {"avg", "max", "min"}]
    if not plain and not named.meaning.subject:
        # A sum is not answered with an average.
        sheet.object_to(named.places, "unqualified", measures[0].name)
        plain = measures[:1]
    neighbours = [sheet.named_at(named.end)] if sheet.same_clause(named.first, named.end) else []
    modifies = named.meaning.subject and any(_outputs(sheet, n, sheet.vocabulary.measures) for n in neighbours)
    if wanted and not modifies:
        sheet.asked.update(measure.name for measure in plain)


def _dimension(sheet: Sheet, named: Named, outputs: list[Output], before: str) -> None:
    vocabulary = sheet.vocabulary
    filters = [name for name in vocabulary.parameters(ParameterType.VALUE) if name in named.meaning.parameters]
    plural = sheet.at(named.end - 1).endswith("s")
    chooses = before in ("which", "what")
    if any(name in sheet.values or name in sheet.doubts for name in filters) and not chooses:
        if not plural or Role.VALUE in (sheet.roles.get(named.first - 1), sheet.roles.get(named.end)):
            return
    elif filters and not plural and before in lexicon.POINTING and not (vocabulary.ranked and outputs):
        sheet.pointed.add(filters[0])
        sheet.doubts[filters[0]] = request(filters[0], vocabulary.template.parameters[filters[0]])
        return
    if outputs and outputs[0].grain and before in lexicon.POINTING:
        sheet.object_to(named.places, "word")
    elif outputs:
        sheet.asked.update(output.name for output in outputs)
    elif chooses and vocabulary.measures and sheet.at(named.end) not in lexicon.COUNTING:
        sheet.object_to(named.places, "breakdown")
    elif filters and not named.meaning.subject and not any(name in sheet.values for name in filters):
        sheet.object_to(named.places, "word")


def _money(sheet: Sheet) -> None:
    """ "How much" and "money" name no column, but pick among them."""
    vocabulary = sheet.vocabulary
    sums = [m for m in vocabulary.measures if "sum" in m.aggregates]
    paid = [m for m in sums if m.name in vocabulary.money]
    places = sheet.unclaimed(lexicon.MONEY)
    if places and vocabulary.money:
        for place in places:
            known = sheet.at(place) not in lexicon.CURRENCY or sheet.words[place].root in vocabulary.currencies
            if known or not vocabulary.currencies:
                sheet.claim([place], Role.OPERATOR)
        sheet.asked.update(measure.name for measure in paid)
    measures = {measure.name for measure in vocabulary.measures}
    verbs = [i for i in sheet.unclaimed() if sheet.words[i].root in ("make", "bring") and i > 0]
    if not sheet.asked & measures and verbs and paid and sheet.says({"much", "what"}) and sheet.says(AUXILIARIES):
        sheet.asked.update(measure.name for measure in paid)
        sheet.cost += 0.2
    elif not sheet.asked & measures and sheet.says({"much"}) and sums:
        sheet.asked.update(measure.name for measure in sums)
        sheet.cost += 0.4


def _several_values(sheet: Sheet) -> None:
    vocabulary = sheet.vocabulary
    sheet.combined = sheet.combined or sheet.says(lexicon.COMBINING)
    apart = sheet.unclaimed(lexicon.COMPARING | lexicon.SPLITTING)
    for name, value in sheet.values.items():
        if len(value.texts) < 2:
            continue
        shown = [output.name for output in vocabulary.shape.outputs if name in vocabulary.filters(output)]
        fixed = [each for each in shown if each not in vocabulary.template.droppable]
        together = sheet.unclaimed(lexicon.COMBINING)
        if apart and shown:
            sheet.asked.update(shown)
        elif comparing := sheet.unclaimed(lexicon.COMPARING):
            sheet.object_to(comparing, "apart")
        elif together and fixed and vocabulary.measures:
            sheet.object_to(together, "together")
    split = any(output.name in sheet.asked for output in vocabulary.groupings)
    if apart and not split and vocabulary.groupings and not sheet.unwanted:
        # "Break it down" says by what only if there is one way.
        ways = [o for o in vocabulary.groupings if not any(name in sheet.values for name in vocabulary.filters(o))]
        if len(ways) == 1 and not sheet.unclaimed(lexicon.COMPARING - {"each"}):
            sheet.asked.add(ways[0].name)
            split = True
    if split or sheet.unwanted or len(sheet.asked) > 1:
        sheet.claim([i for i in apart if sheet.free([i])], Role.OPERATOR)
    else:
        for place in apart:
            sheet.object_to([place], "apart")
    sheet.claim(sheet.unclaimed(lexicon.COMBINING), Role.OPERATOR)


def _lacks(sheet: Sheet, ranks: bool) -> None:
    vocabulary = sheet.vocabulary
    if vocabulary.ranked and not ranks and (vocabulary.shape.limit or 0) < 100:
        sheet.lacks.add("rank")
    if vocabulary.measures:
        if not ranks and not any(measure.name in sheet.asked for measure in vocabulary.measures):
            sheet.lacks.add("measure")
    elif not any(named.meaning.subject or named.meaning.outputs for named in sheet.names) and not sheet.asked:
        sheet.lacks.add("subject")
    fixed = [output for output in vocabulary.groupings if output.name not in vocabulary.template.droppable]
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
