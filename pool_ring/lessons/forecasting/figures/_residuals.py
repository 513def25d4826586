"""Residuals in order of time, above the same ones shuffled."""

import numpy as np
import pandas as pd

from helpers.figures import Picture, panels, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.forecasting.figures._shared import GREY, in_years


def residual_runs(dates: pd.Series, residuals: Array) -> Picture:
    years = in_years(dates)
    shuffled = np.random.default_rng(0).permutation(residuals)
    figure, axes = panels(rows=2, height=320, sharex=True, sharey=True)
    titles = ("Do the misses come in runs?", "The same misses, shuffled")
    for ax, misses, title, colour in zip(
        axes, (residuals, shuffled), titles, (style.INK, GREY), strict=True
    ):
        ax.fill_between(years, misses, step="mid", color=colour, alpha=0.5, linewidth=0)
        ax.plot(years, misses, color=colour, linewidth=0.5, drawstyle="steps-mid")
        ax.set(title=title, ylabel="residual, ppm", xlim=(years[0], years[-1]))
    axes[1].set_xlabel("year")
    return Picture(figure, "Residuals stay above or below zero for years; shuffled, they flicker.")
