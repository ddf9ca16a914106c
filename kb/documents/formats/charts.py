"""Charts and SmartArt in Word and PowerPoint files. A chart is its title and a table of the values that it plots."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from kb.documents.blocks import Block, Shape, tidy
from kb.documents.formats import number_formats
from kb.documents.formats.grids import Budget, cell, table_blocks


def chart_blocks(markup: bytes, budget: Budget, page: int | None = None) -> Iterator[Block]:
    root = _parsed(markup, budget)
    yield Block(Shape.PROSE, _words(root.find("{*}chart/{*}title")), page)
    axis = _words(root.find(".//{*}catAx/{*}title")) or _words(root.find(".//{*}dateAx/{*}title"))
    # Series share a table when they share their categories, which those of a scatter chart seldom do.
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in root.iterfind(".//{*}plotArea/*/{*}ser"):
        labels = _points(series.find("{*}cat")) or _points(series.find("{*}xVal"))
        values = _points(series.find("{*}val")) or _points(series.find("{*}yVal"))
        tables.setdefault(tuple(labels.items()), []).append((_words(series.find("{*}tx")), values))
    for categories, plotted in tables.items():
        columns = [(axis, dict(categories)), *plotted]
        places = sorted({place for _, values in columns for place in values})
        Budget().spend(cells=len(places) * len(columns))
        rows = [[cell(values.get(place, "")) for _, values in columns] for place in places]
        header = [cell(name) for name, _ in columns]
        yield from table_blocks([header, *rows], budget, page, headed=any(name for name, _ in columns))


def diagram_block(markup: bytes, budget: Budget, page: int | None = None) -> Block:
    texts = map(_words, _parsed(markup, budget).iterfind(".//{*}p"))
    return Block(Shape.PROSE, "\n".join(filter(None, texts)), page)


def _parsed(markup: bytes, budget: Budget) -> Any:
    budget.spend(characters=len(markup) // 50)  # one stored chart can be placed any number of times
    return etree.fromstring(markup, etree.XMLParser(resolve_entities=False))


def _words(element: Any) -> str:
    if element is None:
        return ""
    return tidy("".join(each.text or " " for each in element.iter("{*}p", "{*}br", "{*}t", "{*}v")))


def _points(element: Any) -> dict[int, str]:
    if element is None:
        return {}
    points: dict[int, str] = {}
    code = element.findtext(".//{*}formatCode") or "General"
    for point in element.iter("{*}pt"):
        text = point.findtext("{*}v") or ""
        if etree.QName(point.getparent()).localname.startswith("num") and text[-1:].isdecimal():
            text = number_formats.shown(float(text), point.get("formatCode", code))
        points.setdefault(int(point.get("idx")), text)
    # A label of an outer level, such as a year over its quarters, is stored only at its first place.
    for level in element.findall(".//{*}lvl")[1:]:
        outer = {int(point.get("idx")): point.findtext("{*}v") or "" for point in level.iter("{*}pt")}
        label = ""
        for place in sorted(points):
            label = outer.get(place, label)
            points[place] = f"{label} {points[place]}"
    return points
