"""Reads what a text wants computed: which measures, broken down by what, and ranked which way."""

from kb.language.english import AUXILIARIES
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.lacks import note_lacks
from kb.sql_templates.reading.nouns import BEFORE_A_NAME, noun_after, outputs_named, with_names
from kb.sql_templates.reading.ranking import read_ranking
from kb.sql_templates.reading.sheet import Named, Role, Sheet
from kb.sql_templates.reading.wording import request
from kb.sql_templates.reading.words import name_words, root
from kb.sql_templates.shape import Output
from kb.sql_templates.template import ParameterType

_LEAD_UP = BEFORE_A_NAME | {"by", "per", "it", "that", "them", "down", "show", "include", "for", "any"}
_COSTS = frozenset(map(root, lexicon.COSTS))
_EARNING = frozenset(map(root, lexicon.EARNING))


def read_intent(sheet: Sheet) -> None:
    _leaving_out(sheet)
    _breakdowns(sheet)
    _thresholds(sheet)
    bound = _aggregates(sheet)
    ranks = read_ranking(sheet, bound)
    counted = _counting(sheet, bound)
    _other_names(sheet, bound, counted)
    _money(sheet)
    _several_values(sheet)
    note_lacks(sheet, ranks=ranks)


def _settle(sheet: Sheet, names: list[Named]) -> None:
    sheet.names = [named for named in sheet.names if named not in names]


def _leaving_out(sheet: Sheet) -> None:
    vocabulary = sheet.vocabulary
    for places in sheet.phrases(lexicon.LEAVING_OUT):
        names = noun_after(sheet, places[-1], skip=_LEAD_UP | lexicon.SPLITTING) if sheet.free(places) else []
        between = range(places.stop, names[0].first) if names else range(0)
        if not names or not sheet.free(between):
            continue
        outputs = outputs_named(sheet, names[-1])
        outputs = [output for output in outputs if output.aggregates == ("count",)] or outputs
        # "Customers with no orders" is a condition, though orders may be a column.
        explicit = sheet.at(places.start) not in ("no", "not", "without") or len(places) > 1 or len(between) > 0
        explicit = explicit or sheet.at(names[-1].end) in {"column", "columns"} | lexicon.COUNTING | lexicon.SPLITTING
        aside = not sheet.same_clause(places.start - 1, places.start) and names[-1].end == len(sheet.words)
        explicit = explicit or (aside and places.start > 0 and sheet.at(places.start) != "without")
        if explicit and len(outputs) == 1 and outputs[0].name in vocabulary.template.droppable:
            sheet.unwanted.add(outputs[0].name)
            sheet.claim([*places, *between], Role.OPERATOR)
            if sheet.at(names[-1].end) in {"column", "columns"} | lexicon.COUNTING:
                sheet.claim([names[-1].end], Role.OPERATOR)
            _settle(sheet, names)


def _breakdowns(sheet: Sheet) -> None:
    vocabulary = sheet.vocabulary
    for place in sheet.unclaimed(lexicon.EACH):
        names = noun_after(sheet, place)
        if not names or not sheet.free([place]):
            continue
        if any(sheet.roles.get(i) in (Role.VALUE, Role.NUMBER, Role.PERIOD) for i in range(place, names[0].first)):
            continue
        sheet.claim([place], Role.OPERATOR)
        while names:
            _breakdown(sheet, place, names)
            after = names[-1].end
            names = noun_after(sheet, after) if sheet.at(after) == "and" else []
            names = names if names and outputs_named(sheet, names[-1], vocabulary.groupings) else []
    for named in list(sheet.names):
        if sheet.at(named.first) in lexicon.EVERY_GRAIN and len(named.places) == 1:
            _breakdown(sheet, named.first, [named])


def _breakdown(sheet: Sheet, place: int, names: list[Named]) -> None:
    vocabulary = sheet.vocabulary
    marker = sheet.at(place)
    groupings = [output for named in names for output in outputs_named(sheet, named, vocabulary.groupings)]
    ordering = vocabulary.shape.ordering
    if marker == "by" and ordering and (vocabulary.ranked or sheet.says(lexicon.RANKING | lexicon.SORTING)):
        if ordering.output not in {output.name for output in outputs_named(sheet, names[-1])}:
            sheet.object_to(with_names(place, names), "ranked by")
    elif groupings and (outputs_named(sheet, names[0], vocabulary.groupings) or len(names) > 1):
        if vocabulary.ranked:
            sheet.object_to(with_names(place, names), "ranked within")
        sheet.asked.update(output.name for output in groupings)
        _settle(sheet, [named for named in names if outputs_named(sheet, named, vocabulary.groupings)])
    elif (
        (marker == "by" and ordering and ordering.output in names[-1].meaning.outputs)
        or (
            marker in ("every", "each")
            and not vocabulary.measures
            and not vocabulary.ranked
            and names[-1].meaning.subject
        )
        or (marker == "across" and not names[-1].meaning.parameters)
    ):
        return
    elif marker in ("per", "each") and names[-1].meaning.subject and sheet.says({"average", "avg", "mean"}):
        # An average is per row of what it reads, and per nothing else.
        tables = {column.rpartition(".")[0] for measure in vocabulary.measures for column in measure.columns}
        rows = {word.root for table in tables for word in name_words(table)[-1:]}
        if sheet.words[names[-1].end - 1].root in rows:
            _settle(sheet, names)
        else:
            sheet.object_to(with_names(place, names), "breakdown")
    else:
        sheet.object_to(sorted(set(with_names(place, names))), "breakdown")
        _settle(sheet, names)


def _thresholds(sheet: Sheet) -> None:
    """In "more than 5 orders", orders must be what the SQL compares."""
    for name, places in sheet.thresholds.items():
        compared = sheet.vocabulary.shape.parameters[name].output
        inside = [named for named in sheet.names if named.first in places or named.first == places.stop]
        before = sheet.named_at(places.start - 1)
        if before and outputs_named(sheet, before, sheet.vocabulary.measures) and not before.meaning.subject:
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
        names = noun_after(sheet, place)
        if kind == "sum":
            sheet.combined = True
            pool = [o for named in names[-1:] for o in outputs_named(sheet, named)] or vocabulary.shape.outputs
            if names and names[-1].meaning.subject and not names[-1].meaning.outputs:
                # "Total expenses" is the sum of whatever the template adds up.
                sheet.asked.update(
                    m.name for m in vocabulary.measures if m.aggregates == ("sum",) and _is_called(m, kind)
                )
            if not any(set(o.aggregates) & {"sum", "count"} or "total" in o.name.lower() for o in pool) or (
                not vocabulary.measures and (names or sheet.at(place + 1) in ("of", "value", "amount"))
            ):
                sheet.object_to([place], "total")
            continue
        pool = [o for o in vocabulary.shape.outputs if kind in o.aggregates or _is_called(o, kind)]
        fitting = [o for o in pool if all(o.name in named.meaning.outputs for named in names[-1:])]
        if names and not fitting and names[-1].meaning.subject and not names[-1].meaning.outputs:
            fitting = pool
        if not fitting or sheet.at(place + 1) in lexicon.COUNTING | lexicon.EVERY_GRAIN:
            sheet.object_to(with_names(place, names), "aggregate")
        elif sheet.says({"many"}) and not names:
            sheet.object_to([place], "aggregate")
        elif not names:
            names = [named for named in sheet.names if outputs_named(sheet, named, tuple(fitting))]
        sheet.asked.update(output.name for output in fitting)
        bound.update(names)
    return bound


def _is_called(output: Output, kind: str) -> bool:
    return any(lexicon.AGGREGATES.get(word.text) == kind for word in name_words(output.name))


def _counting(sheet: Sheet, bound: set[Named]) -> bool:
    vocabulary = sheet.vocabulary
    countable = vocabulary.countable
    counted = False
    for place in sheet.unclaimed(lexicon.COUNTING):
        sheet.claim([place], Role.OPERATOR)
        follows = sheet.at(place) == "many" or sheet.at(place + 1) == "of" or sheet.at(place) in ("count", "number")
        names = noun_after(sheet, place) if follows else []
        if not names and (before := sheet.named_at(place - 1)) and sheet.at(place) != "many":
            names = [before]
        if sheet.at(place) == "numbers" and sheet.at(place + 1) != "of":
            continue
        fitting = [measure for measure in countable if any(measure.name in n.meaning.outputs for n in names)]
        rows = [
            n
            for n in names
            if outputs_named(sheet, n, vocabulary.groupings) and not outputs_named(sheet, n, (*fitting,))
        ]
        stored = [o for n in names for o in outputs_named(sheet, n) if not o.aggregates and not n.meaning.subject]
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
            sheet.object_to(with_names(place, names), "count", names[0].meaning.family if names else "rows")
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
        measures = outputs_named(sheet, named, vocabulary.measures)
        others = [output for output in outputs_named(sheet, named) if output not in measures]
        if not (meaning.outputs or meaning.parameters or meaning.subject):
            sheet.object_to(named.places, "word")
        elif before == "all" or (
            before in ("the", "our", "their", "its", "his", "her") and sheet.at(named.first - 2) == "all"
        ):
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
    modifies = named.meaning.subject and any(outputs_named(sheet, n, sheet.vocabulary.measures) for n in neighbours)
    if sheet.says({"list"}) and named.meaning.subject and not sheet.asked:
        # A count of rows is no list of them.
        sheet.object_to(named.places, "listing")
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
    if outputs and outputs[0].grain and before in lexicon.POINTING and sheet.free([named.first - 1]):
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
    if any(word.root in ("make", "bring", "pull", "earn", "generat") for word in sheet.words):
        # Money that comes in is no cost.
        paid = [m for m in paid if _COSTS.isdisjoint(word.root for word in name_words(m.name))]
    places = sheet.unclaimed(lexicon.MONEY)
    if places and vocabulary.money:
        for place in places:
            known = sheet.at(place) not in lexicon.CURRENCY or sheet.words[place].root in vocabulary.currencies
            if known or not vocabulary.currencies:
                sheet.claim([place], Role.OPERATOR)
        sheet.asked.update(measure.name for measure in paid)
    measures = {measure.name for measure in vocabulary.measures}
    verbs = [i for i in sheet.unclaimed() if sheet.words[i].root in _EARNING and i > 0]
    if not sheet.asked & measures and verbs and paid and sheet.says({"much", "what"}) and sheet.says(AUXILIARIES):
        sheet.asked.update(measure.name for measure in paid)
        sheet.cost += 0.2
    elif not sheet.asked & measures and (sheet.says({"much"}) or any(sheet.phrases(lexicon.AMOUNTING))) and sums:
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
        if len(ways) == 1 and not sheet.says({"by", "per"}) and not sheet.unclaimed(lexicon.COMPARING - {"each"}):
            sheet.asked.add(ways[0].name)
            split = True
    if split or sheet.unwanted or len(sheet.asked) > 1:
        sheet.claim([i for i in apart if sheet.free([i])], Role.OPERATOR)
    else:
        for place in apart:
            sheet.object_to([place], "apart")
    sheet.claim(sheet.unclaimed(lexicon.COMBINING), Role.OPERATOR)
