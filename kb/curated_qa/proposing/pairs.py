"""A proposed question and answer, and the words that make its question stand alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kb.language.codes import find_codes
from kb.language.english import FUNCTION_WORDS
from kb.language.text import fold, stem

LONGEST_ANSWER = 1500

_FAQ = re.compile(r"\b(?:faqs?|q ?& ?a|(?:frequently asked|common) questions|questions and answers)\b", re.I)
_PAPER = re.compile(r"\b(?:data ?sheet|fact ?sheet)\b", re.I)
_GENERAL = re.compile(
    r"(?:general|overview|introduction|other|miscellaneous|questions|definitions|glossary|models|products|details"
    r"|specifications?|sheet ?\d*|table ?\d*)?",
    re.I,
)
_NUMBERING = re.compile(r"^\d{1,2}(?:(?:\.\d{1,2})+\.?|[.)])\s+")
_POINTS_ELSEWHERE = re.compile(r"\b(?:it|its|this|these|those|they|them|their|above|below)\b|\bthat\?", re.I)


@dataclass(frozen=True)
class Pair:
    questions: tuple[str, ...]
    answer: str
    quote: str


def is_faq(heading: str) -> bool:
    return bool(_FAQ.search(heading))


def unnumbered(heading: str) -> str:
    return _NUMBERING.sub("", heading)


def theme(heading: str) -> str:
    """What a title or a heading is about. It is empty for one such as "FAQ" or "Overview"."""
    words = " ".join(_PAPER.sub("", _FAQ.sub("", unnumbered(heading))).replace("()", "").split()).strip(" :|*-–—")
    words = re.sub(r"^(?:about|on|for) ", "", words)
    return "" if _GENERAL.fullmatch(words) or words.endswith("?") or len(words) > 80 else words


def standing_alone(question: str, title: str, headings: Sequence[str]) -> str | None:
    """Puts before the question each of the title and headings that it leaves unsaid. None if nothing can."""
    themes = list({fold(words): words for each in (title, *headings) if (words := theme(each))}.values())
    points_elsewhere = bool(_POINTS_ELSEWHERE.search(question))
    # BC-200 names a product, where E2 means something only within its document.
    names_a_product = any(len(code.prefix) > 1 and not code.spaced for code in find_codes(question))
    if names_a_product and not points_elsewhere and not any(map(find_codes, themes[1:])):
        return question
    unsaid = [each for each in themes if not _stems(each) <= _stems(question)]
    unsaid = [each for each in unsaid if not any(_stems(each) < _stems(other) for other in unsaid)]
    if unsaid:
        return f"{', '.join(unsaid)}: {question}"
    return None if points_elsewhere and not themes else question


def lowered(words: str) -> str:
    """For the middle of a sentence. Codes, abbreviations and names of several capitalised words stay as they are."""
    first, *others = words.split(" ")
    is_name = not re.fullmatch(r"[A-Z][a-z]*(?:-[a-z]+)*,?", first) or any(
        each.istitle() and each.isalpha() for each in others
    )
    return words if is_name or (len(first) == 1 and not others) else words[0].lower() + words[1:]


def _stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"\w+", fold(text)) if word not in FUNCTION_WORDS}
