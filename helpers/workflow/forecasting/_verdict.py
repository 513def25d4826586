"""What a backtest says, in numbers and in words."""

import numpy as np
import pandas as pd

from helpers.workflow.forecasting._backtest import AVERAGE, LAST_SEASON, MODEL

CLEARLY_BETTER = 0.9  # a rival's error, as a share of the model's
TOO_MANY_MISSES = 2  # times as many as the intervals promise
MIN_STRETCHES = 3


def errors(backtest: pd.DataFrame) -> pd.Series:
    """The root mean squared error of the model and of each rival."""
    misses = backtest[[MODEL, LAST_SEASON, AVERAGE]].sub(backtest["actual"], axis=0)
    return np.sqrt((misses**2).mean())


def coverage(backtest: pd.DataFrame) -> float:
    return float(backtest["actual"].between(backtest["low"], backtest["high"]).mean())


def problems(backtest: pd.DataFrame, steps: int, mass: float) -> tuple[str, ...]:
    found = []
    error = errors(backtest)
    if error.min() < CLEARLY_BETTER * error[MODEL]:
        found.append(
            f'"{error.idxmin().capitalize()}" did better, so do not trust this forecast. The '
            "series may have a cycle, a holiday or a pull to its average that the model lacks."
        )
    if 1 - coverage(backtest) > TOO_MANY_MISSES * (1 - mass):
        found.append("The intervals held too few readings. Expect them to be too narrow again.")
    if backtest.index.nunique() < MIN_STRETCHES * steps:
        found.append("The series is short for so many steps, so the backtest proves little.")
    return tuple(found)
