"""EM, round by round: from centres that the reader places, or from a few labelled birds."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from scipy.optimize import linear_sum_assignment

from helpers.figures import ClassPoints, Handle, LiveFigure, choice, panels, slider, style
from pool_ring.lessons.common import Array
from pool_ring.lessons.what_you_cannot_see.figures._ovals import MixtureView, Model

EStep = Callable[[Array, Model], Array]
Centres = tuple[tuple[float, float], ...]

ROUNDS = 40
# A third ring would multiply the web edition's frames by nine.
PINNED = (36.0, 16.0)
SILLY = {"green_length": 42, "green_depth": 14.0, "blue_length": 55, "blue_depth": 20.5}
SWAPPED = {"green_length": 55, "green_depth": 20.5, "blue_length": 42, "blue_depth": 14.0}
BAD = {"green_length": 40, "green_depth": 20.0, "blue_length": 50, "blue_depth": 17.0}


def agreement(groups: Array, species: Array) -> float:
    """The share of birds in their own species' group, under the best naming of the groups."""
    counts = np.zeros((groups.max() + 1, species.max() + 1))
    np.add.at(counts, (groups, species), 1)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(groups))


def play_em(
    X: Array,
    species: Array,
    first_guess: Callable[[Array], Model],
    e_step: EStep,
    m_step: Callable[[Array, Array], Model],
    joint: Callable[..., Array],
) -> LiveFigure:
    figure, ax = panels(height=360)
    ax.set_title("Can three ovals find the species?")
    view = MixtureView(ax, X)
    trails = [
        ax.plot([], [], color=colour, linewidth=1.2, marker=marker, markevery=[-1], mec="white")[0]
        for colour, marker in zip(style.CLASS_COLOURS, style.CLASS_MARKERS, strict=True)
    ]
    for trail in trails:
        trail.set_markersize(9)

    @lru_cache(maxsize=20 * ROUNDS)
    def after(centres: Centres, rounds: int) -> Model:
        if rounds == 0:
            return first_guess(np.array(centres, dtype=float))
        return m_step(X, e_step(X, after(centres, rounds - 1)))

    def update(
        rounds: int, green_length: int, green_depth: float, blue_length: int, blue_depth: float
    ) -> str:
        centres = (PINNED, (green_length, green_depth), (blue_length, blue_depth))
        models = [after(centres, done) for done in range(rounds + 1)]
        chances = e_step(X, models[-1])
        view.show(models[-1], chances if rounds else None)
        paths = np.array([means for _, means, _ in models])
        for k, trail in enumerate(trails):
            trail.set_data(*paths[:, k].T)
        log_likelihood = np.log(joint(X, *models[-1]).sum(axis=1)).sum()
        caption = f"The log likelihood is **{log_likelihood:,.0f}**."
        if rounds == 0:
            return f"{caption} This is only the first guess."
        right = agreement(chances.argmax(axis=1), species)
        return f"{caption} The groups match the species for **{right:.0%}** of the birds."

    controls = {"rounds": slider("Rounds of EM", 0, ROUNDS, 0)}
    for ring in ("green", "blue"):
        length, depth = f"{ring}_length", f"{ring}_depth"
        controls[length] = slider(f"Start of {ring}: length (mm)", 33, 59, SILLY[length])
        controls[depth] = slider(f"Start of {ring}: depth (mm)", 13.5, 21, SILLY[depth], 0.5)
    return LiveFigure(
        figure,
        update,
        controls,
        drag=[Handle(ax, x=f"{ring}_length", y=f"{ring}_depth") for ring in ("green", "blue")],
        play="rounds",
        presets={
            "First start, played": {"rounds": ROUNDS},
            "Second start": BAD,
            "Second start, played": {**BAD, "rounds": ROUNDS},
            "Rings swapped": {**SWAPPED, "rounds": ROUNDS},
        },
        alt="Penguins' bills without their species, and three ovals that EM moves to fit them.",
    )


def a_few_labels(
    X: Array,
    truths: Mapping[str, Array],
    remembered: Mapping[str, Array],
    em_with_labels: Callable[[Array], Sequence[Model]],
    e_step: EStep,
) -> LiveFigure:
    """In `truths` and `remembered`, a label of -1 is unknown."""
    figure, ax = panels(height=360)
    ax.set_title("Do the unlabelled birds help?")
    view = MixtureView(ax, X)
    labelled = ClassPoints(
        ax, X[:0], np.array([]), ["", "", ""], 9, markeredgecolor=style.INK, markeredgewidth=1.2
    )
    runs = {name: em_with_labels(few) for name, few in remembered.items()}
    last = min(map(len, runs.values())) - 1

    def update(rounds: int, name: str) -> str:
        few, truth, model = remembered[name], truths[name], runs[name][rounds]
        chances = e_step(X, model)
        view.show(model, chances)
        labelled.show(X[few >= 0], few[few >= 0])
        right = (chances.argmax(axis=1) == truth)[(few < 0) & (truth >= 0)].mean()
        return f"The model gets the {name} right for **{right:.0%}** of the unlabelled birds."

    return LiveFigure(
        figure,
        update,
        {"rounds": slider("Rounds of EM", 0, last, 0), "name": choice("The label", list(runs))},
        play="rounds",
        presets={f"{name.capitalize()}, played": {"name": name, "rounds": last} for name in runs},
        alt="A few labelled penguins among many unlabelled ones, and an oval for each class.",
    )
