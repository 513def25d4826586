"""Columns made fit for a mixture, whose ovals would collapse onto any ties or repeats."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.preprocessing import robust_scale

from helpers._checks import Array
from helpers._wording import some

ROWS_PER_COLUMN = 25  # with fewer, luck alone makes groups
FEWEST_VALUES = 10  # with fewer, each value would get an oval of its own
PILE_RATIO = 3  # a value this many times as common as the next is a ceiling or a code
PILE_LUCK = 5  # rows by which the commonest value may pass that by chance
LEAST_NEW_SPREAD = 0.05  # of a column's sd; a rounded copy in other units adds less


def chosen_columns(table: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    if isinstance(columns, str) or not len(columns):
        raise ValueError("columns must be a list of names, such as ['height', 'weight'].")
    for name in columns:
        if name not in table:
            raise ValueError(f"There is no column {name!r}. There are {some(list(table), 20)}.")
    return table[list(columns)]


def measurements(data: pd.DataFrame) -> Array:
    """Complete rows, free of their units, and with their rounding smoothed away."""
    if len(data) < ROWS_PER_COLUMN * data.shape[1]:
        raise ValueError(
            f"{len(data)} complete rows are too few. Allow {ROWS_PER_COLUMN} for each column."
        )
    for _, column in data.items():
        _check_column(column)
    scaled = robust_scale(data.to_numpy(float))
    _check_repeats(scaled, data.columns)
    rounding = np.array([np.median(np.diff(np.unique(column))) for column in scaled.T])
    return scaled + rounding * np.random.default_rng(0).uniform(-0.5, 0.5, scaled.shape)


def _check_column(column: pd.Series) -> None:
    if column.dtype.kind not in "iuf" or np.isinf(column).any():
        raise ValueError(f"{column.name!r} must hold only finite numbers.")
    counts = column.value_counts().to_numpy()
    if len(counts) < FEWEST_VALUES or counts[0] > PILE_RATIO * counts[1] + PILE_LUCK:
        raise ValueError(f"{column.name!r} has few values, or piles up on one. Leave it out.")


def _check_repeats(values: Array, names: pd.Index) -> None:
    centred = values - values.mean(axis=0)
    # QR's diagonal is what remains of each column once those before it are accounted for.
    remains = np.abs(np.diagonal(np.linalg.qr(centred, mode="r")))
    new_spread = remains / np.linalg.norm(centred, axis=0)
    if new_spread.min() < LEAST_NEW_SPREAD:
        raise ValueError(f"{names[new_spread.argmin()]!r} repeats other columns. Leave it out.")
