"""Logistic regressions over the matcher's signals, with each weight held to the sign that makes sense."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from evals.samples import UNRELATED, Sample
from kb.matching import judging
from kb.matching.matcher import CUT_OFFS
from kb.matching.signals import Signals
from kb.matching.weights import Weights
from kb.review.agents import Strictness

Array = NDArray[np.float64]
