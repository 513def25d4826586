"""The outcome and features that the form hands over, with an account of every row and column."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers.figures import counted
from helpers.workflow import RegressionData, outcome_copies, review_columns
from pool_ring.lessons.common.form.chosen import Chosen

MOST_LISTED = 20
MIN_PAIRS = 10  # of rows without a blank, to say that two columns move together


class ChosenNumbers(RegressionData, Chosen):
    loading = ""  # code that gives `table`

    @property
    def choice(self) -> tuple[object, ...]:
        special = self.outcome, self.exposure_column, self.group_columns, self.date_column
        return self.name, self.loading, self.kind, special, self.day_first, self.features

    @property
    def X(self) -> pd.DataFrame:
        self.check_current()
        return super().X

    @property
    def frame(self) -> pd.DataFrame:
        self.check_current()
        return super().frame

    def recipe(self, family: str | None = None) -> Any:
        self.check_current()
        return super().recipe(family)

    def values_of(self, table: pd.DataFrame) -> pd.DataFrame:
        self.check_current()
        return super().values_of(table)

    def __repr__(self) -> str:
        lists = (f"{title}: {_listed(items)}." for title, items in self._parts().items() if items)
        *account, formula = super().__repr__().split("\n")
        return "\n".join([*account, *lists, formula, *self._cautions()])

    def _parts(self) -> dict[str, list[str]]:
        table = self.table
        known = table[self.used]
        numbers = set(table.select_dtypes("number", "timedelta"))
        rest = table.drop(columns=[self.outcome, *self.other_columns])
        concerns = review_columns(rest)["as a feature"]
        concerns.update(pd.Series(outcome_copies(table, self.outcome, self.exposure_column)))
        parts: dict[str, list[str]] = {}
        if self.yes:
            parts["Yes means"] = [f"{self.yes} ({counted(int(self.y.sum()), 'row')})"]
        amount = "Trials" if self.kind == "successes" else "Exposure"
        return parts | {
            amount: [*filter(None, [self.exposure_column])],
            "Groups": [f"{c} ({known[c].nunique(dropna=False):,})" for c in self.group_columns],
            "Numbers": [c for c in self.features if c in numbers],
            "Text": [
                f"{c} ({known[c].nunique(dropna=False)} values)"
                for c in self.features
                if c not in numbers
            ],
            "Columns left out": [
                f"{c} ({why or ('not chosen' if known[c].nunique() > 1 else 'constant')})"
                for c, why in concerns.items()
                if c not in self.features
            ],
        }

    def _cautions(self) -> Iterator[str]:
        X = super().X
        names = list(X)
        last = X.shape[1]
        links = pd.DataFrame(np.column_stack([X, self.y])).corr(min_periods=MIN_PAIRS).to_numpy()
        alike = np.argwhere(np.triu(np.abs(links) > 0.95, 1))
        if leaks := [names[i] for i, j in alike if j == last]:
            yield (
                f"Caution: the outcome can almost be read off from {_listed(leaks)}. Will you know "
                "that for a new row?"
            )
        if twins := [f"{names[i]} and {names[j]}" for i, j in alike if j < last]:
            yield (
                "Caution: these move together, so their effects are hard to tell apart: "
                f"{_listed(twins, 3)}."
            )
        if not self.terms:
            yield "Caution: no feature is chosen, so there are no effects to find."
        if last >= len(self.y) / 2:
            yield "Caution: there are few rows for so many columns, so the prior matters greatly."


def _listed(items: list[str], most: int = MOST_LISTED) -> str:
    listed = ", ".join(items[:most])
    if len(items) > most:
        listed += f" and {len(items) - most:,} more"
    return listed


def tell_the_form(data: RegressionData, result: str) -> None:
    if isinstance(data, ChosenNumbers):
        data.shown_in(result)
