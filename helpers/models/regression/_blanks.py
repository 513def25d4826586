"""Blank features, drawn from what the rest of their row suggests.

A candidate for a blank is its prediction from the row's other features and its group, plus the
error which that prediction makes on a similar row. Borrowing real errors keeps the column's own
shape, be it skewed or two-valued. In training, the outcome then picks among the candidates.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from helpers._checks import Array
from helpers.models.regression._default_prior import is_two_valued, remoteness, spread

CANDIDATES = 100
MOST_DONORS = 2000
FIRST_SWEEPS = 5
FEWEST_TO_MARK = 10  # fewer blanks than this cannot show how their rows differ

LogLikelihood = Callable[[Array, list[int], Array], Array]


def marked_columns(features: Array) -> list[int]:
    """Those that get a 0-or-1 column beside them. Columns that are blank together share one."""
    blank = np.isnan(features)
    often = np.flatnonzero(blank.sum(axis=0) >= FEWEST_TO_MARK)
    if not often.size:
        return []
    return sorted(often[np.unique(blank[:, often], axis=1, return_index=True)[1]].tolist())


def means_of_the_others(values: Array, codes: Array) -> Array:
    """For each row, the mean of the other rows of its group. A lone row gets the overall mean."""
    by_group = pd.DataFrame(values).groupby(codes)
    others = by_group.transform("count").to_numpy() - 1
    totals = by_group.transform("sum").to_numpy() - values
    return np.where(others > 0, totals / np.maximum(others, 1), values.mean(axis=0))


class Donors:
    """Rows that hold both the `predictors` and the `values` that other rows lack."""

    def __init__(self, predictors: Array, values: Array, rng: np.random.Generator) -> None:
        kept = rng.permutation(len(values))[:MOST_DONORS]
        predictors = predictors[kept]
        self._values = values[kept]
        self._is_two_valued = is_two_valued(values)
        self._centre = np.median(predictors, axis=0)
        self._scales = spread(predictors)
        design = self._design(predictors)
        # Random weights stand for doubt about the prediction. A wild row gets next to none.
        wildness = remoteness(np.hstack([predictors, self._values]))
        weights = (np.sqrt(rng.standard_exponential(len(kept))) / wildness)[:, None]
        self._slopes = np.linalg.lstsq(design * weights, self._values * weights, rcond=1e-10)[0]
        predicted = design @ self._slopes
        self._errors = self._values - predicted
        self._units = spread(predicted)
        self._tree = KDTree(predicted / self._units)

    def _design(self, predictors: Array) -> Array:
        return np.column_stack(
            [np.ones(len(predictors)), (predictors - self._centre) / self._scales]
        )

    def candidates(self, predictors: Array) -> Array:
        """Shape (row, candidate, value)."""
        predicted = self._design(predictors) @ self._slopes
        count = min(CANDIDATES, len(self._values))
        nearest = self._tree.query(predicted / self._units, range(1, count + 1))[1]
        shifted = predicted[:, None] + self._errors[nearest]
        return np.where(self._is_two_valued, self._values[nearest], shifted)


class Completion:
    """The training features, with a current draw in each blank. `codes` number the groups."""

    rounds = 1  # of redrawing, to get a table that owes little to the last

    def __init__(self, features: Array, codes: Array, rng: np.random.Generator) -> None:
        self.blank = np.isnan(features)
        self._codes = codes
        self.features = np.where(self.blank, np.nanmedian(features, axis=0), features)
        for _ in range(FIRST_SWEEPS):
            self.redraw(rng)

    def _predictors(self, wanted: Array, with_groups: bool) -> Array:
        others = self.features[:, ~wanted]
        if not with_groups:
            return others
        return np.hstack([others, means_of_the_others(self.features[:, wanted], self._codes)])

    def redraw(self, rng: np.random.Generator, log_likelihood: LogLikelihood | None = None) -> None:
        """One column at a time. `log_likelihood(rows, columns, candidates)` scores outcomes."""
        for column in np.flatnonzero(self.blank.any(axis=0)).tolist():
            rows = self.blank[:, column]
            wanted = np.arange(self.blank.shape[1]) == column
            predictors = self._predictors(wanted, self._codes.size > 0)
            donors = Donors(predictors[~rows], self.features[~rows][:, wanted], rng)
            candidates = donors.candidates(predictors[rows])[..., 0]
            # The largest of log likelihood plus Gumbel noise is a draw in proportion to likelihood.
            merit = rng.gumbel(size=candidates.shape)
            if log_likelihood:
                candidates[:, -1] = self.features[rows, column]  # so that a rare good fit can stay
                merit += log_likelihood(rows, [column], candidates[..., None])
            self.features[rows, column] = candidates[np.arange(len(merit)), merit.argmax(axis=1)]

    def filler(self, seed: int) -> Callable[[Array, int | None], Array]:
        """A function from a new row and its known group to candidates (candidate, blank)."""
        donors: dict[tuple[bytes, bool], Donors] = {}
        if self._codes.size:
            group_means = pd.DataFrame(self.features).groupby(self._codes).mean().to_numpy()

        def candidates(row: Array, code: int | None) -> Array:
            wanted = np.isnan(row)
            key = (wanted.tobytes(), code is not None)
            if key not in donors:
                predictors = self._predictors(wanted, code is not None)
                rng = np.random.default_rng(seed)
                donors[key] = Donors(predictors, self.features[:, wanted], rng)
            known = row[~wanted] if code is None else np.r_[row[~wanted], group_means[code, wanted]]
            return donors[key].candidates(known[None])[0]

        return candidates
