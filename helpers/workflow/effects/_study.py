"""Read a table as a comparison of two groups, or say why it is not one."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from helpers._checks import Array

MOST_BLANK = 0.1  # beyond this share, the complete rows may be unlike the table
FEWEST_ROWS = 20  # in each group


@dataclass(frozen=True)
class Study:
    """Complete rows. Each of `columns` holds floats or text; `yes` is None for a measurement."""

    y: Array
    yes: Any
    treated: Array
    treatment: Hashable
    values: tuple[Any, Any]  # of the treatment: before, after
    columns: pd.DataFrame

    @property
    def smaller_group(self) -> int:
        return int(min(self.treated.sum(), (~self.treated).sum()))

    @property
    def evidence(self) -> int:
        """The rows that limit a model: for a yes/no, those with the rarer answer in a group."""
        if self.yes is None:
            return self.smaller_group
        return int(np.bincount(2 * self.treated + self.y.astype(int), minlength=4).min())

    def only(self, kept: Array) -> Self:
        return replace(self, y=self.y[kept], treated=self.treated[kept], columns=self.columns[kept])

    def require(self, rows: int, advice: str) -> None:
        if self.smaller_group < rows:
            rarer = self.values[int(self.treated.mean() < 0.5)]
            raise ValueError(
                f"Too few rows: {self.smaller_group} usable ones have {self.treatment!r} = "
                f"{rarer!r}, and {rows} are needed. {advice}"
            )
        if self.evidence < rows / 2:
            raise ValueError(
                f"Too few rows: in one group of {self.treatment!r}, just {self.evidence} have the "
                f"rarer outcome, and {math.ceil(rows / 2)} are needed. {advice}"
            )


def read_study(
    table: pd.DataFrame,
    outcome: Hashable,
    treatment: Hashable,
    adjust_for: Sequence[Hashable],
    treated: Any,
) -> Study:
    rows = _complete_rows(table, [outcome, treatment, *adjust_for])
    before, after = _two_values(rows[treatment], treated)
    y, yes = _outcome(rows[outcome])
    columns = pd.DataFrame({name: _numbers_or_text(rows[name]) for name in adjust_for}, rows.index)
    is_treated = (rows[treatment] == after).to_numpy(bool)
    study = Study(y, yes, is_treated, treatment, (before, after), columns)
    study.require(FEWEST_ROWS, "Collect more.")
    for name, column in columns.select_dtypes(exclude="number").items():
        if column.nunique() > len(column) / 5:
            raise ValueError(
                f"{name!r} is text with {column.nunique()} different values, such as "
                f"{column.iloc[0]!r}. Convert it to numbers or dates, group it, or leave it out."
            )
    return study


def _complete_rows(table: pd.DataFrame, names: list[Hashable]) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"The table must be a pandas DataFrame, not {type(table).__name__}.")
    for name in names:
        if name not in table.columns:
            raise ValueError(f"The table has no column {name!r}. Choose from {list(table)}.")
        if names.count(name) > 1 or list(table).count(name) > 1:
            raise ValueError(f"{name!r} is named twice. A column can play only one part.")
    rows = table[names].reset_index(drop=True)
    blank = rows.isna() | rows.astype(object).isin(["", " ", np.inf, -np.inf])
    incomplete = blank.any(axis=1)
    if incomplete.mean() > MOST_BLANK:
        raise ValueError(
            f"{incomplete.mean():.0%} of the rows have a blank, and {blank.mean().idxmax()!r} is "
            f"blank in {blank.mean().max():.0%}. The rest may be unlike them. Do without that "
            "column, or drop those rows yourself and report the effect for the rest alone."
        )
    return rows[~incomplete]


def _in_order(column: pd.Series) -> list[Any]:
    return pd.Categorical(column).remove_unused_categories().categories.tolist()


def _two_values(treatment: pd.Series, treated: Any) -> tuple[Any, Any]:
    values = _in_order(treatment)
    if len(values) != 2:
        raise ValueError(
            f"The treatment {treatment.name!r} must have two values, and has {len(values)}, such "
            f"as {values[:5]}. Keep the rows of the two that you want to compare."
        )
    if treated is not None and treated not in values:
        raise ValueError(f"{treatment.name!r} is never {treated!r}. Choose treated from {values}.")
    first, second = values
    if treated is None and isinstance(first, str):
        raise ValueError(f"Say which value means treated: treated={first!r} or treated={second!r}.")
    return (second, first) if treated is not None and treated == first else (first, second)


def _outcome(column: pd.Series) -> tuple[Array, Any]:
    values = _in_order(column)
    numbers = _numbers_or_text(column)
    is_text = numbers.dtype != float
    if len(values) == 2 and (is_text or set(numbers) == {0, 1}):
        yes = values[1] if is_text else column[numbers == 1].tolist()[0]
        return (column == yes).to_numpy(float), yes
    if is_text or len(values) < 2:
        raise ValueError(
            f"The outcome {column.name!r} must be a number that varies, or a yes/no. Its values "
            f"include {values[:5]}."
        )
    return numbers.to_numpy(), None


def _numbers_or_text(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "mM":
        return (column - column.min()) / pd.Timedelta(days=1)
    numbers = pd.to_numeric(column.astype(object), errors="coerce")
    words = column[numbers.isna()]
    if len(words) < len(column) / 2 and numbers.nunique() > 10 and len(words):
        raise ValueError(
            f"{column.name!r} holds numbers, but also text such as {words.iloc[0]!r}. Correct it."
        )
    is_labels = isinstance(column.dtype, pd.CategoricalDtype) and len(column.cat.categories) > 2
    return column.astype(str) if len(words) or is_labels else numbers.astype(float)
