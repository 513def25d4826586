"""A hidden opinion that slides past fixed thresholds, and the answers that result."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats

from helpers.figures import Area, LiveFigure, legend_above, panels, slider, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.common.bars import staircase

PARTIES = (
    "strong Democrats",
    "weak Democrats",
    "independents who lean Democratic",
    "independents",
    "independents who lean Republican",
    "weak Republicans",
    "strong Republicans",
)
MARGIN = 3.5  # of opinion, beyond the outer thresholds


def sliding_opinion(
    survey: pd.DataFrame,
    slope: float,
    thresholds: Array,
    answer_chances: Callable[[float, Array], Array],
) -> LiveFigure:
    """`answer_chances` turns a score and the thresholds into each answer's probability."""
    observed = pd.crosstab(survey["party"], survey["clinton"], normalize="index")
    answers = observed.columns.to_numpy()
    chances = {party: answer_chances(slope * party, thresholds) for party in observed.index}
    walls = np.r_[thresholds[0] - MARGIN, thresholds, thresholds[-1] + MARGIN]
    opinions = np.linspace(walls[0], walls[-1], 300)

    figure, (hidden, given) = panels(2, width_ratios=[3, 2])
    for wall in thresholds:
        hidden.axvline(wall, color=style.INK, linewidth=0.8)
    for answer, middle in zip(answers, (walls[:-1] + walls[1:]) / 2, strict=True):
        hidden.text(middle, 0.275, str(answer), ha="center")
    area = Area(hidden)
    (curve,) = hidden.plot([], [], color=style.POSTERIOR["color"])
    hidden.set(xlim=(walls[0], walls[-1]), ylim=(0, 0.3), xlabel="hidden opinion", ylabel="density")
    hidden.set_title("Which box does an opinion fall in?")

    bars = Area(given, style.MUTED, 0.8, label="real answers")
    (dots,) = given.plot([], [], "o", color=style.POSTERIOR["color"], label="model")
    tallest = max(observed.to_numpy().max(), np.max(list(chances.values())))
    given.set(xticks=answers, xlim=(answers[0] - 0.5, answers[-1] + 0.5), xlabel="answer")
    given.set(ylim=(0, 1.1 * tallest), ylabel="share", title="What do people say?")
    legend_above(figure, [bars, dots])

    def update(party: int) -> str:
        density = stats.logistic.pdf(opinions, slope * party)
        curve.set_data(opinions, density)
        area.show(opinions, density)
        real = observed.loc[party].to_numpy()
        bars.show(*staircase(np.r_[answers - 0.5, answers[-1] + 0.5], real))
        dots.set_data(answers, chances[party])
        return (
            f"Among {PARTIES[party]}, the model gives the two lowest answers "
            f"**{chances[party][:2].sum():.0%}**. The real share is **{real[:2].sum():.0%}**."
        )

    last = len(PARTIES) - 1
    return LiveFigure(
        figure,
        update,
        {"party": slider("Democrat to Republican", 0, last, 0)},
        presets={"Strong Republicans": {"party": last}},
        alt="A bell curve cut into boxes by thresholds, and each box's area beside the real "
        "share of that answer.",
    )
