"""A table, a label and features, with an account of every row and column."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers._checks import Array, Seed, whole_number
from helpers._wording import counted, some, spelled
from helpers.workflow._cases import case_among_features, case_among_unused
from helpers.workflow._columns import (
    concern,
    is_numeric,
    label_problem,
    order_concern,
)
from helpers.workflow._core import LearningTable
from helpers.workflow._dates import time_ranks
from helpers.workflow._folds import Folds, split
from helpers.workflow._repeats import group_numbers

MAX_ROWS = 50_000
MAX_ENCODED_COLUMNS = 600
MAX_WEIGHTS = 2000
MAX_ROWS_TIMES_WEIGHTS = 10_000_000
ASK = "(ask)"


class Dataset(LearningTable):
    """The rows of `table` that can teach a classifier. Raises ValueError if there are none.

    Without `features`, all columns are used but the label and those like identifiers or constants.
    `X` holds floats (NaN for a blank) and text; `y` holds positions in `classes`; `used` marks
    their rows in `table`. Printing it tells what was left out, and why. `groups` and `time` name
    columns that decide the `folds`; `day_first` says whether 03/04/2024 is in April.

    With neither, a column that is no feature and behaves like the name of a case becomes `groups`.
    If a feature behaves so, `folds` refuses to guess. `groups=False` says that rows are separate.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        label: str,
        features: Sequence[str] | None = None,
        name: str = "your table",
        *,
        groups: str | Literal[False] | None = None,
        time: str | None = None,
        day_first: bool | None = None,
    ) -> None:
        label = str(label)
        features = [features] if isinstance(features, str) else features
        asked = None if features is None else [str(column) for column in features]
        self.groups = None if groups is None or groups is False else str(groups)
        self.time = None if time is None else str(time)
        roles = {self.groups: "the groups", self.time: "the time"}
        super().__init__(table, name, [label, *(asked or []), *filter(None, roles)], MAX_ROWS)
        table = self.table
        if problem := label_problem(table[label]):
            raise ValueError(problem)
        self.label = label

        counts = table[label].value_counts()
        kept = sorted(counts.index[counts > 1], key=None if is_numeric(table[label]) else str)
        self._lone = sorted(map(spelled, counts.index[counts == 1]))
        self.classes = [spelled(value) for value in kept]
        self.used = table[label].isin(kept).to_numpy()
        self._y = pd.Index(kept).get_indexer(table[label][self.used])
        self._labels = kept
        rows = table[self.used]
        self._groups = group_numbers(rows[self.groups]) if self.groups else None
        self._times = time_ranks(table[self.time], self.used, day_first) if self.time else None

        self._concerns = {
            c: concern(table[c]) or roles.get(c) or order_concern(table[c], table[[label]])
            for c in table
            if c != label
        }
        self.features = [
            column
            for column, why in self._concerns.items()
            if (not why if asked is None else column in asked)
        ]
        if not self.features:
            why = some([f"{column} ({why})" for column, why in self._concerns.items() if why])
            message = "No feature is chosen. Choose at least one column besides the label."
            if why:
                message += f" Left out unless chosen: {why}."
            raise ValueError(message)
        self._X = self.features_of(table)[self.used].reset_index(drop=True)
        if (self._X.nunique(dropna=False) < 2).all():
            raise ValueError("No chosen feature varies among the labelled rows. Choose another.")
        self._widths = {
            column: 1 + int(values.isna().any()) if is_numeric(values) else values.nunique()
            for column, values in self._X.items()
        }
        self.weight_count = len(self.classes) * (1 + sum(self._widths.values()))
        self._check_size()
        self._groups_were_found = False
        self._leak: str | None = None
        if groups is None and time is None:
            self._find_cases(rows)

    def _find_cases(self, rows: pd.DataFrame) -> None:
        unused = {c: why for c, why in self._concerns.items() if c not in self.features}
        self.groups = case_among_unused(rows, unused, self._y)
        if self.groups:
            self._groups = group_numbers(rows[self.groups])
            self._groups_were_found = True
        if name := case_among_features(rows, self.features, self._y, self._groups):
            self._leak = (
                f"Rows with the same {name!r} tend to have the same label, as the rows of one "
                "patient or customer do. Shuffled folds would test on cases that the model has "
                f"met, and the scores would flatter. If you will predict for new values of "
                f"{name!r}, pass groups={name!r}. If new rows will have these same values, pass "
                "groups=False."
            )

    @property
    def X(self) -> pd.DataFrame:
        return self._X

    @property
    def y(self) -> Array:
        return self._y

    def folds(self, count: int = 5, seed: Seed = 0) -> Folds:
        """Row positions (train, test), shuffled, with each class spread evenly among the folds.

        With `groups`, no group is on both sides. With `time`, each fold learns from earlier rows
        than it tests, so the earliest are never tested. A small table may give fewer than `count`.
        With both, a period in which most groups return gives two folds, each testing half of them.
        """
        if whole_number("count", count) < 2:
            raise ValueError(f"Cross-validation needs at least 2 folds; got {count}.")
        if self._leak:
            raise ValueError(self._leak)
        folds = split(self.y, self._groups, self._times, count, seed)
        for number, (train, _) in enumerate(folds, start=1):
            if not len(train):
                raise ValueError(
                    f"Fold {number} would have no rows to learn from: all the earlier rows have "
                    f"the same {self.groups!r} as those that it tests. Pass time= alone to score "
                    "forecasts for groups that return, or groups= alone to score new groups."
                )
            if absent := np.setdiff1d(self.y, self.y[train]).tolist():
                raise ValueError(
                    f"Fold {number} would have no row of class {self.classes[absent[0]]!r} among "
                    f"its {counted(len(train), 'row')} to learn from. "
                    + self._why_a_class_is_absent()
                )
        return folds

    def _why_a_class_is_absent(self) -> str:
        if self.groups and self.time:
            return (
                f"It may use only earlier rows, and none with a {self.groups!r} that it tests. Try "
                "fewer folds, or pass only one of time= and groups=."
            )
        cure = "Try another number of folds, or merge the class with another."
        if self.time:
            return f"That class lies only in late rows. {cure}"
        if self._groups_were_found:
            cure += f" If {self.groups!r} does not name a case, pass groups=False."
        return f"That class lies in too few values of {self.groups!r}. {cure}"

    def checked_losses(self, losses: ArrayLike) -> Array:
        """A cost table in the order of `classes`. A DataFrame is read by its labels, if it has any.

        There is a column per class, and a row per class with perhaps one more, "(ask)".
        """
        count = len(self.classes)
        shape = np.shape(losses)
        if shape not in [(count, count), (count + 1, count)]:
            raise ValueError(
                f"losses needs {count} columns and {count} or {count + 1} rows for these "
                f"classes; got shape {shape}. Make the cost table again."
            )
        table = pd.DataFrame(losses)
        for axis, wanted in enumerate([[*self.classes, ASK][: shape[0]], self.classes]):
            if isinstance(table.axes[axis], pd.RangeIndex):
                continue
            if sorted(labels := list(map(spelled, table.axes[axis]))) != sorted(wanted):
                raise ValueError(
                    f"losses is labelled {labels}, where {wanted} is needed. Label it so, or pass "
                    "losses.to_numpy() if it is in that order."
                )
            table = table.take([labels.index(name) for name in wanted], axis=axis)
        return table.to_numpy()

    def _check_size(self) -> None:
        rows = len(self._y)
        columns = sum(self._widths.values())
        widest = max(self._widths, key=self._widths.__getitem__)
        advice = "Choose fewer features" + (
            f"; {widest!r} alone makes {self._widths[widest]:,} columns."
            if self._widths[widest] > 2
            else "."
        )
        if columns > MAX_ENCODED_COLUMNS:
            raise ValueError(
                f"The features make {columns:,} columns once encoded, and the limit is "
                f"{MAX_ENCODED_COLUMNS}. {advice}"
            )
        if self.weight_count > MAX_WEIGHTS:
            raise ValueError(
                f"{len(self.classes)} classes and {columns} encoded columns need "
                f"{self.weight_count:,} weights, and the limit is {MAX_WEIGHTS:,}. {advice}"
            )
        if rows * self.weight_count > MAX_ROWS_TIMES_WEIGHTS:
            raise ValueError(
                f"{rows:,} rows times {self.weight_count:,} weights is past the limit of "
                f"{MAX_ROWS_TIMES_WEIGHTS:,}. Use a random sample of at most "
                f"{MAX_ROWS_TIMES_WEIGHTS // self.weight_count:,} rows, or fewer features."
            )

    def __repr__(self) -> str:
        return "\n".join([*self._account_of_rows(), *self._account_of_columns(), *self._cautions()])

    def _account_of_rows(self) -> list[str]:
        sizes = [f"{c} ({n:,})" for c, n in zip(self.classes, np.bincount(self._y), strict=True)]
        lone = (
            f"whose class has no other row ({some(self._lone)}). One row cannot both teach and test"
        )
        set_aside = {"with no label": self.table[self.label].isna().sum(), lone: len(self._lone)}
        lines = [
            f"Label: {self.label}, from {self.name}. Classes: {', '.join(sizes)}.",
            *self._account_of_use(set_aside, {}),
        ]
        for column, rule, if_blank in [
            (self.groups, "Folds keep together the rows of each", "each a group of its own"),
            (self.time, "Folds learn from earlier rows and test later ones, by", "in no fold"),
        ]:
            if column:
                blank = int(self.table[column][self.used].isna().sum())
                gaps = f" Blank in {counted(blank, 'row')}: {if_blank}." if blank else ""
                lines.append(f"{rule} {column}.{gaps}")
        if self._groups_were_found:
            lines.append(
                f"That is because {self.groups} seems to name a case with several rows. To shuffle "
                "the rows anyway, pass groups=False."
            )
        return lines

    def _account_of_columns(self) -> list[str]:
        numeric = self.numeric
        groups = {
            "Numbers": numeric,
            "Text": [f"{c} ({n} values)" for c, n in self._widths.items() if c not in numeric],
            "Blanks, in rows that are kept": [
                f"{c} ({n:,})" for c, n in self.table[self.features].isna().sum().items() if n
            ],
            "Columns left out": [
                f"{c} ({why or 'not chosen'})"
                for c, why in self._concerns.items()
                if c not in self.features
            ],
        }
        lines = [f"{title}: {some(items, 20)}." for title, items in groups.items() if items]
        columns = counted(sum(self._widths.values()), "column")
        return [*lines, f"Encoded, that is {columns} and {self.weight_count:,} softmax weights."]

    def _cautions(self) -> list[str]:
        sizes = np.bincount(self._y)
        cautions = [self._leak] if self._leak else []
        if doubtful := [f"{c} ({why})" for c in self.features if (why := self._concerns[c])]:
            cautions.append(f"these features seldom help with new rows: {some(doubtful)}.")
        for name, values in self._X.items():
            few = values.nunique(dropna=False) <= min(3 * len(sizes), len(values) / 4)
            if few and pd.Series(self._y).groupby(values, dropna=False).nunique().max() == 1:
                cautions.append(f"{name} gives the label away. Will you know it for a new row?")
        if small := [c for c, size in zip(self.classes, sizes, strict=True) if size < 5]:
            cautions.append(f"scores are rough for classes of under 5 rows: {some(small)}.")
        if sum(self._widths.values()) >= len(self._y):
            cautions.append("the rows do not outnumber the columns, so the prior matters greatly.")
        if len(self.numeric) > 1 and (copies := int(self.table[self.used].duplicated().sum())):
            cautions.append(
                f"exact copies of earlier rows are kept ({copies:,}). If they are the same case "
                "entered twice, the scores will flatter."
            )
        return [f"Caution: {caution}" for caution in cautions]
