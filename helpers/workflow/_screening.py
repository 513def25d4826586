"""A quick look by least squares at which features want a log, and whose slopes may vary.

It takes milliseconds where a held-out comparison takes seconds, so it can try every feature.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import stats

from helpers._checks import Array

FEWEST_VALUES_TO_LOG = 6
SKEWED = 0.75
CLEAR_GAIN = 10.0  # in twice the log likelihood
CLEAR_SHARE = 0.9  # of the squared error that is left
FEWEST_GROUPS = 3
SURPRISING = 0.01
MOST_SLOPES = 3
SWEEPS = 5


def rough_scores(link: str, y: Array, exposure: Array | None, counts: bool) -> Array:
    """Each outcome on the scale of the score. NaN for an amount of 0, which has no log."""
    if link == "log":
        amounts = y + 0.5 if counts else np.where(y > 0, y, np.nan)
        return np.log(amounts if exposure is None else amounts / exposure)
    if link == "logit" and exposure is not None:
        return np.log((y + 0.5) / (exposure - y + 0.5))
    return y


class Screen:
    """`X` holds numbers, and `groups` each grouping's labels.

    `logs` maps a column to the function that it should pass through, "log" or "log1p".
    """

    def __init__(
        self, X: pd.DataFrame, scores: Array, groups: Mapping[str, Array], may_log: list[str]
    ) -> None:
        self._known = np.isfinite(scores)
        self._X = X
        self._codes = {name: pd.factorize(each[self._known])[0] for name, each in groups.items()}
        self._scores = self._within_groups(scores[self._known])
        self._columns = {name: self._prepared(column) for name, column in X.items()}
        self._spare_rows = len(self._scores) - X.shape[1] - 1
        self.logs: dict[str, str] = {}
        self._choose_logs([name for name in may_log if X[name].nunique() >= FEWEST_VALUES_TO_LOG])

    def _within_groups(self, values: Array) -> Array:
        values = values - values.mean()
        for codes in SWEEPS * list(self._codes.values()):
            values = _less_group_means(values, codes)
        return values

    def _prepared(self, column: pd.Series) -> Array:
        values = column.fillna(column.mean()).to_numpy(float)[self._known]
        return self._within_groups(values) / (values.std() or 1)

    def _residuals(self, columns: Mapping[str, Array]) -> Array:
        matrix = np.column_stack([np.ones(len(self._scores)), *columns.values()])
        slopes = np.linalg.lstsq(matrix.T @ matrix, matrix.T @ self._scores, rcond=1e-10)[0]
        return self._scores - matrix @ slopes

    def _choose_logs(self, names: list[str]) -> None:
        """A skewed feature needs only to fit better as a log. Any other must do so clearly."""
        for name in sorted(names, key=lambda name: -self._X[name].skew()):
            column = self._X[name]
            skewed = column.skew() > SKEWED
            if column.min() < 0 or (column.min() == 0 and not skewed):
                continue
            function = "log" if column.min() > 0 else "log1p"
            logged = self._columns | {name: self._prepared(getattr(np, function)(column))}
            before, after = (np.sum(self._residuals(c) ** 2) for c in (self._columns, logged))
            clear = min(CLEAR_SHARE, np.exp(-CLEAR_GAIN / max(self._spare_rows, 1)))
            if after < before * (1 if skewed else clear):
                self._columns = logged
                self.logs[name] = function

    def slopes(self, names: list[str]) -> list[tuple[str, str]]:
        """The (column, grouping) pairs whose slopes differ by an F test, best first."""
        residuals = self._residuals(self._columns)
        chances = {}
        for grouping, codes in self._codes.items():
            for name in names:
                column = self._X[name]
                if name in self.logs:
                    column = getattr(np, self.logs[name])(column)
                x = column.to_numpy(float)[self._known]
                chances[name, grouping] = self._chance_of_one_slope(x, residuals, codes)
        ranked = sorted(chances, key=chances.__getitem__)
        return [pair for pair in ranked if chances[pair] < SURPRISING][:MOST_SLOPES]

    def _chance_of_one_slope(self, x: Array, residuals: Array, codes: Array) -> float:
        changes = (pd.Series(x).groupby(codes).nunique() > 1).to_numpy()
        x = _less_group_means(x, codes)
        explained = np.sum(
            np.bincount(codes, x * residuals)[changes] ** 2 / np.bincount(codes, x**2)[changes]
        )
        slopes = changes.sum() - 1
        spare = self._spare_rows - codes.max() - slopes
        left = residuals @ residuals - explained
        if changes.sum() < FEWEST_GROUPS or spare < 1 or left <= 0:
            return 1.0
        return float(stats.f.sf(explained / slopes / (left / spare), slopes, spare))


def _less_group_means(values: Array, codes: Array) -> Array:
    return values - (np.bincount(codes, values) / np.bincount(codes))[codes]
