"""Word accounting: each word is used by the plan, explained by the template, harmless, or objected to."""

import re
from bisect import bisect
from itertools import groupby

from kb.language.clauses import opens_question
from kb.language.english import DETERMINERS, PREPOSITIONS
from kb.sql_templates.reading import lexicon
from kb.sql_templates.reading.arguments import Setting, take_periods_and_values, take_typos
from kb.sql_templates.reading.intent import read_intent
from kb.sql_templates.reading.lookup import find_values
from kb.sql_templates.reading.quantities import take_numbers
from kb.sql_templates.reading.sheet import Named, Role, Sheet
from kb.sql_templates.reading.vocabulary import Vocabulary
from kb.sql_templates.reading.words import Word, root, words_of
from kb.sql_templates.template import ParameterType

LONGEST_PHRASE = 4  # in words

_LIGHT = frozenset(map(root, lexicon.LIGHT_VERBS))
_BEFORE_A_NOUN = (DETERMINERS - {"that", "this"}) | (PREPOSITIONS - {"to"}) | {"many", "much", "most", "which", "what"}
_OCCASION = (
    r"(?:meeting|presentation|deck|slides?|review|report|call|audit|newsletter|board|boss|manager|update|planning"
    r"|pack|briefing|offsite|stand-?up)"
)
# Who wants the answer and what for.
_CONTEXT = re.compile(
    rf"\bfor (?:the|my|our|an?) (?:\w+ )?{_OCCASION}\b"
    r"|^\W*(?:\w+ ){1,3}(?:wants?|needs?|would like|is asking|(?:has )?asked)(?: me)?(?: to (?:see|know)| for)?\b"
    r"|\b(?:i'?m|i am|we'?re|we are) (?:preparing|putting together|writing|working on|doing|building) [^,.;:?!-]*"
    rf"|\b(?:i have|i'?ve got|we have) (?:an?|the) (?:\w+ )?{_OCCASION}\b[^,.;:?!-]*",
    re.IGNORECASE,
)

# A clause by itself that is about the asker's day, and so not about the rows.
_ERRAND = re.compile(
    r"\b(?:meeting|presentation|deck|slides?|(?:board|budget) (?:pack|paper)|offsite|stand ?up|deadline|boss|briefing"
    r"|ceo|cfo|coo|auditors?|hurry|rush|urgent(?:ly)?$|prepping|preparing|putting together|curious|apologies|sorry"
    r"|(?:call|review|report|budget) (?:is |s )?(?:in|at|due|with|tomorrow|today|later)"
    r"|due (?:at|by|in|today|tomorrow))\b"
)
_WHEN_NEEDED = re.compile(
    r"\b(?:in \w+ (?:minutes?|mins?|hours?)|(?:at|by) (?:noon|midday|\d\d?(?::\d\d)? ?(?:am|pm)?\b)|tomorrow|today"
    r"|this (?:morning|afternoon|evening)|(?:on|by) (?:mon|tues|wednes|thurs|fri)day|next week)",
    re.IGNORECASE,
)
_OFFICE = frozenset(map(root, lexicon.OFFICE))
_NARROWING = lexicon.NEGATIONS | {"only", "just", "about", "regarding", "focus", "focusing", "specifically", "those"}


def account(vocabulary: Vocabulary, text: str, setting: Setting) -> Sheet:
    sheet = Sheet(vocabulary, text, words_of(text))
    for places in sheet.phrases(lexicon.IDIOMS):
        sheet.claim(places, Role.HARMLESS)
    for places in sheet.phrases("(?:names|titles) only|(?:just|only) the (?:names|titles)"):
        sheet.claim(places, Role.HARMLESS)
        sheet.bare = True
    for places in sheet.phrases(rf"(?:one|a) (?:{'|'.join(lexicon.GRAINS)}) at a time"):
        sheet.claim([places[0], *places[2:]], Role.HARMLESS)
    _take_orders(sheet)
    _take_errands(sheet, setting)
    take_periods_and_values(sheet, setting)
    take_numbers(sheet)
    _take_names(sheet)
    take_typos(sheet, setting)
    _take_context(sheet)
    read_intent(sheet)
    _take_the_rest(sheet)
    return sheet


def _take_orders(sheet: Sheet) -> None:
    """ "Cancel the orders" is a command, even where cancellations are a figure."""
    for place in sheet.unclaimed(lexicon.WRITING - {"add", "drop", "remove", "update"}):
        if _orders_a_change(sheet, place) and sheet.at(place + 1) in (DETERMINERS | {"all"}) - {"that", "this"}:
            sheet.object_to([place], "write")


def _take_errands(sheet: Sheet, setting: Setting) -> None:
    """ "Board call in ten minutes" sets no limit of ten. A clause that could narrow the rows is left to be read."""
    joints = [places.start for places in sheet.phrases("(?:and|so) (?:i|we|can|could)")]
    for _, group in groupby(range(len(sheet.words)), lambda i: (sheet.words[i].clause, bisect(joints, i))):
        places = list(group)
        words = [sheet.words[i] for i in places]
        text = sheet.text[words[0].start : words[-1].end]
        line = " ".join(word.text for word in words)
        if len(words) == len(sheet.words) or not _ERRAND.search(line) or opens_question(text):
            continue
        rest = words_of(_WHEN_NEEDED.sub(" ", text))
        if not _may_narrow(sheet, setting, _WHEN_NEEDED.sub(" ", text), rest):
            sheet.claim(places, Role.HARMLESS)


def _may_narrow(sheet: Sheet, setting: Setting, text: str, words: list[Word]) -> bool:
    """Beside its errand, a clause may hold everyday words only: any other could be a value or a condition."""
    if setting.periods(text) or any(any(find_values(names, text, words)) for names in setting.names.values()):
        return True
    return any(
        word.text in _NARROWING
        or not (word.text in lexicon.FILLER or word.root in _LIGHT or word.root in _OFFICE)
        or (word.root not in _LIGHT and word.text not in lexicon.FILLER and _is_used(sheet, word.root))
        for word in words
    )


def _take_names(sheet: Sheet) -> None:
    phrases = sheet.vocabulary.phrases
    roots = [word.root for word in sheet.words]
    for length in range(LONGEST_PHRASE, 0, -1):
        for first in range(len(roots) - length + 1):
            places = range(first, first + length)
            meaning = phrases.get(tuple(roots[first : first + length]))
            if meaning is None or not sheet.free(places) or not sheet.same_clause(first, places[-1]):
                continue
            used = meaning.outputs or meaning.parameters or meaning.subject
            if length == 1 and _is_general(sheet, first, used=bool(used)):
                continue
            # A phrase that the template does not use must not hide two names that it does.
            if not used and length > 1 and all(_is_used(sheet, roots[i]) for i in places):
                continue
            sheet.claim(places, Role.NAME)
            sheet.names.append(Named(first, places.stop, meaning))
    sheet.names.sort(key=lambda named: named.first)


def _is_used(sheet: Sheet, each: str) -> bool:
    meaning = sheet.vocabulary.phrases.get((each,))
    return meaning is not None and bool(meaning.outputs or meaning.parameters)


def _is_general(sheet: Sheet, place: int, *, used: bool) -> bool:
    """Whether a word that names a column stands here in its everyday sense, as "total" and "take" mostly do."""
    word = sheet.words[place]
    if word.text in lexicon.AGGREGATES or word.text in lexicon.COUNTING:
        return True
    if word.root in _LIGHT and not word.text.endswith("ings"):
        return _is_verb(sheet, place) and not (used and word.text.endswith("s"))
    return not used and word.text in lexicon.FILLER and sheet.at(place - 1) not in lexicon.EACH


def _is_verb(sheet: Sheet, place: int) -> bool:
    return not (sheet.same_clause(place - 1, place) and sheet.at(place - 1) in _BEFORE_A_NOUN - {"each"})


def _take_context(sheet: Sheet) -> None:
    """Context is harmless only while it holds no value, no name from the layer and no negation."""
    for match in _CONTEXT.finditer(sheet.text.replace("’", "'")):
        places = sheet.within(*match.span())
        restricts = any(sheet.at(i) in lexicon.NEGATIONS | {"only"} for i in places)
        if not restricts and all(sheet.roles.get(i, Role.HARMLESS) == Role.HARMLESS for i in places):
            sheet.claim(places, Role.HARMLESS)


def _take_the_rest(sheet: Sheet) -> None:
    for place in sheet.unclaimed():
        word = sheet.words[place]
        if word.text in lexicon.NEGATIONS:
            governed = [sheet.roles.get(i) for i in range(place + 1, place + 4)]
            sheet.object_to([place], "negation", "of a value" if Role.VALUE in governed else "not")
        elif _orders_a_change(sheet, place):
            sheet.object_to([place], "write")
        elif word.text in lexicon.MYSELF or _is_about_the_asker(sheet, place):
            sheet.object_to([place], "word", "i")
        elif word.text in ("they", "he", "she") and not sheet.values.keys() & _value_parameters(sheet):
            if not any(output.name in sheet.asked for output in sheet.vocabulary.groupings):
                sheet.object_to([place], "pronoun")
        elif word.text in lexicon.ADVICE or _looks_like_a_value(sheet, place):
            sheet.object_to([place], "word")
        elif (
            (word.text in ("or", "between", "over", "under") and _joins_harmlessly(sheet, place))
            or word.text in lexicon.FILLER
            or (word.root in _LIGHT and _is_verb(sheet, place))
        ):
            continue
        elif word.root in sheet.vocabulary.described and not _is_proper(sheet, place):
            sheet.cost += 0.3
        else:
            sheet.object_to([place], "word")


def _value_parameters(sheet: Sheet) -> set[str]:
    return set(sheet.vocabulary.parameters(ParameterType.VALUE))


def _looks_like_a_value(sheet: Sheet, place: int) -> bool:
    """An everyday word may stand for a value of a column that this template lacks: the US, IT, big orders."""
    word, before = sheet.words[place], sheet.at(place - 1)
    if word.text in ("big", "large"):
        return before != "how"
    if word.text in ("us", "it", "u") and before in ("the", "in"):
        return True
    if word.text not in lexicon.FILLER or len(word.typed) < 2 or word.text == "ok" or sheet.text.isupper():
        return False
    return word.typed.isupper() or (_is_proper(sheet, place) and not sheet.text.istitle())


def _is_proper(sheet: Sheet, place: int) -> bool:
    return sheet.words[place].typed[0].isupper() and sheet.same_clause(place - 1, place) and not sheet.text.isupper()


def _orders_a_change(sheet: Sheet, place: int) -> bool:
    opens = not sheet.same_clause(place - 1, place) or sheet.at(place - 1) in ("please", "you", "and", "then", "to")
    return sheet.at(place) in lexicon.WRITING and opens


def _is_about_the_asker(sheet: Sheet, place: int) -> bool:
    """ "Did I" narrows the rows to the asker's own, where "can I see" does not."""
    return sheet.at(place) == "i" and sheet.at(place - 1) in ("do", "did", "have", "am", "was", "will", "had")


def _joins_harmlessly(sheet: Sheet, place: int) -> bool:
    following = next((i for i in range(place + 1, len(sheet.words)) if sheet.at(i) not in ("the", "in")), place)
    if sheet.at(place) == "or":
        # The SQL joins different parameters with AND, so "or" may only list the values of one.
        typed = sheet.text[sheet.words[following].start :]
        return any(typed.startswith(words) for value in sheet.values.values() for words in value.words[1:])
    return sheet.roles.get(following) in (Role.PERIOD, Role.VALUE, Role.HARMLESS) or sheet.at(following) == "all"
