"""Whether two values agree, and whether they can be compared. Nothing is converted or estimated."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from kb.briefs.figures import Figure, Sort, find_figures
from kb.language.text import plain

_VAGUE = {"from": "a starting figure", "up to": "an upper limit", "about": "an estimate", "range": "a range"}


def figure_of(value: str) -> Figure | None:
    found = find_figures(value)
    return found[0] if len(found) == 1 else None


def agree(one: str, other: str) -> bool:
    first, second = figure_of(one), figure_of(other)
    if first is None or second is None or "range" in (first.qualifier, second.qualifier):
        return plain(one) == plain(other)
    same_tax = first.tax == second.tax or not (first.tax and second.tax)
    return same_tax and _meaning(first) == _meaning(second)


def _meaning(figure: Figure) -> tuple[object, ...]:
    unit = figure.unit if figure.amount else ""
    return figure.amount, unit, figure.qualifier, figure.per, figure.period, figure.conditional


def obstacles(values: Mapping[str, str]) -> Iterator[str]:
    """Why these subjects' values cannot be set against each other."""
    figures = {name: figure for name, value in values.items() if (figure := figure_of(value))}
    for name, value in values.items():
        if name not in figures:
            yield f"{name} has no single figure"
        elif figures[name].qualifier:
            yield f"“{value}” for {name} is {_VAGUE[figures[name].qualifier]}"
        elif figures[name].conditional:
            yield f"the figure for {name} holds only on conditions"
    # Nothing is nothing, in any currency and for any period.
    some = {name: each for name, each in figures.items() if each.amount}
    sides = {
        "periods": {name: f"each {each.period}" if each.period else "no period" for name, each in some.items()},
        "units": {name: each.unit for name, each in some.items()},
        "quantities": {name: f"per {each.per}" if each.per else "in all" for name, each in some.items()},
        "tax terms": {name: each.tax or "not stated" for name, each in some.items()},
    }
    for what, side in sides.items():
        if len(set(side.values())) > 1:
            yield f"the {what} differ ({', '.join(f'{said} for {name}' for name, said in side.items())})"


def comparison(values: Mapping[str, str]) -> str:
    """For values with no obstacle between them."""
    figures = {name: figure for name, value in values.items() if (figure := figure_of(value))}
    ordered = sorted(figures, key=lambda name: figures[name].amount)
    ranks = [list(names) for _, names in groupby(ordered, key=lambda name: figures[name].amount)]
    said = [" and ".join(f"{name} ({values[name]})" for name in names) for names in ranks]
    if len(ranks) == 1:
        return f"{said[0]} are the same."
    less = "lower" if figures[ordered[0]].sort == Sort.MONEY else "shorter"
    return f"{said[0]} {'is' if len(ranks[0]) == 1 else 'are'} {less} than {', then '.join(said[1:])}."
