"""`mark_blanks=False`, held to the whole table when the outcome decides which cells are blank."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.base import clone

from helpers.datasets import penguins
from helpers.models import Regression


def holed(seed, rows=200):
    """Both slopes are 1, and the first feature is mostly blank where the outcome is high."""
    a, b, noise, luck = np.random.default_rng(seed).normal(size=(4, rows))
    b += a
    y = a + b + noise
    risk = luck + 3 * y / y.std()
    return pd.DataFrame({"a": np.where(risk > np.quantile(risk, 0.6), np.nan, a), "b": b}), y


def assert_near(model, truth):
    ours = model.summary().iloc[1 : 1 + len(truth)]
    assert (abs(ours["mean"] - np.asarray(truth)) < 3 * ours["sd"]).all(), ours


def test_a_formula_recovers_the_slope_that_the_default_flattens():
    birds = penguins()
    whole = sm.OLS(birds["body_mass_g"], sm.add_constant(birds["flipper_length_mm"])).fit()
    birds.loc[birds["body_mass_g"] > 4700, "flipper_length_mm"] = np.nan
    model = Regression(formula="body_mass_g ~ flipper_length_mm", mark_blanks=False).fit(birds)
    assert list(model.draws_) == ["Intercept", "flipper_length_mm", "sigma"]
    assert_near(model, whole.params[1:])
    marked = model.set_params(mark_blanks=True).fit(birds).summary()
    assert marked.loc["flipper_length_mm", "high"] < 0.8 * whole.params.iloc[1]


@pytest.mark.slow
def test_its_intervals_cover():
    hits = []
    for seed in range(30):
        slopes = Regression(mark_blanks=False).fit(*holed(seed)).summary().loc[["a", "b"]]
        hits.append((slopes["low"] < 1) & (slopes["high"] > 1))
    assert np.mean(hits, axis=0) == pytest.approx(0.9, abs=3 * np.sqrt(0.09 / 30))


@pytest.mark.slow
def test_a_skewed_column_whose_tail_is_blank():
    rng = np.random.default_rng(0)
    a, b = rng.gamma(1.5, 1, 1000), rng.normal(size=1000)
    y = rng.normal(a + b)
    risk = rng.normal(3 * y / y.std())
    a[risk > np.quantile(risk, 0.6)] = np.nan
    assert_near(Regression(mark_blanks=False).fit(np.c_[a, b], y), [1, 1])


@pytest.mark.slow
def test_a_yes_or_no_outcome():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 2000))
    b += a
    y = rng.random(2000) < expit(a + b)
    a[rng.random(2000) < expit(-1.5 + 1.5 * y + y * b)] = np.nan
    assert_near(Regression("bernoulli", mark_blanks=False).fit(np.c_[a, b], y), [1, 1])


@pytest.mark.slow
def test_a_texts_columns_are_drawn_together():
    birds = penguins()
    X = pd.get_dummies(birds[["flipper_length_mm", "species"]], drop_first=True, dtype=float)
    y = birds["body_mass_g"]
    whole = sm.OLS(y, sm.add_constant(X)).fit()
    X.iloc[np.random.default_rng(0).random(len(X)) < expit((y - 4700) / 500), 1:] = np.nan
    model = Regression(mark_blanks=False).fit(X, y)
    assert_near(model, whole.params[1:])
    drawn = model._predictor.completion.features[:, 1:]
    assert np.unique(drawn, axis=0).tolist() == [[0, 0], [0, 1], [1, 0]]


@pytest.mark.filterwarnings("ignore::helpers.inference.InferenceWarning")  # a short run, for speed
def test_a_pickle_and_a_clone_predict_alike_with_groups():
    X, y = holed(0)
    groups = np.arange(len(y)) % 5
    model = Regression(draws=25, chains=4, mark_blanks=False).fit(X, y, groups)
    assert np.isfinite(model.predict(X, groups)).all()
    for copy in pickle.loads(pickle.dumps(model)), clone(model).fit(X, y, groups):
        np.testing.assert_array_equal(copy.predict(X, groups), model.predict(X, groups))


X, Y = holed(0, rows=400)
ODD = X.index % 2 == 1


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (np.nan, "'c' is blank .* in every row"),
        (X["b"].head(12) ** 2, "Only 12 rows have 'c'"),
        ((X["b"] ** 2).where(X["a"].isna()), "Only 0 rows have both 'a' and 'c'"),
        (X["a"].isna(), r"Where 'a' is known, \['c'\] never vary"),
        (2 * X["b"].where(ODD), r"\['b', 'c'\] never vary or repeat"),
        (2 * X["a"].fillna(X["b"] ** 2).where(ODD), r"complete rows, \['a', 'c'\] never"),
    ],
)
def test_blanks_that_the_known_cells_cannot_teach_are_refused(extra, message):
    with pytest.raises(ValueError, match=message):
        Regression(mark_blanks=False).fit(X.assign(c=extra), Y)


def test_the_setting_is_true_or_false():
    with pytest.raises(ValueError, match="mark_blanks must be True or False"):
        Regression(mark_blanks="no").fit(X, Y)
