"""The offsets of a group that the model has never seen, in each posterior draw.

The model takes offsets to be normal. Under a log link that is a strong claim: if many groups have
no events, it implies a few enormous ones that would rule every mean. So there, as the known groups
grow in number, a new one comes to look like one of them.
"""

from functools import cached_property

import numpy as np
from scipy.special import logsumexp, ndtri

from helpers._checks import Array

TOO_FEW_TO_SHOW_A_SHAPE = 5


class NewGroups:
    """`known` is (term, draw, group) and `sds` is (term, draw), for the terms of one grouping.

    Each method takes a row's `values` for those terms, and returns what they add to its score.
    """

    def __init__(self, link: str, known: Array, sds: Array, seed: list[int]) -> None:
        self._link = link
        self._known = known
        self._sds = sds
        self._seed = seed
        _, self._draws, self._groups = known.shape
        # The weights of a normal offset and of a known group's, which keep the variance.
        self._normal = min(1.0, TOO_FEW_TO_SHOW_A_SHAPE / self._groups) if link == "log" else 1.0
        self._like_known = np.sqrt(1 - self._normal**2)
        self._last_means: dict[float, tuple[Array, Array]] = {}

    def _blended(self, luck: Array, picks: Array) -> Array:
        like_known = self._known[:, np.arange(self._draws), picks]
        return self._normal * self._sds * luck + self._like_known * like_known

    @cached_property
    def _even(self) -> Array:
        rng = np.random.default_rng(self._seed)
        ranks = np.array([rng.permutation(self._draws) for _ in self._sds])
        picks = rng.permutation(self._draws) % self._groups
        return self._blended(ndtri((ranks + 0.5) / self._draws), picks)

    def even(self, values: Array, code: int) -> Array:
        """For an interval: spread more evenly than chance would, and alike for every new group."""
        return values @ self._even

    def for_the_mean(self, values: Array, code: int) -> Array:
        """What gives the mean over new groups. Under a log link, that is the known groups'."""
        if self._link == "log":
            return self._log_mean_exp(values, 1)
        return np.zeros(self._draws) if self._link == "identity" else self.even(values, code)

    def random(self, values: Array, code: int) -> Array:
        """For a simulation, whose outcomes must average to that mean."""
        rng = np.random.default_rng([*self._seed, code])
        luck = rng.standard_normal(self._sds.shape)
        picks = rng.integers(self._groups, size=(self._draws,))
        offsets = values @ self._blended(luck, picks)
        if self._link != "log":
            return offsets
        of_normal = self._normal**2 * (values**2 @ self._sds**2) / 2
        of_blend = of_normal + self._log_mean_exp(values, self._like_known)
        return offsets + self._log_mean_exp(values, 1) - of_blend

    def _log_mean_exp(self, values: Array, weight: float) -> Array:
        """Over the known groups. With intercepts alone, every row asks for the same."""
        last = self._last_means.get(weight)
        if last is None or not np.array_equal(last[0], values):
            offsets = np.tensordot(weight * values, self._known, axes=1)
            last = values, logsumexp(offsets, axis=1, b=1 / self._groups)
            self._last_means[weight] = last
        return last[1]
