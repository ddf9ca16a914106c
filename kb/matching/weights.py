"""The weights that combine signals. `evals/fit.py` fits them, once, for all domains."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from kb.matching.signals import Signals

SHIPPED = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Weights:
    rank: Signals  # which of the shortlisted items is the likeliest
    related: Signals  # whether the question has to do with the likeliest at all
    # Whether it is the same question: for an item with a phrasing or two, and for one with many.
    few: Signals
    many: Signals

    def same(self, signals: Signals) -> float:
        """Many phrasings open a second way to pass, and never close the first."""
        few, breadth = total(self.few, signals), signals["breadth"]
        return max(few, (1 - breadth) * few + breadth * total(self.many, signals))


def total(weights: Signals, signals: Signals) -> float:
    return sum(weight * (1 if name == "bias" else signals[name]) for name, weight in weights.items())


def weights() -> Weights:
    return _read(Path(settings.KB_MATCHER_WEIGHTS or SHIPPED))


@lru_cache(maxsize=4)
def _read(path: Path) -> Weights:
    return Weights(**json.loads(path.read_text()))
