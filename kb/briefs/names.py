"""Who a text names: the brief's subjects, and strangers whose facts could be taken for theirs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kb.language.codes import find_codes
from kb.language.english import FUNCTION_WORDS
from kb.language.spelling import is_word
from kb.language.text import fold

SHORTEST_SHORT_NAME = 4

# Words that business papers write with a capital, and that name nobody.
_PAPERWORK = """ltd limited inc llc plc pty gmbh corp co group price prices pricing list quote quotation proposal
offer order terms term contract agreement schedule fee fees charges cost costs rate rates notes summary overview
renewal draft customer client buyer supplier vendor provider service services support software platform licence
license plan set setup up onboarding installation subscription monthly annual recurring initial minimum total amount
value details item description standard delivery vat gst sla gbp eur usd aud nzd cad pdf docx xlsx january february
march april may june july august september october november december however meanwhile there that let"""
_COMMONPLACE = FUNCTION_WORDS | set(_PAPERWORK.split())
_CAPITALISED = re.compile(r"(?<![\w'’-])[A-ZÀ-Þ][^\W\d_]{2,}")
_ACTS = re.compile(
    r"['’]s\b| (?:charge[sd]|quote[sd]|offer(?:s|ed)|asks|bills|wants|has|costs|requires)\b(?!:| are\b| of\b| apply\b)"
)
_INTRODUCES = re.compile(r"\b(?:from|with|at|by|for|than|unlike|while|whereas|versus|vs\.?) $", re.IGNORECASE)
_RECEIVES = re.compile(r"\b(?:charge[sd]?|bills?|invoices?|quote[sd]?|offers?|to) $", re.IGNORECASE)
_OTHERS = re.compile(
    r"\b(?:competit\w+|rivals?|others|the (?:other|latter|former)|partners?|resellers?|subcontractors?"
    r"|elsewhere|incumbent|(?:market|industry) (?:average|rate|norm)s?"
    r"|(?:other|another|most|many|some|previous|former|current|existing|typical)"
    r" (?:supplier|vendor|provider|firm)s?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Mention:
    subject: int  # its place among the brief's subjects
    start: int
    end: int
    sure: bool  # "Standard" is a plan's name, and "standard" may be only a word


class Subjects:
    """Each subject has one or more names. The first word of a longer name counts too, if no other subject uses it."""

    def __init__(self, names: Sequence[Sequence[str]]) -> None:
        self.names = names
        self._coded = any(find_codes(name) for each in names for name in each)
        words = [{word for name in each for word in _parts(name)} for each in names]
        self._patterns: list[tuple[int, re.Pattern[str], str, bool]] = []
        for number, each in enumerate(names):
            taken = _COMMONPLACE.union(*words[:number], *words[number + 1 :])
            for name in each:
                parts = _parts(name)
                self._patterns.append((number, _pattern(parts), name, True))
                if len(parts) > 1 and len(parts[0]) >= SHORTEST_SHORT_NAME and parts[0] not in taken:
                    self._patterns.append((number, _pattern(parts[:1]), name, False))

    @property
    def everyone(self) -> frozenset[int]:
        return frozenset(range(len(self.names)))

    def mentions(self, text: str, *, any_case: bool = False) -> list[Mention]:
        """In order. Where names overlap, as Acme and Acme Plus do, the longest is meant."""
        folded, found = _folded(text), set()
        for number, pattern, name, whole in self._patterns:
            for match in pattern.finditer(folded):
                cased = any_case or name.islower() or not text[match.start() : match.end()].islower()
                following = re.match(r" ([A-Z]\w*|\d+\b)", text[match.end() :])
                longer = following and following[1].lower() not in _COMMONPLACE and not (whole and any_case)
                if cased or whole or not is_word(match[0]):
                    found.add(Mention(number, *match.span(), cased and not longer))
        ordered = sorted(found, key=lambda each: (each.start, -each.end, each.sure, each.subject))
        kept: list[Mention] = []
        for each in ordered:
            if not kept or each.end > kept[-1].end:
                kept.append(each)
        return kept

    def named(self, text: str, *, any_case: bool = False) -> frozenset[int]:
        return frozenset(each.subject for each in self.mentions(text, any_case=any_case))

    def has_stranger(self, text: str, *, acting: bool = False, title: bool = False) -> bool:
        """Whether somebody else is named. With `acting`, only somebody who charges, offers or owns something."""
        mentions = self.mentions(text, any_case=title)
        for code in find_codes(text) if self._coded else ():
            if not any(each.start <= code.start and code.end <= each.end for each in mentions):
                return True
        for match in _CAPITALISED.finditer(text):
            word, before = fold(match[0]), text[: match.start()]
            # In a title, the word after a subject's name is its product, and the one after "for" is the customer.
            if word in _COMMONPLACE or any(each.start <= match.start() < each.end + 2 * title for each in mentions):
                continue
            if title and before.lower().endswith("for "):
                continue
            if _ACTS.match(text, match.end()) and not word.endswith(("ing", "ion", "ment", "ance")):
                return True
            if not acting and not _RECEIVES.search(before) and (_INTRODUCES.search(before) or not is_word(word)):
                return True
        return bool(_OTHERS.search(text))


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+|[+#]", _folded(name))


def _pattern(parts: list[str]) -> re.Pattern[str]:
    """BC-200 is also BC200, but neither BC-2000 nor BC-200-X."""
    longer_code = r"|[.,-]\d|-[a-z]{1,2}\b" if parts[-1].isdigit() else ""
    return re.compile(r"(?<![^\W_])" + r"[\W_]{0,3}".join(map(re.escape, parts)) + rf"(?![^\W_]|[+#]{longer_code})")


def _folded(text: str) -> str:
    """As long as the text, so that offsets hold."""
    return text.lower() if text.isascii() else "".join(fold(character)[:1] or " " for character in text)
