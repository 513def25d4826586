"""Replay the past: forecast from earlier origins, beside two rules of thumb."""

import numpy as np
import pandas as pd

from helpers._checks import Array
from helpers.workflow.forecasting._forecaster import Forecaster
from helpers.workflow.forecasting._schedule import Schedule
from helpers.workflow.forecasting._seasons import possible_seasons, seasons_of

MIN_ORIGINS = 6
MAX_ORIGINS = 30
MIN_PAST = 6  # readings
PATHS = 1000
MODEL = "this model"
LAST_SEASON = "same as last season, plus drift"
AVERAGE = "the average so far"


def last_season_plus_drift(past: Array, steps: int, period: int) -> Array:
    """The latest reading at the same point of the cycle, plus the average growth since."""
    seen = np.flatnonzero(~np.isnan(past))
    changes = past[period:] - past[:-period]
    drift = 0.0 if np.isnan(changes).all() else np.nanmean(changes) / period
    guesses = []
    for time in len(past) + np.arange(steps):
        alike = seen[(time - seen) % period == 0]
        latest = alike[-1] if len(alike) else seen[-1]
        guesses.append(past[latest] + drift * (time - latest))
    return np.array(guesses)


def origins_for(values: Array, steps: int, schedule: Schedule) -> Array:
    """Spread over the later half of the readings.

    Where there is room, each has a past that shows the seasons, and all its `steps` ahead of it.
    """
    seen = np.flatnonzero(~np.isnan(values))
    candidates = seen[max(len(seen) // 2, MIN_PAST) :]
    seasons = seasons_of(schedule, len(values))
    alike = [origin for origin in candidates if seasons_of(schedule, origin) == seasons]
    if len(alike) >= MIN_ORIGINS:
        candidates = np.array(alike)
    complete = candidates[candidates + steps <= len(values)]
    if len(complete) >= MAX_ORIGINS:
        candidates = complete
    picks = np.linspace(0, len(candidates) - 1, MAX_ORIGINS).round().astype(int)
    return candidates[np.unique(picks)]


def backtest(values: Array, steps: int, forecaster: Forecaster, mass: float) -> pd.DataFrame:
    """A row for each forecast that has a reading to be judged by. `slot` is that reading's."""
    seasons = possible_seasons(forecaster.schedule)
    period = round(seasons[0].period) if seasons else 1
    rounds = []
    for origin in origins_for(values, steps, forecaster.schedule):
        past = values[:origin]
        actual = values[origin : origin + steps]
        paths = forecaster.paths(past, len(actual), PATHS)
        low, median, high = np.quantile(paths, [(1 - mass) / 2, 0.5, (1 + mass) / 2], axis=0)
        rule = last_season_plus_drift(past, len(actual), period if period <= origin else 1)
        columns = {
            "slot": origin + np.arange(len(actual)),
            "steps ahead": 1 + np.arange(len(actual)),
            "actual": actual,
            "low": low,
            "high": high,
            MODEL: median,
            LAST_SEASON: rule if forecaster.signed else np.maximum(rule, 0),
            AVERAGE: np.nanmean(past),
        }
        rounds.append(pd.DataFrame(columns))
    return pd.concat(rounds).dropna(subset="actual").reset_index(drop=True)
