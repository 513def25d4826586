"""Groups that nobody labelled. BIC picks a mixture's ovals, and those on one hill are joined."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.mixture import GaussianMixture

from helpers._checks import Array
from helpers.workflow._measurements import chosen_columns, measurements

NO_GROUP = -1
MOST_ROWS_FITTED = 2000  # more would only cost time, and buy ovals for every wrinkle
PATIENCE = 3  # BIC can rise before it falls again, so try this many ovals past the best
FEWEST_IN_A_GROUP = 10  # fewer rows than this, or a smaller share than the next, are strays
SMALLEST_SHARE = 0.02
ONE_HILL = 0.65  # luck alone digs valleys that keep this much of the density
TOUCHING = 0.3  # skew or luck can sometimes dig one this deep
HARDLY_HIGHER = 0.5  # in log density: too little to tell which of two peaks is the top
WAY = np.linspace(0, 1, 21)  # from one oval's centre to another's
BLUR = 0.08  # of that way: enough to smooth the rows, and too little to fill a gap


@dataclass(frozen=True, repr=False, eq=False)
class Groups:
    """`labels` has each row's group, from 0. It is -1 for a row with a blank, and for a stray."""

    labels: Array
    ovals: int
    count: int
    warnings: list[str]

    def __repr__(self) -> str:
        lines = [f"Ovals chosen by BIC: {self.ovals}. Separate groups: {self.count}."]
        if left_out := np.sum(self.labels == NO_GROUP):
            lines.append(f"Rows with a blank, or far from any group (labelled -1): {left_out:,}.")
        return "\n".join(lines + self.warnings)


def find_groups(table: pd.DataFrame, columns: Sequence[str]) -> Groups:
    """Groups of rows with a valley between them, in these columns of measurements."""
    data = chosen_columns(table, columns)
    complete = np.flatnonzero(data.notna().all(axis=1))
    rows = measurements(data.iloc[complete])
    sample = np.random.default_rng(0).permutation(rows)[:MOST_ROWS_FITTED]
    mixture = _best_by_bic(sample)

    peak_of_row = _peak_of_each_oval(mixture, sample)[mixture.predict(rows)]
    fewest = max(FEWEST_IN_A_GROUP, SMALLEST_SHARE * len(rows))
    peaks = np.flatnonzero(np.bincount(peak_of_row) >= fewest).tolist()
    labels = np.full(len(table), NO_GROUP)
    for number, peak in enumerate(peaks):
        labels[complete[peak_of_row == peak]] = number
    return Groups(labels, mixture.n_components, len(peaks), _warnings(mixture, sample, peaks))


def _best_by_bic(rows: Array) -> GaussianMixture:
    mixtures: list[GaussianMixture] = []
    scores: list[float] = []
    while len(scores) <= PATIENCE or min(scores[-PATIENCE:]) == min(scores):
        mixture = GaussianMixture(
            n_components=len(mixtures) + 1,
            reg_covar=0.001,  # no oval may shrink to a point
            n_init=5,
            init_params="k-means++",
            tol=1e-4,  # the default stops as soon as EM dawdles
            max_iter=1000,
            random_state=0,
        )
        mixtures.append(mixture.fit(rows))
        scores.append(mixture.bic(rows))
    return mixtures[np.argmin(scores)]


def _peak_of_each_oval(mixture: GaussianMixture, rows: Array) -> Array:
    """The oval at the top of its hill."""
    height = mixture.score_samples(mixture.means_)
    highest_first = np.argsort(-height)
    peak_of = np.arange(mixture.n_components)
    for oval in highest_first:
        reached = [
            peak_of[other]
            for other in highest_first
            if height[other] > height[oval] and _valley(mixture, rows, oval, other) > ONE_HILL
        ]
        if reached:
            # It joins the highest, and takes along any hill that is hardly higher than itself.
            level = [peak for peak in reached if height[peak] < height[oval] + HARDLY_HIGHER]
            peak_of[np.isin(peak_of, [oval, *level])] = reached[0]
    return peak_of


def _valley(mixture: GaussianMixture, rows: Array, a: int, b: int) -> float:
    """How dense it stays between two ovals: 0 is a gap, and 1 no dip.

    A valley counts only if both the mixture and the rows themselves show it.
    """
    start = mixture.means_[a]
    step = mixture.means_[b] - start
    path = start + np.outer(WAY, step)
    fitted = np.exp(mixture.score_samples(path))

    nearby = rows[np.isin(mixture.predict(rows), [a, b, *mixture.predict(path)])]
    # Fisher's direction, along which the two ovals are best told apart.
    direction = np.linalg.solve(mixture.covariances_[a] + mixture.covariances_[b], step)
    along = (nearby - start) @ direction / (step @ direction)
    counted = np.exp(-0.5 * ((along[:, None] - WAY) / BLUR) ** 2).sum(axis=0)
    return max(density.min() / min(density[0], density[-1]) for density in (counted, fitted))


def _warnings(mixture: GaussianMixture, rows: Array, peaks: list[int]) -> list[str]:
    found = []
    if len(peaks) < mixture.n_components:
        found.append("Skew or stray rows alone could be making the extra ovals.")
    if any(_valley(mixture, rows, a, b) > TOUCHING for a, b in combinations(peaks, 2)):
        found.append("Some groups touch. Skew or luck alone could be making those.")
    return found
