"""Checks on a regression's outcome, exposure and groups, each with the cure in its message."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from helpers._checks import Array
from helpers._labels import as_labels
from helpers.models._input import check_finite, refuse_any
from helpers.models.regression.families import Family


def check_numeric(name: str, values: Any, cure_for_text: str) -> None:
    kind = pd.api.types.infer_dtype(values)
    if kind in ("string", "categorical"):
        raise ValueError(f"{name} holds text or categories. {cure_for_text}")
    if kind.startswith(("date", "time", "period")):  # pandas would count them in its own unit
        raise ValueError(f"{name} holds dates or times. Turn them into numbers, such as days.")


def checked_outcome(
    family: type[Family], name: str, given: Any, trials: Array, any_value: bool = False
) -> Array:
    """Ordered categories are counted from 1. With `any_value`, the family need not allow them."""
    if family.absorbs_intercept and getattr(getattr(given, "dtype", None), "ordered", False):
        categories = pd.Categorical(given)
        numbered = pd.api.types.is_numeric_dtype(categories.categories)
        ranks = np.where(categories.codes < 0, np.nan, categories.codes + 1)
        given = np.asarray(categories, float) if numbered else ranks
    values = column_or_1d(given, warn=True)
    cure = f"For a yes-or-no outcome, recode it as {name} == value."
    if family.absorbs_intercept:
        cure = "Give their order, with pd.Categorical(column, [lowest, ...], ordered=True)."
    check_numeric(name, values, cure)
    y = column(name, values, len(trials), float)
    check_finite(name, y)
    if not any_value:
        family.check(name, y, trials)
    return y


def column(name: str, values: Any, rows: int, dtype: type) -> Array:
    array: Array = np.asarray(values, dtype=dtype)
    if array.shape not in ((), (rows,), (rows, 1)):
        raise ValueError(f"{name} needs a value for each of {rows} rows; got shape {array.shape}.")
    return np.full(rows, array.ravel())


def checked_trials(name: str, values: Any, rows: int) -> Array:
    trials = column(name, values, rows, float)
    check_finite(name, trials)
    faulty = (trials < 0) | (trials % 1 != 0)
    refuse_any(faulty, f"{name} is negative or fractional", "It must count each row's trials.")
    return trials


def offset_and_trials(family: type[Family], exposure: Any, rows: int) -> tuple[Array, Array]:
    if family.exposure == "trials":
        if exposure is None:
            raise ValueError("A binomial needs each row's number of trials. Pass it as exposure=.")
        return np.zeros(rows), checked_trials("exposure", exposure, rows)
    if exposure is not None and not family.exposure:
        raise ValueError(
            'exposure is for counts and amounts: use a family such as "poisson", "binomial" or '
            '"gamma".'
        )
    amounts = column("exposure", 1 if exposure is None else exposure, rows, float)
    check_finite("exposure", amounts)
    refuse_any(amounts <= 0, "exposure is zero or negative", "Such a row says nothing: drop it.")
    return np.log(amounts), np.ones(rows)


def group_labels(name: str, groups: Any, rows: int) -> Array:
    if isinstance(groups, np.ndarray) and groups.dtype.kind == "M":
        groups = pd.to_datetime(groups.ravel())  # as objects, numpy would make nanoseconds of them
    labels = column(name, groups, rows, object)
    refuse_any(pd.isna(labels), f"{name} holds NaN or None", "Drop such rows, or name their group.")
    return as_labels(labels)
