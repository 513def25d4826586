"""A regression's terms and rows, from scikit-learn's X with `groups` and `exposure` beside it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import validate_data

from helpers._checks import Array, own_labels
from helpers.models._input import check_finite, check_same_rows
from helpers.models.regression import _input as given
from helpers.models.regression._priors import WIDTH
from helpers.models.regression._terms import GroupedRows, Grouping, Rows, Terms, Varying
from helpers.models.regression.families import Family

TAKEN_NAMES = {"intercept", "sigma", "nu", "dispersion", "shape", "psi", "group_sd", WIDTH}
GROUP_LEVELS = Varying("group", sd_name="group_sd", arviz_name="offsets")


def _checked_table(X: Any) -> Any:
    """Names become text, since only then does scikit-learn check the columns' order."""
    if not isinstance(X, pd.DataFrame):
        return X
    cure = (
        "Use a formula, or pd.get_dummies(X, drop_first=True) for columns of 0 and 1, or pass it "
        "as groups=."
    )
    for name, column in X.items():
        given.check_numeric(f"Column {name!r}", column, cure)
    return X.rename(columns=str) if own_labels(X) else X


class Arrays:
    """`estimator` gets the attributes by which scikit-learn knows the columns."""

    def __init__(
        self, estimator: Any, family: type[Family], X: Any, y: Any, groups: Any, exposure: Any
    ) -> None:
        self._estimator = estimator
        self._family = family
        self._has_exposure = exposure is not None
        check_same_rows(X, y=y, groups=groups, exposure=exposure)
        features = self._features(X, reset=True)
        offset, trials = given.offset_and_trials(family, exposure, len(features))
        self.y = given.checked_outcome(family, "y", y, trials)
        if np.isscalar(groups):
            raise ValueError(f"groups needs a label for each row, such as table[{groups!r}].")
        groupings = []
        if groups is not None:
            labels = pd.Index(np.unique(given.group_labels("groups", groups, len(features))))
            groupings.append(Grouping("group", labels, [GROUP_LEVELS]))
        names = [f"{name} (feature)" if name in TAKEN_NAMES else name for name in self._names()]
        self.terms = Terms("intercept", names, groupings)
        self.training = Rows(features, offset, trials, self._grouped(groups, len(features)))

    def _names(self) -> list[str]:
        numbered = [f"x{j}" for j in range(self._estimator.n_features_in_)]
        return list(getattr(self._estimator, "feature_names_in_", numbered))

    def _features(self, X: Any, reset: bool = False) -> Array:
        options: dict[str, Any] = {"reset": reset, "dtype": float, "ensure_all_finite": False}
        if isinstance(X, pd.DataFrame) and X.columns.empty:  # a model of the groups alone
            X = np.empty(X.shape)
            options["ensure_min_features"] = 0
        features = validate_data(self._estimator, _checked_table(X), copy=reset, **options)
        for name, column in zip(self._names(), features.T, strict=True):
            check_finite(f"Column {name!r}", np.where(np.isnan(column), 0, column))
        return features

    def _grouped(self, groups: Any, rows: int) -> list[GroupedRows]:
        if groups is not None and not self.terms.groupings:
            raise ValueError("The model was fitted without groups. Pass groups= to fit as well.")
        labels = None if groups is None else given.group_labels("groups", groups, rows)
        ones = np.ones((rows, 1))
        return [GroupedRows(each.codes(labels, rows), ones) for each in self.terms.groupings]

    def lacks_groups(self, groups: Any) -> bool:
        return groups is None and bool(self.terms.groupings)

    def rows(self, X: Any, groups: Any, exposure: Any) -> Rows:
        check_same_rows(X, groups=groups, exposure=exposure)
        features = self._features(X)
        if self._has_exposure and exposure is None:
            raise ValueError("The model was fitted with exposure=. Pass it, or 1 for a rate.")
        offset, trials = given.offset_and_trials(self._family, exposure, len(features))
        return Rows(features, offset, trials, self._grouped(groups, len(features)))

    def outcome(self, X: Any, y: Any, rows: Rows, any_value: bool = False) -> Array:
        check_same_rows(X, y=y)
        return given.checked_outcome(self._family, "y", y, rows.trials, any_value)

    def rows_with(self, name: str, value: Any, X: Any, groups: Any, exposure: Any) -> Rows:
        """The rows of X, or the training rows, with one feature set to `value` in all."""
        if name not in self._names():
            raise ValueError(f"There is no feature {name!r}. There are {self._names()}.")
        rows = self.training if X is None else self.rows(X, groups, exposure)
        features = rows.features.copy()
        features[:, self._names().index(name)] = value
        return replace(rows, features=features)
