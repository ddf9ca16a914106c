"""A fact that a brief needs: what sort of value it has, and the words that speak of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kb.briefs.figures import Figure, Sort, around, find_figures
from kb.documents.keywords import terms

_MONEY = re.compile(r"\b(?:fee|price|pricing|cost|charge|deposit|rent|premium)s?\b", re.IGNORECASE)
_DURATION = re.compile(r"\b(?:term|period|length|duration|time|notice)\b", re.IGNORECASE)
_EMPTY = set(terms("fee price pricing cost charge period length duration time contract minimum initial"))
# Sums and lengths of time that stand near the one that is wanted.
_ASIDES = set(terms("late penalty extra additional optional discount credit refund cancel terminate notice renew save"))
_DENIED = re.compile(r"\b(?:not|never|no longer|previously|formerly|used to|was|were|would|last year)\b|n['’]t\b", re.I)
_DIFFERENCE = re.compile(r" (?:less|more|lower|higher|cheaper|dearer|longer|shorter|off|below|above)\b")
_LINK = r"(?: (?:of|is|are|costs?|will be|starts? at)|:)(?: (?:from|about|up to|at least|only|just))? $"
_FOR_THE_WHOLE = re.compile(
    rf"(?:\b(?:service|licen[cs]e|platform|plan|software|price|fee)s?(?:: Price)?{_LINK}| charges? $)", re.IGNORECASE
)


@dataclass(frozen=True)
class Usual:
    """A fact that papers name in several ways."""

    asked: str
    written: str
    searched: str
    periodic: bool | None = None


_USUAL = (
    Usual(
        r"(?:set[- ]?up|one[- ]off|up-?front)",
        r"set(?:ting)?[- ]?up|onboarding|installation|implementation|activation|one[- ](?:off|time)|up-?front",
        "onboarding installation one-off charge",
        periodic=False,
    ),
    Usual(
        r"(?:recurring|ongoing|running|subscription)",
        r"recurring|ongoing|subscription"
        r"|(?:monthly|quarterly|annual|yearly)"
        r"(?= (?:\w+(?<!s) )?(?:fee|price|cost|charge|rate|licen[cs]e)s?\b| ?[:(]|$)",
        "subscription price per month per year",
        periodic=True,
    ),
    Usual(
        r"(?:term|contract (?:length|duration))",
        r"term|contract (?:length|period|duration)|commitment"
        r"|(?:contract|agreement)(?= (?:runs|lasts|is for)\b)|(?:(?<=month )|(?<=year ))(?:contract|agreement)",
        "contract length commitment months years",
    ),
)


class Fact:
    def __init__(self, names: Sequence[str]) -> None:
        self.name, self.names = names[0], names
        said = " ".join(names)
        self.sort = Sort.MONEY if _MONEY.search(said) else Sort.DURATION if _DURATION.search(said) else Sort.TEXT
        self._usual = next((each for each in _USUAL if self._is(each)), None)
        self._asides = _ASIDES - set(terms(said))

    def _is(self, usual: Usual) -> bool:
        rest, found = re.subn(rf"\b{usual.asked}\b", "", self.name, flags=re.IGNORECASE)
        return bool(found) and set(terms(rest)) <= _EMPTY

    @property
    def other_words(self) -> str:
        """For the follow-up search."""
        return " ".join([*self.names, self._usual.searched if self._usual else ""]).strip()

    def called(self, text: str) -> str:
        """What the text calls this fact, or nothing if it does not speak of it."""
        if self._usual and (found := re.search(rf"\b(?:{self._usual.written})\b", text, re.IGNORECASE)):
            return f"{found[0].lower()} fee" if self.sort == Sort.MONEY else found[0].lower()
        present = set(terms(text))
        for name in self.names[bool(self._usual) :]:
            needed = set(terms(name))
            if needed and ((needed - _EMPTY) or needed) <= present:
                return name.lower()
        return ""

    def is_partly_named_in(self, text: str) -> bool:
        present = set(terms(text))
        return any(2 * len(needed & present) >= len(needed) > 0 for needed in map(set, map(terms, self.names)))

    def is_implied_by(self, figure: Figure) -> bool:
        """A sum for each month may be a recurring fee, whatever it is called."""
        return bool(self._usual and self._usual.periodic and figure.period)

    def is_stated_outright(self, figure: Figure, text: str, label: str) -> bool:
        """As in "a set-up fee of £500", or "the service costs £30 a month"."""
        before = around(text, figure)[0] or f"{label}: "
        if self.is_implied_by(figure) and _FOR_THE_WHOLE.search(before):
            return True
        named = re.search(rf"((?:[\w-]+ ){{0,2}})([\w-]+){_LINK}", before)
        return bool(named and self.called(named[1] + named[2]) and (self.called(named[2]) or _MONEY.match(named[2])))

    def figures(self, text: str, label: str) -> list[Figure]:
        """Those that could be its value. Where a sentence has several, only one whose own clause speaks of the fact."""
        found = [each for each in find_figures(text, label) if each.sort == self.sort]
        fitting = []
        for figure in found:
            before, after = around(text, figure)
            clause = f"{label}: {before}{text[figure.start : figure.end]}{after}"
            aside = self._asides & set(terms(clause)) and (self._usual or not self.called(clause))
            relative = _DIFFERENCE.match(after) or before.endswith(" by ")
            if aside or relative or _DENIED.search(before) or self._is_another(figure, clause):
                continue
            if len(found) == 1 or self.called(clause) or self.is_implied_by(figure):
                fitting.append(figure)
        return fitting

    def is_denied_in(self, text: str) -> bool:
        return bool(_DENIED.search(text))

    def _is_another(self, figure: Figure, clause: str) -> bool:
        if self._usual is None or self._usual.periodic is None:
            return False
        if self._usual.periodic:
            return not figure.period and bool(re.search(rf"\b(?:{_USUAL[0].written})\b", clause, re.IGNORECASE))
        return bool(figure.period)
