"""Gives the periods and the column values of a text to a template's parameters."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import pairwise

from kb.sql_templates.filling import Origin, Period, Value
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.dates import Mention
from kb.sql_templates.reading.lookup import Hit, Names, find_typos, find_values
from kb.sql_templates.reading.periods import ALL_TIME, find_periods, spell
from kb.sql_templates.reading.sheet import Role, Sheet
from kb.sql_templates.reading.vocabulary import Meaning
from kb.sql_templates.reading.wording import label, listed
from kb.sql_templates.reading.words import name_words
from kb.sql_templates.template import ParameterType

# The preposition that tells apart two parameters over the same values.
_ENDS = {"origin": "from", "source": "from", "departure": "from", "destination": "to", "arrival": "to", "target": "to"}


# Each template reads the same question.
_periods = lru_cache(maxsize=64)(find_periods)


@dataclass(frozen=True)
class Setting:
    """What a text is read against. Both `names` and `visible` go by parameter."""

    today: date
    fiscal_start: int | None
    names: Mapping[str, Names]
    visible: Callable[[str, Sequence[str]], list[str]]  # those of some values that are in the asker's rows
    day_first: bool | None = None

    def periods(self, text: str) -> list[Mention]:
        return list(_periods(text, self.today, self.fiscal_start, day_first=self.day_first))


def take_periods_and_values(sheet: Sheet, setting: Setting) -> None:
    """The longer reading of a stretch wins: "May Chen" is a person, and "May 2024" a month."""
    hits = [
        (name, hit)
        for name, names in setting.names.items()
        for hit in find_values(names, sheet.text, sheet.words)
        if _is_value(sheet, name, hit)
    ]
    mentions = []
    for mention in setting.periods(sheet.text):
        places = sheet.within(mention.start, mention.end)
        covered = any(
            hit.first <= places.start and places.stop <= hit.end and _beats_period(sheet, places, hit)
            for _, hit in hits
        )
        if not covered and not _is_quantity(sheet, places, setting.today):
            sheet.claim(places, Role.PERIOD)
            mentions.append(mention)
    _assign_values(sheet, setting, hits)
    _assign_periods(sheet, mentions)


def take_typos(sheet: Sheet, setting: Setting) -> None:
    """Only values in the asker's rows are put right, so that a slip reveals nothing."""
    strange = {i for i in sheet.unclaimed() if sheet.at(i) not in lexicon.FILLER}
    strange -= {i for i in strange if sheet.words[i].root in sheet.vocabulary.described}
    taken = {i for i, role in sheet.roles.items() if role != Role.NAME}
    hits = [
        (name, Hit(hit.first, hit.end, tuple(values)))
        for name, names in setting.names.items()
        for hit in find_typos(names, sheet.words, strange, taken)
        if (values := setting.visible(name, hit.values))
    ]
    _assign_values(sheet, setting, hits)
    sheet.names = [named for named in sheet.names if sheet.roles[named.first] == Role.NAME]


def _beats_period(sheet: Sheet, places: range, hit: Hit) -> bool:
    return hit.end - hit.first > len(places) or not sheet.vocabulary.parameters(ParameterType.PERIOD)


def _is_quantity(sheet: Sheet, places: range, today: date) -> bool:
    """In "orders over 2000", 2000 is no year. "Sales over 2024" may mean one, if it is recent."""
    if len(places) > 1 or not sheet.at(places.start).isdigit():
        return False
    if sheet.at(places.stop) in lexicon.CURRENCY:
        return True
    before = sheet.at(places.start - 1)
    if before != "over":
        return before in ("above", "under", "below", "than", "least", "most", "exceeding", "exceeded", "exactly", *"><")
    vocabulary = sheet.vocabulary
    numeric = vocabulary.parameters(ParameterType.INTEGER, ParameterType.NUMBER)
    compares = any(vocabulary.shape.parameters[name].comparisons for name in numeric)
    return compares or not today.year - 10 <= int(sheet.at(places.start)) <= today.year


def _is_value(sheet: Sheet, name: str, hit: Hit) -> bool:
    """A value may also be a word of the template's own, as a team called Sales is."""
    roots = [word.root for word in sheet.words]
    if sheet.at(hit.first).isdigit() and hit.end - hit.first == 1:
        return sheet.at(hit.first - 1) not in lexicon.HIGH | lexicon.LOW | {"over", "under", "than", "above", "below"}
    if hit.inflected and tuple(roots[hit.first : hit.end]) in sheet.vocabulary.phrases:
        return False
    for first in range(max(0, hit.first - 2), hit.first + 1):
        for end in range(hit.end, min(hit.end + 2, len(roots)) + 1):
            meaning = sheet.vocabulary.phrases.get(tuple(roots[first:end]), Meaning())
            if not (meaning.outputs or meaning.parameters or meaning.subject):
                continue
            if end - first > hit.end - hit.first:
                return False
            capital = hit.as_written and sheet.same_clause(hit.first - 1, hit.first)
            return capital or _named_beside(sheet, name, hit) or sheet.at(hit.first - 1) == "in"
    return not (hit.inflected and all(word.text in lexicon.FILLER for word in sheet.words[hit.first : hit.end]))


def _named_beside(sheet: Sheet, name: str, hit: Hit) -> bool:
    beside = [sheet.words[i].root for i in (hit.first - 1, hit.end) if 0 <= i < len(sheet.words)]
    return any(name in sheet.vocabulary.phrases.get((each,), Meaning()).parameters for each in beside)


def _assign_values(sheet: Sheet, setting: Setting, hits: list[tuple[str, Hit]]) -> None:
    stretches: dict[range, dict[str, Hit]] = defaultdict(dict)
    for name, hit in hits:
        stretches[range(hit.first, hit.end)][name] = hit
    chosen = []
    for places in sorted(stretches, key=lambda each: (-len(each), each.start)):
        if all(sheet.roles.get(i, Role.NAME) == Role.NAME for i in places):
            sheet.claim(places, Role.VALUE)
            chosen.append(places)
    for places in sorted(chosen, key=lambda each: (len(stretches[each]), each.start)):
        options = stretches[places]
        names = _owners(sheet, options)
        name = names[0]
        marked = re.match(r"[+#-]*(?![\w-])", sheet.text[sheet.words[places[-1]].end :])
        typed = sheet.text[sheet.words[places.start].start : sheet.words[places[-1]].end] + (
            marked[0] if marked else ""
        )
        values = options[name].values
        if len(values) > 1:
            values = tuple(setting.visible(name, values)) or values[:1]
        if len(names) > 1:
            sheet.doubts[name] = f"Is “{typed}” the {listed([label(each) for each in names], 'or the')}?"
        elif len(values) > 1:
            sheet.doubts[name] = f"Which {label(name)} do you mean by “{typed}”: {listed(values[:5], 'or')}?"
        else:
            _add_value(sheet, name, values[0], typed, places)


def _owners(sheet: Sheet, options: dict[str, Hit]) -> list[str]:
    def after_its_preposition(name: str) -> bool:
        cues = {_ENDS.get(word.text, word.text) for word in name_words(name)}
        return sheet.at(options[name].first - 1) in cues

    names = list(options)
    tests: list[Callable[[str], bool]] = [
        after_its_preposition,
        lambda name: _named_beside(sheet, name, options[name]),
        lambda name: not options[name].inflected,
    ]
    for test in tests:
        names = list(filter(test, names)) or names
    return names


def _add_value(sheet: Sheet, name: str, text: str, typed: str, places: range) -> None:
    earlier = sheet.values.get(name, Value(name=name, origin=Origin.QUESTION))
    if text in earlier.texts:
        return
    # Side by side, two values more likely make one name that the column lacks.
    gap = sheet.text[sheet.words[places.start - 1].end : sheet.words[places.start].start] if places.start else ","
    touching = sheet.roles.get(places.start - 1) == Role.VALUE and gap == " "
    touching = touching and any(sheet.text[: sheet.words[places.start - 1].end].endswith(w) for w in earlier.words)
    if earlier.texts and (touching or not sheet.vocabulary.shape.parameters[name].several):
        sheet.object_to(places, "second value")
    else:
        sheet.values[name] = Value(
            name=name, origin=Origin.QUESTION, words=(*earlier.words, typed), texts=(*earlier.texts, text)
        )


def _assign_periods(sheet: Sheet, mentions: list[Mention]) -> None:
    names = sheet.vocabulary.parameters(ParameterType.PERIOD)
    for places in sheet.phrases(lexicon.ALL_TIME):
        if sheet.free(places):
            sheet.claim(places, Role.HARMLESS)
            if not mentions and len(names) == 1:
                _set_all_time(sheet, names[0], places)
    if len(names) == 1 and len(mentions) > 1:
        mentions = _merged(sheet, mentions)
    waiting = list(names)
    for mention in mentions:
        places = sheet.within(mention.start, mention.end)
        if not waiting:
            sheet.object_to(places, "period")
            continue
        name = _period_owner(sheet, waiting, places)
        waiting.remove(name)
        typed = sheet.text[mention.start : mention.end]
        sheet.yearless = mention.in_year is not None
        if len(mention.choices) == 1:
            sheet.values[name] = Value(name=name, origin=Origin.QUESTION, words=(typed,), period=mention.choices[0])
        elif mention.choices:
            sheet.doubts[name] = f"Does “{typed}” mean {listed([spell(each) for each in mention.choices[:4]], 'or')}?"
        else:
            sheet.doubts[name] = f"“{typed}” is not a date or a period that exists. Which period do you mean?"


def _set_all_time(sheet: Sheet, name: str, places: range) -> None:
    if sheet.vocabulary.template.parameters[name].optional and not sheet.vocabulary.template.parameters[name].default:
        sheet.cleared.add(name)
    elif sheet.at(places[-1]) != "far":
        sheet.values[name] = Value(name=name, origin=Origin.QUESTION, words=sheet.quote(places), period=ALL_TIME)


def _period_owner(sheet: Sheet, names: list[str], places: range) -> str:
    """The parameter that is named most shortly before the period, or else the first."""
    for word in reversed(sheet.words[max(0, places.start - 4) : places.start]):
        meaning = sheet.vocabulary.phrases.get((word.root,), Meaning())
        if len(owners := [name for name in names if name in meaning.parameters]) == 1:
            return owners[0]
    return names[0]


def joined(periods: Sequence[Period]) -> Period | None:
    """The one period that these make, if each starts where another ends."""
    ordered = sorted(periods, key=lambda period: period.start)
    if not ordered or any(one.end != other.start for one, other in pairwise(ordered)):
        return None
    return Period(start=ordered[0].start, end=ordered[-1].end)


def _merged(sheet: Sheet, mentions: list[Mention]) -> list[Mention]:
    """ "2023 and 2024" is one period if it is to be added up, or if the template shows each part by itself."""
    periods = [mention.choices[0] for mention in mentions if len(mention.choices) == 1]
    gaps = [sheet.within(one.end, other.start) for one, other in pairwise(mentions)]
    in_a_list = all(sheet.at(i) in ("and", "vs", "versus", "in", "with", "to", "compared") for g in gaps for i in g)
    whole = joined(periods)
    if whole is None or len(periods) < len(mentions) or not in_a_list:
        return mentions
    if not sheet.says(lexicon.COMBINING | {"total"}) or sheet.says(lexicon.COMPARING):
        sizes = {"day": (1, 1), "month": (28, 31), "quarter": (90, 92), "year": (365, 366)}
        grains = {
            next((grain for grain, (low, high) in sizes.items() if low <= (p.end - p.start).days <= high), "")
            for p in periods
        }
        shown = [output.name for output in sheet.vocabulary.groupings if {output.grain} == grains]
        if not shown or ("year" in grains and (whole.start.month, whole.start.day) != (1, 1)):
            return mentions
        sheet.asked.update(shown)
    return [Mention(mentions[0].start, mentions[-1].end, (whole,))]
