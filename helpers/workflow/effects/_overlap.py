"""Find the rows that have next to nobody like them in one of the two groups."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from helpers._checks import Array
from helpers.workflow.effects._features import Terms, matrix, straight_terms
from helpers.workflow.effects._study import Study

SCARCE = 0.05  # a group is absent where its share is below this much of its share of the table
EXPECTED_IN_A_LEAF = 12  # rows of the smaller group, so that a leaf with none is no accident
TREES = 40
LUCK = 0.001
EXPECTED_NEARBY = 20  # rows of the smaller group, from which to judge a group's local share
MOST_DOUBT = 3  # the standard error of a row's prediction, in sds of the noise


@dataclass(frozen=True)
class Gap:
    """The rows that have no counterparts, and the columns that set them apart."""

    alone: Array
    columns: list[Hashable]


def gaps_in_treatment(study: Study, terms: Terms) -> list[Gap]:
    """Where the columns all but decide the treatment. Each search is blind to some shapes."""
    if not terms:
        return []
    products = {key: term for key, term in terms.items() if len(key) > 1}
    plain = straight_terms(study) | products
    return [*_at_the_ends(study), _in_corners(study, plain), _in_sums(study, plain)]


def gaps_in_knowledge(study: Study, terms: Terms) -> list[Gap]:
    """Where a group's model could only guess: at a value that it never saw, or far beyond them."""
    X = np.column_stack([np.ones(len(study.y)), matrix(terms, len(study.y))])
    found = []
    for group in (study.treated, ~study.treated):
        information = X[group].T @ X[group] + 1e-6 * np.eye(X.shape[1])
        doubts = np.linalg.solve(information, X.T).T
        alone = np.sum(doubts * X, axis=1) > MOST_DOUBT**2
        if alone.any():
            found.append(Gap(alone, _to_blame(terms, np.abs(doubts[alone, 1:]).sum(axis=0))))
    return found


def _at_the_ends(study: Study) -> list[Gap]:
    """Rows beyond the other group's last, if too many to be luck given the rows just before."""
    nearby = round(EXPECTED_NEARBY * len(study.y) / study.smaller_group)
    found = []
    for name, column in study.columns.select_dtypes("number").items():
        for x in (column.to_numpy(), -column.to_numpy()):
            inwards = np.argsort(-x, kind="stable")
            group = study.treated == study.treated[inwards[0]]
            beyond = x > x[~group].max()
            just_before = inwards[beyond.sum() :][:nearby]
            if group[just_before].mean() ** beyond.sum() < LUCK:
                found.append(Gap(beyond, [name]))
    return found


def _in_corners(study: Study, terms: Terms) -> Gap:
    """Ranges of one column or of several, found by trees that did not see the row."""
    rows = len(study.y)
    X = matrix(terms, rows)
    leaf = round(EXPECTED_IN_A_LEAF * rows / study.smaller_group)
    forest = RandomForestClassifier(
        TREES, min_samples_leaf=leaf, max_features=None, oob_score=True, random_state=0
    ).fit(X, study.treated)
    chances = forest.oob_decision_function_[:, 1]
    # The forest's own importances give a share to columns that are mere noise.
    outline = DecisionTreeRegressor(max_leaf_nodes=6, random_state=0).fit(X, chances)
    return Gap(_is_scarce(chances, study), _to_blame(terms, outline.feature_importances_))


def _in_sums(study: Study, terms: Terms) -> Gap:
    """A rule that adds up many columns, which trees can only approximate."""
    X = matrix(terms, len(study.y))
    model = LogisticRegression(max_iter=1000)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    chances = cross_val_predict(model, X, study.treated, cv=folds, method="predict_proba")[:, 1]
    weights = np.abs(model.fit(X, study.treated).coef_[0])
    return Gap(_is_scarce(chances, study), _to_blame(terms, weights))


def _is_scarce(chances: Array, study: Study) -> Array:
    share = study.treated.mean()
    return (chances < SCARCE * share) | (1 - chances < SCARCE * (1 - share))


def _to_blame(terms: Terms, weights: Array) -> list[Hashable]:
    """The columns of the terms whose features carry much of the weight, heaviest first."""
    ends = np.cumsum([term.shape[1] for term in terms.values()])
    totals = dict(zip(terms, map(np.sum, np.split(weights, ends[:-1])), strict=True))
    heavy = [key for key in terms if totals[key] >= max(totals.values()) / 3]
    heavy.sort(key=lambda key: -totals[key])
    return list(dict.fromkeys(name for key in heavy for name in key))
