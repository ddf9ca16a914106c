"""A message as the questions that it asks, each made to stand alone."""

import re
from dataclasses import dataclass, replace

from kb.language.clauses import Clause, clauses, has_substance, opens_question
from kb.language.codes import find_codes
from kb.language.english import DETERMINERS, PREPOSITIONS
from kb.matching.shelf import Shelf
from kb.planner.follow_ups import fragment_of, leans_back, points_back, topic_of, with_fragment, with_subject
from kb.planner.series import series_in, tail_of

_AND = re.compile(r",? (?:and|plus|as well as|&) ", re.IGNORECASE)
_BETWEEN_CODES = re.compile(r",? (?:(?:and|&) )?(?:(?:the|an?) )?", re.IGNORECASE)
_SHARED_ENDING = re.compile(rf" (?:{'|'.join(sorted(PREPOSITIONS))}) ", re.IGNORECASE)
_WISH = re.compile(r"(?:i|we) (?:want|need|would like) to (?!know|see|check|find|ask)[^?]*\.$", re.IGNORECASE)
_BARE_QUESTION = re.compile(r"(?:what|how|who|where) (?:do|should|can) (?:i|we)\b.*\?", re.IGNORECASE)
MOST_WAYS = 3
FEW_WORDS = 4


@dataclass(frozen=True)
class Ask:
    words: str  # as the asker wrote them, with the context around them
    # The question as it would stand alone, the likeliest first.
    readings: tuple[str, ...]
    # Whether it means nothing without the question before it, as "and in 2024?" does.
    fragment: bool = False
    # Whether it keeps the values of the question before it, as "and how many were cancelled?" does.
    leans: bool = False
    # The question before it, if it may be about the same thing and nothing says what that is.
    after: str = ""
    # The same, for a question that may as well stand alone: "how big can the teams be?".
    perhaps_after: str = ""

    @property
    def standing_alone(self) -> str:
        """The one reading to search documents with."""
        return f"{self.after} {self.readings[0]}".strip()


def understand(message: str, previous: str, shelf: Shelf) -> list[Ask]:
    """`previous` is the conversation's last question, standing alone, or empty."""
    found = _with_bare_questions(clauses(message))
    # "I want to move house. How much notice do I give?" asks one thing, and says why.
    if any(clause.asks and not _WISH.match(clause.text) for clause in found):
        found = [replace(each, asks=False) if _WISH.match(each.text) else each for each in found]
    if sum(clause.asks for clause in found) == 1:
        return [read(message, previous, shelf)]
    asks: list[Ask] = []
    last = max(i for i, clause in enumerate(found) if clause.asks)
    context: list[str] = []
    for i, clause in enumerate(found):
        if clause.asks:
            # Context may hold a condition, so it stays with the question after it, or else with the last.
            after = [each.text for each in found[i + 1 :]] if i == last else []
            asks.append(read(". ".join([*context, clause.text, *after]), previous, shelf, continues=bool(asks)))
            previous, context = asks[-1].readings[0], []
        elif has_substance(clause.text):
            context.append(clause.text.rstrip("."))
    return asks


def _with_bare_questions(found: list[Clause]) -> list[Clause]:
    """In "I lost my key, what do I do?", the question has all its substance in the statement before it."""
    joined: list[Clause] = []
    for clause in found:
        bare = not clause.asks and _BARE_QUESTION.fullmatch(clause.text)
        if bare and joined and not joined[-1].asks and has_substance(joined[-1].text):
            clause = Clause(f"{joined.pop().text.rstrip('.')}, {clause.text}", asks=True)
        joined.append(clause)
    return joined


def read(words: str, previous: str, shelf: Shelf, *, continues: bool = False) -> Ask:
    if not previous:
        return Ask(words, (words,))
    leans = leans_back(words, continues=continues)
    if fragment := fragment_of(words, shelf):
        return Ask(words, with_fragment(previous, fragment, shelf), fragment=True, leans=leans)
    readings = with_subject(words, previous, shelf, continues=continues)
    if len(words.split()) <= 2 and words.endswith("?") and not opens_question(words):
        readings = (*with_fragment(previous, words.rstrip("?"), shelf)[:1], *readings)
    # A pronoun that no rewriting has replaced, in a question with too few words to say what it is about.
    terms = shelf.terms(words)
    topic = topic_of(previous, shelf) if sum(term.counts for term in terms) <= FEW_WORDS else ""
    if points_back(readings[0]):
        return Ask(words, readings, leans=leans, after=topic)
    named = any(term.name or term.exact for term in terms if term.counts)
    return Ask(words, readings, leans=leans, perhaps_after="" if named else topic)


def conjuncts(question: str, shelf: Shelf) -> list[list[Ask]]:
    """Ways to read one question as several that share their words: "the weight of the A-1 and the B-2"."""
    if each := _one_for_each_code(question, shelf):
        return [[Ask(text, (text,)) for text in each]]
    ways = []
    for match in list(_AND.finditer(question))[:MOST_WAYS]:
        left, right = re.sub(r"\bboth ", "", question[: match.start()]), question[match.end() :]
        if not (has_substance(left) and has_substance(right)):
            continue
        ways.append([Ask(left, _left_readings(left, right)), _right_ask(left, right, shelf)])
    return ways


def listed(question: str, shelf: Shelf) -> list[Ask]:
    """A question for each thing in a list of things asked for, or nothing if it is no such list."""
    series = series_in(question)
    if series is None or _one_for_each_code(question, shelf):
        return []
    first, *others = series.things
    asks = [Ask(first, (f"{series.lead}{first}?",))]
    for before, thing in zip(series.things, others, strict=False):
        previous = asks[-1].readings[0]
        ask = replace(read(f"{series.lead}{thing}?", previous, shelf, continues=True), words=thing)
        determiner = thing.split()[0].lower()
        if not tail_of(thing) and f" {determiner} " in tail_of(first) and len(thing.split()) <= FEW_WORDS:
            # "The limit for the north, the south and the east" asks one thing of each.
            ask = Ask(thing, (*with_fragment(asks[0].readings[0], thing, shelf), *ask.readings), fragment=True)
        elif determiner in ("its", "their") or (determiner == "the" and tail_of(before) and not tail_of(thing)):
            ask = replace(ask, leans=True)
        asks.append(ask)
    return asks


def _one_for_each_code(question: str, shelf: Shelf) -> list[str]:
    codes = find_codes(question, shelf.prefixes)
    run = codes[:1]
    for code in codes[1:]:
        between = question[run[-1].end : code.start]
        if between.strip() and _BETWEEN_CODES.fullmatch(between):
            run.append(code)
        elif len(run) == 1:
            run = [code]
    if len(run) < 2 or not _AND.search(question[run[0].end : run[-1].start]):
        return []
    before = re.sub(r"\bboth ", "", question[: run[0].start], flags=re.IGNORECASE)
    return [before + question[code.start : code.end] + question[run[-1].end :] for code in run]


def _left_readings(left: str, right: str) -> tuple[str, ...]:
    """In "min and max load of the A-1", the left side borrows the end of the right."""
    endings = []
    if shared := _SHARED_ENDING.search(right):
        endings.append(right[shared.start() :])
    first, _, rest = re.sub(r"^(?:to|the|then) ", "", right).partition(" ")
    if rest and first.lower() not in DETERMINERS | PREPOSITIONS:
        endings.append(f" {rest}")
    if opens_question(right) or right.lower().startswith("also "):
        return (left,)
    longer = [left + ending for ending in dict.fromkeys(endings)]
    return (*longer, left) if _SHARED_ENDING.search(left) or not longer else tuple(longer)


def _right_ask(left: str, right: str, shelf: Shelf) -> Ask:
    alone = with_subject(right, left, shelf, continues=True)
    if opens_question(right) or len(right.split()) > 4:
        return Ask(right, alone)
    return Ask(right, (*with_fragment(left, right, shelf), *alone), fragment=True)
