"""What the pictures of the smokers share."""

import pandas as pd
from matplotlib.axes import Axes

from helpers.figures import style

KEPT_SMOKING, QUIT = style.CLASS_COLOURS[0], style.CLASS_COLOURS[2]
KEPT_SMOKING_MARKER, QUIT_MARKER = style.CLASS_MARKERS[0], style.CLASS_MARKERS[2]
GAIN = "weight gained (kg)"


def draw_averages(
    ax: Axes, people: pd.DataFrame, column: str, bins: pd.Series, colour: str, marker: str = "o"
) -> pd.DataFrame:
    """A dot for each bin's mean gain, whose area grows with its people. Returns the means."""
    groups = people.groupby(bins, observed=True)[[column, "gain_kg"]]
    means = groups.mean()
    areas = 12 + groups.size() / 3
    ax.scatter(means[column], means["gain_kg"], areas, colour, marker=marker, lw=0, zorder=3)
    return means
