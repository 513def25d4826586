"""One forecast, from an origin that the reader drags."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers.figures import Area, Handle, LiveFigure, label, panels, steps, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.forecasting.figures._shared import (
    GREY,
    PURPLE,
    Outcomes,
    in_years,
    interval,
    whole_years,
)

HORIZON = 36
FIRST_ORIGIN = 240


def moving_origin(
    dates: pd.Series, readings: Array, paths_from: Callable[[Array, int], Array]
) -> LiveFigure:
    years = in_years(dates)
    origins = {float(years[i]): i for i in range(FIRST_ORIGIN, len(readings) - HORIZON + 1, 3)}
    bands = {i: interval(paths_from(readings[:i], HORIZON)) for i in origins.values()}
    reach = 1.15 * max(
        np.abs(np.vstack([band, readings[i : i + HORIZON]]) - band[1]).max()
        for i, band in bands.items()
    )
    ahead = np.arange(1, HORIZON + 1)

    figure, (whole, close) = panels(2, width_ratios=[3, 2])
    whole.plot(years, readings, color=style.MUTED, linewidth=1)
    (known,) = whole.plot([], [], **style.TRUTH)
    (forecast,) = whole.plot([], [], **style.POSTERIOR)
    (wall,) = whole.plot([], [], color=GREY, linewidth=1)
    floor = readings.min() - 0.08 * np.ptp(readings)
    top = readings.max() + 0.12 * np.ptp(readings)
    ring_height = readings.min() + 0.03 * np.ptp(readings)
    whole.set(title="What comes after the origin?", ylabel="carbon dioxide, ppm", xlabel="year")
    whole.set_ylim(floor, top)
    whole_years(whole)
    name = label(whole, "forecast", PURPLE, ha="right", xytext=(-5, 4))

    band = Area(close, PURPLE, 0.2)
    close.axhline(0, color=PURPLE, linewidth=1)
    outcomes = Outcomes(close)
    close.set(title="Does the 90% band hold?", xlabel="months ahead", xticks=[1, 12, 24, 36])
    close.set(xlim=(0, HORIZON + 1), ylim=(-reach, reach), ylabel="reading minus forecast, ppm")

    def update(origin: float) -> str:
        i = origins[origin]
        low, middle, high = bands[i]
        actual = readings[i : i + HORIZON]
        inside = (low <= actual) & (actual <= high)
        known.set_data(years[:i], readings[:i])
        forecast.set_data(years[i : i + HORIZON], middle)
        wall.set_data([origin, origin], [floor, top])
        name.set(xy=(origin, middle.max()))
        band.show(ahead, high - middle, low - middle)
        outcomes.show(ahead, actual - middle, inside)
        return f"The band holds **{inside.sum()}** of the next {HORIZON} readings."

    options = {f"{dates.iloc[i]:%b %Y}": year for year, i in origins.items()}
    return LiveFigure(
        figure,
        update,
        {"origin": steps("Origin", options, min(origins))},
        drag=[Handle(whole, x="origin", y=ring_height)],
        presets={"A bad year": {"origin": min(origins, key=lambda year: abs(year - 1992))}},
        alt="Carbon dioxide readings with a three-year forecast, and that forecast's misses "
        "against its 90% band.",
    )
