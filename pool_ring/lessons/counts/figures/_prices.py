"""Prediction intervals for prices, over stones that the models have not seen."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from helpers.figures import Area, Picture, legend_above, panels, style
from helpers.models import Regression


def price_bands(stones: pd.DataFrame, models: Mapping[str, Regression]) -> Picture:
    """A panel for each model, which must predict `price` from `carat` alone."""
    carats = np.linspace(stones["carat"].min(), stones["carat"].max(), 40)
    dearest = stones["price"].max()
    floor = -0.2 * dearest
    figure, axes = panels(len(models), sharey=True)
    for ax, (name, model) in zip(np.ravel(axes), models.items(), strict=True):
        low, high = model.predict_interval(pd.DataFrame({"carat": carats}), mass=0.9)
        ax.axhspan(floor, 0, color=style.WARNING, alpha=0.08, linewidth=0)
        ax.text(carats[-1], floor / 2, "impossible", ha="right", va="center")
        ax.plot(stones["carat"], stones["price"], ".", color=style.INK, ms=2, label="unseen stones")
        band = Area(ax, style.POSTERIOR["color"], 0.25, label="90% prediction interval")
        band.show(carats, high, low)
        ax.set(xlabel="weight (carats)", ylim=(floor, 1.4 * dearest))
        ax.set_title(f"Does the {name} fit?", parse_math=False)
    figure.axes[0].set_ylabel("price (dollars)")
    legend_above(figure)
    return Picture(figure, "Diamonds' prices against their weights, with each model's band.")
