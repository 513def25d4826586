"""One round of the filter for a level alone, as three bell curves."""

import numpy as np
from scipy import stats

from helpers.figures import Picture, label, panels, style
from pool_ring.lessons.forecasting.figures._shared import GREY, PURPLE

READING = 3.0


def wander_and_update() -> Picture:
    """The level starts at 0 with an sd of 0.8, and its step and the noise have sds of 1.2."""
    before = stats.norm(0, 0.8)
    prior = stats.norm(0, np.hypot(before.std(), 1.2))
    gain = prior.var() / (prior.var() + 1.2**2)
    after = stats.norm(gain * READING, np.sqrt((1 - gain) * prior.var()))

    figure, (left, right) = panels(2, height=230, sharey=True)
    levels = np.linspace(-5, 6, 221)
    for ax, posterior, title in (
        (left, before, "1. A month passes: the belief spreads"),
        (right, after, "2. A reading pulls it, and narrows it"),
    ):
        ax.plot(levels, prior.pdf(levels), **style.PRIOR)
        ax.plot(levels, posterior.pdf(levels), **style.POSTERIOR)
        label(ax, "new prior", GREY, -1.6, prior.pdf(-1.6), ha="right")
        ax.set(title=title, xlabel="level", yticks=[], ylim=(0, 0.62), xlim=levels[[0, -1]])
    label(left, "old posterior", PURPLE, 0, before.pdf(0))
    label(right, "new posterior", PURPLE, after.mean(), after.pdf(after.mean()))
    right.plot([READING] * 2, [0, 0.33], **style.TRUTH)
    label(right, "reading", style.INK, READING, 0.27, xytext=(4, 0), ha="left")
    return Picture(figure, "A bell curve widens, then narrows and moves toward a new reading.")
