"""The scales on which a series may wander: its own, its square root's, or its log's."""

from dataclasses import dataclass

import numpy as np

from helpers._checks import Array

MAX_LOG = 300  # so that sums and squares of wild paths stay finite


@dataclass(frozen=True)
class Scale:
    name: str
    shift: float = 0.0

    def forward(self, values: Array) -> Array:
        if self.name == "plain":
            return values
        shifted = values + self.shift
        return np.log(shifted) if self.name == "log" else np.sqrt(shifted)

    def back(self, scaled: Array) -> Array:
        if self.name == "plain":
            return scaled
        if self.name == "log":
            return np.exp(np.minimum(scaled, MAX_LOG)) - self.shift
        return np.maximum(scaled, 0) ** 2 - self.shift

    def log_jacobian(self, values: Array) -> Array:
        """What makes the evidence on this scale comparable with that on another."""
        if self.name == "plain":
            return np.zeros_like(values)
        return -np.log(values + self.shift if self.name == "log" else 2 * self.forward(values))


def scales_for(values: Array, signed: bool) -> tuple[Scale, ...]:
    """A `signed` series is one that can go below zero."""
    positive = values[values > 0]
    if signed or not len(positive):
        return (Scale("plain"),)
    shift = 0.0
    if (values == 0).any():
        # A tiny shift would send the zeros far below all else. A round one rarely changes as
        # readings arrive, which spares the backtest from starting again.
        shift = float(2 ** np.round(np.log2(np.median(positive) / 4)))
    return Scale("plain"), Scale("square root", shift), Scale("log", shift)
