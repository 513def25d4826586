"""Two lines whose slopes may differ, and the gap between them at two places."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats

from helpers.figures import LiveFigure, label, panels, slider, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.curves_and_effects.figures._people import (
    GAIN,
    KEPT_SMOKING,
    KEPT_SMOKING_MARKER,
    QUIT,
    QUIT_MARKER,
    draw_averages,
)

TYPICAL = 20  # cigarettes a day
EDGES = (0, 5, 10, 15, 20, 30, 40, np.inf)
TILTS, STEP = (-0.02, 0.17), 0.005
PURPLE = style.POSTERIOR["color"]


def two_slopes(people: pd.DataFrame, expected_gain: Callable[..., Array]) -> LiveFigure:
    """`expected_gain` takes `quit`, cigarettes and four coefficients, in which it is linear."""
    quit, cigarettes = (people[name].to_numpy(float) for name in ("quit", "cigarettes_a_day"))
    gains = people["gain_kg"].to_numpy()
    X = np.column_stack([expected_gain(quit, cigarettes, *unit) for unit in np.eye(4)])
    refit = np.linalg.pinv(X[:, :3])
    pull = np.linalg.pinv(X)
    best = pull @ gains
    error = np.std(gains - X @ best, ddof=4) * np.linalg.norm(pull[3])
    low, high = stats.norm.interval(0.9, best[3], error)

    figure, ax = panels(height=340)
    bins = pd.cut(people["cigarettes_a_day"], EDGES)
    draw_averages(
        ax, people[quit == 0], "cigarettes_a_day", bins, KEPT_SMOKING, KEPT_SMOKING_MARKER
    )
    draw_averages(ax, people[quit == 1], "cigarettes_a_day", bins, QUIT, QUIT_MARKER)
    grid = np.linspace(0, 60, 61)
    lines = [ax.plot([], [], color=colour, linewidth=2)[0] for colour in (KEPT_SMOKING, QUIT)]
    names = [
        label(ax, "kept smoking", KEPT_SMOKING, va="center", ha="left", xytext=(6, 0)),
        label(ax, "quit", QUIT, va="center", ha="left", xytext=(6, 0)),
    ]
    bar = {"linewidth": 4, "solid_capstyle": "butt", "zorder": 4}
    gaps = {
        0: ax.plot([], [], color=style.INK, **bar)[0],
        TYPICAL: ax.plot([], [], color=PURPLE, **bar)[0],
    }
    gap_names = {
        0: label(ax, "gap at 0", style.INK, va="top", xytext=(0, -18)),
        TYPICAL: label(ax, f"gap at {TYPICAL}", PURPLE, va="top", xytext=(0, -14)),
    }
    ax.set(xlim=(-6, 77), ylim=(-1.5, 11.5), xlabel="cigarettes a day in 1971", ylabel=GAIN)
    ax.set(title="One slope or two? (Dots are averages of similar smokers.)", xticks=grid[::10])

    def update(d: float) -> str:
        a, b, c = refit @ (gains - d * X[:, 3])
        heights = np.array(
            [expected_gain(np.full_like(grid, group), grid, a, b, c, d) for group in (0, 1)]
        )
        for line, name, height in zip(lines, names, heights, strict=True):
            line.set_data(grid, height)
            name.set(xy=(grid[-1], height[-1]))
        for at, gap in gaps.items():
            gap.set_data([at, at], heights[:, at])
            gap_names[at].set(xy=(at, heights[:, at].min()))
        typical_gap = heights[1, TYPICAL] - heights[0, TYPICAL]
        return (
            f"The coefficient b is **{b:z.1f} kg**, and the gap at {TYPICAL} a day is "
            f"**{typical_gap:z.1f} kg**. This d is {'inside' if low <= d <= high else 'outside'} "
            f"its 90% interval, {low:.3f} to {high:.3f}."
        )

    best_tilt = round(float(np.clip(STEP * round(best[3] / STEP), *TILTS)), 3)
    return LiveFigure(
        figure,
        update,
        {"d": slider("Quitters' extra slope, d", *TILTS, 0.0, STEP)},
        presets={"The best tilt": {"d": best_tilt}, "A steep tilt": {"d": 0.16}},
        alt="Weight gain against cigarettes a day, with one line for quitters and one for others.",
    )
