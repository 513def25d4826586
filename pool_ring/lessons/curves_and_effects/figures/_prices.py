"""Diamonds of the best and the worst cut, on plain axes and on log scales."""

import pandas as pd
from matplotlib.ticker import NullLocator

from helpers.figures import Picture, label, panels, style

IDEAL, FAIR = style.CLASS_COLOURS[2], style.CLASS_COLOURS[0]


def prices_and_logs(stones: pd.DataFrame) -> Picture:
    ideal, fair = (stones[stones["cut"] == cut] for cut in ("Ideal", "Fair"))
    figure, (plain, logs) = panels(2)
    for ax in (plain, logs):
        ax.plot(ideal["carat"], ideal["price"], "s", color=IDEAL, ms=2.5, mew=0, alpha=0.45)
        ax.plot(fair["carat"], fair["price"], "o", color=FAIR, ms=4, mew=0)
        ax.set(xlabel="weight (carats)", ylabel="price (dollars)")
    plain.set_title("How does price grow with weight?")
    plain.yaxis.set_major_formatter("{x:,.0f}")
    logs.set(title="And on log scales?", xscale="log", yscale="log")
    for axis, ticks in ((logs.xaxis, (0.25, 0.5, 1, 2)), (logs.yaxis, (300, 1000, 3000, 10_000))):
        axis.set_ticks(ticks, [f"{tick:,}" for tick in ticks])
        axis.set_minor_locator(NullLocator())
    for ax, ideal_at, fair_at in (
        (plain, (0.6, 9000), (2, 3500)),
        (logs, (0.4, 3500), (1.4, 1400)),
    ):
        label(ax, "Ideal", IDEAL, *ideal_at)
        label(ax, "Fair", FAIR, *fair_at)
    return Picture(figure, "Price against weight for Ideal and Fair diamonds, plainly and in logs.")
