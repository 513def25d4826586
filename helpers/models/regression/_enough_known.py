"""Whether the known cells can teach the blank ones."""

import numpy as np

from helpers._checks import Array
from helpers.models.regression._default_prior import is_two_valued, spread

# With fewer known rows, the draws mostly learn from each other.
FEWEST_ROWS = 25
ROWS_PER_FEATURE = 5
REPEAT = 1e-5  # in sds: a direction with less spread has none
INVOLVED = 0.01  # a column with a smaller part in that direction is not to blame


def scarcely_known(features: Array, names: list[str]) -> list[str]:
    needed = min(FEWEST_ROWS + ROWS_PER_FEATURE * len(names), len(features) / 2)
    counts = np.sum(~np.isnan(features), axis=0)
    return [name for name, count in zip(names, counts, strict=True) if count < needed]


def check_enough_known(features: Array, names: list[str]) -> None:
    """With blanks missing at random, when the slopes rest on the draws."""
    known = ~np.isnan(features)
    holed = np.flatnonzero(~known.all(axis=0))
    if not holed.size:
        return
    needed = FEWEST_ROWS + ROWS_PER_FEATURE * len(names)
    cure = f"To draw the blanks, this model needs {needed}. Use fewer columns, or more rows."
    counts = known.sum(axis=0)
    if counts.min() < needed:
        raise ValueError(f"Only {counts.min()} rows have {names[counts.argmin()]!r}. {cure}")
    together = known.T.astype(float) @ known
    if together.min() < needed:
        a, b = np.argwhere(together == together.min())[0]
        raise ValueError(
            f"Only {together.min():.0f} rows have both {names[a]!r} and {names[b]!r}. {cure}"
        )

    for column in holed:
        rows = known[:, column]
        whole = np.asarray(known[rows].all(axis=0))
        _refuse_repeats(features[rows], whole, names, f"Where {names[column]!r} is known")
    complete = features[known.all(axis=1)]
    if len(complete) >= needed:
        # A category that only the other rows have is no fault.
        measured = (np.ptp(complete, axis=0) > 0) & ~is_two_valued(complete)
        _refuse_repeats(complete, measured, names, "In the complete rows")


def _refuse_repeats(features: Array, columns: Array, names: list[str], where: str) -> None:
    if not columns.any():
        return
    values = features[:, columns]
    scaled = (values - values.mean(axis=0)) / spread(values)
    _, sizes, directions = np.linalg.svd(scaled, full_matrices=False)
    if sizes[-1] < REPEAT * np.sqrt(len(scaled)):
        stuck = np.array(names)[columns][np.abs(directions[-1]) > INVOLVED].tolist()
        raise ValueError(f"{where}, {stuck} never vary or repeat each other. Leave one out.")
