"""The default prior of a regression's coefficients, which follows the shape of the features.

It says how far the *score* may move over typical rows, and not how large each coefficient may be.
So it stays weak for columns that nearly repeat each other, like a g-prior. Extreme rows
are pulled in first, so that neither a long tail nor one wild value sets the scale.
"""

import numpy as np

from helpers._checks import Array

FARTHEST = 4.5  # typical deviations from a column's median: three sds of a normal column
ROUNDING = 1e-14  # of a column's largest size
COLLINEAR = 1e-8  # a direction with this share of the largest spread is taken to have none


def varies(values: Array) -> Array:
    """Whether each column does, by more than rounding."""
    return np.ptp(values, axis=0) > ROUNDING * np.abs(values).max(axis=0)


def spread(values: Array) -> Array:
    """Each column's sd. A constant one has only its size to go by."""
    size = np.abs(values).max(axis=0)
    return np.where(varies(values), values.std(axis=0), np.where(size > 0, size, 1))


def remoteness(X: Array) -> Array:
    """How many times too far each row lies from the median row, or 1 for an ordinary row."""
    found = np.ones(len(X))
    for values in X[:, varies(X)].T:
        column = np.abs(values - np.median(values))
        # Without the zeros, a column that is mostly one value has a typical deviation too.
        deviations = column[column > ROUNDING / 2 * np.abs(values).max()]
        # Half of the rows may tie just beside the median, as an interaction's zeros do.
        reach = max(FARTHEST * np.median(deviations), np.quantile(deviations, 0.75, method="lower"))
        found = np.maximum(found, column / reach)
    return found


def is_two_valued(X: Array) -> Array:
    return varies(X) & ((X == X.min(axis=0)) | (X == X.max(axis=0))).all(axis=0)


def _rare_contrasts(X: Array, typical: Array) -> Array:
    """A row for each two-valued column, which makes its rarer value count as a common one would.

    Being rare is no reason to expect a huge effect, and a rare value often separates the outcome.
    """
    contrasts = np.zeros((X.shape[1], X.shape[1]))
    for j in np.flatnonzero(is_two_valued(X)):
        high = X[:, j] == X[:, j].max()
        shortfall = 1 / 4 - high.var()  # of its variance, from that of an even split
        difference = typical[high].mean(axis=0) - typical[~high].mean(axis=0)
        contrasts[j] = np.sqrt(max(shortfall, 0)) * difference
    return contrasts


def unit_directions(X: Array, tame_rare_values: bool) -> tuple[Array, Array]:
    """The typical row, and as columns, changes of the coefficients that each give the scores of
    typical rows an sd of 1 and are uncorrelated. Column j is as near to feature j as that allows.
    """
    moving = varies(X)
    middle = np.median(X, axis=0)
    typical = middle + (X - middle) / remoteness(X)[:, None]
    centre = typical.mean(axis=0)
    rows = (typical - centre) / np.sqrt(len(X))
    if tame_rare_values:
        rows = np.vstack([rows, _rare_contrasts(X, typical)])
    rows = rows * moving
    scales = np.where(moving, np.linalg.norm(rows, axis=0), spread(X))
    _, sizes, axes = np.linalg.svd(np.linalg.qr(rows / scales, mode="r"), full_matrices=False)
    seen = sizes > COLLINEAR * sizes.max(initial=0)
    # Where the rows have no spread at all, each column keeps its own scale.
    whitening = np.eye(X.shape[1]) + axes[seen].T * (1 / sizes[seen] - 1) @ axes[seen]
    return centre, whitening / scales[:, None]
