"""The filter's level, fan and evidence, as the level is let wander faster."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from helpers.figures import Area, LiveFigure, label, panels, steps, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.forecasting.figures._shared import PURPLE, in_years, whole_years

LEVEL_SDS = [float(f"{sd:.2g}") for sd in np.geomspace(0.01, 1, 31)]
SHOWN = 48
HORIZON = 24


def wandering_level(
    dates: pd.Series, series: Array, kalman: Callable[..., Any], noise_sd: float, slope_sd: float
) -> LiveFigure:
    with_future = np.r_[series, np.full(HORIZON, np.nan)]
    levels = {}
    margins = {}
    evidence = []
    for sd in LEVEL_SDS:
        beliefs, log_evidence = kalman(with_future, noise_sd, sd, slope_sd)
        levels[sd] = np.array([belief.level for belief in beliefs[-SHOWN - HORIZON :]])
        variances = np.array([belief.level_var for belief in beliefs[-HORIZON:]])
        margins[sd] = stats.norm.ppf(0.95) * np.sqrt(variances + noise_sd**2)
        evidence.append(float(log_evidence))
    years = in_years(dates)[-SHOWN] + np.arange(SHOWN + HORIZON) / 12

    figure, (fit, score) = panels(2, width_ratios=[3, 2])
    fan = Area(fit, PURPLE, 0.2)
    fit.plot(years[:SHOWN], series[-SHOWN:], "o", color=style.INK, markersize=2.5, zorder=3)
    (level,) = fit.plot([], [], **style.POSTERIOR)
    lowest = min(series[-SHOWN:].min(), *((levels[s][SHOWN:] - margins[s]).min() for s in levels))
    lowest = min(lowest, *(each.min() for each in levels.values()))
    highest = max(series[-SHOWN:].max(), *((levels[s][SHOWN:] + margins[s]).max() for s in levels))
    fit.set(title="Where is the level heading?", xlabel="year", ylabel="ppm, without the season")
    fit.set(xlim=(years[0] - 0.1, years[-1]), ylim=(lowest - 0.5, highest + 0.5))
    whole_years(fit)
    label(fit, "readings", style.INK, years[9], series[-SHOWN:][:20].max(), xytext=(0, 8))
    name = label(fit, "level and 90% fan", PURPLE, ha="right", xytext=(-8, 9))

    (trail,) = score.plot([], [], **style.LIKELIHOOD)
    (dot,) = score.plot([], [], "o", color=style.LIKELIHOOD["color"], markersize=8)
    room = 0.08 * np.ptp(evidence) + 1
    score.set(xscale="log", xlim=(0.008, 1.25), ylim=(min(evidence) - room, max(evidence) + room))
    score.set_xticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    score.set(title="Did it see the data coming?", xlabel="level_sd", ylabel="log evidence")

    def update(level_sd: float) -> str:
        i = LEVEL_SDS.index(level_sd)
        future = levels[level_sd][SHOWN:]
        margin = margins[level_sd]
        level.set_data(years, levels[level_sd])
        fan.show(years[SHOWN:], future + margin, future - margin)
        name.set(xy=(years[SHOWN + 6], future[6] + margin[6]))
        trail.set_data(LEVEL_SDS[: i + 1], evidence[: i + 1])
        dot.set_data([level_sd], [evidence[i]])
        return (
            f"The log evidence is **{evidence[i]:,.0f}**. "
            f"A year ahead, the fan is **{2 * margin[11]:.1f}** ppm wide."
        )

    return LiveFigure(
        figure,
        update,
        {"level_sd": steps("Wandering, level_sd", LEVEL_SDS, LEVEL_SDS[0])},
        presets={
            "The best fit": {"level_sd": LEVEL_SDS[int(np.argmax(evidence))]},
            "Restless": {"level_sd": LEVEL_SDS[-1]},
        },
        alt="The filter's level through five years of readings, its fan over the next two, and "
        "the log evidence at each speed of wandering tried so far.",
    )
