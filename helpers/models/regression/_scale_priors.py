"""Priors of positive parameters. The sampler works on their logs, so densities are of the log."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import log_expit

from helpers._checks import Array


@dataclass(frozen=True)
class ScalePrior:
    """An exponential with mean `scale`."""

    scale: float

    def rescaled(self, scale: float) -> Self:
        return replace(self, scale=scale)

    def log_density(self, logs: Array) -> Array:
        """Up to a constant, Jacobian included."""
        return logs - np.exp(logs) / self.scale

    def sample(self, rng: np.random.Generator, draws: int) -> Array:
        return rng.exponential(self.scale, draws)

    def __str__(self) -> str:
        return f"exponential, mean {self.scale:.4g}"


@dataclass(frozen=True)
class LogNormalPrior(ScalePrior):
    """`scale` is the median. The parameter that is reported lies `above` this one."""

    sd: float
    above: float = 0

    def log_density(self, logs: Array) -> Array:
        return -(((logs - np.log(self.scale)) / self.sd) ** 2) / 2

    def sample(self, rng: np.random.Generator, draws: int) -> Array:
        return rng.lognormal(np.log(self.scale), self.sd, draws)

    def __str__(self) -> str:
        form = f"log-normal, median {self.scale:.4g}, sd of log {self.sd:g}"
        return f"{self.above:g} + {form}" if self.above else form


@dataclass(frozen=True)
class OddsPrior(ScalePrior):
    """Of a probability's odds, whose median is `scale`. At 1, the probability is uniform."""

    def log_density(self, logs: Array) -> Array:
        return log_expit(logs - np.log(self.scale)) + log_expit(np.log(self.scale) - logs)

    def sample(self, rng: np.random.Generator, draws: int) -> Array:
        return self.scale * np.exp(rng.logistic(size=draws))

    def __str__(self) -> str:
        return "uniform" if self.scale == 1 else f"log-logistic odds, median {self.scale:.4g}"
