"""Each person's two predictions, and the posterior of their average gap."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from scipy import stats

from helpers.figures import Area, LiveFigure, label, panels, steps, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.curves_and_effects.figures._people import (
    KEPT_SMOKING,
    KEPT_SMOKING_MARKER,
    QUIT,
    QUIT_MARKER,
)

COUNTS = (*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 400, 600, 800, 1000)
OPENING = 10
PURPLE = style.POSTERIOR["color"]


def _sticks(x: Array, bottoms: Array, tops: Array) -> Path:
    """One path draws far faster than a line for each person."""
    corners = np.column_stack([x, bottoms, x, tops]).reshape(-1, 2)
    return Path(corners, np.tile([Path.MOVETO, Path.LINETO], len(x)))


def both_ways(
    people: pd.DataFrame,
    if_quit: Array,
    if_not: Array,
    average_gap: Callable[[Array, Array], Array],
) -> LiveFigure:
    """The predictions have a row for each draw, and a column for each person."""
    counts = [count for count in COUNTS if count < len(people)] + [len(people)]
    averages = {count: average_gap(if_quit[:, :count], if_not[:, :count]) for count in counts}
    grid = np.linspace(*_range_with_zero(np.concatenate(list(averages.values()))), 120)
    densities = {count: stats.gaussian_kde(draws, 0.3)(grid) for count, draws in averages.items()}
    # Ages are whole years, so spread each year's people out or their sticks would coincide.
    ages = people["age"].to_numpy() + np.arange(len(people)) * 0.618 % 1
    tops, bottoms = if_quit.mean(axis=0), if_not.mean(axis=0)

    figure, (each, average) = panels(2, height=340, width_ratios=(3, 2))
    sticks = PathPatch(_sticks(ages, bottoms, tops), fill=False, edgecolor=PURPLE)
    each.add_patch(sticks)
    (lower,) = each.plot(ages, bottoms, KEPT_SMOKING_MARKER, color=KEPT_SMOKING, mew=0)
    (upper,) = each.plot(ages, tops, QUIT_MARKER, color=QUIT, mew=0)
    each.set(title="What if each one quit, or didn't?", xlabel="age in 1971")
    each.set(ylabel="expected gain (kg)", xlim=each.get_xlim(), ylim=each.get_ylim())
    label(each, "if they quit", QUIT, ages.max(), tops.max(), ha="right", va="top")
    label(each, "if they keep smoking", KEPT_SMOKING, ages.max(), bottoms.min(), ha="right")
    inside = Area(average, PURPLE, 0.3)
    (outline,) = average.plot([], [], **style.POSTERIOR)
    average.set(title="What is the average gap?", xlabel="effect of quitting (kg)", yticks=[])
    average.set(xlim=grid[[0, -1]], ylim=(0, 1.1 * max(map(np.max, densities.values()))))
    average.set_ylabel("posterior density")

    def update(count: int) -> str:
        crowding = np.interp(np.log10(count), [1.3, 3.2], [0, 1])
        sticks.set_path(_sticks(ages[:count], bottoms[:count], tops[:count]))
        sticks.set(linewidth=2 - 1.6 * crowding, alpha=0.9 - 0.7 * crowding)
        for dots, heights in ((lower, bottoms), (upper, tops)):
            dots.set_data(ages[:count], heights[:count])
            dots.set_markersize(6 - 3.8 * crowding)
        low, high = np.quantile(averages[count], [0.05, 0.95])
        middle = np.linspace(low, high, 50)
        inside.show(middle, np.interp(middle, grid, densities[count]))
        outline.set_data(grid, densities[count])
        return (
            f"Over {count:,} {'person' if count == 1 else 'people'}, the average gap is "
            f"**{averages[count].mean():.1f} kg**. "
            f"Its 90% interval is **{high - low:.1f} kg** wide."
        )

    return LiveFigure(
        figure,
        update,
        {"count": steps("People in the average", counts, min(OPENING, counts[-1]))},
        presets={"Everyone": {"count": counts[-1]}},
        alt="Two predicted gains for each person, and the posterior of their average gap.",
    )


def _range_with_zero(draws: Array) -> tuple[float, float]:
    return min(0, draws.min()), max(0, draws.max())
