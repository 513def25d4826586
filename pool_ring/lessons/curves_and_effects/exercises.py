"""Exercises for 20_curves_and_effects."""

import numpy as np

from helpers.exercises import Case
from pool_ring.lessons.common import Array
from pool_ring.lessons.common.workbook import lesson_workbook

__all__ = ["effect_on_chance", "one_point", "progress"]

workbook = lesson_workbook(__name__)
progress = workbook.progress


@workbook.exercise(
    "From log odds to points",
    cases=[
        Case({"scores": np.array([[-3.0, 0, 2], [-2, -1, 1]]), "boosts": np.array([1.0, 0.5])}),
        Case(
            {"scores": np.array([[-4.0, 0.5], [1, 3]]), "boosts": np.array([2.0, -1.5])},
            about="Here there are as many draws as people.",
        ),
    ],
    hints=[
        "`scores + boosts[:, None]` adds each draw's boost to its own row.",
        "Turn both tables of scores into probabilities, subtract, and take the mean with `axis=1`.",
    ],
    why="The same boost moves someone near even odds a long way, and someone who is nearly certain "
    "hardly at all. So even with no interaction in the formula, you need everyone's predictions.",
)
def effect_on_chance(scores: Array, boosts: Array) -> Array:
    if_not = 1 / (1 + np.exp(-scores))
    if_quit = 1 / (1 + np.exp(-(scores + boosts[:, None])))
    return (if_quit - if_not).mean(axis=1)


def _chance(score: Array) -> Array:
    return 1 / (1 + np.exp(-score))


@effect_on_chance.mistake(
    "the effect on one average person", "Turn the scores into probabilities first. Average last."
)
def _average_person(scores: Array, boosts: Array) -> Array:
    return effect_on_chance.answer(scores.mean(axis=1, keepdims=True), boosts)


@effect_on_chance.mistake("an average over the draws", "People are columns, so use `axis=1`.")
def _over_draws(scores: Array, boosts: Array) -> Array:
    return (_chance(scores + boosts[:, None]) - _chance(scores)).mean(axis=0)


@effect_on_chance.mistake("the change in log odds", "Subtract probabilities, and not scores.")
def _log_odds(scores: Array, boosts: Array) -> Array:
    return boosts


@effect_on_chance.mistake("points out of a hundred", "Leave it as a change in probability.")
def _in_points(scores: Array, boosts: Array) -> Array:
    return 100 * effect_on_chance.answer(scores, boosts)


@workbook.exercise(
    "One point",
    cases=[
        Case({"y": 2.0, "k": 0.6, "noise": 0.5}),
        Case({"y": -1.5, "k": 0.9, "noise": 2.0}, about="Here the observation is very noisy."),
    ],
    hints=[
        "A place's correlation with itself is 1, so `among_points` is `1 + noise**2`.",
        "`to_new` is `k`, and for single numbers, `np.linalg.solve(a, b)` is `b / a`.",
    ],
    why="The point's say shrinks with distance and with noise. As it goes to zero, the mean "
    "returns to 0 and the sd to 1, which is the prior.",
)
def one_point(y: float, k: float, noise: float) -> tuple[float, float]:
    share = k / (1 + noise**2)
    return share * y, np.sqrt(1 - share * k)


@one_point.mistake("the variance", "Take its square root to get the sd.")
def _variance(y: float, k: float, noise: float) -> tuple[float, float]:
    mean, sd = one_point.answer(y, k, noise)
    return mean, sd**2


@one_point.mistake("the noise left out", "The observation's variance is `1 + noise**2`.")
def _noiseless(y: float, k: float, noise: float) -> tuple[float, float]:
    return one_point.answer(y, k, 0.0)


@one_point.mistake("the noise not squared", "Variances add, and `noise` is an sd.")
def _unsquared(y: float, k: float, noise: float) -> tuple[float, float]:
    return one_point.answer(y, k, noise**0.5)
