"""Curves of the columns to adjust for, and those of their interactions that the data ask for."""

from collections.abc import Hashable
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from scipy.interpolate import CubicSpline

from helpers._checks import Array
from helpers.workflow.effects._study import Study

Terms = dict[tuple[Hashable, ...], Array]  # features, by the columns that they are made from

MOST_INTERACTIONS = 15
FALSE_ALARMS = 0.05  # the chance of adding an interaction to a table that has none


def natural_spline(x: Array, count: int) -> Array:
    """Features for a curve of up to `count` knots, which goes on straight beyond the outer two."""
    levels = np.linspace(0.02, 0.98, count)
    knots = np.unique(np.quantile(x, levels, method="nearest"))
    if len(knots) <= count / 2 + 1:  # few values, or mostly one: spread the knots over the others
        knots = np.unique(np.quantile(np.unique(x), levels, method="nearest"))
    bumps = CubicSpline(knots, np.eye(len(knots))[:, 1:], bc_type="natural")
    inside = np.clip(x, knots[0], knots[-1])
    return bumps(inside) + bumps(inside, 1) * (x - inside)[:, None]


def standardized(features: Array) -> Array:
    return (features - features.mean(axis=0)) / features.std(axis=0)


def matrix(terms: Terms, rows: int) -> Array:
    return np.column_stack([np.empty((rows, 0)), *terms.values()])


def straight_terms(study: Study) -> Terms:
    """Each number as it is, and a 0 or 1 for each value of a text but its first."""
    return {
        (name,): standardized(pd.get_dummies(column.to_frame(), drop_first=True).to_numpy(float))
        for name, column in study.columns.items()
        if column.nunique() > 1
    }


def curved_terms(study: Study) -> Terms:
    """More rows pay for more knots."""
    straight = straight_terms(study)
    numbers = [key for key in straight if study.columns[key[0]].dtype == float]
    knots = int(np.clip(np.sqrt(study.evidence / max(len(numbers), 1)) / 1.5, 3, 12))
    curves = {key: standardized(natural_spline(straight[key][:, 0], knots)) for key in numbers}
    return straight | curves


def with_interactions(study: Study, terms: Terms) -> Terms:
    """Add, one by one, the products that clearly predict the outcome or the treatment.

    A confounder that shows only faintly in one of the two may be plain in the other.
    """
    pairs = combinations(straight_terms(study).items(), 2)
    products = [(a + b, x * z) for (a, xs), (b, zs) in pairs for x in xs.T for z in zs.T]
    if not products:
        return terms
    rows = len(study.y)
    candidates = np.column_stack([product for _, product in products])
    clear = stats.norm.isf(FALSE_ALARMS / 4 / len(products))
    terms = dict(terms)
    for _ in range(MOST_INTERACTIONS):
        known = np.column_stack([np.ones(rows), matrix(terms, rows)])
        scores = _scores(candidates, study.treated.astype(float), known)
        for group in (study.treated, ~study.treated):
            scores = np.maximum(scores, _scores(candidates[group], study.y[group], known[group]))
        if scores.max() < clear:
            break
        key, product = products[scores.argmax()]
        terms[key] = np.column_stack([terms.get(key, np.empty((rows, 0))), standardized(product)])
    return terms


def _scores(candidates: Array, target: Array, known: Array) -> Array:
    """By how many standard errors each candidate predicts what `known` leaves of the target."""
    both = np.column_stack([target - target.mean(), candidates])
    left = both - known @ np.linalg.lstsq(known, both)[0]
    sizes = np.linalg.norm(left, axis=0)
    sizes[sizes <= 1e-8 * np.linalg.norm(both, axis=0)] = np.inf  # nothing left but rounding
    left = left / sizes
    return np.abs(left[:, 0] @ left[:, 1:]) * np.sqrt(max(len(known) - known.shape[1], 0))
