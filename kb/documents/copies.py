"""Passages that say the same count once. Passages that are variants of one rule must not be picked from at random."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from kb.documents.filters import particular_values
from kb.documents.keywords import terms
from kb.documents.passages import Passage

# In the reranker's logits: a passage this far below the best is no variant of it.
VARIANT_WINDOW = 4.0
SAME_MATTER = 0.5  # the share of the shorter passage's terms that the other has too
_TYPOGRAPHY = str.maketrans("’‘“”‐‑–—−", "''\"\"-----")
_YEAR = re.compile(r"(?:19|20)\d\d")
_FILE_ENDING = re.compile(r"\.[a-z]{2,8}$")


def without_copies(question: str, passages: Iterable[Passage]) -> list[Passage]:
    """Of each set of copies, the one with the most authority and then the latest date, in the place of the first."""
    asked = set(terms(question))
    kept: list[Passage] = []
    places: dict[str, list[int]] = defaultdict(list)
    for passage in passages:
        alike = places[_wording(passage)]
        place = next((place for place in alike if _same_subject(kept[place], passage, asked)), None)
        if place is None:
            alike.append(len(kept))
            kept.append(passage)
        else:
            kept[place] = min(kept[place], passage, key=_standing)
    return kept


def _wording(passage: Passage) -> str:
    said = f"{passage.description} {passage.table_header} {passage.text}"
    return " ".join(said.casefold().translate(_TYPOGRAPHY).split()).rstrip(".")


def _standing(passage: Passage) -> tuple[int, int]:
    return passage.authority.rank, -(passage.effective or date.min).toordinal()


def _same_subject(one: Passage, other: Passage, asked: set[str]) -> bool:
    """In doubt they differ: a copy that stays costs a place in the list, and a passage that goes may be the answer."""
    unsaid = asked - set(terms(one.text))
    first, second = (set(terms(" ".join([each.title, *each.headings]))) for each in (one, other))
    if first & unsaid != second & unsaid:
        return False
    first, second = (_names([_FILE_ENDING.sub("", each.title)]) for each in (one, other))
    # "Kettle manual" and "Urn manual" name two things of a kind. "Handbook" and "Team wiki" are only two places.
    if first & second and _each_has_its_own(first, second):
        return False
    first, second = (_names([each.title, *each.headings]) for each in (one, other))
    if _each_has_its_own(*({name for name in names if re.search(r"\d", name)} for names in (first, second))):
        return False
    return not _each_has_its_own(*(_names(_below_the_title(each)) for each in (one, other)))


def _below_the_title(passage: Passage) -> tuple[str, ...]:
    repeats_title = passage.headings and _names(passage.headings[:1]) == _names([passage.title])
    return passage.headings[1:] if repeats_title else passage.headings


def _names(texts: Iterable[str]) -> set[str]:
    """A year tells editions apart, and not things. A single capital does, as in "Plan A"."""
    text = " / ".join(texts)
    letters = {letter.lower() for letter in re.findall(r"(?<=\w )[A-Z]\b", text)}
    return {term for term in terms(text) if not _YEAR.fullmatch(term)} | letters


def _each_has_its_own(first: set[str], second: set[str]) -> bool:
    return bool(first - second and second - first)


def ambiguous_field(passages: Sequence[Passage]) -> tuple[str, tuple[str, ...]] | None:
    """The field and its values, if the best passage has a variant for another region, product or the like.

    `passages` are reranked, best first.
    """
    if not passages:
        return None
    best = passages[0]
    rivals = [each for each in passages[1:] if _is_variant(best, each)]
    # Where several fields differ, one whose value is in the title is what the documents themselves go by.
    title = set(terms(best.title))
    for name in sorted(best.metadata, key=lambda name: title.isdisjoint(_value_terms(best, name))):
        if not (own := particular_values(best.metadata, name)):
            continue
        values = dict(own)
        for rival in rivals:
            theirs = particular_values(rival.metadata, name)
            # A year or a version number, on documents of different dates, marks editions, and the later prevails.
            editions = rival.effective != best.effective and not any(map(str.isalpha, "".join([*own, *theirs])))
            if own.keys().isdisjoint(theirs) and not editions:
                values |= theirs
        if len(values) > len(own):
            return name, tuple(sorted(values.values()))
    return None


def _is_variant(best: Passage, rival: Passage) -> bool:
    if rival.authority != best.authority or rival.score < best.score - VARIANT_WINDOW:
        return False
    if _wording(rival) == _wording(best):
        return False
    values = {term for each in (best, rival) for name in each.metadata for term in _value_terms(each, name)}
    if _names([best.title]) - values == _names([rival.title]) - values:
        return True
    first, second = (set(terms(f"{each.section} {each.text}")) - values for each in (best, rival))
    return len(first & second) >= SAME_MATTER * min(len(first), len(second))


def _value_terms(passage: Passage, name: str) -> set[str]:
    return set(terms(" / ".join(particular_values(passage.metadata, name).values())))
