"""Whole paths beside the same months shuffled, with the interval of each one's average."""

import numpy as np

from helpers.figures import Picture, label, panels, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.forecasting.figures._shared import PURPLE, interval

SHOWN = 40
BOLD = 3


def whole_paths(paths: Array, shuffled: Array) -> Picture:
    centre = paths.mean(axis=0)
    months = np.arange(1, len(centre) + 1)
    beside = 1.2 * len(months)
    figure, axes = panels(2, sharey=True)
    titles = ("Whole paths: do the errors cancel?", "Months shuffled: and now?")
    for ax, each, title, colour in zip(
        axes, (paths, shuffled), titles, (PURPLE, style.WARNING), strict=True
    ):
        errors = each - centre
        ax.plot(months, errors[:SHOWN].T, color=style.MUTED, linewidth=0.7)
        # The paths that end lowest, in the middle and highest.
        ranked = np.argsort(errors[:SHOWN, -1])
        bold = ranked[np.linspace(0, len(ranked) - 1, BOLD).astype(int)]
        ax.plot(months, errors[bold].T, color=colour, linewidth=1.6)
        low, _, high = interval(errors.mean(axis=1))
        ax.plot(
            [beside] * 2, [low, high], color=colour, lw=9, solid_capstyle="butt", label="average"
        )
        label(ax, "90% of\naverages", colour, beside, high, fontsize=9.5)
        ax.set(title=title, xlabel="months ahead", xlim=(0.5, 1.15 * beside), xticks=months[2::3])
    axes[0].set_ylabel("path minus forecast, ppm")
    return Picture(
        figure, "Whole paths drift apart, and their averages vary far more than shuffled ones do."
    )
