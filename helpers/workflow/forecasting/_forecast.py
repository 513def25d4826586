"""The forecast that a reader holds: its table, its paths, its total and its report."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from helpers._checks import Seed, generator, mass_outside, whole_number
from helpers.workflow.forecasting import _verdict
from helpers.workflow.forecasting._backtest import backtest
from helpers.workflow.forecasting._forecaster import Forecaster
from helpers.workflow.forecasting._readings import readings_of
from helpers.workflow.forecasting._schedule import schedule_of

MAX_SLOTS = 10_000
MAX_STEPS = 400
PATHS = 4000
MAX_ROWS_PRINTED = 14


class Forecast:
    """Forecast the column `value` for `steps` steps after its last reading, and backtest that.

    `date` names a column or the index. `mass` is the probability in each interval. A series with no
    reading below zero is forecast to stay so, unless `negative` is true. `day_first` says whether
    03/04/2024 is in April, where the dates themselves do not show it.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        date: Hashable,
        value: Hashable,
        steps: int,
        *,
        mass: float = 0.9,
        negative: bool = False,
        day_first: bool | None = None,
        seed: Seed = 0,
    ) -> None:
        steps = whole_number("steps", steps, 1)
        tail = mass_outside(mass) / 2
        readings = readings_of(table, date, value, day_first)
        if steps > MAX_STEPS:
            raise ValueError(f"steps can be {MAX_STEPS} at most. Sum or average into longer steps.")
        schedule = schedule_of(readings.index, steps)
        if schedule.slots > MAX_SLOTS:
            raise ValueError(f"The series is over {MAX_SLOTS:,} steps long. Keep the latest ones.")
        if steps > len(readings):
            raise ValueError(
                f"The series is too short: {len(readings)} readings cannot show what {steps} "
                "steps may bring. Ask for fewer steps."
            )
        values = np.full(schedule.slots, np.nan)
        values[schedule.places] = readings

        forecaster = Forecaster(schedule, negative, generator(seed))
        rounds = backtest(values, steps, forecaster, mass)
        dates = readings.index[np.searchsorted(schedule.places, rounds.pop("slot"))]
        self.backtest = rounds.set_axis(dates)
        self.errors = _verdict.errors(self.backtest)
        self.coverage = _verdict.coverage(self.backtest)

        expected_last = forecaster.paths(values[:-1], 1, PATHS)
        paths = forecaster.paths(values, steps, PATHS)
        self.paths = pd.DataFrame(paths, columns=schedule.future.rename(date))
        quantiles = [tail, 0.5, 1 - tail]
        names = ["low", "median", "high"]
        self.table = self.paths.quantile(quantiles).set_axis(names).T
        self.total = self.paths.sum(axis=1).quantile(quantiles).set_axis(names).rename("total")

        model = forecaster.filter.model
        scale = model.scales[forecaster.filter.posterior().sum(axis=1).argmax()]
        self.problems = _verdict.last_reading(values[-1], expected_last)
        self.problems += _verdict.problems(self.backtest, steps, mass)
        self.problems += _verdict.unseen_seasons(schedule, steps)
        self.problems += _verdict.leaps(readings.transform(scale.forward))
        self.scale = scale.name
        self.seasons = tuple(season.name for season in model.seasons)
        self._mass = mass
        self._about = (
            f"{value}: {len(readings):,} readings, {schedule.name}, "
            f"to {readings.index[-1]:%Y-%m-%d}.\n"
            f"Gaps, taken as unknown and not as zero: {schedule.slots - len(readings):,}."
        )

    def report(self) -> str:
        """The forecasts, their total and the backtest, with any warnings on top."""
        # Two digits of the narrowest interval, and no more than that deserves.
        widths = self.table["high"] - self.table["low"]
        narrowest = widths[widths > 0].min() if widths.any() else 1
        decimals = int(np.clip(1 - np.floor(np.log10(narrowest)), 0, 12))

        def written(number: float) -> str:
            return f"{number:z,.{decimals}f}"

        low, median, high = map(written, self.total)
        table = self.table.rename_axis(None)
        lines = [
            *(f"WARNING: {problem}" for problem in self.problems),
            self._about,
            f"Seasons allowed for: {' and '.join(self.seasons) or 'none'}.",
            f"\nForecasts, with {100 * self._mass:g}% intervals:",
            table.to_string(float_format=written, max_rows=MAX_ROWS_PRINTED),
            f"Their total: {median}, between {low} and {high}.",
            f"\nIn a backtest the intervals held {self.coverage:.0%}. Root mean squared errors:",
            self.errors.to_string(float_format=written),
        ]
        return "\n".join(lines)
