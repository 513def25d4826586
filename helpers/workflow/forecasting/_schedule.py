"""The regular calendar that some dates lie on, and its continuation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers._checks import Array

YEAR = 365.25
MAX_DAYS_ADRIFT = 6  # "the first Monday of the month" is still monthly
MIN_SHARE_FILLED = 0.5
RARE_WEEKDAY = 0.25  # of the commonest weekday's readings
MONTHLY_NAMES = {1: "monthly", 3: "quarterly", 12: "yearly"}


@dataclass(frozen=True)
class Schedule:
    """`slots` runs from the first date to the last, gaps included. `future` follows it."""

    name: str
    slots: int
    places: Array  # each date's slot
    future: pd.DatetimeIndex
    steps_a_year: float
    steps_a_week: int = 1


def schedule_of(dates: pd.DatetimeIndex, steps: int) -> Schedule:
    """`dates` are sorted, and all different."""
    schedule = _by_months(dates, steps) or _by_days(dates, steps)
    gaps = np.diff(schedule.places)
    if np.mean(gaps == 1) < 0.5 or len(dates) < MIN_SHARE_FILLED * schedule.slots:
        days = np.diff(dates) // np.timedelta64(1, "D")
        raise ValueError(
            f"The dates in {dates.name!r} are uneven, or have more gaps than readings: they lie "
            f"from {days.min()} to {days.max()} days apart. Sum or average them by week or by "
            "month, or keep only the latest regular stretch."
        )
    two_years = schedule.slots >= 2 * schedule.steps_a_year
    if two_years and schedule.steps_a_year >= 12 and dates.month.nunique() < 12:
        raise ValueError(
            f"Some months of the year never occur in {dates.name!r}, so nothing can be said of "
            "them. If their values are zero, add those rows; or forecast yearly totals."
        )
    return schedule


def _by_months(dates: pd.DatetimeIndex, steps: int) -> Schedule | None:
    months = (12 * dates.year + dates.month).to_numpy()
    days = dates.day.to_numpy()
    days_left = dates.days_in_month.to_numpy() - days
    if np.diff(months).min() == 0 or min(np.ptp(days), days_left.max()) > MAX_DAYS_ADRIFT:
        return None
    step = int(np.gcd.reduce(np.diff(months)))
    places = (months - months[0]) // step

    starts = pd.date_range(dates[-1].replace(day=1), periods=steps + 1, freq=f"{step}MS")[1:]
    if (days_left == 0).all():
        future = starts + pd.offsets.MonthEnd(0)
    elif all(map(pd.offsets.BMonthEnd().is_on_offset, dates)):
        future = starts + pd.offsets.BMonthEnd(0)
    elif np.ptp(days) and all(map(pd.offsets.BMonthBegin().is_on_offset, dates)):
        future = starts + pd.offsets.BMonthBegin(0)
    else:
        usual_day = np.minimum(np.bincount(days).argmax(), starts.days_in_month)
        future = starts + pd.to_timedelta(usual_day - 1, unit="D")
    name = MONTHLY_NAMES.get(step, f"every {step} months")
    return Schedule(name, places[-1] + 1, places, future, 12 / step)


def _by_days(dates: pd.DatetimeIndex, steps: int) -> Schedule:
    days = (dates - dates[0]).days.to_numpy()
    step = int(np.gcd.reduce(days))
    if step > 1:
        future = pd.date_range(dates[-1], periods=steps + 1, freq=f"{step}D")[1:]
        name = "weekly" if step == 7 else f"every {step} days"
        return Schedule(name, days[-1] // step + 1, days // step, future, YEAR / step)

    counts = dates.day_name().value_counts()
    if np.median(np.diff(days)) == 1 and counts.min() < RARE_WEEKDAY * counts.max():
        raise ValueError(
            f"Only {counts.min()} of the dates in {dates.name!r} fall on a {counts.idxmin()}. "
            "Drop those rows, or add the rest of those days, as zeros if that is what they were."
        )
    # A weekday that never occurs, such as a Sunday, is no gap: it is not on the calendar.
    every_day = pd.date_range(dates[0], periods=days[-1] + 7 * steps + 1)
    open_days = every_day[every_day.day_of_week.isin(dates.day_of_week)]
    places = open_days.get_indexer(dates)
    slots = places[-1] + 1
    name = "daily" if len(counts) == 7 else f"{len(counts)} days a week"
    future = open_days[slots : slots + steps]
    return Schedule(name, slots, places, future, YEAR / 7 * len(counts), len(counts))
