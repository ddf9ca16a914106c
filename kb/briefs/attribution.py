"""Which subject some words are about. Whatever is in doubt supports no claim."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from kb.briefs.figures import find_figures
from kb.briefs.names import Subjects
from kb.documents import blocks
from kb.documents.passages import Passage
from kb.review.scope import as_texts

LOOKS_BACK = 20_000  # characters of the section

_COMPARES = re.compile(
    r"\b(?:respectively|than|unlike|like|versus|vs|compar\w+|instead|alternatives?|against|except|same|match\w*|beats?"
    r"|(?:mov|switch|migrat)\w+|leav(?:e|es|ing)|replac\w+)\b",
    re.IGNORECASE,
)
_WE = re.compile(r"\b(?:[Ww]e|[Oo]urs?)\b")
_SPEAKS_FOR_ITSELF = re.compile(r"Our |We (?:charge|offer|bill|ask)\b")
_HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
_OPENS = re.compile(r"(?:^\W*(?:\d+[.)] )?(?:the )?|[,:] (?:the )?|\b(?:for|of|at|with|by|that) (?:the )?|\()$", re.I)
_STRONG_BREAK = re.compile(r"; |,? (?:while|whereas|but) ")
_WEAK_BREAK = re.compile(r",? and |, ")
_FILLER = re.compile(r"\b(?:for|at|with|it|is|the|charges|asks|quotes|wants|only|just)\b|['’]s|\W", re.IGNORECASE)
_EACH_PERIOD = re.compile(r"\b(?:a|per) (?:day|week|month|quarter|year)\b")
_CONTINUES = re.compile(r"(?:It|Its|They|Their|There|The (?:[\w-]+ )?(?:fee|price|cost|term|subscription|contract))\b")


@dataclass(frozen=True)
class Owner:
    subjects: frozenset[int]  # one, unless there is a doubt; none if it is about somebody else
    basis: str = ""
    doubt: str = ""


def owner_by_name(text: str, passage: Passage, subjects: Subjects) -> Owner:
    """For words that name a subject themselves."""
    mentions = subjects.mentions(text)
    named, home = frozenset(each.subject for each in mentions), _home(passage, subjects)
    if len(named) != 1:
        return Owner(named, doubt="It names more than one subject, and does not keep them apart.")
    if len(home.subjects) == 1 and home.subjects != named:
        return Owner(named | home.subjects, doubt="It names one subject, in a document or section about another.")
    if not all(each.sure for each in mentions):
        return Owner(named, doubt="The name in it may mean something else.")
    if subjects.has_stranger(text):
        return Owner(named, doubt="It also names somebody else.")
    at_home = home.subjects == named and not home.doubt
    if not at_home and (_COMPARES.search(text) or _WE.search(text) or not _OPENS.search(text[: mentions[0].start])):
        return Owner(named, doubt="It names the subject only in passing, or in a comparison.")
    return Owner(named, "It names the subject.")


def owner_by_table(naming: list[str], rest: str, passage: Passage, subjects: Subjects) -> Owner:
    """`naming` is the cell's row and column. In a table that goes by name, those with no subject's are another's."""
    mentions = [each for text in naming for each in subjects.mentions(text)]
    named, home = frozenset(each.subject for each in mentions), _home(passage, subjects)
    if not named:
        return Owner(named)
    if len(everyone := named | subjects.named(rest)) > 1:
        return Owner(everyone, doubt="The cell, its row and its column name more than one subject.")
    if len(home.subjects) == 1 and home.subjects != named:
        return Owner(named, doubt="The table is in a document or section about another subject.")
    if not all(each.sure for each in mentions) or subjects.has_stranger(". ".join([*naming, rest])):
        return Owner(named, doubt="The cell may be about somebody else.")
    return Owner(named, f"The table puts it under “{', '.join(filter(None, naming))}”.")


def owner_by_place(text: str, start: int, passage: Passage, document: str, subjects: Subjects) -> Owner:
    """For words that name no subject: by whoever was named last in their section, and by the headings above."""
    home = _home(passage, subjects)
    if subjects.has_stranger(text):
        return Owner(home.subjects, doubt="It names somebody else.")
    *above, earlier = _HEADING.split(document[max(0, start - LOOKS_BACK) : start])
    # A parser may put "Fees" on the same level as the supplier's name that it belongs under.
    latest = next(filter(None, (subjects.named(each, any_case=True) for each in reversed(above[1::2]))), None)
    if latest and latest != home.subjects and not home.doubt:
        return Owner(latest | home.subjects, doubt="It follows a heading about another subject.")
    if len(home.subjects) == 1 and _SPEAKS_FOR_ITSELF.match(text):
        return home
    for first, last in reversed(blocks.statements(earlier)):
        sentence = earlier[first:last]
        named, stranger = _parties(sentence, subjects)
        if stranger:
            return Owner(named | home.subjects, doubt="It follows words about somebody else.")
        if not named:
            continue
        if len(home.subjects) == 1:
            doubt = "It follows words about another subject."
            return home if named == home.subjects else Owner(named | home.subjects, doubt=doubt)
        follows = not earlier[last:].strip(" ") and _CONTINUES.match(text)
        if follows and not owner_by_name(sentence, passage, subjects).doubt:
            return Owner(named, "The sentence before it names the subject.")
        break
    return home


@lru_cache(maxsize=2048)
def _parties(sentence: str, subjects: Subjects) -> tuple[frozenset[int], bool]:
    """Kept, because each later sentence and cell of a section asks again."""
    return subjects.named(sentence), subjects.has_stranger(sentence, acting=True)


def split_between(text: str, subjects: Subjects) -> list[tuple[int, int, str]]:
    """A clause for each subject that a sentence names, or nothing if it does not come apart cleanly.

    The third member is for a clause such as "and £700 for Bravo": the words that it takes from the first clause.
    """
    mentions = subjects.mentions(text)
    if len({each.subject for each in mentions}) < 2 or _COMPARES.search(text):
        return []
    edges = [0]
    for one, other in pairwise(mentions):
        if one.subject != other.subject:
            weak = list(_WEAK_BREAK.finditer(text, one.end, other.start))
            breaks = list(_STRONG_BREAK.finditer(text, one.end, other.start))
            breaks = breaks or [each for each in weak if each.end() == other.start] or weak
            if len(breaks) != 1:
                return []
            edges += breaks[0].span()
    spans = list(zip(edges[::2], [*edges[1::2], len(text)], strict=True))
    clauses = [text[start:end] for start, end in spans]
    if not all(map(find_figures, clauses)):
        return []
    shared = _bare(clauses[0], subjects) if len(find_figures(clauses[0])) == 1 else ""
    elliptical = [not _FILLER.sub("", _bare(clause, subjects)) for clause in clauses]
    return [(*span, shared if short else "") for span, short in zip(spans, elliptical, strict=True)]


def _bare(clause: str, subjects: Subjects) -> str:
    """Without its names and figures. "No set-up fee" is a figure too, but its words are the ones to share."""
    spans = [(each.start, each.end) for each in subjects.mentions(clause)]
    spans += [(each.start, each.end) for each in find_figures(clause) if each.unit]
    for start, end in sorted(spans, reverse=True):
        clause = clause[:start] + clause[end:]
    return " ".join(_EACH_PERIOD.sub("", clause).split())


def _home(passage: Passage, subjects: Subjects) -> Owner:
    """By the nearest heading that names anybody, or else the title, or else the metadata."""
    details = ", ".join(text for held in passage.metadata.values() for text in as_texts(held))
    places = [("heading", each) for each in reversed(passage.headings)]
    doubt = ""
    for what, text in [*places, ("title", passage.title), ("metadata", details)]:
        mentions = subjects.mentions(text, any_case=True)
        named = frozenset(each.subject for each in mentions)
        if subjects.has_stranger(text, title=True) or _COMPARES.search(text) or not all(m.sure for m in mentions):
            doubt = f"The {what} above it may be about somebody else."
        if len(named) == 1:
            return Owner(named, f"The {what} “{text}” names the subject.", doubt)
        if named:
            return Owner(named, doubt=f"The {what} above it names more than one subject.")
    return Owner(subjects.everyone, doubt="Nothing near it says who it is about.")
