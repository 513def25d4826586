"""What goes with a change in one feature, in words and numbers that a reader can use."""

import calendar
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from helpers._checks import Array
from helpers._labels import BLANK
from helpers.models import Regression
from helpers.workflow._calendar import YEAR, Calendar
from helpers.workflow._formulas import Recipe
from helpers.workflow._outcome import LINK_OF
from helpers.workflow._regression_data import RegressionData
from helpers.workflow._terms import Term

EFFECT = {"identity": "difference", "log": "ratio", "logit": "odds ratio"}
QUANTILES = (0.5, 0.05, 0.95)
TENTH_MORE = float(np.log(1.1))
ABOVE = "1 sd above a typical group"

Change = tuple[str, str, Array]  # the feature, the change, and the draws of what it adds to a score


def effects(data: RegressionData, model: Regression) -> pd.DataFrame:
    recipes = {recipe.formula: recipe for recipe in data.recipe(model.family).and_simpler()}
    if model.formula is None:
        changes = _without_a_formula(data, model.draws_)
    elif model.formula in recipes:
        changes = _of_a_recipe(data, recipes[model.formula], model.draws_)
    else:
        columns = ["feature", "change", "average difference", "low", "high"]
        return pd.DataFrame(list(_averages(data, model)), columns=columns)
    link = LINK_OF[model.family]
    scale = np.asarray if link == "identity" else np.exp
    rows = [(*words, *scale(np.quantile(draws, QUANTILES))) for *words, draws in changes]
    return pd.DataFrame(rows, columns=["feature", "change", EFFECT[link], "low", "high"])


def _without_a_formula(data: RegressionData, draws: pd.DataFrame) -> Iterator[Change]:
    first = int("intercept" in draws)  # an ordinal model has thresholds instead
    names = dict(zip(data.terms, draws.columns[first:], strict=False))
    yield from _shared(data, data.terms, names, draws)
    if data.group_column:
        yield data.group_column, ABOVE, draws["group_sd"]


def _of_a_recipe(data: RegressionData, recipe: Recipe, draws: pd.DataFrame) -> Iterator[Change]:
    terms = [_per_tenth(t, recipe.logs[t.name]) if t.name in recipe.logs else t for t in data.terms]
    yield from _shared(data, terms, {term: recipe.coefficient(term) for term in terms}, draws)
    for grouping in recipe.groups:
        yield grouping, ABOVE, draws[f"1|{recipe.names[grouping]}_sigma"]
    for feature, grouping in recipe.slopes:
        (term,) = (term for term in terms if term.feature == feature)
        slope = recipe.varying(feature) if term.value is None else recipe.coefficient(term)
        sd = draws[f"{slope}|{recipe.names[grouping]}_sigma"]
        yield feature, f"{term.change}: the extra for a {grouping} 1 sd above", term.step * sd
    if recipe.pairs:
        both = ":".join(recipe.names[grouping] for grouping in recipe.groups)
        yield " and ".join(recipe.groups), "1 sd above a typical pair", draws[f"1|{both}_sigma"]
    if recipe.row:
        yield "luck", "1 sd above a typical row", draws[f"1|{recipe.names[recipe.row]}_sigma"]


def _per_tenth(term: Term, function: str) -> Term:
    change = "10% more" if function == "log" else "10% more, counting from -1"
    return term._replace(change=change, step=TENTH_MORE)


def _shared(
    data: RegressionData, terms: list[Term], names: dict[Term, str], draws: pd.DataFrame
) -> Iterator[Change]:
    for term in terms:
        if term.change and names[term] in draws:  # a fit to some rows may not have met a text
            yield term.feature, term.change, term.step * draws[names[term]]
    if data.calendar and data.calendar.waves:
        waves = [names[term] for term in terms if term.feature in data.calendar.waves]
        yield f"{data.date_column} (season)", *_swing(data.calendar, draws[waves].to_numpy())
    for term in terms:
        marker = f"{names[term]} = {BLANK}"
        if term.value is None and marker in draws:
            yield term.feature, "blank instead of filled in", draws[marker]


def _swing(dates: Calendar, coefficients: Array) -> tuple[str, Array]:
    """From the middle of the lowest month to that of the highest."""
    by_month = coefficients @ dates.season((np.arange(12) + 0.5) * YEAR / 12).to_numpy().T
    high = by_month.mean(axis=0).argmax()
    low = by_month.mean(axis=0).argmin()
    change = f"{calendar.month_name[high + 1]} instead of {calendar.month_name[low + 1]}"
    return change, by_month[:, high] - by_month[:, low]


def _averages(data: RegressionData, model: Regression) -> Iterator[tuple[object, ...]]:
    """A reader's own formula may have curves and interactions, so no one coefficient will do."""
    words = set(re.findall(r"\w+", str(model.formula)))
    for term in data.terms:
        name = data.names[term.feature]
        if name not in words or not term.change:
            continue
        column = data.frame[name]
        change = term.change
        if term.value is not None:
            before, after = column.cat.categories[0], term.value
        elif column.nunique() == 2:
            before, after = column.min(), column.max()
        else:
            before, after = column.quantile([0.25, 0.75])
            if before == after:
                before, after = column.min(), column.max()
            change = f"{after:,.6g} instead of {before:,.6g}"
        yield term.feature, change, *model.effect(name, before, after)[["mean", "low", "high"]]
