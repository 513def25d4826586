"""Measurements that can lie anywhere, with noise of one size."""

import numpy as np
from scipy.special import gammaln

from helpers._checks import Array
from helpers.models.regression._default_prior import spread
from helpers.models.regression._scale_priors import LogNormalPrior, ScalePrior
from helpers.models.regression.families._family import Family, Parameters, row_sum

LEAST_NOISE = 1e-9  # in sds of the outcome; without it, an exact fit has no proper posterior


class Normal(Family):
    link = "identity"

    def __init__(self, y: Array) -> None:
        self.unit = float(spread(y))

    def priors(self) -> dict[str, ScalePrior]:
        return {"sigma": ScalePrior(self.unit)}

    def average_score(self, y: Array, offset: Array, trials: Array) -> float:
        return (y - offset).mean()

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        return -(((y - score) / p["sigma"]) ** 2) / 2 - np.log(p["sigma"] * np.sqrt(2 * np.pi))

    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        precision = p["sigma"] ** -2
        residuals = y - score
        squares = np.vecdot(residuals, residuals)[:, None] + len(y) * (LEAST_NOISE * self.unit) ** 2
        residuals *= precision
        return (len(y) * np.log(precision) - squares * precision) / 2, residuals

    def weights(self, y: Array, score: Array, p: Parameters) -> Array:
        return np.ones_like(score) / p["sigma"] ** 2

    def mean(self, score: Array, p: Parameters) -> Array:
        return score

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        return rng.normal(score, p["sigma"])


class Student(Normal):
    """`p["nu"]` is nu - 1, since with nu below 1 there is no expected outcome."""

    def priors(self) -> dict[str, ScalePrior]:
        return {**super().priors(), "nu": LogNormalPrior(10, sd=1, above=1)}

    def reported(self, p: Parameters, intercept: Array) -> dict[str, Array]:
        return {"sigma": p["sigma"], "nu": 1 + p["nu"]}

    def _constant(self, sigma: Array, nu: Array) -> Array:
        return gammaln((nu + 1) / 2) - gammaln(nu / 2) - np.log(sigma * np.sqrt(nu * np.pi))

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        sigma = p["sigma"]
        nu = 1 + p["nu"]
        return self._constant(sigma, nu) - (nu + 1) / 2 * np.log1p(((y - score) / sigma) ** 2 / nu)

    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        sigma = p["sigma"]
        nu = 1 + p["nu"]
        residuals = y - score
        width = nu * sigma**2
        stretch = 1 + residuals**2 / width
        floor = (LEAST_NOISE * self.unit / sigma) ** 2 / 2
        constants = len(y) * (self._constant(sigma, nu) - floor)
        gradient = (nu + 1) / width * residuals / stretch
        return constants - (nu + 1) / 2 * row_sum(np.log(stretch)), gradient

    def weights(self, y: Array, score: Array, p: Parameters) -> Array:
        """An outlier gets next to none. The first factor makes their mean Fisher's information."""
        nu = 1 + p["nu"]
        return (nu + 1) / (nu + 3) * (nu + 1) / (nu * p["sigma"] ** 2 + (y - score) ** 2)

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        return score + p["sigma"] * rng.standard_t(1 + p["nu"], score.shape)
