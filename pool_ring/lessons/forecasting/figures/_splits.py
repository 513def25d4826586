"""One model's guesses for readings held out at random, and for the latest ones."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers.figures import Picture, label, panels, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.forecasting.figures._shared import GREY, PURPLE, in_years, whole_years


def two_splits(
    dates: pd.Series, readings: Array, splits: dict[str, Array], guess: Callable[[Array], Array]
) -> Picture:
    """Each split marks the readings that are held out."""
    years = in_years(dates)
    figure, axes = panels(len(splits), sharey=True, squeeze=False)
    for ax, (name, held_out) in zip(axes[0], splits.items(), strict=True):
        guesses = guess(held_out)
        error = np.sqrt(np.mean((guesses - readings[held_out]) ** 2))
        ax.plot(years, readings, color=style.MUTED, linewidth=1)
        ax.plot(years[held_out], guesses, "o", color=PURPLE, markersize=3)
        ax.set(title=f"{name}: off by {error:.1f} ppm", xlabel="year")
        whole_years(ax)
        label(ax, "readings", GREY, years[60], readings[:150].max())
        below = np.quantile(readings, 0.6)
        label(ax, "guesses", PURPLE, years[-1], below, ha="right", va="top")
    axes[0, 0].set_ylabel("carbon dioxide, ppm")
    return Picture(figure, "A forest fills in scattered readings well, but forecasts no more rise.")
