"""A map from standard normal numbers to the scales' logs, which nearly follows their posterior.

The log of an sd that may be 0 has a long left tail. So each log's density is tabulated through the
peak, and a normal number goes to the value with the same quantile.
"""

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import PchipInterpolator
from scipy.special import ndtri

from helpers._checks import Array
from helpers.models.regression.sampler._approximation import Approximation

GRID = np.sinh(np.linspace(-3.6, 3.6, 31))  # in sds at the peak
FARTHEST = 14.0  # from the peak, in logs
POINTS_PER_STEP = 8
TAIL_SHARE = 1e-4  # of a Cauchy, so that no value is out of reach if the table is too narrow
BEYOND = 1e3


class ScaleMap:
    def __init__(self, approximation: Approximation, curvature: Array) -> None:
        sds = 1 / np.sqrt(np.diag(curvature))  # of each, with the others held still
        # With the others free, the normal numbers have this square root of their covariance.
        self.spread = np.linalg.cholesky(np.linalg.inv(curvature * np.outer(sds, sds)))
        self._tables = [self._table(approximation, j, sd) for j, sd in enumerate(sds)]

    @staticmethod
    def _table(approximation: Approximation, j: int, sd: float) -> tuple[Array, Array, Array]:
        """Normal numbers, the logs that they go to, and the slope between each and the next."""
        coarse = GRID * min(sd, FARTHEST / GRID[-1])
        points = approximation.logs.repeat(len(GRID), axis=0)
        points[:, j] += coarse
        log_density = approximation.of_scales(points)
        log_density = np.fmax(log_density - log_density.max(), -50)
        steps = np.linspace(0, len(GRID) - 1, POINTS_PER_STEP * (len(GRID) - 1) + 1)
        fine = np.interp(steps, np.arange(len(GRID)), coarse)
        smooth = PchipInterpolator(coarse, log_density)(fine)
        density = np.exp(smooth) + TAIL_SHARE / (1 + (fine / sd) ** 2)
        area = cumulative_trapezoid(density, fine)
        normal = ndtri(area[:-1] / area[-1])
        logs = approximation.logs[0, j] + fine[1:-1]
        normal = np.r_[normal[0] - BEYOND, normal, normal[-1] + BEYOND]
        logs = np.r_[logs[0] - BEYOND * sd, logs, logs[-1] + BEYOND * sd]
        return normal, logs, np.diff(logs) / np.diff(normal)

    def centre_on(self, logs: Array) -> None:
        """Laplace's approximation puts the sd of small yes-or-no groups too low."""
        for (normal, table, _), median in zip(self._tables, np.median(logs, axis=0), strict=True):
            table += median - np.interp(0, normal, table)

    def inverse(self, logs: Array) -> Array:
        numbers = np.empty_like(logs)
        for j, (normal, table, _) in enumerate(self._tables):
            numbers[:, j] = np.interp(logs[:, j], table, normal)
        return numbers

    def __call__(self, numbers: Array) -> tuple[Array, Array]:
        """The logs (chain, scale), and the log of the map's Jacobian."""
        result = np.empty_like(numbers)
        jacobian = np.ones(len(numbers))
        for j, (normal, logs, slopes) in enumerate(self._tables):
            piece = np.searchsorted(normal[1:-1], numbers[:, j])
            result[:, j] = logs[piece] + slopes[piece] * (numbers[:, j] - normal[piece])
            jacobian *= slopes[piece]
        return result, np.log(jacobian)
