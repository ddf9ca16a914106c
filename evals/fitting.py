"""Logistic regressions over the matcher's signals, with each weight held to the sign that makes sense."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from evals.samples import UNRELATED, Sample
from kb.matching import judging
from kb.matching.matcher import CUT_OFFS, RELATED
from kb.matching.signals import Signals
from kb.matching.weights import Weights, total
from kb.review.agents import Strictness

Array = NDArray[np.float64]
Signs = dict[str, int]

SHRINKAGE = 10.0
# An item with few phrasings is an exact fact, where a wrong answer costs most. It must clear a higher bar.
FEW_PHRASINGS_MARGIN = 0.3


def _signs(*, up: str, down: str, free: str = "") -> Signs:
    return {name: sign for names, sign in ((up, 1), (down, -1), (free, 0)) for name in names.split()}


RANK = _signs(
    up="blend share top_three spelling met met_rarest figure_met same_sort",
    down="extra_share extra_name extra_figure missing_name other_name lacks context_foreign swap differs",
)
RELATEDNESS = _signs(up="blend top_three spelling met met_rarest figure_met", down="extra_share unknown")
FEW = _signs(
    up="blend top_three spelling met_rarest figure_met in_answer lead chance share implies implied equivalent",
    down="""extra_worst extra_name extra_condition missing_name no_figure no_money unpaired unpaired_worst addition
    omission circumstance swap crowd twin contradicts contradicts_both density""",
    free="context context_used",
)
MANY = _signs(
    up="""blend share top_three centre spelling met same_sort lead chance blend_lead in_answer request
    implies surely_implied""",
    down="""extra_share extra_name extra_condition needed missing_name other_sort no_money unpaired addition omission
    other_name swap twin crowd contradicts narrowness density statement unknown circumstance lacks""",
    free="length context_used",
)


def fit(sets: Sequence[Sequence[Sample]]) -> Weights:
    samples = [sample for each in sets for sample in each if sample.pairs]
    rank = _fit_rank([sample for sample in samples if any(pair.revision_id == sample.wanted for pair in sample.pairs)])
    ranked = [(sample, judging.ranked(sample.pairs, rank)) for sample in samples]
    few, many = _fit_same([(s, pairs) for s, pairs in ranked if judging.is_answerable(pairs)], rank)
    return Weights(rank, _fit_related(ranked, rank), few, many)


def figures(samples: Sequence[Sample], weights: Weights) -> str:
    right = wrong = reached = stray = 0
    for sample in samples:
        answered, offered = _outcome(sample, weights)
        right += answered is not None and answered == sample.wanted
        wrong += answered is not None and answered != sample.wanted
        reached += sample.wanted is not None and (answered == sample.wanted or sample.wanted in offered)
        stray += sample.tag in UNRELATED and bool(offered)
    answerable = sum(sample.wanted is not None for sample in samples) or 1
    unrelated = sum(sample.tag in UNRELATED for sample in samples) or 1
    shares = {"wrong": wrong / len(samples), "right": right / answerable, "reach": reached / answerable}
    return "  ".join(f"{name} {share:6.1%}" for name, share in (shares | {"stray": stray / unrelated}).items())


def _outcome(sample: Sample, weights: Weights) -> tuple[int | None, list[int]]:
    if sample.stored:
        return (sample.stored[0], []) if len(sample.stored) == 1 else (None, sample.stored)
    pairs = judging.ranked(sample.pairs, weights.rank)
    standing = judging.standing_signals(pairs, weights.rank)
    same = weights.same(standing | sample.read(pairs[0])) if judging.is_answerable(pairs) else -math.inf
    if expit(same) >= CUT_OFFS[Strictness.BALANCED]:
        return pairs[0].revision_id, []
    return None, [pair.revision_id for pair in pairs[:3] if expit(total(weights.related, standing)) >= RELATED]


def _fit_rank(samples: list[Sample]) -> Signals:
    """A softmax over each shortlist."""
    table = _table([pair.signals for sample in samples for pair in sample.pairs], RANK)
    wanted = np.array([pair.revision_id == sample.wanted for sample in samples for pair in sample.pairs])
    sizes = [len(sample.pairs) for sample in samples]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss(scores: Array) -> tuple[float, Array]:
        totals = np.logaddexp.reduceat(scores, starts)
        return float((totals - scores[wanted]).sum()), np.exp(scores - np.repeat(totals, sizes)) - wanted

    return _named(RANK, _solve(table, list(RANK.values()), loss)[0])


def _fit_related(ranked: list[tuple[Sample, list[judging.Pair]]], rank: Signals) -> Signals:
    chosen = [(sample, pairs) for sample, pairs in ranked if sample.wanted is not None or sample.tag in UNRELATED]
    rows = [judging.standing_signals(pairs, rank) for _, pairs in chosen]
    labels = np.array([sample.wanted is not None for sample, _ in chosen])
    return _regression(rows, RELATEDNESS, labels, np.ones(len(rows)))


def _fit_same(ranked: list[tuple[Sample, list[judging.Pair]]], rank: Signals) -> tuple[Signals, Signals]:
    rows = [judging.standing_signals(pairs, rank) | sample.read(pairs[0]) for sample, pairs in ranked]
    breadth = np.array([row["breadth"] for row in rows])
    labels = np.array([pairs[0].revision_id == sample.wanted for sample, pairs in ranked])
    # Every item can pass the first way, so items with many phrasings have some say in it too.
    few = _regression(rows, FEW, labels, 1 - 0.8 * breadth)
    return few | {"bias": round(few["bias"] - FEW_PHRASINGS_MARGIN, 3)}, _regression(rows, MANY, labels, breadth)


def _regression(rows: Sequence[Signals], signs: Signs, labels: NDArray[np.bool_], shares: Array) -> Signals:
    def loss(scores: Array) -> tuple[float, Array]:
        return float(shares @ (np.logaddexp(0, scores) - labels * scores)), shares * (expit(scores) - labels)

    values, bias = _solve(_table(rows, signs), list(signs.values()), loss)
    return _named(signs, values) | {"bias": round(bias, 3)}


def _solve(table: Array, signs: Sequence[int], loss: Callable[[Array], tuple[float, Array]]) -> tuple[Array, float]:
    """The weights and the bias."""
    mean, spread = table.mean(axis=0), np.maximum(table.std(axis=0), 0.05)
    columns = np.hstack([(table - mean) / spread, np.ones((len(table), 1))])
    shrinkage = np.array([SHRINKAGE] * len(signs) + [0])

    def objective(values: Array) -> tuple[float, Array]:
        cost, slope = loss(columns @ values)
        return cost + float(shrinkage @ values**2) / 2, columns.T @ slope + shrinkage * values

    bounds = [(0 if sign == 1 else None, 0 if sign == -1 else None) for sign in (*signs, 0)]
    found = minimize(objective, np.zeros(columns.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x
    return found[:-1] / spread, float(found[-1] - found[:-1] @ (mean / spread))


def _table(rows: Sequence[Signals], signs: Signs) -> Array:
    return np.array([[row[name] for name in signs] for row in rows])


def _named(signs: Signs, values: Array) -> Signals:
    return {name: round(float(value), 3) for name, value in zip(signs, values, strict=True) if abs(value) >= 5e-4}
