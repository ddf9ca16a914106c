"""The model's check of verbs that no name in the template explains.

"How many guests did we host?" asks what "did we have" asks, and "did we evict" does not. The entailment model compares
the two wordings, both ways. Unsure is no.
"""

from dataclasses import dataclass
from functools import lru_cache

from kb.language.english import DETERMINERS, PREPOSITIONS
from kb.language.inference import entail
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.reader import Reader
from kb.sql_templates.reading.sheet import Role, Sheet
from kb.sql_templates.reading.words import root, words_of

SURE = 0.9  # for a verb that is not known
LIKELY = 0.5  # for one that is mostly harmless
MOST_STAND_INS = 3

_LIGHT = frozenset(map(root, lexicon.LIGHT_VERBS - lexicon.EARNING - {"have", "get", "do", "see", "come", "go"}))
_NO_VERBS = (lexicon.FILLER - lexicon.LIGHT_VERBS) | lexicon.ADVICE
_DO, _HAVE, _BE = {"do", "does", "did"}, {"have", "has", "had"}, {"was", "were"}
_AFTER_A_VERB = PREPOSITIONS | lexicon.PARTICLES | {"us", "so", "overall", "altogether"}


@dataclass(frozen=True)
class _Verb:
    places: range  # with its particle
    auxiliary: str


def read_with_verbs(reader: Reader, text: str) -> Sheet:
    """Where an unknown verb is all that stands in the way, reads the text with a known verb that means the same."""
    sheet = reader.read(text)
    if not sheet.objections and not sheet.lacks:
        _doubt_light_verbs(reader, sheet)
        return sheet
    if not sheet.objections or any(objection.key[0] != "word" for objection in sheet.objections):
        return sheet
    unknown = sorted(place for objection in sheet.objections for place in objection.places)
    verb = _verb_at(sheet, unknown[0])
    if verb is None or unknown[-1] not in verb.places:
        return sheet
    # A name or a listed value of the layer, such as the status "paid", means something whatever the model thinks.
    if sheet.roles[unknown[0]] == Role.NAME or sheet.words[unknown[0]].root in sheet.vocabulary.codes:
        return sheet
    start, end = _span(sheet, verb)
    for stand_in in _stand_ins(reader, verb):
        again = reader.read(text[:start] + stand_in + text[end:])
        if again.objections or again.lacks or _verb_is_the_measure(again):
            continue
        if _likeness(*_wordings(sheet, verb, stand_in)) >= SURE:
            again.cost += 0.5
            again.notes.append(f"The entailment model reads “{text[start:end]}” as “{stand_in}”.")
            return again
    return sheet


def _verb_is_the_measure(sheet: Sheet) -> bool:
    """With no amount named, "how much did we pledge?" asks for money, and so not for hours or a count."""
    vocabulary = sheet.vocabulary
    named = {output for each in sheet.names for output in each.meaning.outputs}
    amounts = vocabulary.money | {
        m.name for m in vocabulary.measures if m.name in named and "count" not in m.aggregates
    }
    return sheet.says({"much"}) and sheet.asked.isdisjoint(amounts)


def _doubt_light_verbs(reader: Reader, sheet: Sheet) -> None:
    """A verb that is mostly harmless can still narrow the rows, as "need" does in "how many did we need?"."""
    approved = {word.root for question in reader.template.questions for word in words_of(question)}
    for place in sheet.unclaimed():
        verb = _verb_at(sheet, place) if sheet.words[place].root in _LIGHT - approved else None
        if verb and not any(_likeness(*_wordings(sheet, verb, each)) >= LIKELY for each in _stand_ins(reader, verb)):
            sheet.object_to([place], "word")


def _span(sheet: Sheet, verb: _Verb) -> tuple[int, int]:
    return sheet.words[verb.places[0]].start, sheet.words[verb.places[-1]].end


def _wordings(sheet: Sheet, verb: _Verb, stand_in: str) -> tuple[str, str]:
    """The verb's clause with the stand-in, and as it was typed."""
    start, end = _span(sheet, verb)
    clause = [word for word in sheet.words if word.clause == sheet.words[verb.places[0]].clause]
    before, after = sheet.text[clause[0].start : start], sheet.text[end : clause[-1].end]
    return f"{before}{stand_in}{after}?", f"{before}{sheet.text[start:end]}{after}?"


def _verb_at(sheet: Sheet, place: int) -> _Verb | None:
    word = sheet.words[place]
    if not word.typed.isalpha() or not word.typed.islower() or word.text in _NO_VERBS:
        return None
    earlier = [sheet.at(i) for i in range(place) if sheet.same_clause(i, place)]
    following = sheet.at(place + 1) if sheet.same_clause(place, place + 1) else ""
    stranded = sheet.at(place + 2) in PREPOSITIONS | {"", "last", "this"}
    particle = following in lexicon.PARTICLES and (following != "in" or stranded)
    places = range(place, place + 1 + particle)
    ends = not following or following in _AFTER_A_VERB or sheet.roles.get(place + 1) == Role.PERIOD
    if not earlier or not (ends or (earlier[-1] == "we" and following in DETERMINERS)):
        return None
    if earlier[-1] in _BE and word.text.endswith(("ed", "en", "t")):
        return _Verb(places, "be")
    if earlier[-1] != "we" and sheet.roles.get(place - 1) not in (Role.VALUE, Role.NAME):
        return None
    auxiliary = next((each for each in reversed(earlier) if each in _DO | _HAVE), None)
    return _Verb(places, "do" if auxiliary in _DO else "have") if auxiliary else None


def _stand_ins(reader: Reader, verb: _Verb) -> list[str]:
    """The emptiest verbs, then those that the template's examples use in the same form."""
    empty = {"do": ["have", "make"], "have": ["had", "made"], "be": ["there"]}[verb.auxiliary]
    own = []
    for example in map(reader.read, reader.template.questions):
        for place, word in enumerate(example.words):
            named = example.roles.get(place) not in (Role.VALUE, Role.PERIOD, Role.NUMBER)
            if named and (found := _verb_at(example, place)) and found.auxiliary == verb.auxiliary:
                own.append(word.text)
    return list(dict.fromkeys([*own[:1], *empty]))[:MOST_STAND_INS]


@lru_cache(maxsize=256)
def _likeness(known: str, asked: str) -> float:
    return float(entail([(known, asked), (asked, known)])[:, 0].min())
