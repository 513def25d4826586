"""The gain in weight against age: a fitted model's curves, and one made by hand."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.figures import (
    Area,
    Handle,
    LiveFigure,
    Picture,
    label,
    legend_above,
    panels,
    slider,
    style,
)
from helpers.models import Regression
from pool_ring.lessons.common import Array
from pool_ring.lessons.curves_and_effects.figures._people import GAIN, draw_averages

CURVES = 40
PURPLE = style.POSTERIOR["color"]
STEP = 0.25  # of a weight


def _age_groups(ax: Axes, people: pd.DataFrame) -> pd.DataFrame:
    ax.axhline(0, color=style.MUTED, linewidth=0.8, zorder=0)
    ax.set(xlabel="age in 1971", ylabel=GAIN)
    return draw_averages(ax, people, "age", people["age"] // 5, style.INK)


def fit_by_age(people: pd.DataFrame, model: Regression, title: str) -> Picture:
    """`model` must predict the gain from age alone."""
    ages = np.linspace(people["age"].min(), people["age"].max(), 60)
    curves = model.simulate(pd.DataFrame({"age": ages}), noise=False, draws=CURVES)
    figure, ax = panels(height=290)
    means = _age_groups(ax, people)
    ax.plot(ages, curves.T, color=PURPLE, alpha=0.25, linewidth=1)
    ax.set(title=title, ylim=(min(-15, curves.min()), max(7, curves.max())))
    name = "averages of five-year age groups"
    label(ax, name, style.INK, *means.iloc[-1], va="center", ha="right", xytext=(-45, 0))
    label(ax, "posterior draws", PURPLE, ages[42], curves[:, 42].max() + 1, ha="left")
    return Picture(figure, "Average weight gain by age group, with curves from the posterior.")


def sum_of_bumps(
    people: pd.DataFrame, centres: Array, curve: Callable[[Array, Array], Array]
) -> LiveFigure:
    """`curve` takes ages, and a weight for each of `centres`."""
    ages, gains = people["age"].to_numpy(float), people["gain_kg"].to_numpy()
    grid = np.linspace(min(ages.min(), centres.min()) - 1, max(ages.max(), centres.max()) + 1, 105)
    one_at_a_time = np.eye(len(centres))
    shapes = [curve(grid, weights) for weights in one_at_a_time]
    features = np.column_stack([curve(ages, weights) for weights in one_at_a_time])
    best = STEP * np.round(np.linalg.lstsq(features, gains)[0] / STEP)
    low, high = min(-7.0, best.min()), max(5.0, best.max())

    figure, ax = panels(height=360)
    _age_groups(ax, people)
    hills = [Area(ax, PURPLE, 0.12, label="a bump times its weight") for _ in centres]
    outlines = [ax.plot([], [], color=PURPLE, alpha=0.45, linewidth=0.8)[0] for _ in centres]
    (total,) = ax.plot([], [], **{**style.POSTERIOR, "linewidth": 3}, label="their sum")
    legend_above(figure, [hills[0], total])  # a label would land on one bump or another
    reach = np.sum(shapes, axis=0).max()
    ax.set(xlim=(grid[0], grid[-1]), ylim=(reach * low - 0.3, reach * high + 0.3))
    ax.set_title("Can you fit the dots with bumps?")

    def miss(weights: Array) -> float:
        """From the best curve, for a typical person. Their own noise would drown the difference."""
        return float(np.sqrt(np.mean((features @ (weights - best)) ** 2)))

    def update(**values: float) -> str:
        weights = np.array([values[f"weight_{i}"] for i in range(len(centres))])
        for hill, outline, shape, weight in zip(hills, outlines, shapes, weights, strict=True):
            hill.show(grid, weight * shape)
            outline.set_data(grid, weight * shape)
        total.set_data(grid, curve(grid, weights))
        young, old = curve(np.array([30.0, 70.0]), weights)
        verdict = f"It is typically **{miss(weights):.1f} kg** from the best curve."
        if np.allclose(weights, best):
            verdict = "These are **the best weights**."
        return f"The curve is at {young:z.1f} kg at age 30, and {old:z.1f} kg at 70. {verdict}"

    controls = {
        f"weight_{i}": slider(f"Height of the bump at {centre:.0f}", low, high, opening, STEP)
        for i, (centre, opening) in enumerate(zip(centres, _opening(len(centres)), strict=True))
    }
    return LiveFigure(
        figure,
        update,
        controls,
        presets={"Let the data choose": dict(zip(controls, best.tolist(), strict=True))},
        drag=[Handle(ax, x=float(x), y=key) for x, key in zip(centres, controls, strict=True)],
        alt="Weighted bumps along the age axis, their sum, and the average gain of each age group.",
    )


def _opening(count: int) -> list[float]:
    """Uneven weights, so that each bump can be told from its neighbours."""
    return np.resize([-3.0, 4.0, -4.0, 4.0], count).tolist()
