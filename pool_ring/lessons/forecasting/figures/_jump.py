"""How the filter takes a jump in the series."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers.figures import Area, LiveFigure, counted, label, panels, slider, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.forecasting.figures._shared import (
    GREY,
    PURPLE,
    Outcomes,
    in_years,
    whole_years,
)

TENTHS = range(31)
AROUND = 15  # months shown on each side
ALARM = 3


def sudden_jump(
    dates: pd.Series, series: Array, after: Array, track: Callable[[Array], tuple[Array, Array]]
) -> LiveFigure:
    """`after` marks the months that get the jump. `track` starts at the second month."""
    first = int(np.argmax(after))
    shown = np.arange(max(first - AROUND, 1), min(first + AROUND, len(series)))
    years = in_years(dates)[shown]
    tracks = np.array([track(series + tenths / 10 * after) for tenths in TENTHS])[:, :, shown - 1]
    biggest = TENTHS[-1] / 10

    figure, (fit, alarm) = panels(2, sharex=True)
    (level,) = fit.plot([], [], **style.POSTERIOR)
    (dots,) = fit.plot([], [], "o", color=style.INK, markersize=3)
    fit.set(title="Does the level catch up?", xlabel="year", ylabel="ppm, without the season")
    fit.set(xlim=(years[0] - 0.05, years[-1] + 0.05))
    fit.set_ylim(series[shown].min() - 0.4, series[shown].max() + biggest + 0.4)
    whole_years(fit)
    label(fit, "level", PURPLE, years[3], tracks[0, 0, :7].max(), xytext=(0, 8))
    Area(alarm, style.MUTED, 0.4).show([years[0] - 1, years[-1] + 1], ALARM, -ALARM)
    label(alarm, "no alarm", GREY, years[0], -ALARM, ha="left")
    outcomes = Outcomes(alarm)
    alarm.set(title="Is the filter surprised?", xlabel="year", ylabel="surprise, in sds")
    alarm.set_ylim(min(tracks[:, 1].min(), -ALARM) - 1, max(tracks[:, 1].max(), ALARM) + 1.5)

    def update(jump: float) -> str:
        levels, surprises = tracks[round(10 * jump)]
        quiet = np.abs(surprises) <= ALARM
        dots.set_data(years, (series + jump * after)[shown])
        level.set_data(years, levels)
        outcomes.show(years, surprises, quiet)
        return (
            f"The biggest surprise is **{np.abs(surprises).max():.1f}** sds. "
            f"The alarm rings for **{counted(int((~quiet).sum()), 'month')}**."
        )

    return LiveFigure(
        figure,
        update,
        {"jump": slider("Jump, ppm", 0, biggest, 0, 0.1)},
        presets={"A big jump": {"jump": biggest}},
        alt="The filter's level around a jump in the readings, and each month's surprise.",
    )
