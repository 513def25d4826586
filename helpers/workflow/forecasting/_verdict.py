"""How far a forecast can be trusted, in numbers and in words."""

import numpy as np
import pandas as pd

from helpers._checks import Array
from helpers.workflow.forecasting._backtest import AVERAGE, LAST_SEASON, MODEL
from helpers.workflow.forecasting._schedule import Schedule
from helpers.workflow.forecasting._seasons import possible_seasons, seasons_of

CLEARLY_BETTER = 0.9  # a rival's error, as a share of the model's
TOO_MANY_MISSES = 2  # times as many as the intervals promise
MIN_STRETCHES = 3  # of `steps` readings each, in the backtest
A_SEASON = 0.25  # of a cycle: a shorter forecast can do without the season
NEGLIGIBLE = 1e-3  # an error, as a share of the average's
WILD = 2.4  # times the reach of the 90% interval: four sds, under a normal
LEAP = 5  # times the fifth biggest change, which two wrong readings leave alone


def errors(backtest: pd.DataFrame) -> pd.Series:
    """The root mean squared error of the model and of each rival."""
    misses = backtest[[MODEL, LAST_SEASON, AVERAGE]].sub(backtest["actual"], axis=0)
    return np.sqrt((misses**2).mean())


def coverage(backtest: pd.DataFrame) -> float:
    return float(backtest["actual"].between(backtest["low"], backtest["high"]).mean())


def problems(backtest: pd.DataFrame, steps: int, mass: float) -> tuple[str, ...]:
    found = []
    error = errors(backtest)
    if error.min() + NEGLIGIBLE * error[AVERAGE] < CLEARLY_BETTER * error[MODEL]:
        found.append(
            f'"{error.idxmin().capitalize()}" did better, so do not trust this forecast. The '
            "series may have a cycle, a holiday or a pull to its average that the model lacks."
        )
    if 1 - coverage(backtest) > TOO_MANY_MISSES * (1 - mass):
        found.append("The intervals held too few readings. Expect them to be too narrow again.")
    if backtest.index.nunique() < MIN_STRETCHES * steps:
        found.append("The series is short for so many steps, so the backtest proves little.")
    return tuple(found)


def unseen_seasons(schedule: Schedule, steps: int) -> tuple[str, ...]:
    return tuple(
        f"The series is too short to show a season of the {season.name}. If it has one, this "
        "forecast misses it."
        for season in possible_seasons(schedule)
        if season not in seasons_of(schedule, schedule.slots) and steps >= A_SEASON * season.period
    )


def last_reading(reading: float, expected: Array) -> tuple[str, ...]:
    """`expected` are draws of it, given those before. The backtest cannot see the harm it does."""
    low, middle, high = np.quantile(expected, [0.05, 0.5, 0.95])
    if middle - WILD * (middle - low) <= reading <= middle + WILD * (high - middle):
        return ()
    return (
        f"The last reading, {reading:,.6g}, is far from the {middle:,.6g} that was expected, and "
        "the forecast leans on it. If its period is not over yet, leave it out.",
    )


def leaps(readings: pd.Series) -> tuple[str, ...]:
    """One wild reading can spoil a forecast, wherever it stands."""
    changes = readings.diff().abs().nlargest(5)
    leaping = changes[changes > LEAP * changes.iloc[-1]]
    if leaping.empty or changes.iloc[-1] == 0:
        return ()
    return (
        f"The series leaps on reaching {leaping.index.min():%Y-%m-%d}, which may distort the "
        "forecast. Blank any reading that is wrong or incomplete, or start after a lasting change.",
    )
