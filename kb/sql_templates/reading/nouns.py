"""The names that a word such as "by", "average" or "top" bears on."""

from kb.sql_templates.reading.sheet import Named, Role, Sheet
from kb.sql_templates.shape import Output

BEFORE_A_NAME = frozenset({"the", "of", "our", "a", "an", "s", "their", "its", "each", "individual", "different"})


def outputs_named(sheet: Sheet, named: Named | None, among: tuple[Output, ...] | None = None) -> list[Output]:
    outputs = sheet.vocabulary.shape.outputs if among is None else among
    return [output for output in outputs if named and output.name in named.meaning.outputs]


def noun_after(sheet: Sheet, place: int, *, skip: frozenset[str] = BEFORE_A_NAME) -> list[Named]:
    """The names that make up the noun phrase after a place, past any values in it."""
    names: list[Named] = []
    i = place + 1
    while sheet.same_clause(place, i):
        if named := sheet.named_at(i):
            names.append(named)
            i = named.end
        elif not names and (sheet.at(i) in skip or sheet.roles.get(i) in (Role.VALUE, Role.NUMBER, Role.PERIOD)):
            i += 1
        else:
            break
    return names


def with_names(place: int, names: list[Named]) -> list[int]:
    return [place, *(i for named in names for i in named.places)]
