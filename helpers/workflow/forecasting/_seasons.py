"""Seasons as sums of waves."""

from dataclasses import dataclass

import numpy as np

from helpers._checks import Array
from helpers.workflow.forecasting._schedule import Schedule

CYCLES_FOR_A_SEASON = 1.5  # in fewer, a season cannot be told from a trend
MAX_PAIRS_OF_WAVES = 10


@dataclass(frozen=True)
class Season:
    name: str
    period: float  # in steps

    def waves(self, times: Array) -> Array:
        """A row for each time. Quick waves are lower, so that a smooth season is likelier."""
        columns = []
        for k in range(1, min(int(self.period / 2), MAX_PAIRS_OF_WAVES) + 1):
            angles = 2 * np.pi * k * times / self.period
            columns.append(np.cos(angles) / k)
            if 2 * k != self.period:  # that sine is zero at every step
                columns.append(np.sin(angles) / k)
        return np.column_stack(columns)


def possible_seasons(schedule: Schedule) -> list[Season]:
    """The shortest first."""
    both = (Season("week", schedule.steps_a_week), Season("year", schedule.steps_a_year))
    return [season for season in both if season.period >= 2]


def seasons_of(schedule: Schedule, length: int) -> tuple[Season, ...]:
    """Those that the first `length` steps can show."""
    return tuple(s for s in possible_seasons(schedule) if CYCLES_FOR_A_SEASON * s.period <= length)
