"""Choose a regression by its log loss on rows that it did not learn from."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from helpers._checks import Array
from helpers.inference import InferenceWarning
from helpers.models.regression import DEFAULT_WIDTH, Regression
from helpers.workflow._folds import Folds
from helpers.workflow._formulas import NO_EXTRAS, Recipe
from helpers.workflow._outcome import UNBOUNDED
from helpers.workflow._regression_data import RegressionData

SHORT_RUN = 40  # draws a chain: enough for a log loss, though not for an interval
MOST_BELOW_ZERO = 0.02  # the share of intervals that may dip there, if no outcome does
WITHOUT = {"pairs": "no pairs of groups", "slopes": "shared slopes", "row": "no extra spread"}


class RegressionContest:
    """The families that suit `data`, and then simpler forms of the winner, on the same `folds`.

    `best` is the chosen model, not yet fitted. An extra, such as varying slopes, is kept only if it
    leads by a standard error. `losses` has a row per held-out row, and a column per model.
    """

    def __init__(
        self,
        data: RegressionData,
        folds: Iterable[tuple[Array, Array]] | None = None,
        width: float = DEFAULT_WIDTH,
    ) -> None:
        self.data = data
        self.width = width
        self._priors = data.priors(width)
        self._folds = _fair(data, data.folds() if folds is None else list(folds))
        self._entrants = {family: data.recipe(family) for family in data.families}
        self._losses: dict[str, Array] = {}
        self._impossible: set[str] = set()
        self.winner = self._simplest(self._best_family())
        self.best = self._model(self._entrants[self.winner])

    def _model(self, recipe: Recipe, draws: int | None = None) -> Regression:
        return Regression(recipe.family, formula=recipe.formula, priors=self._priors, draws=draws)

    def _best_family(self) -> str:
        if len(self._entrants) == 1:
            return self.data.families[0]
        means = {family: self._loss(family).mean() for family in self._entrants}
        possible = [family for family in means if family not in self._impossible]
        best = min(possible, key=means.__getitem__)
        # A lognormal's mean hangs on its far tail, which few rows leave in great doubt.
        if best == "lognormal" and not self._leads(best, "gamma", errors=2):
            return "gamma"
        return best

    def _leads(self, name: str, other: str, errors: float) -> bool:
        gaps = pd.Series(self._loss(other) - self._loss(name))
        return bool(gaps.mean() > errors * gaps.sem())

    def _simplest(self, name: str) -> str:
        for part, nothing in NO_EXTRAS.items():
            if getattr(self._entrants[name], part):
                simpler = f"{name}, {WITHOUT[part]}"
                self._entrants[simpler] = replace(self._entrants[name], **{part: nothing})
                if not self._leads(name, simpler, errors=1):
                    name = simpler
        return name

    def _loss(self, name: str) -> Array:
        if name not in self._losses:
            self._losses[name] = self._held_out(name)
        return self._losses[name]

    def _held_out(self, name: str) -> Array:
        recipe = self._entrants[name]
        frame = self.data.frame
        could_be_impossible = recipe.family in UNBOUNDED and self.data.y.min() >= 0
        losses = []
        lows = []
        for train, test in self._folds:
            with warnings.catch_warnings(action="ignore", category=InferenceWarning):  # a short run
                model = self._model(recipe, SHORT_RUN).fit(frame.iloc[train])
            losses.append(-model.log_predictive(frame.iloc[test]))
            if could_be_impossible:
                lows.append(np.quantile(model.simulate(frame.iloc[test]), 0.05, axis=0))
        if lows and np.mean(np.concatenate(lows) < 0) > MOST_BELOW_ZERO:
            self._impossible.add(name)
        return np.concatenate(losses)

    @cached_property
    def losses(self) -> pd.DataFrame:
        """With two yardsticks, which cannot win: the winner without groups, and with nothing."""
        alone = replace(self._entrants[self.winner], groups=[], slopes=[], pairs=False)
        if self.data.group_columns:
            self._entrants[f"{alone.family}, no groups"] = alone
        self._entrants["baseline"] = replace(alone, terms=[])
        tested = np.concatenate([test for _, test in self._folds])
        return pd.DataFrame({name: self._loss(name) for name in self._entrants}, tested)

    @property
    def scores(self) -> pd.DataFrame:
        """Each model's mean log loss, and its gap from the chosen model with a standard error."""
        gaps = self.losses.sub(self.losses[self.winner], axis=0)
        scores = pd.DataFrame(
            {"log loss": self.losses.mean(), "gap": gaps.mean(), "standard error": gaps.sem()}
        )
        scores["verdict"] = "too close to call"
        scores.loc[gaps.mean() > 2 * gaps.sem(), "verdict"] = "behind"
        scores.loc[gaps.mean() < -2 * gaps.sem(), "verdict"] = "ahead"
        scores.loc[sorted(self._impossible), "verdict"] = "predicts below 0"
        scores.loc[self.winner, "verdict"] = "chosen"
        return scores.sort_values("gap")


def _fair(data: RegressionData, folds: Folds) -> Folds:
    """Folds in which every model can score every tested row, and in the same units.

    A row is learnt from instead if it brings a text, a rating or a first number that the others
    lack. So is a 0, where one family would give it a probability and another a density.
    """
    frame = data.frame
    needed = frame.select_dtypes("category").astype(object)
    needed = needed.join(frame.select_dtypes(float).isna().add_suffix(" is blank"))
    needed["the outcome"] = data.y if data.kind == "rating" else data.y == 0
    unlike = np.zeros(len(frame), bool)
    if "hurdle_gamma" in data.families and len(data.families) > 1:
        unlike = data.y == 0
    fair = []
    for train, test in folds:
        seen = needed.iloc[test].isin(needed.iloc[train].to_dict("list")).all(axis=1).to_numpy()
        tested = seen & ~unlike[test]
        if tested.any():
            fair.append((np.r_[train, test[~tested]], test[tested]))
    if not fair:
        raise ValueError(
            "No row can be held out, since each has a text that no other row has. Leave out the "
            "features with many different texts."
        )
    return fair
