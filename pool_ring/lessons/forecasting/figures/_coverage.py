"""Every forecast of a backtest at one horizon, and the coverage up to that horizon."""

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from helpers.figures import LiveFigure, label, mosaic, slider, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.forecasting.figures._shared import (
    GREY,
    PURPLE,
    Outcomes,
    in_years,
    interval,
    whole_years,
)

COLOURS = (style.CLASS_COLOURS[2], PURPLE)


def coverage_by_horizon(
    origins: pd.Series, actual: Array, backtests: dict[str, Array]
) -> LiveFigure:
    """Two models' paths, each by origin, path and month ahead."""
    if len(backtests) != len(COLOURS):
        raise ValueError(f"This figure compares two models, and got {len(backtests)}.")
    years = in_years(origins)
    horizon = actual.shape[1]
    # By model, end of the interval, origin and month ahead; all measured from the forecast.
    bands = np.stack([np.stack(list(map(interval, each)), axis=1) for each in backtests.values()])
    misses = actual - bands[:, 1]
    lows = bands[:, 0] - bands[:, 1]
    highs = bands[:, 2] - bands[:, 1]
    inside = (lows <= misses) & (misses <= highs)
    coverage = inside.mean(axis=1)
    floor = max(min(coverage.min() - 0.1, 0.4), -0.1)
    reach = 1.1 * np.abs([misses, lows, highs]).max()

    figure, (*rows, summary) = mosaic("AC;BC", height=380, width_ratios=[3, 2])
    bars = []
    outcomes = []
    curves = []
    names = []
    for ax, name, colour in zip(rows, backtests, COLOURS, strict=True):
        bars.append(ax.vlines(years, 0, 0, color=colour, alpha=0.3, linewidth=3.5))
        outcomes.append(Outcomes(ax))
        ax.set_title(name[:1].upper() + name[1:], color=colour)
        ax.set(xlim=(years[0] - 0.3, years[-1] + 0.3), ylim=(-reach, reach), ylabel="miss, ppm")
        whole_years(ax)
        curves += summary.plot([], [], "o-", color=colour, linewidth=2, markevery=[-1])
        names.append(label(summary, name, colour, ha="left", xytext=(0, 0), va="center"))
    rows[-1].set_xlabel("origin")
    summary.axhline(0.9, color=GREY, linewidth=1, linestyle="--")
    summary.set(title="Do they hold 90%?", xlabel="months ahead", ylabel="coverage")
    summary.set(xlim=(0, horizon + 1), ylim=(floor, 1.08), xticks=[1, *range(12, horizon + 1, 12)])
    summary.yaxis.set_major_formatter(PercentFormatter(1))
    lower, upper = np.argsort(coverage.mean(axis=1))

    def update(ahead: int) -> str:
        month = ahead - 1
        for i in range(len(backtests)):
            ends = np.column_stack([lows[i, :, month], highs[i, :, month]])
            bars[i].set_segments(list(np.dstack([np.column_stack([years, years]), ends])))
            outcomes[i].show(years, misses[i, :, month], inside[i, :, month])
            curves[i].set_data(np.arange(1, ahead + 1), coverage[i, :ahead])
        names[lower].set(xy=(1, coverage[lower, :ahead].min() - 0.04))
        names[upper].set(xy=(1, coverage[upper, :ahead].max() + 0.035))
        shares = (f"{name} **{coverage[i, month]:.0%}**" for i, name in enumerate(backtests))
        return f"Readings inside their 90% intervals: {', '.join(shares)}."

    return LiveFigure(
        figure,
        update,
        {"ahead": slider("Months ahead", 1, horizon, 1)},
        presets={"A year": {"ahead": min(12, horizon)}, "Three years": {"ahead": min(36, horizon)}},
        alt="Two models' intervals and misses from every origin of a backtest, and the share of "
        "readings that they hold at each horizon.",
    )
