"""A message as clauses: those that ask something, and the context around them."""

import re
from dataclasses import dataclass

from kb.language.english import AUXILIARIES, FUNCTION_WORDS, PLEASANTRIES, PREPOSITIONS, QUESTION_WORDS, REQUESTS
from kb.language.text import fold, sentences

_WH = f"(?:{'|'.join(sorted(QUESTION_WORDS))})"
_AUXILIARY = f"(?:{'|'.join(sorted(AUXILIARIES))})"
_SUBJECT = r"(?:i|we|you|he|she|it|they|there|the|an?|my|our|your|its|their|this|that)"
_INVERTED = rf"(?!(?:have|has|had) (?:the|an?|my|it)\b){_AUXILIARY} (?:{_SUBJECT}\b|(?-i:[A-Z]))"
_OPENING = rf"(?:{_WH}\b|{_INVERTED}|(?:show|list|tell me|give me)\b)"
# After a bare comma, "which" and "when" often open a clause that asks nothing.
_PLAIN_OPENING = rf"(?:(?:what|whats|how)\b|(?:when|where|who|why)(?:['’]s| {_AUXILIARY})\b|{_INVERTED})"
_BREAKS = [
    r"[;:] ",
    r"\n",
    r"\?(?=[^\W\d])",
    rf" [-–—] (?={_OPENING})",
    rf",? (?=(?:and|but|also|plus)(?: also| then)?,? {_OPENING})",
    rf", (?={_PLAIN_OPENING})",
]
_BREAK = re.compile("|".join(_BREAKS), re.IGNORECASE)
_NUMBERING = re.compile(r"(?:^|(?<=\s))\(?([1-9])[).] (?=\D)")
_LEAD_IN = frozenset({"and", "but", "also", "plus", "so", "then", "now", "i", "we"}) | PLEASANTRIES
_GREETING = re.compile(
    r"^(?:(?:hi|hello|hey|hiya|dear|good (?:morning|afternoon|evening|day)|ok(?:ay)?|sorry|please|pls|plz|kindly|thanks"
    r"|(?:just a |a )?quick (?:question|one))\b(?: (?:there|team|all|everyone|folks|guys|sir|madam)\b)?[\s,.!:–—-]*)+",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:[\s,.!–—-]{0,5}\b(?:please|pls|plz|cheers|(?:kind |best )?regards|(?:many )?(?:thanks|thank you|thx)"
    r"(?: a \w+| so much| very much| in advance| \w+)?)){1,3}[\s.!]*+(?=\??$)",
    re.IGNORECASE,
)
# Whoever is said to be asking, and why, comes before the question proper.
_FRAME = re.compile(
    r"(?P<before>.*?)\b(?:"
    r"(?:(?:can|could|would|will) (?:you|u|someone|anyone) (?:please |kindly )?)"
    r"(?:tell me|let me know|confirm|remind me|explain|check)(?: if| whether| of| about)?"
    r"|(?:i(?: would|['’]d| just)? )?(?:like|wants?|wanted|needs?) to know(?: if| whether| about)?"
    r"|(?:i(?: am|['’]m| was)? |is |are )?(?:just )?"
    rf"(?:asking|asks|asked|wondering)(?: if| whether| about|(?= {_WH}\b))"
    r"|(?:do you|does anyone|anyone) know(?: if| whether)?"
    r"|(?:and|so|,) (?:i|we) (?:just )?need(?! to)"
    r") ",
    re.IGNORECASE,
)
_COUNTED_QUESTIONS = re.compile(r"\b(?:two|three|\d|few|couple of) (?:quick |more )?(?:things|questions)\b")
_HAVE = ("have", "has", "had")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Clause:
    text: str
    asks: bool


def clauses(message: str) -> list[Clause]:
    """In the order written. A message in which nothing reads as a question is one clause that asks."""
    found = _numbered(message) or [
        Clause(text, _asks(text)) for start, end in sentences(message) for text in _pieces(message[start:end])
    ]
    return found if any(clause.asks for clause in found) else [Clause(message.strip(), True)]


def core_and_context(message: str) -> tuple[str, str]:
    """The words that ask, and whatever else has substance. Greetings, thanks and "could you tell me" are in neither."""
    core: list[str] = []
    context: list[str] = []
    for clause in clauses(message):
        text = _SIGN_OFF.sub("", _GREETING.sub("", clause.text)) or clause.text
        if not clause.asks:
            context.append(text)
            continue
        frame = _FRAME.match(text)
        if frame and has_substance(text[frame.end() :]):
            context.append(frame["before"] or "")
            text = text[frame.end() :]
        core.append(re.sub(r"^(?:and|but|so|also)\b,? ", "", text, flags=re.IGNORECASE))
    return " ".join(core), " ".join(f"{text.strip(' ,.;-')}." for text in context if has_substance(text))


def opens_question(text: str) -> bool:
    """Whether the text starts as a question or a request does, greetings aside."""
    words = _WORD.findall(fold(text))
    start = next((i for i, word in enumerate(words) if word not in _LEAD_IN), len(words))
    first, second = [*words[start : start + 2], "", ""][:2]
    if first in AUXILIARIES:
        # "I have a dog", "Have a good day" and "Was on hold" state something.
        inverted = second not in PREPOSITIONS | {"t", "been", "a"} or (second == "a" and first not in _HAVE)
        return inverted and not {"i", "we"} & {*words[:start]}
    return first in QUESTION_WORDS | REQUESTS


def has_substance(text: str) -> bool:
    words = _WORD.findall(_COUNTED_QUESTIONS.sub("", fold(text)))
    return any(word not in FUNCTION_WORDS and word not in PLEASANTRIES for word in words)


def _asks(text: str) -> bool:
    return has_substance(text) and (text.rstrip("!\"'”’) ").endswith(("?", "？", "؟")) or opens_question(text))


def _pieces(sentence: str) -> list[str]:
    pieces, start = [], 0
    for match in _BREAK.finditer(sentence):
        before = sentence[start : match.start()]
        # "When and where is it?" is one question, and a line may be wrapped in mid-sentence.
        lone_word = fold(before).rpartition(" ")[2] in QUESTION_WORDS
        wrapped = match[0] == "\n" and not opens_question(sentence[match.end() :])
        if not (lone_word or wrapped):
            pieces.append(before + "?" * (match[0] == "?"))
            start = match.end()
    pieces.append(sentence[start:])
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def _numbered(message: str) -> list[Clause]:
    """A list such as "1) … 2) …", in which every entry asks."""
    marks = list(_NUMBERING.finditer(message))
    if len(marks) < 2 or [int(mark[1]) for mark in marks] != list(range(1, len(marks) + 1)):
        return []
    ends = [mark.start() for mark in marks[1:]] + [len(message)]
    opening = message[: marks[0].start()].strip()
    entries = [Clause(message[mark.end() : end].strip(), True) for mark, end in zip(marks, ends, strict=True)]
    return [Clause(opening, False), *entries] if opening else entries
