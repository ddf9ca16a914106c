"""Whether a chat model's rewriting still asks what the asker asked. Plain code, and it trusts the model in nothing."""

import re
from collections import Counter
from collections.abc import Sequence

from kb.language.clauses import core_and_context, opens_question
from kb.language.english import (
    AUXILIARIES,
    CONDITIONS,
    COURTESIES,
    MONTHS,
    NEGATIONS,
    PREPOSITIONS,
    QUESTION_WORDS,
    WEEKDAYS,
)
from kb.matching.shelf import Shelf
from kb.matching.terms import Sort, Term
from kb.planner.follow_ups import points_back

JOINT = re.compile(r"[,;\n]|[.?!](?=\s+\S)|&|\b(?:and|plus|also|as well as)\b", re.IGNORECASE)
# A whole question with more to it than this does not lean on the one before, unless it points there.
FEW_TERMS = 2

_AND = re.compile(r"&|\b(?:and|plus|as well as)\b", re.IGNORECASE)
_LEAD = re.compile(r"(?:[\s,;.?!&]|\b(?:and|plus|also|as well as)\b)*", re.IGNORECASE)
_AGAIN = re.compile(
    r"^(?:(?:ok|okay|thanks|great|and|now|so|please|(?:can|could|would) you)\b[\s,.!]*)*"
    r"(?:(?:do|run|try|repeat|redo) (?:the same(?: thing)?|that|this|it)(?: again)?|(?:what|how) about"
    r"|(?:the )?same (?:question|thing|again)|(?:the )?same(?= (?:for|with|but)\b))\b"
    r"|\b(?:instead|this time|as well|too)(?=[\s?.!]*$)",
    re.IGNORECASE,
)
_QUALIFIES = re.compile(
    rf"(?:{'|'.join(sorted(CONDITIONS | NEGATIONS | {'or', 'but', 'only'}))})\b"
    rf"(?! (?:{'|'.join(sorted(AUXILIARIES))})\b)",
    re.IGNORECASE,
)
_ENDING = re.compile(rf"\b(?:{'|'.join(sorted(PREPOSITIONS))})\b.*", re.IGNORECASE | re.DOTALL)
# The only words that may come and go. Other grammar steers a question: "when", "from", "or", "must", "my".
_FREE = COURTESIES | frozenset(
    """a an the of for in on at about am is are was were be do does did has have had s what whats which it its they them
    their that those this one ones there and also plus then so but i we you me us tell give show list""".split()  # noqa: SIM905
)
_TIME = re.compile(
    rf"{'|'.join(sorted(MONTHS | WEEKDAYS))}"
    r"|(?:day|week|month|quarter|year)s?|last|next|today|yesterday|(?:19|20)\d\d|q[1-4]"
)


def fault(message: str, previous: str, parts: Sequence[tuple[str, str]], shelf: Shelf) -> str | None:
    """`parts` has each question's own words in the message, and its rewriting. None if they are faithful."""
    spans = [words.strip(" ,;") for words, _ in parts]
    if why := _bad_split(message, spans, shelf):
        return why
    for i, (words, rewriting) in enumerate(parts):
        before = parts[i - 1][1] if i else previous
        own = _marks(words, shelf)
        leans = _is_fragment(words) or points_back(words)
        short = sum(term.counts for term in own) <= FEW_TERMS
        borrows = len(_marks(rewriting, shelf)) > len(own)
        # In "the price and the weight of the A-1", the first question needs the end of the last.
        after = _end_of_list(spans[i + 1 :]) if i == 0 or not _is_fragment(words) else ""
        ending = _ENDING.search(after) if not _ENDING.search(words) else None
        if ending and not _within(_marks(ending[0], shelf), _marks(rewriting, shelf)):
            return f"It leaves out “{ending[0]}”."
        before = before if leans or (short and borrows and not after) else ""
        context = [before, ending[0] if ending else ""] if before else [after]
        if why := _bad_rewriting(words, rewriting, [term for text in context for term in _marks(text, shelf)], shelf):
            return why
    return None


def _bad_split(message: str, spans: list[str], shelf: Shelf) -> str | None:
    if len(spans) > 1 and core_and_context(message)[1]:
        return "It splits a message with a circumstance that may bear on every part."
    end = 0
    for i, words in enumerate(spans):
        found = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)", re.IGNORECASE).search(message, end)
        if found is None or not any(term.counts for term in _marks(words, shelf)):
            return "It quotes words that are not the asker's, or not in their order."
        if left_out := _marks(message[end : found.start()], shelf):
            return f"It leaves out “{left_out[0].text}”."
        rest = _LEAD.sub("", words, count=1)
        joint = message[max(0, end - 1) : found.end() - len(rest) + 1]
        listed = _AND.search(joint if _ENDING.match(rest) else message[end:])
        if i and (not JOINT.search(joint) or _QUALIFIES.match(rest) or not (listed or opens_question(rest))):
            return "It splits the message where no new question begins."
        end = found.end()
    left_out = _marks(message[end:], shelf)
    return f"It leaves out “{left_out[0].text}”." if left_out else None


def _bad_rewriting(words: str, rewriting: str, context: list[Term], shelf: Shelf) -> str | None:
    """The asker's words stay, in their order. Of the context, only what they take the place of may go."""
    own, written = _marks(words, shelf), _marks(rewriting, shelf)
    borrowed = next((rest for rest in _besides(own, written) if _within(rest, context)), None)
    if borrowed is None:
        return "It adds, drops or moves words that matter."
    kept = {term.key for term in written}
    dropped = [term for term in context if term.key not in kept]
    held = {term.key for term in context}
    brought = _tally([term for term in own if term.key not in held])
    if opens_question(words) and points_back(words) and any(term.exact or term.name for term in borrowed):
        # "How much does it weigh?" keeps the thing, and asks something else of it.
        dropped = [term for term in dropped if _sort(term) != "word" or term.name]
    names = any(term.name or term.key in shelf.names for term in own) or sum(term.counts for term in own) == 1
    limits = brought | Counter(
        time=len(context) * brought["time"],
        asking=len(context) * (not _is_fragment(words) or points_back(words)),
        grammar=brought.total() + len(context) * (not _is_fragment(words)),
    )
    going, standing = _tally(dropped), _tally(context)
    for term in dropped:
        sort = _sort(term)
        # Of two codes or numbers, there is no telling which one is replaced.
        unclear = sort in ("code", "number") and going[sort] < standing[sort]
        if going[sort] > limits[sort] or unclear or (sort == "word" and term.name and not names):
            return f"It leaves out “{term.text}”, and nothing clearly takes its place."
    return None


def _besides(own: list[Term], written: list[Term]) -> list[list[Term]]:
    """What else is written, for each way in which the own words stand in one piece, or around one piece."""
    keys, extra = [term.key for term in own], len(written) - len(own)
    pieces = [(written[i : i + len(own)], written[:i] + written[i + len(own) :]) for i in range(extra + 1)]
    pieces += [(written[:i] + written[i + extra :], written[i : i + extra]) for i in range(len(own)) if extra > 0]
    return [rest for ours, rest in pieces if [term.key for term in ours] == keys]


def _within(some: list[Term], among: list[Term]) -> bool:
    remaining = (term.key for term in among)
    return all(term.key in remaining for term in some)


def _marks(text: str, shelf: Shelf) -> list[Term]:
    terms = shelf.terms(_AGAIN.sub("", _LEAD.sub("", text, count=1)))
    return [term for term in terms if term.counts or term.key not in _FREE]


def _is_fragment(words: str) -> bool:
    return not opens_question(_AGAIN.sub("", _LEAD.sub("", words, count=1)))


def _end_of_list(following: list[str]) -> str:
    last = ""
    for words in following:
        if not _is_fragment(words) or points_back(words):
            break
        last = words
    return last


def _sort(term: Term) -> str:
    if _TIME.fullmatch(term.folded):
        return "time"
    if term.sort is Sort.IDLE:
        return "asking" if term.key in QUESTION_WORDS | {"much", "many"} else "grammar"
    return "word" if term.is_word else str(term.sort.value)


def _tally(terms: list[Term]) -> Counter[str]:
    """A name of several words counts once."""
    ends = {term.end + 1 for term in terms if term.name}
    return Counter(_sort(term) for term in terms if not (term.name and term.start in ends))
