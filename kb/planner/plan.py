"""What the stages hand to each other. A plan is data: items and typed values, never text to run."""

from dataclasses import dataclass
from enum import IntEnum

from pydantic import BaseModel, ConfigDict

from kb.documents.answering import Finding
from kb.matching.matcher import Verdict
from kb.planner.understanding import Ask
from kb.sql_templates.filling import Filling

MOST_STEPS = 3


@dataclass(frozen=True)
class Step:
    kind: str
    revision_id: int | None = None  # documents have none
    filling: Filling | None = None
    finding: Finding | None = None
    steps: tuple["Step", ...] = ()  # a workflow's


class Standing(IntEnum):
    """Above NEAR, a candidate keeps documents from answering: nothing falls through to a less governed layer."""

    DROPPED = 0
    NEAR = 1
    CANNOT_HONOUR = 2
    UNSURE = 3
    NEEDS_VALUE = 4
    SUSPENDED = 5
    FITS = 6

    @property
    def blocks(self) -> bool:
        return self > Standing.NEAR


BY_VERDICT = {
    Verdict.UNRELATED: Standing.DROPPED,
    Verdict.NEAR: Standing.NEAR,
    Verdict.UNSURE: Standing.UNSURE,
    Verdict.SAME: Standing.FITS,
}


@dataclass(frozen=True)
class Candidate:
    step: Step
    standing: Standing
    key: str
    question: str  # the approved question to offer for it
    why: str
    score: float = 0
    stored: bool = False  # the question is one of its phrasings
    message: str = ""
    down: bool = False  # its source could not be read


@dataclass(frozen=True)
class Found:
    """The candidates for one of the message's questions, best first."""

    ask: Ask
    reading: str
    candidates: tuple[Candidate, ...]
    finding: Finding | None = None  # what the documents said, if they were read

    @property
    def standing(self) -> Standing:
        return self.candidates[0].standing if self.candidates else Standing.DROPPED

    @property
    def chosen(self) -> Candidate | None:
        """The one that fits. Of several, a stored phrasing wins; otherwise the asker must choose."""
        fitting = [each for each in self.candidates if each.standing == Standing.FITS]
        fitting = [each for each in fitting if each.stored] or fitting
        return fitting[0] if len(fitting) == 1 else None


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]


class Memory(BaseModel):
    """What a follow-up may build on."""

    model_config = ConfigDict(frozen=True)

    question: str = ""
    answer_id: int | None = None
    template_id: int | None = None
    filling: Filling | None = None
