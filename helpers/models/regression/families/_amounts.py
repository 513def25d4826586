"""Amounts such as prices, which cannot be negative and vary in proportion to their size."""

import numpy as np
from scipy.special import gammaln, logsumexp

from helpers._checks import Array
from helpers.models._input import refuse_any
from helpers.models.regression._scale_priors import LogNormalPrior, OddsPrior, ScalePrior
from helpers.models.regression.families._family import Family, Parameters, row_sum
from helpers.models.regression.families._measurements import Normal

LEAST_DEVIANCE = 1e-10  # of a row; without it, an exact fit would make the shape overflow


def _check_positive(name: str, y: Array) -> None:
    refuse_any(y < 0, f"{name} is negative", 'For such an outcome, use family="normal".')
    refuse_any(y == 0, f"{name} is 0", 'For amounts that can be 0, use family="hurdle_gamma".')


class Lognormal(Family):
    """The outcome's log is normal around the score."""

    link = "log"
    exposure = "multiplies"

    def __init__(self, y: Array) -> None:
        self._of_logs = Normal(np.log(y))
        self.unit = self._of_logs.unit

    @staticmethod
    def check(name: str, y: Array, trials: Array) -> None:
        _check_positive(name, y)

    def priors(self) -> dict[str, ScalePrior]:
        return self._of_logs.priors()

    def average_score(self, y: Array, offset: Array, trials: Array) -> float:
        return (np.log(y) - offset).mean()

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        return self._of_logs.log_likelihood(np.log(y), score, p) - np.log(y)

    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        return self._of_logs.total(np.log(y), score, p)

    def weights(self, y: Array, score: Array, p: Parameters) -> Array:
        return self._of_logs.weights(y, score, p)

    def mean(self, score: Array, p: Parameters) -> Array:
        return np.exp(score + p["sigma"] ** 2 / 2)

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        return rng.lognormal(score, p["sigma"])


class Gamma(Family):
    """The mean is exp(score), and the sd is the mean over the root of the shape."""

    link = "log"
    exposure = "multiplies"

    @staticmethod
    def check(name: str, y: Array, trials: Array) -> None:
        _check_positive(name, y)

    def priors(self) -> dict[str, ScalePrior]:
        return {"shape": LogNormalPrior(5, sd=2)}

    def average_score(self, y: Array, offset: Array, trials: Array) -> float:
        return np.log(y.sum()) - logsumexp(offset[y > 0])

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        shape = p["shape"]
        log_ratio = np.log(y) - score
        return shape * (np.log(shape) + log_ratio - np.exp(log_ratio)) - gammaln(shape) - np.log(y)

    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        shape = p["shape"]
        log_ratio = np.log(y) - score
        ratio = np.exp(log_ratio)
        constants = len(y) * (shape * (np.log(shape) - LEAST_DEVIANCE) - gammaln(shape))
        return constants + shape * row_sum(log_ratio - ratio), shape * (ratio - 1)

    def weights(self, y: Array, score: Array, p: Parameters) -> Array:
        return p["shape"] * y * np.exp(-score)

    def mean(self, score: Array, p: Parameters) -> Array:
        return np.exp(score)

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        return np.exp(score) * rng.gamma(p["shape"], 1 / p["shape"], score.shape)


class HurdleGamma(Gamma):
    """A gamma amount with probability psi, and otherwise 0. `p["psi"]` is that chance's odds."""

    statistics = (*Gamma.statistics, "share of zeros")

    @staticmethod
    def check(name: str, y: Array, trials: Array) -> None:
        refuse_any(y < 0, f"{name} is negative", 'For such an outcome, use family="normal".')

    def __init__(self, y: Array) -> None:
        if not y.any():
            raise ValueError(
                "The outcome is 0 in every row, so there are no amounts to learn from."
            )

    def priors(self) -> dict[str, ScalePrior]:
        return {**super().priors(), "psi": OddsPrior(1)}

    def reported(self, p: Parameters, intercept: Array) -> dict[str, Array]:
        return {"shape": p["shape"], "psi": p["psi"] / (1 + p["psi"])}

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        of_amount = np.log(p["psi"]) + super().log_likelihood(np.where(y > 0, y, 1), score, p)
        return np.where(y > 0, of_amount, 0) - np.log1p(p["psi"])

    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        spent = np.flatnonzero(y)
        gradient = np.zeros_like(score)
        of_amounts, gradient[:, spent] = super().total(y[spent], score.take(spent, axis=1), p)
        return of_amounts + len(spent) * np.log(p["psi"]) - len(y) * np.log1p(p["psi"]), gradient

    def mean(self, score: Array, p: Parameters) -> Array:
        return np.exp(score) * p["psi"] / (1 + p["psi"])

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        spent = rng.random(score.shape) < p["psi"] / (1 + p["psi"])
        return np.where(spent, super().sample(rng, score, p), 0)
