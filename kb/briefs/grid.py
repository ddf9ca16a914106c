"""What a brief's claims add up to. It is worked out afresh, so a decision on a claim changes all that rests on it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from kb.briefs.comparing import agree, comparison, obstacles
from kb.briefs.facts import Fact
from kb.briefs.figures import Sort
from kb.briefs.models import Brief, Claim
from kb.documents.content import DocumentContent


@dataclass(frozen=True)
class Cell:
    subject: str
    fact: str
    claims: list[Claim]  # those that stand, in order of precedence
    others: list[Claim]

    @property
    def prevailing(self) -> Claim | None:
        """None too where documents of equal standing disagree."""
        if not self.claims or any(_standing(each) == _standing(self.claims[0]) for each in self.dissenting):
            return None
        return self.claims[0]

    @property
    def dissenting(self) -> list[Claim]:
        return [each for each in self.claims[1:] if not agree(each.value, self.claims[0].value)]

    @property
    def supporting(self) -> list[Claim]:
        return [each for each in self.claims if each not in self.dissenting] if self.prevailing else []


@dataclass(frozen=True)
class Point:
    """A comparison, a conflict or an open question, with the claims behind it."""

    about: str
    text: str
    claims: list[Claim]


@dataclass
class Grid:
    subjects: list[str]
    rows: list[tuple[str, list[Cell]]] = field(default_factory=list)
    comparisons: list[Point] = field(default_factory=list)
    conflicts: list[Point] = field(default_factory=list)
    questions: list[Point] = field(default_factory=list)


def grid_of(brief: Brief, claims: Iterable[Claim]) -> Grid:
    grid, ordered = Grid([names[0] for names in brief.subjects]), sorted(claims, key=_standing)
    for number, fact in enumerate(map(Fact, brief.facts)):
        cells = []
        for subject, name in enumerate(grid.subjects):
            own = [each for each in ordered if (each.subject, each.fact) == (subject, number)]
            cell = Cell(name, fact.name, [each for each in own if each.stands], [e for e in own if not e.stands])
            cells.append(cell)
            _examine(cell, grid)
        grid.rows.append((fact.name, cells))
        if fact.sort != Sort.TEXT:
            _compare(fact.name, cells, grid)
    return grid


def _examine(cell: Cell, grid: Grid) -> None:
    about = f"{cell.fact} of {cell.subject}"
    unclear = [each for each in cell.others if each.state == Claim.State.UNCLEAR]
    if cell.dissenting:
        grid.conflicts.append(Point(about, _precedence(cell), cell.claims))
        if not cell.prevailing:
            grid.questions.append(Point(about, "Which of the conflicting values holds?", cell.claims))
    if not cell.claims:
        states = {each.state for each in cell.others}
        text = "No evidence was found."
        if Claim.State.ERASED in states:
            text = "What was found has been deleted, with its document."
        elif Claim.State.UNSUPPORTED in states:
            text = "What was found has been marked unsupported."
        elif unclear:
            text = "No clear evidence was found."
        grid.questions.append(Point(about, text, unclear))
    elif unclear:
        grid.questions.append(Point(about, "Do these words bear on it too? They were not counted.", unclear))


def _compare(fact: str, cells: list[Cell], grid: Grid) -> None:
    claims = {cell.subject: claim for cell in cells if (claim := cell.prevailing)}
    values = {name: claim.value for name, claim in claims.items()}
    if len(values) < 2:
        return
    if reasons := list(obstacles(values)):
        grid.questions.append(Point(fact, f"Not compared: {'; '.join(reasons)}.", list(claims.values())))
    else:
        missing = " or ".join(cell.subject for cell in cells if cell.subject not in values)
        left_out = f" There is no settled value for {missing}." if missing else ""
        grid.comparisons.append(Point(fact, comparison(values) + left_out, list(claims.values())))


def _precedence(cell: Cell) -> str:
    if len({each.revision_id for each in cell.claims}) == 1:
        return "Neither takes precedence: one document gives several values."
    if cell.prevailing is None:
        return "Neither takes precedence: their authority and their dates are the same."
    first, second = (each.revision.read(DocumentContent) for each in (cell.prevailing, cell.dissenting[0]))
    if first.authority != second.authority:
        why = f"it is {first.authority}, and the other is {second.authority}"
    else:
        why = f"it took effect on {first.effective:%-d %B %Y}, "
        why += "later than the other" if second.effective else "and the other has no date"
    return f"“{cell.prevailing.revision.title}” takes precedence: {why}."


def _standing(claim: Claim) -> tuple[int, int]:
    """The lower prevails."""
    content = claim.revision.read(DocumentContent)
    return content.authority.rank, -(content.effective or date.min).toordinal()
