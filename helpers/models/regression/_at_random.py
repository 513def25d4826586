"""Blank features that are missing at random: the rest of the row, outcome too, may decide which.

Where the outcome has a say, the rows that hold a value are an unfair sample of how the features go
together. So that is learned from all the rows, drawn blanks included, as in a Gibbs sampler. Each
draw then leans on the last, and it takes many rounds to get a fresh table.

A number, or its root or log if that fits better, is taken to be linear in the others, with normal
errors. Errors borrowed from similar rows, as in `_blanks`, would be copies of copies here, and a
mostly blank column would drift.
"""

import numpy as np
from scipy import special, stats
from sklearn.linear_model import LogisticRegression

from helpers._checks import Array
from helpers.models.regression._blanks import CANDIDATES, Completion, LogLikelihood
from helpers.models.regression._default_prior import is_two_valued, spread

REMEMBERED = 0.01  # how much of one completed table may linger in the next
MOST_ROUNDS = 40  # between two completed tables, so that a fit ends in reasonable time
POWERS = np.array([1, 0.5, 0.25, 0])
WEAK_PENALTY = 10.0  # scikit-learn's C: it only matters where the other features settle a category


class CompletionAtRandom(Completion):
    def __init__(self, features: Array, codes: Array, rng: np.random.Generator) -> None:
        self._sets = _drawn_together(features)
        super().__init__(features, codes, rng)
        self.rounds = _rounds_to_forget(self.blank.mean(axis=0).max())

    def redraw(self, rng: np.random.Generator, log_likelihood: LogLikelihood | None = None) -> None:
        for columns in self._sets:
            rows = self.blank[:, columns[0]]
            wanted = np.isin(np.arange(self.blank.shape[1]), columns)
            design = _design(self._predictors(wanted, self._codes.size > 0))
            values = self.features[:, wanted]
            teachers = np.ones_like(rows) if log_likelihood else ~rows  # no draws yet to learn from
            if is_two_valued(values[~rows]).all():
                kinds, merit = _categories(design, values, teachers, rng)
                candidates = np.broadcast_to(kinds, (rows.sum(), *kinds.shape))
                merit = merit[rows]
            else:
                candidates = _numbers(design, values, teachers, rows, rng)
                if log_likelihood:
                    candidates[:, -1] = values[rows]  # so that a rare good fit can stay
                merit = np.zeros(candidates.shape[:2])
            if log_likelihood:
                merit += log_likelihood(rows, columns, candidates)
            picks = (merit + rng.gumbel(size=merit.shape)).argmax(axis=1)
            self.features[np.ix_(rows, wanted)] = candidates[np.arange(len(picks)), picks]


def _rounds_to_forget(share_blank: float) -> int:
    """A round remembers about as large a share of the last draw as the share that is blank."""
    if share_blank <= REMEMBERED:
        return 1
    return min(round(np.log(REMEMBERED) / np.log(share_blank)), MOST_ROUNDS)


def _drawn_together(features: Array) -> list[list[int]]:
    """Each column with blanks is a set by itself, but for the 0-or-1 columns of one text."""
    blank = np.isnan(features)
    sets: list[list[int]] = []

    def are_one_text(columns: list[int]) -> bool:
        if (blank[:, columns] != blank[:, columns[:1]]).any():
            return False
        known = features[~blank[:, columns[0]]][:, columns]
        return bool(np.isin(known, [0, 1]).all() and known.sum(axis=1).max() <= 1)

    for column in np.flatnonzero(blank.any(axis=0)).tolist():
        home = next((each for each in sets if are_one_text([*each, column])), None)
        if home is None:
            sets.append([column])
        else:
            home.append(column)
    return sets


def _design(predictors: Array) -> Array:
    scaled = (predictors - predictors.mean(axis=0)) / spread(predictors)
    return np.column_stack([np.ones(len(scaled)), scaled])


def _straightening_power(design: Array, values: Array) -> float:
    """Box and Cox's: 1 leaves a column as it is, and 0 takes its log."""
    if values.min() <= 0:
        return 1.0
    # Relative to the geometric mean, the Jacobian is 1, so the squared errors can be compared.
    scaled = special.boxcox(values / stats.gmean(values), POWERS)
    errors = scaled - design @ np.linalg.lstsq(design, scaled)[0]
    return float(POWERS[np.sum(errors**2, axis=0).argmin()])


def _numbers(
    design: Array, values: Array, teachers: Array, rows: Array, rng: np.random.Generator
) -> Array:
    """Candidates (row, candidate, 1)."""
    power = _straightening_power(design[teachers], values[teachers])
    straight = values if power == 1 else special.boxcox(values, power)
    expected, noise = _line(design, straight, teachers, rng)
    drawn = rng.normal(expected[rows, None], noise, (rows.sum(), CANDIDATES, 1))
    if power == 1:
        return drawn
    return np.fmax(special.inv_boxcox(drawn, power), values.min())  # NaN stands for below 0


def _line(
    design: Array, values: Array, teachers: Array, rng: np.random.Generator
) -> tuple[Array, float]:
    """Each row's expected value and the errors' sd, drawn from a regression's posterior."""
    inverse = np.linalg.pinv(design[teachers])
    taught = values[teachers]
    errors = taught - design[teachers] @ (inverse @ taught)
    # The 1 makes the sd's prior flat, or with no complete row it could stick at 0.
    freedom = len(taught) - design.shape[1] - 1
    noise = np.sqrt(np.sum(errors**2) / rng.chisquare(freedom))
    return design @ (inverse @ rng.normal(taught, noise)), noise


def _categories(
    design: Array, values: Array, teachers: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The different rows of `values`, and each row's log odds of being each of them."""
    kinds, labels = np.unique(values[teachers], axis=0, return_inverse=True)
    doubt = rng.standard_exponential(len(labels))
    model = LogisticRegression(C=WEAK_PENALTY, solver="newton-cholesky")
    model.fit(design[teachers], labels.ravel(), sample_weight=doubt)
    with np.errstate(divide="ignore"):
        return kinds, model.predict_log_proba(design)
