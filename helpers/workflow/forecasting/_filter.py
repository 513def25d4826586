"""The Kalman filter, for a grid of noise levels and for several scales at once.

The state is a level, a slope and a weight for each wave. Every variance is a multiple of one
unknown unit, which is marginalized exactly under a prior that is flat in its log. So the grid holds
only ratios and suits any series, and the covariances, which the readings do not touch, serve every
scale.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import softmax

from helpers._checks import Array
from helpers.workflow.forecasting._scales import Scale
from helpers.workflow.forecasting._seasons import Season

LEVEL_TO_NOISE = (0, 0.03, 0.07, 0.15, 0.3, 0.5, 0.8, 1.3, 2.5, 10)
# The sd of the slope's step, and the share of the slope that lasts. A slope that fades describes
# a series that rises or falls in spells, which a lasting one would carry on for ever.
SLOPES = (
    *((sd, 1) for sd in (0, 0.001, 0.004, 0.015, 0.05, 0.15, 0.5, 2)),
    *((0.4, 0.8), (1, 0.6), (3, 0.8), (3, 0.6)),
)
# The sd of a wave's weight at the start, and of its change over one cycle.
SEASON_SDS = ((0, 0), (1, 0), (5, 0), (5, 0.3), (5, 1), (100, 0), (100, 0.5), (100, 2))
VAGUE = 1e6  # the variance of the first level and slope
SPENT = 2  # readings that go on finding them
JITTER = 1e-7


@dataclass(frozen=True)
class Model:
    seasons: tuple[Season, ...]
    scales: tuple[Scale, ...]

    def design(self, times: Array) -> Array:
        """How much each part of the state adds to the reading, at each time."""
        trend = np.tile([1.0, 0.0], (len(times), 1))
        return np.hstack([trend, *(season.waves(times) for season in self.seasons)])


class Filter:
    """The last axis of each array runs over the grid's settings."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.time = 0
        grid = product(LEVEL_TO_NOISE, SLOPES, SEASON_SDS if model.seasons else [(0, 0)])
        ratio, slope_sd, self.lasting, size, change = np.array([(a, *b, *c) for a, b, c in grid]).T
        periods = [s.period for s in model.seasons for _ in s.waves(np.zeros(1)).T]
        # Many series have a steady trend or none, so those settings get more of the prior.
        self.log_prior = np.log(np.where(slope_sd == 0, 6, 1) * np.where(ratio == 0, 3, 1))
        self.noise = 1 / (1 + ratio**2)
        self.wander = np.array([1 - self.noise, slope_sd**2, *(change**2 / p for p in periods)])

        parts, settings = self.wander.shape
        self.mean = np.zeros((len(model.scales), parts, settings))
        self.covariance = np.zeros((parts, parts, settings))
        self._diagonal = np.diag_indices(parts)
        self.covariance[self._diagonal] = size**2
        self.covariance[[0, 1], [0, 1]] = VAGUE

        self.count = 0
        self.squares = np.zeros((len(model.scales), settings))  # of surprises, in their own sds
        self.log_variances = np.zeros(settings)
        self._log_jacobians = np.zeros(len(model.scales))

    def read(self, values: Array) -> None:
        """Go on through these steps. A gap is NaN, and the very first value is no gap."""
        scaled = np.column_stack([scale.forward(values) for scale in self.model.scales])
        if self.time == 0:
            self.mean[:, 0] = scaled[0, :, None]
        design = self.model.design(self.time + np.arange(len(values)))
        for reading, row in zip(scaled, design, strict=True):
            if self.count:
                self._wander()
            if not np.isnan(reading[0]):
                self._update(reading, row)
        seen = values[~np.isnan(values)]
        self._log_jacobians += [scale.log_jacobian(seen).sum() for scale in self.model.scales]
        self.time += len(values)

    def _wander(self) -> None:
        self.mean[:, 0] += self.mean[:, 1]
        self.covariance[0] += self.covariance[1]
        self.covariance[:, 0] += self.covariance[:, 1]
        self.mean[:, 1] *= self.lasting
        self.covariance[1] *= self.lasting
        self.covariance[:, 1] *= self.lasting
        self.covariance[self._diagonal] += self.wander

    def _update(self, reading: Array, row: Array) -> None:
        with_reading = row @ self.covariance
        sd = np.sqrt(row @ with_reading + self.noise)
        surprise = (reading[:, None] - row @ self.mean) / sd
        pull = with_reading / sd
        self.mean += surprise[:, None] * pull
        self.covariance -= pull[:, None] * pull
        self.squares += surprise**2
        self.log_variances += 2 * np.log(sd)
        self.count += 1

    def posterior(self) -> Array:
        """The probability of each scale (rows) with each setting."""
        free = self.count - SPENT
        squares = np.maximum(self.squares, np.finfo(float).tiny)
        log_evidence = -0.5 * (self.log_variances + free * np.log(squares))
        log_evidence += free / self.count * self._log_jacobians[:, None]
        return softmax(self.log_prior + log_evidence)

    def paths(self, steps: int, count: int, rng: np.random.Generator) -> Array:
        """Draws from the posterior predictive: a row for each path, in the readings' units."""
        posterior = self.posterior()
        picks = rng.choice(posterior.size, count, p=posterior.ravel())
        scale, setting = np.unravel_index(picks, posterior.shape)
        unit = np.sqrt(self.squares[scale, setting] / rng.chisquare(self.count - SPENT, count))

        used, which = np.unique(setting, return_inverse=True)
        parts = len(self.wander)
        factors = np.linalg.cholesky(self.covariance[:, :, used].T + JITTER * np.eye(parts))
        doubt = np.einsum("pij,pj->pi", factors[which], rng.standard_normal((count, parts)))
        state = self.mean[scale, :, setting] + unit[:, None] * doubt
        wander_sd = unit[:, None] * np.sqrt(self.wander.T[setting])
        noise_sd = unit * np.sqrt(self.noise[setting])

        paths = np.empty((count, steps))
        for step, row in enumerate(self.model.design(self.time + np.arange(steps))):
            state[:, 0] += state[:, 1]
            state[:, 1] *= self.lasting[setting]
            state += wander_sd * rng.standard_normal(state.shape)
            paths[:, step] = state @ row + noise_sd * rng.standard_normal(count)
        for i, each in enumerate(self.model.scales):
            paths[scale == i] = each.back(paths[scale == i])
        return paths
