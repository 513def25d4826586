"""Each slip gets the right answer or an error that names it."""

import numpy as np
import pandas as pd
import pytest

from helpers.inference import InferenceWarning
from helpers.models import Regression
from tests.regression.reference import simulated

values, y, groups = simulated("poisson", rows=60, offsets=[-1, 0, 1])
X = pd.DataFrame(values, columns=["a", "b"])
DATES = pd.date_range("2020-01-01", periods=60)


def with_row_3(column, value):
    return [value if row == 3 else usual for row, usual in enumerate(np.broadcast_to(column, 60))]


@pytest.fixture(scope="module")
def model():
    return Regression("poisson").fit(X, y, groups, exposure=2)


@pytest.mark.parametrize(
    ("family", "change", "message"),
    [
        ("poisson", {"y": with_row_3(y, -1)}, "negative or fractional count, first in row 3"),
        ("negative_binomial", {"y": with_row_3(y, 0.5)}, "negative or fractional count"),
        ("bernoulli", {}, "must be 0 or 1"),
        ("bernoulli", {"y": np.where(y > 2, "yes", "no")}, "y holds text.*y == value"),
        ("normal", {"y": with_row_3(y, np.nan)}, "y holds NaN.*row 3"),
        ("normal", {"y": pd.Series(with_row_3(y, None), dtype="Int64")}, "y holds NaN.*row 3"),
        ("normal", {"y": y[1:]}, "y needs a value for each of 60 rows"),
        ("normal", {"y": y[:1]}, "y needs a value for each of 60 rows"),
        ("normal", {"X": X.assign(b=np.nan)}, "'b' is blank .* in every row"),
        ("normal", {"y": pd.Series(y)[::-1]}, "X and y have the same index labels in different"),
        ("normal", {"groups": pd.Series(groups)[::-1]}, "X and groups have the same index"),
        ("normal", {"X": X.assign(b=with_row_3(1, np.inf))}, "'b' holds infinity.*row 3"),
        ("normal", {"X": X.assign(b="red")}, "'b' holds text.*get_dummies"),
        ("normal", {"X": X.assign(b=pd.Categorical(groups))}, "'b' holds text or categories"),
        ("normal", {"X": pd.DataFrame({"day": DATES})}, "'day' holds dates"),
        ("normal", {"X": X.assign(wait=DATES - DATES[0])}, "'wait' holds dates or times"),
        ("poisson", {"exposure": with_row_3(1, 0)}, "exposure is zero or negative.*row 3"),
        ("poisson", {"exposure": with_row_3(1, np.nan)}, "exposure holds NaN"),
        ("poisson", {"exposure": [1, 2]}, "exposure needs a value for each"),
        ("normal", {"exposure": 1}, "exposure is for counts"),
        ("normal", {"groups": with_row_3("a", None)}, "groups holds NaN or None.*row 3"),
        ("normal", {"groups": groups[1:]}, "groups needs a value for each"),
        ("normal", {"groups": "county"}, r"a label for each row, such as table\['county'\]"),
        ("weibull", {}, "family must be one of"),
        ("normal", {"X": np.zeros((60, 2001))}, "past the limit"),
    ],
)
def test_bad_data_are_refused(family, change, message):
    with pytest.raises(ValueError, match=message):
        Regression(family).fit(**{"X": X, "y": y} | change)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"priors": {"c": (0, 1)}}, "priors names 'c'; choose from"),
        ({"priors": {"a": 1}}, "must be a pair"),
        ({"priors": {"a": (0, 0)}}, "prior sd of 'a' must be a finite number above 0"),
        ({"priors": {"sigma": (0, 1)}}, "prior of 'sigma' must be a finite number"),
        ({"draws": 0}, "draws must be a whole number"),
        ({"chains": 1.5}, "chains must be a whole number"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        Regression(**settings).fit(X, y)


@pytest.mark.parametrize("method", ["predict", "predict_interval", "simulate"])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": X[["b", "a"]]}, "same order"),
        ({"X": X[["a"]]}, "missing"),
        ({"X": X.assign(a=np.inf)}, "'a' holds infinity"),
        ({"exposure": pd.Series(range(1, 61))[::-1]}, "different orders"),
        ({"exposure": None}, "fitted with exposure"),
        ({"exposure": 0}, "exposure is zero"),
    ],
)
def test_bad_new_rows_are_refused(model, method, change, message):
    with pytest.raises(ValueError, match=message):
        getattr(model, method)(**{"X": X, "exposure": 1} | change)


def test_columns_named_by_numbers_must_keep_their_order_too():
    years = X.set_axis([2019, 2020], axis=1)
    with pytest.raises(ValueError, match="same order"):
        Regression().fit(years, y).predict(years[[2020, 2019]])


def test_groups_need_a_grouped_fit_and_rows_to_belong_to(model):
    with pytest.raises(ValueError, match="fitted without groups"):
        Regression().fit(X, y).predict(X, groups)
    with pytest.raises(ValueError, match="Pass X as well"):
        model.simulate(groups=groups)


def test_a_percentage_is_no_mass(model):
    with pytest.raises(ValueError, match="between 0 and 1"):
        model.summary(mass=90)


@pytest.mark.parametrize("kind", [float, str, "category"])
def test_a_group_is_known_whatever_its_type(model, kind):
    labels = pd.Series(groups).astype(kind)
    np.testing.assert_array_equal(model.predict(X, labels, 1), model.predict(X, groups, 1))


def test_a_feature_may_share_a_parameters_name():
    model = Regression().fit(X.rename(columns={"a": "sigma"}), y)
    assert list(model.summary().index) == ["intercept", "sigma (feature)", "b", "sigma"]


def test_too_few_draws_get_a_warning_at_the_callers_line():
    with pytest.warns(InferenceWarning, match="Ask for more draws") as caught:
        Regression(draws=10, chains=2).fit(X, y)
    assert caught[0].filename == __file__


def test_the_chains_run_longer_until_they_can_be_trusted():
    model = Regression(chains=1).fit(X[:12], y[:12], groups[:12])
    assert model.samples_.draws.shape[1] > 400
    assert model.samples_.problems == ()
