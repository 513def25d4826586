"""Blank features: effects as the whole table gives them, and honest intervals for such rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from helpers.datasets import penguins
from helpers.inference import InferenceWarning
from helpers.models import Regression
from helpers.workflow import RegressionData, RegressionFit

FEATURES = ["bill_depth_mm", "flipper_length_mm"]


def assert_covers(low, y, high):
    error = np.sqrt(2 * 0.9 * 0.1 / len(y))  # from the training rows and the held-out ones alike
    assert np.mean((low <= y) & (y <= high)) == pytest.approx(0.9, abs=3 * error)


def assert_near_the_whole_tables(model, whole):
    """Blanks cost information, so the gap is measured in the wider, posterior sds."""
    ours = model.summary().iloc[1 : len(whole.params)]
    assert np.abs((ours["mean"] - np.asarray(whole.params)[1:]) / ours["sd"]).max() < 2


@pytest.mark.parametrize("seed", range(2))
def test_blank_flippers_leave_the_slope_of_depth_alone(seed):
    birds = penguins()
    whole = sm.OLS(birds["body_mass_g"], sm.add_constant(birds[FEATURES])).fit()
    birds.loc[np.random.default_rng(seed).random(len(birds)) < 0.2, "flipper_length_mm"] = np.nan
    data = RegressionData(birds, "body_mass_g", FEATURES)
    fit = RegressionFit(data, Regression())
    assert_near_the_whole_tables(fit.model, whole)
    assert fit.model.draws_["bill_depth_mm"].median() > 0
    assert f"flipper_length_mm ({birds['flipper_length_mm'].isna().sum()})" in str(data)
    assert fit.effects()["feature"].tolist() == [*FEATURES, "flipper_length_mm"]


def test_a_new_row_with_a_blank_gets_an_honest_interval():
    birds = penguins()
    fit = RegressionFit(RegressionData(birds[::2], "body_mass_g", FEATURES), Regression())
    new = birds[1::2].assign(flipper_length_mm=np.nan)
    predicted = fit.predict(new)
    assert_covers(predicted["low"].values, new["body_mass_g"].values, predicted["high"].values)
    without = sm.OLS(birds["body_mass_g"][::2], sm.add_constant(birds["bill_depth_mm"][::2])).fit()
    gaps = predicted["expected"].values - without.predict(sm.add_constant(new["bill_depth_mm"]))
    assert gaps.abs().mean() < without.scale**0.5 / 2


@pytest.mark.slow
def test_a_table_with_few_whole_rows_and_a_yes_or_no_outcome():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 6)) + rng.normal(size=(400, 1))
    y = rng.random(400) < expit(X @ [1, -1, 0.5, 0, 0, 0])
    whole = sm.Logit(y, sm.add_constant(X)).fit(disp=0)
    X[rng.random(X.shape) < 0.25] = np.nan
    assert_near_the_whole_tables(Regression("bernoulli").fit(X, y), whole)


def test_blanks_in_columns_that_nearly_repeat_each_other():
    rng = np.random.default_rng(0)
    start, trip = rng.uniform(0, 200_000, 300), rng.uniform(5, 300, 300)
    X, y = np.c_[start, start + trip], rng.normal(0.07 * trip, 1)
    whole = sm.OLS(y, sm.add_constant(X)).fit()
    X[rng.random(X.shape) < 0.15] = np.nan
    assert_near_the_whole_tables(Regression().fit(X, y), whole)


def test_a_blank_is_drawn_from_its_own_group():
    rng = np.random.default_rng(0)
    groups = np.arange(600) % 10
    x = 10.0 * groups + rng.normal(size=600)
    y = x + rng.normal(size=600)
    model = Regression().fit(x[:300, None], y[:300], groups[:300])
    low, high = model.predict_interval(np.full((300, 1), np.nan), groups=groups[300:])
    assert_covers(low, y[300:], high)
    assert (high - low).mean() == pytest.approx(2 * 1.645 * np.sqrt(2), rel=0.15)


def test_rows_whose_blank_means_something_are_predicted_for_what_they_are():
    rng = np.random.default_rng(0)
    x, none = rng.normal(size=300), np.arange(300) < 100
    y = np.where(none, -5, 2 * x) + rng.normal(size=300)
    model = Regression().fit(np.where(none, np.nan, x)[:, None], y)
    assert model.predict([[np.nan], [0]]) == pytest.approx([-5, 0], abs=0.6)


def test_a_column_with_few_known_values_gets_a_warning():
    birds = penguins()
    X = birds[FEATURES].assign(flipper_length_mm=birds["flipper_length_mm"][::40])
    with pytest.warns(InferenceWarning, match="Too few rows have 'flipper_length_mm'"):
        Regression().fit(X, birds["body_mass_g"])


@pytest.mark.slow
def test_a_mostly_blank_column_is_known_about_as_well_as_its_complete_rows_tell():
    birds = penguins()
    X = birds[FEATURES].assign(flipper_length_mm=birds["flipper_length_mm"][::7])
    complete = sm.OLS(birds["body_mass_g"], sm.add_constant(X), missing="drop").fit()
    slope = Regression().fit(X, birds["body_mass_g"]).summary().loc["flipper_length_mm"]
    error = complete.bse["flipper_length_mm"]
    assert slope["mean"] == pytest.approx(complete.params["flipper_length_mm"], abs=2 * error)
    assert slope["sd"] > 2 / 3 * error  # the other rows' scatter says a little about the slope


@pytest.mark.slow
def test_a_mostly_blank_column_may_still_mean_none():
    rng = np.random.default_rng(0)
    x, none = rng.normal(size=300), np.arange(300) < 240
    y = np.where(none, -5, 2 * x) + rng.normal(size=300)
    model = Regression().fit(np.where(none, np.nan, x)[:, None], y)
    assert model.predict([[np.nan], [0]]) == pytest.approx([-5, 0], abs=0.6)
    assert model.draws_["x0"].mean() == pytest.approx(2, abs=3 / np.sqrt(60))


def test_text_never_seen_gets_no_prediction_and_blank_text_a_wider_one():
    data = RegressionData(penguins(), "body_mass_g", ["species"])
    new = pd.DataFrame({"species": ["Emperor", None, "Gentoo"]})
    predicted = RegressionFit(data, Regression()).predict(new)
    assert predicted.iloc[0, :3].isna().all() and "never seen" in predicted["note"][0]
    assert_covers(predicted["low"][1], data.y, predicted["high"][1])
