"""What a prior expects of the outcome, before the features' effects are learnt."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from helpers.figures import Area, LiveFigure, legend_above, next_limit, panels, steps, style
from helpers.workflow import RegressionData
from pool_ring.lessons.common import Array
from pool_ring.lessons.common.form.looks import caption, plot_text
from pool_ring.lessons.your_own_numbers.figures._bands import exposures, outcome_name
from pool_ring.lessons.your_own_numbers.figures._chosen import tell_the_form
from pool_ring.lessons.your_own_numbers.figures._results import rounded

WIDTHS = (0.1, 0.3, 1, 2.5, 10)
BARS = 40
ROWS = 100


def some_rows(data: RegressionData) -> pd.DataFrame:
    """Rows of `data.frame`, each with an exposure of 1 or a single trial."""
    rows = data.frame.sample(ROWS, replace=True, random_state=0)
    if data.exposure_column:
        rows[data.names[data.exposure_column]] = 1
    return rows


def _multiplies(data: RegressionData) -> bool:
    return data.kind == "count" or data.families[0] in ("lognormal", "gamma", "hurdle_gamma")


def _edges(data: RegressionData, real: Array) -> Array:
    if data.kind in ("yes/no", "successes"):
        return np.linspace(0, 1, BARS + 1)
    if data.kind == "rating":
        return np.linspace(real.min(), real.max(), BARS + 1)
    if _multiplies(data):
        return np.geomspace(real[real > 0].min() / 1000, real.max() * 1000, BARS + 1)
    return np.linspace(real.min() - 2 * np.ptp(real), real.max() + 2 * np.ptp(real), BARS + 1)


def prior_check(
    data: RegressionData, prior_expectations: Callable[[float], Array], width: float
) -> LiveFigure:
    tell_the_form(data, "the prior check")
    real = data.y / exposures(data)
    edges = _edges(data, real)
    name = outcome_name(data)
    figure, ax = panels(height=290)
    bars = Area(ax, style.PRIOR["color"], 0.7, label="prior")
    handles: list[Patch] = [bars]
    if data.yes is None:
        span = max(real.min(), edges[0]), real.max()
        look = {"color": style.LIKELIHOOD["color"], "alpha": 0.2, "linewidth": 0, "zorder": 0}
        handles.append(ax.axvspan(*span, label="range of the real outcomes", **look))
    what = "expected" if data.yes is None else "probability of"
    ax.set(xscale="log" if _multiplies(data) else "linear", xlim=edges[[0, -1]])
    beyond = ""
    if data.kind in ("number", "count"):
        beyond = " (the end bars take in all beyond them)"
    ax.set_xlabel(f"{what} {plot_text(name, 30, 'outcome')}{beyond}")
    ax.set_ylabel("share of the prior's draws")
    ax.yaxis.set(
        major_formatter=PercentFormatter(1, 0), major_locator=MaxNLocator(5, steps=[1, 2, 5])
    )
    legend_above(figure, handles)

    @cache
    def summary(width: float) -> tuple[Array, Array, float]:
        values = np.ravel(prior_expectations(width))
        shares = np.histogram(np.clip(values, *edges[[0, -1]]), edges)[0] / len(values)
        return shares, np.quantile(values, [0.05, 0.95]), np.mean(np.abs(values - 0.5) > 0.49)

    def update(width: float) -> str:
        shares, middle, sure = summary(width)
        bars.show(np.repeat(edges, 2)[1:-1], np.repeat(shares, 2))
        ax.set_ylim(0, next_limit(shares.max(), [0.2, 0.4, 0.8, 1.05]))
        if data.yes is not None:
            return f"The prior is over 99% sure of the answer in **{sure:.0%}** of its draws."
        ends = [*middle, real.min(), real.max()]
        low, high, least, most = (rounded(end, np.ptp(real)) for end in ends)
        return caption(
            f"The middle 90% of what the prior expects of {{}} runs from **{low}** to **{high}**. "
            f"The real outcomes run from {least} to {most}.",
            name,
        )

    options = {f"{each:g}": each for each in sorted({*WIDTHS, width})}
    return LiveFigure(
        figure,
        update,
        {"width": steps("Width of the prior", options, width)},
        alt="A histogram of the outcomes that the prior expects, beside the real ones' range.",
        presets={
            "A wide prior": {"width": 10},
            "A narrow prior": {"width": 0.1},
            "A width of 1": {"width": 1},
        },
    )
