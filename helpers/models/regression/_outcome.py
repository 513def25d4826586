"""The left side of a formula: a column, `column[value]`, or `p(successes, trials)`."""

from typing import Any

import numpy as np
import pandas as pd
from formulae.terms.call_resolver import LazyValue, LazyVariable

from helpers._checks import Array
from helpers._labels import as_labels, label_of
from helpers.models._input import check_same_rows, refuse_any
from helpers.models.regression import _input as given
from helpers.models.regression._parsing import TRIALS, callee
from helpers.models.regression.families import FAMILIES, Family


class Outcome:
    def __init__(self, part: Any, family: type[Family]) -> None:
        self._family = family
        self._trials: str | float = 1
        self._yes = getattr(part, "reference", None)
        if callee(part) in TRIALS:
            self._read_trials(part)
        elif callee(part):
            raise ValueError(
                f"The outcome must be a column as it is, and not {part.name}, so that predictions "
                'are in its own units. For its log, name the column and use family="lognormal".'
            )
        elif family.exposure == "trials":
            raise ValueError(f'A binomial needs its trials: write "p({part.name}, trials) ~ ...".')
        else:
            self.name = str(part.name)
        self.measured = [self.name]
        self.trials_columns: list[str] = [self._trials] if isinstance(self._trials, str) else []

    def _read_trials(self, part: Any) -> None:
        if self._family.exposure != "trials":
            raise ValueError(f'{part.name} is successes out of trials: use family="binomial".')
        match part.call.args:
            case [LazyVariable(name=name), LazyVariable(name=trials) | LazyValue(value=trials)]:
                self.name = name
                self._trials = trials
            case _:
                raise ValueError(f"{part.name} must be p(successes, trials), each a column's name.")

    def trials(self, table: pd.DataFrame) -> Array:
        if not isinstance(self._trials, str):
            return given.checked_trials("The number of trials", self._trials, len(table))
        given.check_numeric(repr(self._trials), table[self._trials], "It must count the trials.")
        return given.checked_trials(repr(self._trials), table[self._trials], len(table))

    def beside(self, table: pd.DataFrame, y: Any) -> pd.DataFrame:
        check_same_rows(table, y=y)
        if np.shape(y) != (len(table),):
            raise ValueError("With a formula, the outcome is a column of the table. Leave out y.")
        return table.assign(**{self.name: pd.Series(y).array})

    def values(self, table: pd.DataFrame) -> pd.Series:
        return table[self.name]

    def checked(self, y: Any, trials: Array, any_value: bool) -> Array:
        if self._yes is not None:
            refuse_any(np.asarray(pd.isna(y)), f"{self.name} is blank", "Drop such rows.")
            y = as_labels(y) == label_of(self._yes)
        elif self._family is FAMILIES["bernoulli"] and pd.api.types.infer_dtype(y) == "string":
            example = f"{self.name}[{pd.Series(y).dropna().iloc[0]!r}] ~ ..."
            raise ValueError(f'{self.name} holds text. Say which value is a yes: "{example}".')
        return given.checked_outcome(self._family, self.name, y, trials, any_value)

    def check_training(self, y: Array) -> None:
        if self._yes is not None and not y.any():
            raise ValueError(f"No row's {self.name} is {self._yes!r}. Is it spelt as in the table?")
