"""A Gaussian process through a few points, two of which can be dragged."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from helpers.figures import Area, Handle, LiveFigure, label, panels, slider, style
from pool_ring.lessons.common import Array

FIXED_X, FIXED_Y = (0.8, 3.2, 8.2), (-0.6, 0.9, -0.2)
LEFT_X = 2.0
Z_90 = float(stats.norm.ppf(0.95))
PURPLE = style.POSTERIOR["color"]


def through_the_points(
    gaussian_process: Callable[[Array, Array, Array, float], tuple[Array, Array]],
) -> LiveFigure:
    """`gaussian_process` takes x, y, new places and a length, and returns means and sds."""
    grid = np.linspace(0, 10, 201)
    figure, ax = panels(height=340)
    for edge in (-Z_90, Z_90):
        ax.axhline(edge, **{**style.PRIOR, "linewidth": 1})
    label(ax, "prior", style.PRIOR["color"], 0.1, Z_90, ha="left")
    band = Area(ax, PURPLE, 0.2)
    (curve,) = ax.plot([], [], **style.POSTERIOR)
    (points,) = ax.plot([], [], "o", color=style.INK)
    ax.set(title="Where could the curve be?", xlabel="place", ylabel="height")
    ax.set(xlim=(0, 10), ylim=(-3.2, 3.2))

    def update(left_y: float, right_x: float, right_y: float, length: float) -> str:
        x, y = np.array([*FIXED_X, LEFT_X, right_x]), np.array([*FIXED_Y, left_y, right_y])
        mean, sd = gaussian_process(x, y, grid, length)
        band.show(grid, mean + Z_90 * sd, mean - Z_90 * sd)
        curve.set_data(grid, mean)
        points.set_data(x, y)
        near, far = np.interp([2.6, 6], grid, 2 * Z_90 * sd)
        return f"The band is **{near:.2f}** thick at 2.6, and **{far:.2f}** thick at 6."

    controls = {
        "left_y": slider("Height of the left ring", -2, 2, 0.4, 0.2),
        "right_x": slider("Place of the right ring", 4, 9.8, 9.4, 0.2),
        "right_y": slider("Height of the right ring", -2, 2, -0.8, 0.2),
        "length": slider("Length", 0.2, 4, 1.0, 0.2),
    }
    return LiveFigure(
        figure,
        update,
        controls,
        presets={
            "A surprising point": {"left_y": -2.0},
            "Fill the gap": {"right_x": 5.8},
            "Short bumps": {"length": 0.2},
            "Long bumps": {"length": 4.0},
        },
        drag=[Handle(ax, x=LEFT_X, y="left_y"), Handle(ax, x="right_x", y="right_y")],
        alt="A curve through five points, in a band that widens away from them.",
    )
