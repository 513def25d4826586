"""A regression's terms, and rows of data laid out for them."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from helpers._checks import Array

MOST_FEATURES = 2000
MOST_BESIDE_THE_LARGEST = 300


@dataclass(frozen=True)
class Varying:
    """A term whose coefficient differs by group, normally around 0 with a learned sd."""

    name: str  # its draws are called name[label]
    sd_name: str
    arviz_name: str


@dataclass(frozen=True)
class Grouping:
    name: str
    labels: pd.Index
    terms: list[Varying]

    def codes(self, labels: Array | None, rows: int) -> Array:
        """Groups never seen are numbered on from the known. With no labels, each row is one."""
        if labels is None:
            return len(self.labels) + np.arange(rows)
        return self.labels.append(pd.Index(labels)).unique().get_indexer(labels)


@dataclass(frozen=True)
class Terms:
    """`features` names the columns that all rows share. The largest of `groupings` comes last."""

    intercept: str | None
    features: list[str]
    groupings: list[Grouping]
    columns_of: dict[str, list[str]] = field(default_factory=dict)  # a term of several columns

    @property
    def offsets(self) -> int:
        return sum(len(each.labels) * len(each.terms) for each in self.groupings)


def check_size(terms: Terms) -> None:
    """The largest grouping costs time in proportion to its size, and all else to the cube."""
    features = len(terms.features)
    advice = "Use Bambi, PyMC or NumPyro for a model this large."
    if features > MOST_FEATURES:
        raise ValueError(f"{features:,} features are past the limit of {MOST_FEATURES:,}. {advice}")
    crossed = replace(terms, groupings=terms.groupings[:-1]).offsets
    if crossed and features + crossed > MOST_BESIDE_THE_LARGEST:
        raise ValueError(
            f"Beside its largest grouping, the model has {features + crossed:,} coefficients and "
            f"offsets, past the limit of {MOST_BESIDE_THE_LARGEST}. {advice}"
        )


@dataclass(frozen=True)
class GroupedRows:
    """Each row's group, and its value for each of the grouping's terms: (row, term)."""

    codes: Array
    values: Array


@dataclass(frozen=True)
class Rows:
    """`features` may hold NaN. `offset` is added to the score."""

    features: Array
    offset: Array
    trials: Array
    grouped: list[GroupedRows]

    def __len__(self) -> int:
        return len(self.features)


class Design:
    """Any intercept, the features, and a marker for each column that is `marked` as often blank.

    Beside an intercept, the other columns are taken less their means.
    """

    def __init__(self, completed: Array, blank: Array, marked: list[int], intercept: bool) -> None:
        self.marked = marked
        self.first = int(intercept)  # where the features start
        columns = self.columns(completed, blank)
        self.means = columns.mean(axis=0) if intercept else np.zeros(columns.shape[1])

    def columns(self, completed: Array, blank: Array) -> Array:
        return np.hstack([completed, blank[:, self.marked]])

    def matrix(self, completed: Array, blank: Array) -> Array:
        centred = self.columns(completed, blank) - self.means
        return np.hstack([np.ones((len(centred), self.first)), centred])
