"""Which columns can be the label, and which make poor features."""

import re

import numpy as np
import pandas as pd

from helpers._wording import counted
from helpers.workflow._dates import could_be_dates
from helpers.workflow._typed import cells_of

MAX_CLASSES = 30
MAX_USUAL_LEVELS = 50
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|index)$|^id[\W_]|^row[\W_]?(no|number|names?)?$)|[a-z]I[Dd]$"
)
TIME_NAME = re.compile(
    r"(?i)(?<![a-z])(second|minute|hour|day|week|month|quarter|year|time|period|age|doy|t)s?"
    r"(no|nr|num|number|of[a-z]+)?(?![a-z])"
)
MIN_ROW_NUMBERS = 5
MIN_COUNTER_VALUES = 20
MIN_SHARE_OF_DATES = 0.8


def plainly_indexed(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its columns named by text, each once, and its rows numbered from 0."""
    cells = cells_of(table)
    table = table.set_axis([str(name) for name in table], axis=1).reset_index(drop=True)
    if "cells" in table.attrs:
        table.attrs["cells"] = cells
    if table.columns.has_duplicates:
        raise ValueError("Two columns have the same name. Rename one.")
    return table


def is_numeric(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def _is_time(column: pd.Series) -> bool:
    """Only its name tells days 1 to 365 from rows 1 to 365."""
    return bool(TIME_NAME.search(str(column.name)))


def concern(column: pd.Series) -> str | None:
    """Why the column is left out of the features unless it is asked for."""
    values = column.dropna()
    distinct = values.nunique()
    if distinct == 0:
        return "empty"
    if distinct == 1:
        # A column of ticks and blanks says something; a measurement with gaps does not.
        ticks = len(values) < len(column) and not is_numeric(column)
        return None if ticks else "constant"
    named_as_id = bool(ID_NAME.search(str(column.name)))
    if is_numeric(column):
        numbers = values.to_numpy(float)
        if not np.isfinite(numbers).all() or (numbers % 1).any():
            return None
        from_the_top = numbers.min() in (0, 1) and np.ptp(numbers) == distinct - 1
        if from_the_top and distinct == len(values) >= MIN_ROW_NUMBERS and not _is_time(column):
            return "row numbers"
        if 19_000_101 <= numbers.min() and numbers.max() <= 21_001_231:
            dates = pd.to_datetime(
                numbers.astype(int).astype(str), format="%Y%m%d", errors="coerce"
            )
            if dates.notna().all():
                return "dates"
        # "Index" also names measurements, which repeat; an identifier of that name does not.
        measured = str(column.name).lower().endswith("index") and distinct < len(values)
        return "an identifier" if named_as_id and not measured else None
    sample = values.head(200).astype(str)
    if could_be_dates(sample).mean() > MIN_SHARE_OF_DATES:
        return "dates"
    if distinct > max(len(values) / 2, 4):
        return "free text" if sample.str.count(" ").mean() >= 3 else "names or identifiers"
    if distinct > MAX_USUAL_LEVELS:
        return f"{distinct:,} different texts"
    return "an identifier" if named_as_id and distinct > 10 else None


def order_concern(column: pd.Series, labels: pd.DataFrame) -> str | None:
    """In a file sorted by one of `labels`, a column that counts up gives that label away."""
    if not is_numeric(column) or _is_time(column) or column.nunique() < MIN_COUNTER_VALUES:
        return None
    numbers = column.dropna().to_numpy(float)
    if not np.isfinite(numbers).all() or (numbers % 1).any():
        return None
    steps = np.diff(numbers)
    if not ((steps > 0).all() or np.isin(steps, (0, 1)).all()):
        return None
    for name, label in labels.items():
        codes = pd.factorize(label.dropna())[0]  # numbered in order of first appearance
        if name != column.name and (np.diff(codes) >= 0).all():
            return "counts up through a file that is sorted by class"
    return None


def label_problem(column: pd.Series) -> str | None:
    """Why the column cannot be the label, and what to do."""
    name = column.name
    values = column.dropna()
    counts = values.value_counts()
    distinct = int((counts > 0).sum())
    repeated = int((counts > 1).sum())
    if is_numeric(column):
        fractions = distinct > 10 and (values % 1).any()
        if fractions or distinct > MAX_CLASSES or distinct > max(len(values) / 2, 5):
            return (
                f"{name!r} looks like a measurement: it has {distinct:,} different numbers. These "
                "models predict a class. Choose another label, or add a column that cuts this one "
                "into bands, such as low and high. To predict the number itself, use "
                "notebook 19."
            )
    if repeated > MAX_CLASSES:
        return (
            f"{name!r} has {distinct:,} different values, and the limit is {MAX_CLASSES} classes. "
            'Choose another label, or merge the rare values into one called "other".'
        )
    if distinct < 2:
        return f"{name!r} has {counted(distinct, 'class')}. Choose a label with at least two."
    if repeated < 2 or 2 * (distinct - repeated) > len(values):
        return (
            f"Too few values of {name!r} occur more than once, so there is nothing to learn from "
            "and then test on. Choose a label whose classes repeat, or add rows."
        )
    return None


def review_columns(table: pd.DataFrame) -> pd.DataFrame:
    """A row per column: what speaks against it "as a feature" and "as the label", or ""."""
    as_label = {name: label_problem(column) or "" for name, column in table.items()}
    labels = table[[name for name, problem in as_label.items() if not problem]]
    reasons = [
        (concern(column) or order_concern(column, labels) or "", as_label[name])
        for name, column in table.items()
    ]
    return pd.DataFrame(reasons, table.columns, ["as a feature", "as the label"])
