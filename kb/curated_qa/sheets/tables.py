"""What every kind of file becomes before it is understood: rows of cells that know where they came from."""

from dataclasses import dataclass, field
from datetime import date

MOST_MEGABYTES = 20
MOST_ROWS = 50_000
MOST_ITEMS = 10_000
TOO_LARGE = f"The file is larger than the limit of {MOST_MEGABYTES} MB. Split it."
TOO_MANY_ROWS = f"The file has more rows than the limit of {MOST_ROWS:,}. Split it."


@dataclass(frozen=True, eq=False)
class Cell:
    """A merged cell is one object in several places."""

    text: str
    day: date | None = None  # if the workbook holds it as a date, however it is shown
    flaw: str = ""  # why its text cannot be trusted


BLANK = Cell("")


@dataclass(frozen=True)
class Place:
    number: int
    sheet: str = ""
    unit: str = "row"

    def __str__(self) -> str:
        return f"{self.unit} {self.number}" + (f" of “{self.sheet}”" if self.sheet else "")

    @property
    def label(self) -> str:
        return self.unit.capitalize() + str(self).removeprefix(self.unit)


@dataclass
class Table:
    name: str
    rows: list[tuple[int, list[Cell]]]  # without the empty ones, each with the number that a spreadsheet shows
    delimited: bool = False


@dataclass
class Notes:
    """What was left out or taken for granted. Each is said once, with the places that it concerns."""

    places: dict[str, list[Place]] = field(default_factory=dict)

    def add(self, note: str, place: Place | None = None) -> None:
        self.places.setdefault(note, []).extend([place] if place else [])

    def lines(self) -> list[str]:
        return [f"{note}: {_some(places)}." if places else f"{note}." for note, places in self.places.items()]


def _some(places: list[Place], most: int = 8) -> str:
    return ", ".join(map(str, places[:most])) + (f" and {len(places) - most:,} more" if len(places) > most else "")


def quoted(text: str, most: int = 60) -> str:
    """A user's words in a message: on one line, short, and with nothing that a terminal would obey."""
    text = "".join(each for each in " ".join(text.split())[: most + 1] if each.isprintable())
    return f"“{text[:most]}{'…' * (len(text) > most)}”"
