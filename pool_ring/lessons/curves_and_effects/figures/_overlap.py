"""Whether every kind of person turns up in both groups."""

import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter

from helpers.figures import Area, Picture, label, panels
from pool_ring.lessons.common import Array
from pool_ring.lessons.common.bars import staircase
from pool_ring.lessons.curves_and_effects.figures._people import KEPT_SMOKING, QUIT


def overlap(chances: Array, quit: pd.Series) -> Picture:
    """The quitters' chances of quitting above the axis, and the others' below it."""
    edges = np.linspace(0, 1, 41)
    figure, ax = panels(height=270)
    for group, name, colour, side in ((1, "quit", QUIT, 1), (0, "kept smoking", KEPT_SMOKING, -1)):
        own = chances[quit.to_numpy() == group]
        counts = side * np.histogram(own, edges)[0]
        Area(ax, colour, 0.55).show(*staircase(edges, counts))
        ax.plot(*staircase(edges, counts), color=colour, linewidth=1)
        place = np.quantile(own, 0.9) + 0.04, 0.6 * side * np.abs(counts).max()
        label(ax, name, colour, *place, ha="left", va="center")
    ax.yaxis.set_major_formatter(FuncFormatter(lambda count, _: f"{abs(count):.0f}"))
    ax.set(title="Does everyone have someone to compare with?", xlim=(0, 1), ylabel="people")
    ax.set_xlabel("chance of quitting, from what we knew in 1971")
    return Picture(figure, "Mirrored histograms of the chance of quitting, for the two groups.")
