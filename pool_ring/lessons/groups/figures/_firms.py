"""Firms with slopes of their own, and years that they all share."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.figures import LiveFigure, Picture, legend_above, panels, steps, style
from pool_ring.lessons.groups.figures._shared import OWN, POOLED, Array, padded

INTERVAL = (0.05, 0.95)
YEARS_BETWEEN_TICKS = 5


def _year_ticks(years: pd.Series) -> range:
    return range(years.min(), years.max() + 2, YEARS_BETWEEN_TICKS)


def firm_by_firm(firms: pd.DataFrame, one_slope: Array, own_slopes: Array) -> LiveFigure:
    """One firm at a time, with two models' predictions for the rows of `firms`."""
    logs = firms[["log_invest"]].assign(shared=one_slope, pooled=own_slopes)
    # Without its average, every firm fits the same axes, so slopes can be compared by eye.
    logs = logs.sub(firms.groupby("firm")["log_invest"].transform("mean"), axis=0)
    rows = {str(name): part.index for name, part in firms.groupby("firm")}
    slopes = {
        name: np.polyfit(firms["decades"].loc[index], logs.loc[index], 1)[0]
        for name, index in rows.items()
    }
    names = sorted(slopes, key=lambda name: slopes[name][0])
    ordinary = min(names, key=lambda name: abs(slopes[name][0] - slopes[name][1]))

    figure, ax = panels()
    (dots,) = ax.plot([], [], markersize=5, label="the firm's years", **OWN)
    (shared,) = ax.plot([], [], "--", color=style.INK, label="one slope for all")
    (pooled,) = ax.plot([], [], color=POOLED["color"], linewidth=2.5, label="varying slopes")
    ax.set(xticks=_year_ticks(firms["year"]), xlim=padded(firms["year"]), ylim=padded(logs))
    ax.set(xlabel="year", ylabel="log investment, less its average")
    ax.set_title("Does one slope suit every firm?")
    legend_above(figure)

    def update(firm: str) -> str:
        for line, column in zip((dots, shared, pooled), logs, strict=True):
            line.set_data(firms["year"].loc[rows[firm]], logs[column].loc[rows[firm]])
        alone, for_all, partly = slopes[firm]
        return (
            f"By itself, {firm} has a slope of **{alone:.2f}**. Partial pooling gives it "
            f"**{partly:.2f}**, and the one slope for all is {for_all:.2f}."
        )

    return LiveFigure(
        figure,
        update,
        {"firm": steps("Firm", {name: name for name in names}, ordinary)},
        presets={"The slowest firm": {"firm": names[0]}, "The fastest firm": {"firm": names[-1]}},
        alt="One firm's investment over the years, with a line of the shared slope and its own.",
    )


def typical_slope(draws: Mapping[str, ArrayLike]) -> Picture:
    """Each model's mean and 90% interval, the first on top."""
    figure, ax = panels(height=100 + 40 * len(draws))
    rows = np.arange(len(draws))[::-1]
    for row, slopes in zip(rows, map(np.asarray, draws.values()), strict=True):
        ax.plot(np.quantile(slopes, INTERVAL), [row, row], color=POOLED["color"], linewidth=3)
        ax.plot(slopes.mean(), row, "o", color=style.INK)
        text = f"sd {slopes.std():.3f}"
        ax.annotate(text, (slopes.mean(), row), (0, 7), textcoords="offset points", ha="center")
    ax.set_yticks(rows, list(draws), parse_math=False)
    ax.set(ylim=(-0.5, len(draws) - 0.2), xlabel="slope per decade (mean and 90% interval)")
    ax.set_title("How well do we know the typical slope?")
    return Picture(figure, "Each model's interval for the typical firm's slope.")


def shared_years(years: pd.Series, misses: pd.Series, offsets: Mapping[int, ArrayLike]) -> Picture:
    """Every row's miss, and from draws each year's offset with its 90% interval."""
    draws = pd.DataFrame(offsets)
    figure, ax = panels()
    ax.axhline(0, color=style.INK, linewidth=0.8)
    ax.plot(years, misses, "o", color=style.MUTED, markersize=4, label="one firm's miss")
    for year in draws:
        ax.plot([year, year], draws[year].quantile(list(INTERVAL)), color=POOLED["color"])
    ax.plot(draws.columns, draws.mean(), label="the year's offset (90% interval)", **POOLED)
    ax.set(xticks=_year_ticks(years), xlabel="year", ylabel="log investment above the line")
    ax.set_title("Do firms have their good years together?")
    legend_above(figure)
    return Picture(figure, "The firms' misses in each year, with the offset that they share.")
