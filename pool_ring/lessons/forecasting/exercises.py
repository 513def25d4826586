"""Exercises for 21_forecasting."""

import numpy as np

from helpers.exercises import Case
from pool_ring.lessons.common.workbook import lesson_workbook

__all__ = ["one_month", "progress", "still_missing"]

workbook = lesson_workbook(__name__)
progress = workbook.progress

Pair = tuple[float, float]


@workbook.exercise(
    "One month, without the slope",
    cases=[
        Case({"level": 10.0, "level_var": 3.0, "reading": 14.0, "noise_sd": 2.0, "level_sd": 3.0}),
        Case({"level": 5.0, "level_var": 0.2, "reading": 3.5, "noise_sd": 1.5, "level_sd": 0.4}),
        Case(
            {"level": 7.0, "level_var": 0.5, "reading": np.nan, "noise_sd": 0.6, "level_sd": 0.3},
            about="Here the reading is blank.",
        ),
    ],
    hints=[
        "Wander first. The best guess stays put, and its variance grows by `level_sd**2`.",
        "If `np.isnan(reading)`, stop there. Otherwise follow `update`, with the grown variance.",
    ],
    why="Wandering adds doubt and a reading removes some, so the gain soon settles. The level is "
    "then an average in which old readings fade, which is known as exponential smoothing.",
)
def one_month(
    level: float, level_var: float, reading: float, noise_sd: float, level_sd: float
) -> tuple[float, float]:
    prior_var = level_var + level_sd**2
    if np.isnan(reading):
        return level, prior_var
    gain = prior_var / (prior_var + noise_sd**2)
    return level + gain * (reading - level), (1 - gain) * prior_var


@one_month.mistake("no wandering", "Add `level_sd**2` to the variance before anything else.")
def _still(
    level: float, level_var: float, reading: float, noise_sd: float, level_sd: float
) -> Pair:
    return one_month.answer(level, level_var, reading, noise_sd, 0.0)


@one_month.mistake("sds in place of variances", "Variances add, so square both sds.")
def _unsquared(
    level: float, level_var: float, reading: float, noise_sd: float, level_sd: float
) -> Pair:
    return one_month.answer(level, level_var, reading, noise_sd**0.5, level_sd**0.5)


@one_month.mistake("no wandering in a gap", "The variance grows even when nobody takes a reading.")
def _frozen_in_a_gap(
    level: float, level_var: float, reading: float, noise_sd: float, level_sd: float
) -> Pair:
    if np.isnan(reading):
        return level, level_var
    return one_month.answer(level, level_var, reading, noise_sd, level_sd)


@workbook.exercise(
    "Catching up",
    cases=[
        Case({"jump": 3.0, "gain": 0.7, "months": 2}),
        Case({"jump": -8.0, "gain": 0.1, "months": 11}),
        Case({"jump": 5.0, "gain": 0.4, "months": 0}, about="Here there are no new readings yet."),
    ],
    hints=[
        "The first reading closes the share `gain` of the gap. What share is left?",
        "Every later reading does the same to whatever remains.",
    ],
    why="A low gain smooths noise away and is slow to notice a change. A high gain is quick, and "
    "jumpy. No fixed gain gives you both.",
)
def still_missing(jump: float, gain: float, months: int) -> float:
    return jump * (1 - gain) ** months


@still_missing.mistake("the part already caught", "Return the part of the jump that is left.")
def _caught(jump: float, gain: float, months: int) -> float:
    return jump - still_missing.answer(jump, gain, months)


@still_missing.mistake("the gain as the share left", "Each reading leaves `1 - gain` of the gap.")
def _gain_left(jump: float, gain: float, months: int) -> float:
    return jump * gain**months
