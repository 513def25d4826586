"""Counts of events, with no upper limit."""

import numpy as np
from scipy.special import gammaln, log_expit, logsumexp

from helpers._checks import Array
from helpers.models._input import refuse_any
from helpers.models.regression._scale_priors import LogNormalPrior, ScalePrior
from helpers.models.regression.families._family import Family, Parameters, row_sum

LARGEST_POISSON_MEAN = 1e18  # numpy's limit


class Poisson(Family):
    link = "log"
    exposure = "multiplies"
    statistics = (*Family.statistics, "share of zeros")

    @staticmethod
    def check(name: str, y: Array, trials: Array) -> None:
        cure = 'For a rate, pass its count and exposure=; for a measurement, use family="normal".'
        refuse_any((y < 0) | (y % 1 != 0), f"{name} holds a negative or fractional count", cure)

    def average_score(self, y: Array, offset: Array, trials: Array) -> float:
        return np.log(y.sum() + 0.5) - logsumexp(offset)

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        return y * score - np.exp(score) - gammaln(y + 1)

    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        mean = np.exp(score)
        return score @ y[:, None] - row_sum(mean), y - mean

    def weights(self, y: Array, score: Array, p: Parameters) -> Array:
        return np.exp(score)

    def mean(self, score: Array, p: Parameters) -> Array:
        return np.exp(score)

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        return rng.poisson(np.exp(np.minimum(score, np.log(LARGEST_POISSON_MEAN))))


class NegativeBinomial(Poisson):
    """With dispersion k, the variance is mean + mean² / k."""

    def priors(self) -> dict[str, ScalePrior]:
        return {"dispersion": LogNormalPrior(5, sd=2)}

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        k = p["dispersion"]
        ways = gammaln(y + k) - gammaln(k) - gammaln(y + 1)
        odds = score - np.log(k)
        return ways + y * log_expit(odds) + k * log_expit(-odds)

    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        k = p["dispersion"]
        counts, times = np.unique(y, return_counts=True)
        ways = (gammaln(counts + k) - gammaln(k)) @ times[:, None]
        mean = np.exp(score)
        widening = 1 + mean / k  # the variance over the mean
        logs = np.log(widening)
        value = ways + (score - logs) @ y[:, None] - y.sum() * np.log(k) - k * row_sum(logs)
        return value, (y - mean) / widening

    def weights(self, y: Array, score: Array, p: Parameters) -> Array:
        k = p["dispersion"]
        return (k + y) / (k + np.exp(score)) / (np.exp(-score) + 1 / k)

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        luck = rng.gamma(p["dispersion"], 1 / p["dispersion"], score.shape)
        return super().sample(rng, score + np.log(luck + 1e-300), p)
