"""What a family of outcomes must supply.

A `score` is the linear predictor. `p` holds the family's own parameters by name, each positive, and
the rows' "trials". All of them broadcast against the score.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import numpy as np

from helpers._checks import Array
from helpers.models.regression._scale_priors import ScalePrior

Parameters = Mapping[str, Any]
Exposure = Literal["multiplies", "trials"] | None


class Family(ABC):
    """Made from the training outcomes, which set the scale of its priors."""

    link: ClassVar[Literal["identity", "log", "logit"]]
    exposure: ClassVar[Exposure] = None
    statistics: ClassVar[tuple[str, ...]] = ("mean", "sd", "lowest", "highest")  # for `check`
    absorbs_intercept: ClassVar[bool] = False
    unit = 1.0  # a typical change in the score

    def __init__(self, y: Array) -> None:  # noqa: B027
        pass

    @staticmethod  # noqa: B027
    def check(name: str, y: Array, trials: Array) -> None:
        """Raise ValueError for an outcome that this family cannot have."""

    def priors(self) -> dict[str, ScalePrior]:
        """The default for each of its own parameters."""
        return {}

    @abstractmethod
    def average_score(self, y: Array, offset: Array, trials: Array) -> float:
        """The one score that, with each row's offset, would give the average outcome."""

    @abstractmethod
    def log_likelihood(self, y: Array, score: Array, p: Parameters) -> Array:
        """Of each row, with every constant."""

    @abstractmethod
    def total(self, y: Array, score: Array, p: Parameters) -> tuple[Array, Array]:
        """For scores (chain, row): each chain's log likelihood up to a constant, as a column, and
        its gradient by the scores. The sampler spends its time here.
        """

    @abstractmethod
    def weights(self, y: Array, score: Array, p: Parameters) -> Array:
        """About how sharply each row's log likelihood curves in its score."""

    @abstractmethod
    def mean(self, score: Array, p: Parameters) -> Array:
        """The expected outcome."""

    @abstractmethod
    def sample(self, rng: np.random.Generator, score: Array, p: Parameters) -> Array:
        """A new outcome for each score."""

    def reported(self, p: Parameters, intercept: Array) -> dict[str, Array]:
        """Its parameters as the reader sees them."""
        return {name: p[name] for name in self.priors()}


def row_sum(values: Array) -> Array:
    return values.sum(axis=1, keepdims=True)
