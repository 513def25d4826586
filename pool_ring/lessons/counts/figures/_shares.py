"""Each morning's share of casual riders, beside its prediction interval."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from helpers.figures import Picture, legend_above, panels, style
from pool_ring.lessons.common import Array


def share_intervals(
    mornings: pd.DataFrame, intervals: Mapping[str, tuple[Array, Array]]
) -> Picture:
    """A panel for each model. Its intervals are for the count, and are drawn as shares."""
    degrees, casual, riders = mornings[["temperature_c", "casual", "riders"]].to_numpy().T
    shares = casual / riders
    places = degrees.argsort(kind="stable").argsort()  # equal temperatures would hide each other
    figure, axes = panels(len(intervals), sharey=True)
    for ax, (name, (low, high)) in zip(np.ravel(axes), intervals.items(), strict=True):
        missed = (casual < low) | (casual > high)
        colour = style.POSTERIOR["color"]
        ax.vlines(places, low / riders, high / riders, colour, alpha=0.3, label="90% interval")
        ax.plot(places[~missed], shares[~missed], ".", color=style.INK, ms=4, label="inside")
        ax.plot(places[missed], shares[missed], "x", color=style.WARNING, ms=5, label="outside")
        ax.set_title(f"{name}: {missed.sum()} of {len(missed)} outside", parse_math=False)
        ax.set(xticks=[], xlabel="mornings, from the coldest to the warmest")
    figure.axes[0].set_ylabel("share of riders who are casual")
    legend_above(figure)
    return Picture(figure, "Each morning's share and its interval, with the misses marked.")
