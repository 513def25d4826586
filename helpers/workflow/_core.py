"""What `Dataset` and `RegressionData` share: checks, an encoder and an account of the rows."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from helpers._checks import MAX_MAGNITUDE, Array
from helpers._labels import as_labels
from helpers._wording import counted, some
from helpers.workflow._columns import is_numeric, plainly_indexed
from helpers.workflow._typed import READ_ALIKE, check_gaps_alike


class LearningTable:
    """A table, the rows of it that a model learns from (`used`), and the columns (`features`)."""

    used: Array
    features: list[str]

    def __init__(self, table: pd.DataFrame, name: str, named: Iterable[str], most_rows: int):
        self.table = plainly_indexed(table)
        self.name = name
        if absent := [column for column in named if column not in self.table]:
            columns = some(list(self.table))
            raise ValueError(f"There is no column {absent[0]!r}. There are {columns}.")
        if len(table) > most_rows:
            raise ValueError(
                f"The table has {len(table):,} rows, and the limit is {most_rows:,}. Use a random "
                "sample of them, such as read_table(path).sample(5000, random_state=0)."
            )

    @property
    def numeric(self) -> list[str]:
        return [name for name in self.features if is_numeric(self.table[name])]

    def features_of(self, table: pd.DataFrame) -> pd.DataFrame:
        """Any table's features: numbers as floats, NaN if blank, and text, "(blank)" if blank."""
        if absent := [name for name in self.features if name not in table]:
            raise ValueError(f"The table lacks the features {some(absent)}. Add those columns.")
        columns = {name: self._encoded(table[name]) for name in self.features}
        return pd.DataFrame(columns, table.index)

    def _encoded(self, column: pd.Series) -> pd.Series:
        name = column.name
        held_numbers = is_numeric(self.table[name])
        if column.notna().any() and is_numeric(column) != held_numbers:
            then, now = ("numbers", "text") if held_numbers else ("text", "numbers")
            raise ValueError(
                f"{name!r} held {then} when the model learnt, but has {now} here. {READ_ALIKE}"
            )
        return as_numbers(column) if held_numbers else as_text(column)

    def new_rows(self, table: pd.DataFrame, *also_read: str) -> pd.DataFrame:
        """A table to predict, plainly indexed, if it was read as this one was."""
        table = plainly_indexed(table)
        if not len(table):
            raise ValueError("The table has no rows to predict.")
        check_gaps_alike(self.table, table, [*self.features, *also_read])
        return table

    def _account_of_use(self, predicted: Mapping[str, int], lost: Mapping[str, int]) -> list[str]:
        """Each mapping counts rows that are set aside, by a reason such as "with no label"."""
        lines = [f"Learning from {self.used.sum():,} of {counted(len(self.table), 'row')}."]
        for title, reasons in {
            "Set aside, but still predicted": predicted,
            "Set aside": lost,
        }.items():
            lines += [f"{title}: {counted(n, 'row')} {why}." for why, n in reasons.items() if n]
        return lines


def as_text(column: pd.Series) -> pd.Series:
    return pd.Series(as_labels(column), column.index, object, column.name)


def as_numbers(column: pd.Series) -> pd.Series:
    numbers = pd.Series(column.to_numpy(float, na_value=np.nan), column.index, name=column.name)
    if (huge := numbers.abs() > MAX_MAGNITUDE).any():
        raise ValueError(
            f"{column.name!r} is infinite or beyond {MAX_MAGNITUDE:g} in row {huge.argmax() + 1} "
            "of the table. Blank that cell, or leave the column out."
        )
    return numbers


def unfamiliar(now: pd.DataFrame, seen: pd.DataFrame) -> pd.DataFrame:
    """Which encoded cells hold a number outside the range of `seen`, or a text not in it."""
    marks = {
        name: (now[name] < known.min()) | (now[name] > known.max())
        if is_numeric(known)
        else ~now[name].isin(known.unique())
        for name, known in seen.items()
    }
    return pd.DataFrame(marks, now.index, dtype=bool)
