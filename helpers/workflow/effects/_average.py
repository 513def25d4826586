"""Fit each group, predict every row both ways, and average."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers._checks import Array, Seed, generator, mass_outside
from helpers.models import Regression
from helpers.workflow.effects._features import curved_terms, matrix, with_interactions
from helpers.workflow.effects._overlap import Gap, gaps_in_knowledge, gaps_in_treatment
from helpers.workflow.effects._study import FEWEST_ROWS, Study, read_study

MOST_ALONE = 0.05  # the share of rows that may be left out unasked, for want of overlap
ROWS_PER_FEATURE = 3
DRAWS = 2000
ROWS_AT_ONCE = 2000


@dataclass(frozen=True, repr=False)
class AverageEffect:
    """`mean`, `low` and `high` are in the outcome's units, or for a yes/no are probabilities.

    `used` marks the table's rows that they are about. It shows as a sentence.
    """

    mean: float
    low: float
    high: float
    used: pd.Series
    sentence: str

    def __repr__(self) -> str:
        return self.sentence


def average_effect(
    table: pd.DataFrame,
    outcome: Hashable,
    treatment: Hashable,
    adjust_for: Sequence[Hashable] | None,
    *,
    treated: Any = None,
    overlap_only: bool = False,
    mass: float = 0.9,
    random_state: Seed = 0,
) -> AverageEffect:
    """How the expected outcome changes if every row is treated, against none.

    The outcome is a number or a yes/no. The treatment has two values, of which `treated` is by
    default the larger; text needs it named. It is a cause only if `adjust_for` holds every
    confounder.

    Rows with a blank, or with no counterparts in the other group, are left out and counted. If they
    are many, it refuses; `overlap_only` then asks for the effect among rows that have counterparts.
    """
    tail = mass_outside(mass) / 2
    names = (
        [adjust_for]
        if isinstance(adjust_for, str)
        else list(() if adjust_for is None else adjust_for)
    )
    complete = read_study(table, outcome, treatment, names, treated)
    study, X = _where_groups_overlap(complete, overlap_only)

    rng = generator(random_state)
    before, each_before = _predict_everyone(study, X, ~study.treated, rng)
    after, each_after = _predict_everyone(study, X, study.treated, rng)
    # Where the effect differs between people, another sample of them would have another average.
    luck_of_the_sample = np.std(each_after - each_before) / np.sqrt(len(X))
    draws = after - before + rng.normal(0, luck_of_the_sample, DRAWS)

    mean, low, high = map(float, (draws.mean(), *np.quantile(draws, [tail, 1 - tail])))
    used = pd.Series(np.isin(np.arange(len(table)), study.columns.index), table.index)
    sentence = _finding(study, outcome, mean, low, high, mass)
    sentence += "\n" + _rows_used(len(table), len(complete.y), len(study.y))
    return AverageEffect(mean, low, high, used, sentence)


def _where_groups_overlap(complete: Study, overlap_only: bool) -> tuple[Study, Array]:
    """The rows that have counterparts, and their features."""
    study = complete
    found: list[Gap] = []
    search_treatment = True
    while True:
        curves = curved_terms(study)
        features = matrix(curves, len(study.y)).shape[1] + 1
        study.require(ROWS_PER_FEATURE * features, "Adjust for fewer columns or text values.")
        terms = with_interactions(study, curves)
        gaps = gaps_in_knowledge(study, terms)
        if search_treatment:
            gaps += gaps_in_treatment(study, terms)
        if not any(gap.alone.any() for gap in gaps):
            return study, matrix(terms, len(study.y))
        alone = np.any([gap.alone for gap in gaps], axis=0)
        study, found = study.only(~alone), found + gaps
        lost = 1 - len(study.y) / len(complete.y)
        hopeless = lost > 1 / 2 or study.smaller_group < FEWEST_ROWS
        if hopeless or (lost > MOST_ALONE and not overlap_only):
            widest = max(found, key=lambda gap: gap.alone.sum())
            raise ValueError(_no_overlap(study, widest.columns, lost, hopeless))
        search_treatment = alone.mean() > MOST_ALONE / 2  # a wide gap's edges may remain


def _no_overlap(study: Study, columns: list[Hashable], lost: float, hopeless: bool) -> str:
    advice = "Pass overlap_only=True for the effect among the other rows alone."
    if hopeless:
        advice = "No model can mend that. If both groups occur in some part, keep only that part."
    return (
        f"Too little overlap: going by {columns}, {lost:.0%} of the rows have next to "
        f"nobody like them in one of the two groups of {study.treatment!r}. {advice} "
        "If the treatment was randomized, there is no need to adjust: pass adjust_for=[]."
    )


def _predict_everyone(
    study: Study, X: Array, group: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """From one group's model: draws of the average prediction, and each row's mean prediction."""
    y = study.y[group]
    if study.yes is None and np.ptp(y) == 0:
        return np.full(DRAWS, y[0]), np.full(len(X), y[0])
    table = pd.DataFrame(X).add_prefix("x")
    formula = " + ".join(["y ~ 1", *table.columns])
    model = Regression("normal", rng, formula=formula)
    if study.yes is not None:
        # A rare value often has only one answer, and a wide prior then slows the chains to a crawl.
        model.set_params(family="bernoulli", priors={"default width": 1}, draws=800)
    model.fit(table[group].assign(y=y))
    if not model.samples_.converged:
        raise ValueError("The sampler failed on this table. Adjust for fewer columns.")
    totals, each_row = np.zeros(DRAWS), []
    for first in range(0, len(X), ROWS_AT_ONCE):
        means = model.simulate(table[first : first + ROWS_AT_ONCE], noise=False, draws=DRAWS)
        totals += means.sum(axis=1)
        each_row.append(means.mean(axis=0))
    averages = rng.permutation(totals / len(X))
    if study.yes is None:
        widening = max(1, _robust_sd(X, group, y) / averages.std())
        averages = averages.mean() + widening * (averages - averages.mean())
    return averages, np.concatenate(each_row)


def _robust_sd(X: Array, group: Array, y: Array) -> float:
    """Of the average prediction, if each row has its own size of noise, by the formula HC3."""
    X = np.column_stack([np.ones(len(X)), X])
    pull = np.linalg.pinv(X[group], rtol=1e-10)  # how far each outcome moves each coefficient
    leverage = np.sum(X[group] * pull.T, axis=1)
    misses = (y - X[group] @ (pull @ y)) / np.maximum(1 - leverage, 0.1)
    return float(np.linalg.norm(X.mean(axis=0) @ pull * misses))


def _finding(
    study: Study, outcome: Hashable, mean: float, low: float, high: float, mass: float
) -> str:
    what, scale, unit = repr(outcome), 1, ""
    if study.yes is not None:
        what, scale, unit = f"the chance that {outcome!r} is {study.yes!r}", 100, " points"
    decimals = max(0, 1 - int(np.floor(np.log10(scale * (high - low) or 1))))
    middle, start, end = (f"{scale * number:+,.{decimals}f}" for number in (mean, low, high))
    before, after = study.values
    return (
        f"With {study.treatment!r} = {after!r} instead of {before!r}, {what} changes by "
        f"{middle}{unit} on average ({100 * mass:g}% interval {start} to {end})."
    )


def _rows_used(total: int, complete: int, used: int) -> str:
    if used == total:
        return f"This is over all {total:,} rows."
    return (
        f"This is over {used:,} of the {total:,} rows. Left out: {total - complete:,} for a blank, "
        f"{complete - used:,} for want of similar rows in both groups."
    )
