"""Exercises for 22_what_you_cannot_see."""

import numpy as np

from helpers.exercises import Case
from pool_ring.lessons.common import Array
from pool_ring.lessons.common.workbook import lesson_workbook

__all__ = ["chances_from_length", "progress", "together"]

workbook = lesson_workbook(__name__)
progress = workbook.progress


@workbook.exercise(
    "Half a bill",
    cases=[
        Case(
            {
                "length": 44.0,
                "shares": np.array([0.45, 0.2, 0.35]),
                "means": np.array([[39.0, 18.3], [49.0, 18.4], [47.5, 15.0]]),
                "covariances": np.array(
                    [[[7.0, 1.1], [1.1, 1.5]], [[11.0, 2.4], [2.4, 1.3]], [[9.0, 1.9], [1.9, 1.0]]]
                ),
            }
        ),
        Case(
            {
                "length": 41.0,
                "shares": np.array([0.7, 0.3]),
                "means": np.array([[40.0, 18.0], [43.0, 15.0]]),
                "covariances": np.array([[[2.0, 0.5], [0.5, 1.0]], [[16.0, -1.0], [-1.0, 3.0]]]),
            },
            about="Here one group is much wider than the other.",
        ),
    ],
    hints=[
        "`means[:, 0]` and `covariances[:, 0, 0]` give every group's mean and variance at once.",
        "Multiply each group's height by its share, and divide by the total, as `e_step` does.",
    ],
    why="You never filled in the depth. Every depth that the bird might have had is already "
    "counted in the curve for length alone.",
)
def chances_from_length(length: float, shares: Array, means: Array, covariances: Array) -> Array:
    variances = covariances[:, 0, 0]
    heights = np.exp(-((length - means[:, 0]) ** 2) / (2 * variances)) / np.sqrt(variances)
    return shares * heights / np.sum(shares * heights)


@chances_from_length.mistake("the shares left out", "A common group is likelier to begin with.")
def _no_shares(length: float, shares: Array, means: Array, covariances: Array) -> Array:
    return chances_from_length.answer(length, np.ones(len(shares)), means, covariances)


@chances_from_length.mistake(
    "peaks of equal height", "A wider curve is lower. Divide by the square root of the variance."
)
def _equal_peaks(length: float, shares: Array, means: Array, covariances: Array) -> Array:
    widths = np.sqrt(covariances[:, 0, 0])
    return chances_from_length.answer(length, shares * widths, means, covariances)


@chances_from_length.mistake("chances that don't add up to 1", "Divide by their total.")
def _no_total(length: float, shares: Array, means: Array, covariances: Array) -> Array:
    variances = covariances[:, 0, 0]
    return shares * np.exp(-((length - means[:, 0]) ** 2) / (2 * variances)) / np.sqrt(variances)


@workbook.exercise(
    "Who belongs together?",
    cases=[
        Case({"labels": np.array([[0, 0, 1], [1, 1, 0], [0, 1, 1], [2, 2, 2]])}),
        Case(
            {"labels": np.array([[0, 0, 1, 2], [2, 2, 0, 1]])},
            about="Here two draws differ only in the groups' numbers.",
        ),
    ],
    hints=[
        "For birds `i` and `j`, it's the mean of `labels[:, i] == labels[:, j]`.",
        "Loop over the pairs, or compare `labels[:, :, None]` with `labels[:, None, :]`.",
    ],
    why="Renumber the groups in any draw, and this table stays just as it was.",
)
def together(labels: Array) -> Array:
    return np.mean(labels[:, :, None] == labels[:, None, :], axis=0)


@together.mistake("counts, not shares", "Divide by the number of draws.")
def _counts(labels: Array) -> Array:
    return together.answer(labels) * len(labels)


@together.mistake("draws compared with draws", "A bird is a column, so compare the columns.")
def _by_draw(labels: Array) -> Array:
    return together.answer(labels.T)
