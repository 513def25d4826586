"""What is called expected is the mean, and a group stays the same group."""

import datetime

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from helpers.models import Regression
from helpers.workflow import RegressionData, RegressionFit
from tests.regression.reference import simulated


def skewed_tables():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    fair = sm.datasets.fair.load_pandas().data[::15]
    return {
        "costs": pd.DataFrame({"x": x, "y": rng.lognormal(5 + x / 4, 1.3)}),
        "zeros": fair[["age", "rate_marriage"]].assign(y=fair["affairs"]),
    }


@pytest.mark.filterwarnings("ignore::helpers.inference.InferenceWarning")  # the zeros fit exactly
@pytest.mark.parametrize("name", ["costs", "zeros"])
def test_students_t_is_no_mean_for_a_skewed_outcome(name):
    data = RegressionData(skewed_tables()[name], "y")
    assert "student" not in data.families
    expected = RegressionFit(data, Regression()).predict()["expected"]
    assert expected.mean() == pytest.approx(data.y.mean(), rel=0.01)
    with pytest.raises(ValueError, match="skewed"):
        RegressionFit(data, Regression("student", draws=50)).predict()


def test_students_t_competes_when_its_outliers_lie_on_both_sides():
    X, y, _ = simulated("student", rows=400)
    assert "student" in RegressionData(pd.DataFrame(X).assign(y=y), "y").families


def test_students_t_still_predicts_past_a_typing_error():
    X, y, _ = simulated("normal")
    predicted = Regression("student").fit(X, np.r_[1e6, y[1:]]).predict(X)
    assert predicted.mean() == pytest.approx(y.mean(), abs=0.1)


DAY = pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-03 10:30"], format="ISO8601")


@pytest.mark.parametrize(
    ("trained", "asked"),
    [
        (pd.Series([0.5, 2, 1]), pd.Series([2])),
        (pd.Series([0.5, 0.1, 1], dtype="float32"), pd.Series([0.1])),
        (pd.Series([0.5, 0.1, 1]), pd.Series([0.1], dtype="float32")),
        (pd.Series(DAY), pd.Series(DAY[1:2])),
        (pd.Series(DAY), pd.Series([datetime.date(2024, 1, 2)])),
        (pd.Series(DAY), pd.Series(["2024-01-02"])),
        (pd.Series(10**18 + np.arange(3)), pd.Series([10**18 + 1], dtype="Int64")),
    ],
)
def test_a_group_is_the_same_alone_and_in_any_type(trained, asked):
    codes = np.arange(30) % 3
    y = 100 * codes + np.random.default_rng(0).normal(0.5, 1, 30)
    table = pd.DataFrame({"g": trained[codes].array, "y": y})
    data = RegressionData(table, "y", [], groups="g")
    fit = RegressionFit(data, Regression(draws=100))
    (row,) = fit.predict(asked.to_frame("g")).itertuples()
    assert row.note == "new" and row.high - row.low < 10
    model = Regression(draws=100).fit(table[[]], y, table["g"].to_numpy())
    assert np.ptp(model.predict_interval(table[[]][:1], groups=asked)) < 10


def test_a_new_group_is_like_the_known_ones_when_many_of_them_have_no_events():
    rng = np.random.default_rng(0)
    groups = np.arange(30).repeat(6)
    y = rng.poisson(np.where(groups < 12, 0, rng.lognormal(2, 0.3, 30)[groups]))
    no_features = pd.DataFrame(index=range(len(y)))
    model = Regression("poisson").fit(no_features, y, groups)
    assert model.predict(no_features[:1]) == pytest.approx(y.mean(), rel=0.02)
    assert model.simulate(no_features).mean() == pytest.approx(y.mean(), rel=0.02)
    assert model.predict_interval(no_features[:1])[1] < 2 * y.max()


def test_too_large_a_simulation_is_refused_with_its_cure():
    X, y, _ = simulated("normal")
    model, many = Regression().fit(X, y), np.zeros((50_000, 2))
    with pytest.raises(ValueError, match="limit .* draws=3000"):
        model.simulate(many)
    assert model.simulate(X, draws=7).shape == (7, len(X))
