"""A column of dates as a trend, a season of the year and a day of the week."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from helpers._checks import Array
from helpers.workflow._columns import concern, is_numeric
from helpers.workflow._core import as_text
from helpers.workflow._dates import moments
from helpers.workflow._terms import Term, terms_of

YEAR = 365.25
MONTH = 30
FEWEST_DATES = 3
DAYS_FOR_A_SEASON = 1.5 * YEAR  # in less, a season cannot be told from a trend
MONTHS_FOR_A_WAVE = (4, 8)  # different months that the yearly and the half-yearly wave need
DAYS_FOR_WEEKDAYS = 20
LONGEST_DAILY_GAP = 3


class Calendar:
    """`column` holds the dates that a model learns from. No part gets a name that is `taken`."""

    def __init__(self, column: pd.Series, day_first: bool | None, taken: Collection[str]) -> None:
        self._written = column
        self._day_first = day_first
        self._taken = taken
        dates = self._read(column)
        if dates.nunique() < FEWEST_DATES:
            raise ValueError(f"A trend needs {FEWEST_DATES} different dates in {column.name!r}.")
        self._start = dates.min()
        days = np.unique(self._days(dates))
        months = dates.dt.month.nunique()
        self._waves = 0
        if days[-1] >= DAYS_FOR_A_SEASON:
            self._waves = sum(months >= needed for needed in MONTHS_FOR_A_WAVE)
        daily = np.median(np.diff(days)) <= LONGEST_DAILY_GAP and dates.dt.day_of_week.nunique() > 1
        self._has_weekdays = daily and days[-1] >= DAYS_FOR_WEEKDAYS

        self.trend = self._named("trend")
        self.terms = [Term(self.trend, "1 year later")]
        if days[-1] < YEAR:
            self.terms = [Term(self.trend, f"{MONTH} days later", MONTH / YEAR)]
        self.waves = list(self.season(np.zeros(1)))
        self.terms += [Term(name, "") for name in self.waves]
        self.parts = ["a trend"]
        if self.waves:
            self.parts.append("a season of the year")
        if self._has_weekdays:
            self.parts.append("the day of the week")
            self.terms += terms_of(dates.dt.day_name().rename(self._named("weekday")))

    def _named(self, part: str) -> str:
        name = f"{self._written.name} ({part})"
        while name in self._taken:
            name += "_"
        return name

    def _read(self, column: pd.Series) -> pd.Series:
        if is_numeric(column) and concern(column) == "dates":  # such as 20240131
            return pd.to_datetime(as_text(column), format="%Y%m%d", errors="coerce", utc=True)
        dates = moments(column, self._day_first)
        if is_numeric(dates):
            raise ValueError(
                f"{column.name!r} holds numbers, and not dates such as 2024-01-31. For a trend in "
                "a number, make it a feature."
            )
        if dates.dt.tz is not None:
            dates = dates.dt.tz_localize(None)
        return dates.dt.tz_localize("UTC")

    def _days(self, dates: pd.Series) -> Array:
        return ((dates - self._start) / pd.Timedelta(days=1)).to_numpy(float)

    def season(self, days_into_the_year: Array) -> pd.DataFrame:
        angles = 2 * np.pi * days_into_the_year / YEAR
        waves = {
            self._named(f"{wave.__name__}{k}"): wave(k * angles)
            for k in range(1, self._waves + 1)
            for wave in (np.sin, np.cos)
        }
        return pd.DataFrame(waves, range(len(angles)))

    def columns(self, column: pd.Series) -> pd.DataFrame:
        """New dates are read along with the first ones, which may show whether days come first."""
        dates = pd.Series(pd.NaT, range(len(column)), "datetime64[us, UTC]")
        if column.notna().any():
            both = column
            if is_numeric(column) == is_numeric(self._written) and column.dtype.kind != "M":
                both = pd.concat([self._written, column], ignore_index=True)
            dates = self._read(both).tail(len(column)).reset_index(drop=True)
        parts = self.season(dates.dt.day_of_year.to_numpy(float))
        parts[self.trend] = self._days(dates) / YEAR
        if self._has_weekdays:
            parts[self._named("weekday")] = as_text(dates.dt.day_name())
        return parts.set_axis(column.index)
