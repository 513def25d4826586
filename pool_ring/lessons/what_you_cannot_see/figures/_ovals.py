"""A mixture on the plane of the bills: its ovals, and the birds in their groups' colours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from helpers.figures import Picture, panels, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.common.gaussians import ellipse, radius_holding
from pool_ring.lessons.common.penguins import bill_axes

Model = tuple[Any, Any, Any]  # shares, means and covariances

RADIUS = radius_holding(0.8)


def outlines(model: Model) -> list[Array]:
    _, means, covariances = model
    return [ellipse(np.asarray(m), c, RADIUS, 60) for m, c in zip(means, covariances, strict=True)]


class MixtureView:
    """Up to three groups. A bird's colour is a blend of theirs, weighted by its chances."""

    def __init__(self, ax: Axes, X: Array) -> None:
        bill_axes(ax, margin=0.04, holding=X)
        self._birds = ax.scatter(X[:, 0], X[:, 1], 18, color=style.MUTED, linewidths=0, alpha=0.75)
        self._ovals = [ax.plot([], [], color=c, linewidth=2.6)[0] for c in style.CLASS_COLOURS]

    def show(self, model: Model, chances: Array | None) -> None:
        """Without `chances`, the birds are grey."""
        shapes = outlines(model)
        for k, oval in enumerate(self._ovals):
            oval.set_data(*(shapes[k].T if k < len(shapes) else ([], [])))
        colours = to_rgba_array(list(style.CLASS_COLOURS[: len(shapes)]))
        blends: Any = style.PRIOR["color"] if chances is None else np.clip(chances @ colours, 0, 1)
        self._birds.set_facecolor(blends)


def plausible_ovals(X: Array, models: Sequence[Model]) -> Picture:
    figure, ax = panels(height=360)
    bill_axes(ax, holding=X)
    ax.set_title("Which ovals are plausible?")
    ax.plot(*X.T, "o", color=style.MUTED, markersize=4, markeredgewidth=0)
    for model in models:
        for shape in outlines(model):
            ax.plot(*shape.T, color=style.DRAWS_COLOUR, linewidth=0.8, alpha=0.35)
    return Picture(figure, "Many draws of the three ovals. The one at the top right varies most.")
