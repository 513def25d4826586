"""What the lesson's figures have in common: a time axis, an interval, and dots that hit or miss."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.figures import style
from pool_ring.lessons.common import Array

PURPLE = style.POSTERIOR["color"]
GREY = style.PRIOR["color"]


def in_years(dates: pd.Series) -> Array:
    return (dates.dt.year + (dates.dt.month - 1) / 12).to_numpy()


def whole_years(ax: Axes, most: int = 5) -> None:
    ax.xaxis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10]))


def interval(paths: Array) -> Array:
    """The low end, the middle and the high end of the 90% interval, over the first axis."""
    return np.quantile(paths, [0.05, 0.5, 0.95], axis=0)


class Outcomes:
    """Dots for the readings inside their intervals, and red crosses for the rest."""

    def __init__(self, ax: Axes) -> None:
        (self.hits,) = ax.plot([], [], "o", color=style.INK, markersize=3)
        (self.misses,) = ax.plot([], [], "x", color=style.WARNING, markersize=5, mew=1.5)

    def show(self, x: Array, y: Array, inside: Array) -> None:
        self.hits.set_data(x[inside], y[inside])
        self.misses.set_data(x[~inside], y[~inside])
