"""Reading order on a page that is set in columns."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kb.documents.pdf_tables import Word, phrases_of, rows_of

# Where earlier pages had their gutters. A few lines above a figure are too little to find one from.
Gutters = set[float]


def columns_of(words: list[Word], known: Gutters, rules: Sequence[float]) -> list[list[Word]]:
    """Adds the gutters that it finds to `known`. `rules` are the heights of lines drawn across the page."""
    rows = rows_of(words)
    found = _gutter(words, rows)
    if found is not None:
        known.add(found)
    for gutter in [found] if found is not None else sorted(known):
        columns: list[list[Word]] = [[]]
        for band in _bands(rows, gutter, rules):
            left, right = _sides(band, gutter)
            if left and right and not _crosses(band, gutter) and (found is not None or _flows(left, right)):
                columns += [*columns_of(left, known, rules), *columns_of(right, known, rules), []]
            else:
                columns[-1] += band
        if len(columns) > 1:
            return columns
    return [words]


def _gutter(words: list[Word], rows: list[list[Word]]) -> float | None:
    """A gap that few rows cross and that has running text on both sides, unlike a table's."""
    if len(rows) < 10:
        return None
    crossing = Counter(x for row in rows for x in {x for w in row for x in range(int(w["x0"]) - 2, int(w["x1"]) + 3)})
    left, right = min(crossing), max(crossing)
    gutter = min(range(left + (right - left) // 4, right - (right - left) // 4), key=crossing.__getitem__)
    if crossing[gutter] > len(rows) / 4 or not all(map(_is_running_text, _sides(words, gutter))):
        return None
    while gutter < right and crossing[gutter + 1] <= crossing[gutter]:
        gutter += 1  # a column's left edge is the same on every page, while its right edge may be ragged
    return gutter


def _bands(rows: list[list[Word]], gutter: float, rules: Sequence[float]) -> Iterator[list[Word]]:
    """A row that crosses the gutter, or stands under a rule or well below the rest, comes after both columns."""
    band: list[Word] = []
    for row in rows:
        above, top = band[-1]["bottom"] if band else row[0]["top"], row[0]["top"]
        crosses = _crosses(row, gutter)
        if crosses or top - above > 3 * row[0]["height"] or any(above < rule < top for rule in rules):
            yield band
            band = []
        if crosses:
            yield row
        else:
            band += row
    yield band


def _crosses(words: list[Word], gutter: float) -> bool:
    return any(word["x0"] - 2 <= gutter <= word["x1"] + 2 for word in words)


def _sides(words: list[Word], gutter: float) -> tuple[list[Word], list[Word]]:
    return [word for word in words if word["x0"] < gutter], [word for word in words if word["x0"] >= gutter]


def _is_running_text(words: list[Word]) -> bool:
    rows = rows_of(words)
    return len(rows) >= 5 and sum(len(row) >= 4 and row[0]["text"][0].islower() for row in rows) >= len(rows) / 4


def _flows(left: list[Word], right: list[Word]) -> bool:
    sides = [rows_of(left), rows_of(right)]
    unbroken = all(len(phrases_of(row, gap=2)) == 1 for row in sides[0])
    wordy = len(left) >= 3.5 * len(sides[0]) and len(right) >= 3.5 * len(sides[1])
    return unbroken and wordy and any(row[0]["text"][0].islower() for rows in sides for row in rows)
