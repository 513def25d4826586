"""Blank flippers: what a treatment puts in their place, and what that does to an answer."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Annotation
from matplotlib.ticker import PercentFormatter

from helpers.figures import LiveFigure, choice, label, panels, slider, style
from pool_ring.lessons.common import Array

Treatment = Callable[[Array, np.random.Generator], Array]
Analysis = Callable[[Array], float]
Pooled = Callable[[Analysis, Treatment, Array], float]

SHARES = np.linspace(0, 0.6, 31)
STRENGTHS = np.linspace(0, 3, 31)
SHARE_LOST = 0.3
LOOKS: dict[str, dict[str, Any]] = {
    "drop": {"color": style.CLASS_COLOURS[2], "linestyle": (0, (4, 1.5))},
    "median": {"color": style.WARNING, "linestyle": (0, (1, 1))},
    "draw": {"color": style.POSTERIOR["color"], "linestyle": "-"},
}
FURTHER_LOOK = {"color": style.CLASS_COLOURS[1], "linestyle": "-."}


def blanked(flipper: Array, share: float, risk: Array | float = 0.0, seed: int = 0) -> Array:
    """The `share` of flippers with the highest `risk` plus luck go blank. Luck has an sd of 1."""
    luck = np.random.default_rng(seed).normal(size=len(flipper))
    holed = flipper.astype(float)
    holed[np.argsort(-(risk + luck))[: round(share * len(flipper))]] = np.nan
    return holed


def _look(name: str) -> dict[str, Any]:
    return LOOKS.get(name, FURTHER_LOOK)


class Birds:
    """Flipper against mass: the flippers that were measured, those lost, and their stand-ins."""

    def __init__(self, ax: Axes, flipper: Array, mass: Array, show_lost: bool) -> None:
        self._flipper, self._mass = flipper, mass
        margin = 0.3 * np.ptp(flipper)
        ax.set(
            xlim=(flipper.min() - 0.7 * margin, flipper.max() + margin),
            xlabel="flipper length (mm)",
        )
        ax.set(ylim=(mass.min() - 0.05 * np.ptp(mass), mass.max() + 0.1 * np.ptp(mass)))
        ax.set_ylabel("mass (g)")
        (self._measured,) = ax.plot([], [], "o", color=style.MUTED, markersize=4, mew=0)
        (self._lost,) = ax.plot([], [], "x", color=style.INK, markersize=4, mew=0.9)
        (self._filled,) = ax.plot([], [], "o", markersize=4.5, mec="white", mew=0.4)
        self._lost.set_visible(show_lost)

        def key(text: str, colour: str, height: float) -> Annotation:
            return label(ax, text, colour, 0.03, height, xycoords="axes fraction", ha="left")

        key("● measured", style.PRIOR["color"], 0.9)
        self._name = key("", style.INK, 0.82)
        if show_lost:
            key("× lost", style.INK, 0.74)

    def show(self, holed: Array, name: str, treatment: Treatment) -> None:
        blank = np.isnan(holed)
        filled = treatment(holed.copy(), np.random.default_rng(0))
        stands_in = blank & ~np.isnan(filled)
        self._measured.set_data(holed[~blank], self._mass[~blank])
        self._lost.set_data(self._flipper[blank], self._mass[blank])
        self._filled.set_data(filled[stands_in], self._mass[stands_in])
        self._filled.set_color(_look(name)["color"])
        text = "● drawn" if name == "draw" else "● filled in"
        self._name.set(text=text, color=_look(name)["color"], visible=bool(stands_in.any()))


class Answers:
    """Each treatment's answer along a slider, drawn only as far as the reader has dragged."""

    def __init__(
        self, ax: Axes, x: Array, truth: float, names: Sequence[str], answers: Array
    ) -> None:
        """`answers` holds all that may be shown, which sets the limits."""
        self._x = x
        low, high = min(answers.min(), truth), max(answers.max(), truth)
        self._span = high - low or 1.0
        ax.set(xlim=(0, 1.4 * x[-1]), ylim=(low - 0.1 * self._span, high + 0.14 * self._span))
        ax.set_xticks(np.linspace(0, x[-1], 4))
        ax.plot([0, x[-1]], [truth, truth], **style.TRUTH)
        above = (0, 7)  # clear of the curves, which wobble around the line
        label(ax, "with no blanks", style.INK, x[-1] / 2, truth, xytext=above, fontsize=9.5)
        self._curves = {
            name: ax.plot([], [], linewidth=2.4, marker=marker, markevery=[-1], **_look(name))[0]
            for name, marker in zip(names, cycle(style.CLASS_MARKERS))
        }
        self._names = {
            name: label(ax, name, _look(name)["color"], ha="left", va="center", xytext=(7, 0))
            for name in names
        }

    def show(self, answers: Mapping[str, Array], place: int) -> None:
        ceiling = np.inf
        for name in sorted(answers, key=lambda name: -answers[name][place]):
            self._curves[name].set_data(self._x[: place + 1], answers[name][: place + 1])
            height = min(answers[name][place], ceiling)
            self._names[name].set(xy=(self._x[place], height))
            ceiling = height - 0.09 * self._span  # so that the names never overlap


def more_blanks(
    flipper: Array,
    mass: Array,
    treatments: Mapping[str, Treatment],
    analysis: Analysis,
    pooled: Pooled,
) -> LiveFigure:
    tables = [blanked(flipper, share) for share in SHARES]
    answers = {
        name: np.array([pooled(analysis, treatment, holed.copy()) for holed in tables])
        for name, treatment in treatments.items()
    }
    truth = analysis(flipper)

    figure, (left, right) = panels(2, height=340)
    left.set_title("What goes in the blanks?")
    birds = Birds(left, flipper, mass, show_lost=False)
    right.set_title("What happens to depth's slope?")
    right.set(xlabel="share of flippers that are blank", ylabel="slope of bill depth (g per mm)")
    right.axhline(0, color=style.MUTED, linewidth=1, zorder=1)
    curves = Answers(right, SHARES, truth, list(answers), np.array(list(answers.values())))
    right.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))

    def update(share: float, shown: str) -> str:
        place = int(np.abs(SHARES - share).argmin())
        birds.show(tables[place], shown, treatments[shown])
        curves.show(answers, place)
        each = ", ".join(f"{name} **{values[place]:+.0f}**" for name, values in answers.items())
        return f"With no blanks the slope is {truth:+.0f}. Now: {each}."

    opening = "median" if "median" in treatments else None
    controls = {
        "share": slider("Flippers that are blank", 0, SHARES[-1], 0.0, SHARES[1], readout=".0%"),
        "shown": choice("Shown on the left", list(treatments), opening),
    }
    presets: dict[str, dict[str, Any]] = {
        "A fifth blank": {"share": 0.2},
        "Drawn flippers": {"share": 0.2, "shown": "draw"},
    }
    alt = "Flippers against mass, and the slope of bill depth under each treatment of the blanks."
    return LiveFigure(figure, update, controls, presets=presets, alt=alt)


def why_blank(
    flipper: Array,
    mass: Array,
    treatments: Mapping[str, Treatment],
    analysis: Analysis,
    pooled: Pooled,
) -> LiveFigure:
    causes = {"heavy birds": mass, "long flippers": flipper}
    tables = {
        story: [blanked(flipper, SHARE_LOST, s * (by - by.mean()) / by.std()) for s in STRENGTHS]
        for story, by in causes.items()
    }
    names = ["drop", "draw"]
    answers = {
        story: {
            name: np.array([pooled(analysis, treatments[name], each.copy()) for each in holed])
            for name in names
        }
        for story, holed in tables.items()
    }
    truth = analysis(flipper)

    figure, (left, right) = panels(2, height=340)
    left.set_title("Do the draws match what was lost?")
    birds = Birds(left, flipper, mass, show_lost=True)
    right.set_title("Do we recover the average?")
    right.set(xlabel="strength of the tendency (0 is a lottery)", ylabel="average flipper (mm)")
    everything = np.array([list(each.values()) for each in answers.values()])
    curves = Answers(right, STRENGTHS, truth, names, everything)

    def update(strength: float, story: str) -> str:
        place = int(np.abs(STRENGTHS - strength).argmin())
        birds.show(tables[story][place], "draw", treatments["draw"])
        curves.show(answers[story], place)
        dropped, drawn = (answers[story][name][place] for name in names)
        return (
            f"The real average is {truth:.1f} mm. Dropping the rows gives **{dropped:.1f}**, "
            f"and drawing the blanks gives **{drawn:.1f}**."
        )

    controls = {
        "strength": slider("Strength of the tendency", 0, STRENGTHS[-1], 0.0, STRENGTHS[1]),
        "story": choice("What tends to go unmeasured", list(causes)),
    }
    presets = {
        "Heavy birds escape": {"strength": 3.0, "story": "heavy birds"},
        "Long flippers overrun": {"strength": 3.0, "story": "long flippers"},
    }
    alt = "Drawn flippers beside the lost ones, and the average flipper by dropping and by drawing."
    return LiveFigure(figure, update, controls, presets=presets, alt=alt)
