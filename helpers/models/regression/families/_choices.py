"""Yes or no, successes out of trials, and a choice on an ordered scale."""

from itertools import pairwise
from typing import ClassVar

import numpy as np
from scipy.special import expit, gammaln, log_expit, logit

from helpers._checks import Array
from helpers._labels import label_of
from helpers.models._input import refuse_any
from helpers.models.regression._scale_priors import ScalePrior
from helpers.models.regression.families._family import Exposure, Family, Parameters, row_sum

MOST_LEVELS = 21
USUAL_GAP = 2.0  # between two thresholds


def _softplus_and_expit(x: Array) -> tuple[Array, Array]:
    """log(1 + exp(x)) and its derivative, in a third of the time of SciPy's two."""
    softplus = np.maximum(x, 0) + np.log(1 + np.exp(-np.abs(x)))
    return softplus, 1 - np.exp(-softplus)


class Binomial(Family):
    link = "logit"
    exposure: ClassVar[Exposure] = "trials"

    @staticmethod
    def check(name: str, y: Array, trials: Array) -> None:
        cure = "Give the number of successes, and not their share."
        refuse_any((y < 0) | (y % 1 != 0), f"{name} holds a negative or fractional count", cure)
        refuse_any(y > trials, f"{name} is more than its number of trials", "Are the two swapped?")

    def average_score(self, y: Array, offset: Array, trials: Array) -> float:
        return logit((y.sum() + 0.5) / (trials.sum() + 1)) - offset.mean()

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        failures = p["trials"] - y
        ways = gammaln(p["trials"] + 1) - gammaln(y + 1) - gammaln(failures + 1)
        return ways + y * log_expit(score) + failures * log_expit(-score)

    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        softplus, chance = _softplus_and_expit(score)
        return (score @ y - softplus @ p["trials"])[:, None], y - p["trials"] * chance

    def weights(self, y: Array, score: Array, p: Parameters) -> Array:
        return p["trials"] * expit(score) * expit(-score)

    def mean(self, score: Array, p: Parameters) -> Array:
        return p["trials"] * expit(score)

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        return rng.binomial(np.asarray(p["trials"], int), expit(score))


class Bernoulli(Binomial):
    """One trial a row."""

    exposure = None
    statistics = ("mean",)

    @staticmethod
    def check(name: str, y: Array, trials: Array) -> None:
        cure = f"Recode it as {name} == value."
        refuse_any((y != 0) & (y != 1), f"{name} must be 0 or 1, but is not", cure)

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        return log_expit((2 * y - 1) * score)

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        return (rng.random(score.shape) < expit(score)).astype(int)


class Ordinal(Family):
    """The cumulative logit: P(y ≤ level) = expit(its threshold - score).

    The middle threshold is held at 0, where the intercept stands in for it. The parameters are the
    gaps between thresholds, so these cannot cross.
    """

    link = "logit"
    absorbs_intercept = True

    def __init__(self, y: Array) -> None:
        self.levels = np.unique(y)
        if (y % 1 == 0).all() and np.ptp(y) < MOST_LEVELS:  # a level that nobody chose is possible
            self.levels = np.arange(y.min(), y.max() + 1)
        if not 2 <= len(self.levels) <= MOST_LEVELS:
            raise ValueError(
                f"An ordinal outcome needs 2 to {MOST_LEVELS} levels, and this one has "
                f'{len(self.levels):,}. For a measurement, use family="normal".'
            )
        shares_up_to = (y <= self.levels[:-1, None]).mean(axis=1)
        self._middle = int(np.abs(shares_up_to - 0.5).argmin())
        self._gaps = [f"gap[{label_of(level)}]" for level in self.levels[1:-1]]

    def priors(self) -> dict[str, ScalePrior]:
        return dict.fromkeys(self._gaps, ScalePrior(USUAL_GAP))

    def reported(self, p: Parameters, intercept: Array) -> dict[str, Array]:
        names = (f"threshold[{a}|{b}]" for a, b in pairwise(map(label_of, self.levels)))
        return {name: at - intercept for name, at in zip(names, self._thresholds(p), strict=True)}

    def _thresholds(self, p: Parameters) -> Array:
        """Shape (threshold, ...)."""
        ends = np.cumsum(np.broadcast_arrays(0.0, *(p[name] for name in self._gaps)), axis=0)
        return ends - ends[self._middle]

    def _bounds(self, y: Array, p: Parameters) -> tuple[Array, Array]:
        """The thresholds below and above each outcome."""
        inner = self._thresholds(p)
        outer = np.full_like(inner[:1], np.inf)
        every = np.concatenate([-outer, inner, outer])
        level = np.searchsorted(self.levels, y).clip(max=len(self.levels) - 1)
        if every.ndim == 3:  # (threshold, chain, 1) against a row of outcomes
            by_chain = every[..., 0].T
            return by_chain.take(level, axis=1), by_chain.take(level + 1, axis=1)
        return every[level], every[level + 1]

    def average_score(self, y: Array, offset: Array, trials: Array) -> float:
        return logit((y > self.levels[self._middle]).mean()) - offset.mean()

    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        low, high = self._bounds(y, p)
        value = log_expit(high - score) + log_expit(score - low) + np.log(-np.expm1(low - high))
        return np.where(np.isin(y, self.levels), value, -np.inf)

    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        low, high = self._bounds(y, p)
        below_high = 1 / (1 + np.exp(score - high))
        above_low = 1 / (1 + np.exp(low - score))
        value = row_sum(np.log(below_high * above_low))
        for level, name in zip(self.levels[1:-1], self._gaps, strict=True):
            value += np.count_nonzero(y == level) * np.log(-np.expm1(-p[name]))
        return value, below_high - above_low

    def weights(self, y: Array, score: Array, p: Parameters) -> Array:
        low, high = (expit(end - score) * expit(score - end) for end in self._bounds(y, p))
        return low + high

    def mean(self, score: Array, p: Parameters) -> Array:
        steps = zip(np.diff(self.levels), self._thresholds(p), strict=True)
        return self.levels[0] + sum(step * expit(score - threshold) for step, threshold in steps)

    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        latent = score + rng.logistic(size=score.shape)
        return self.levels[sum(latent > threshold for threshold in self._thresholds(p))]
