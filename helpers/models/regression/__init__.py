"""Bayesian regression for measurements, amounts, counts, successes and ratings, with groups."""

from helpers.models.regression._estimator import Regression
from helpers.models.regression._priors import DEFAULT_WIDTH
from helpers.models.regression._terms import MOST_BESIDE_THE_LARGEST

__all__ = ["DEFAULT_WIDTH", "MOST_BESIDE_THE_LARGEST", "Regression"]
