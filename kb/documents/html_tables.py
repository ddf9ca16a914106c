"""Tables that are written in HTML, as Markdown allows."""

from html.parser import HTMLParser

from kb.documents.formats.grids import Budget

WIDEST_SPAN = 100


class _Cells(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.places: dict[tuple[int, int], int] = {}  # row and column -> index in texts
        self.row = -1
        self.column = 0
        self.budget = Budget()
        self.has_header = True
        self.in_cell = False
        self.caption = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.row, self.column = self.row + 1, 0
        elif tag in ("td", "th"):
            self.row = max(self.row, 0)
            if self.row == 0:
                self.has_header = tag == "th"
            while (self.row, self.column) in self.places:
                self.column += 1
            down, across = (_span(dict(attrs).get(name)) for name in ("rowspan", "colspan"))
            self.budget.spend(cells=down * across)
            self.places |= {
                (self.row + i, self.column + j): len(self.texts) for i in range(down) for j in range(across)
            }
            self.texts.append("")
            self.in_cell = True
        elif tag in ("br", "p", "div", "li"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self.in_cell = False

    def handle_data(self, data: str) -> None:
        if self.in_cell:
            self.texts[-1] += data
        else:
            self.caption += data


def _span(given: str | None) -> int:
    return min(max(int(given[:4]), 1), WIDEST_SPAN) if given and given.isdecimal() else 1


def read_table(markup: str) -> tuple[str, list[list[str]]]:
    """The text outside the cells, and the rows. The first row is the header, which is blank if there is none."""
    cells = _Cells()
    cells.feed(markup)
    cells.close()
    width = max((column + 1 for _, column in cells.places), default=0)
    Budget().spend(width * (cells.row + 1), sum(len(cells.texts[i]) for i in cells.places.values()))
    rows = [
        [cells.texts[cells.places[row, column]] if (row, column) in cells.places else "" for column in range(width)]
        for row in range(cells.row + 1 if width else 0)
    ]
    return cells.caption, rows if cells.has_header else [[""] * width, *rows]
