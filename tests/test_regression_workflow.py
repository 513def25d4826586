"""RegressionData and RegressionFit, against statsmodels and SciPy."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from helpers.datasets import penguins, read_table
from helpers.models import Regression
from helpers.workflow import RegressionData, RegressionFit


def table(rows=300):
    rng = np.random.default_rng(0)
    x, hours = rng.normal(5000, 2000, rows), rng.uniform(1, 5, rows)
    site = rng.choice(["north", "south"], rows, p=[0.3, 0.7])
    score = (x - 5000) / 4000 - 0.6 * (site == "north")
    return pd.DataFrame(
        {
            "x": x,
            "site": site,
            "hours": hours,
            "number": 50 * (score + rng.normal(size=rows)),
            "count": rng.poisson(hours * np.exp(score)),
            "yes/no": np.where(rng.logistic(size=rows) < score, "Yes", "No"),
        }
    )


def data_for(kind, rows=300):
    exposure = "hours" if kind == "count" else None
    return RegressionData(table(rows), kind, ["x", "site"], exposure=exposure)


@pytest.mark.parametrize(
    ("values", "kind", "yes"),
    [
        ([0, 3, 1, 40], "count", None),
        ([0.5, 3, 1], "number", None),
        ([-1, 3, 1], "number", None),
        ([3750, 3800, 5000], "number", None),
        ([1, 2, 3, 4, 5], "rating", None),
        ([0, 1, 1, None], "yes/no", "1"),
        ([True, True, False], "yes/no", "True"),
        (["good", "good", "bad"], "yes/no", "bad"),
    ],
)
def test_the_proposed_kind(values, kind, yes):
    data = RegressionData(pd.DataFrame({"y": values * 5}), "y")
    assert (data.kind, data.yes) == (kind, yes)


@pytest.mark.parametrize(
    ("kind", "theirs"),
    [
        ("number", sm.families.Gaussian),
        ("count", sm.families.Poisson),
        ("yes/no", sm.families.Binomial),
    ],
)
def test_effects_and_predictions_agree_with_statsmodels(kind, theirs):
    data, rows = data_for(kind), table()
    fit = RegressionFit(data, Regression(data.families[0], priors=data.priors(3)))
    X = np.column_stack([np.ones(300), rows["x"] / 1000, rows["site"] == "north"])
    y = rows[kind] == "Yes" if kind == "yes/no" else rows[kind]
    glm = sm.GLM(y.to_numpy(float), X, theirs(), exposure=data.exposure).fit()
    effects = fit.effects()
    assert effects["change"].tolist() == ["1,000 more", "north instead of south"]
    assert effects.columns[2] == {"number": "difference", "count": "ratio"}.get(kind, "odds ratio")
    ours = (
        effects.iloc[:, 2:].to_numpy()
        if kind == "number"
        else np.log(effects.iloc[:, 2:].to_numpy())
    )
    expected = np.column_stack([glm.params, glm.conf_int(0.1)])[1:]
    assert np.abs((ours - expected) / glm.bse[1:, None]).max() < 0.25  # of a standard error
    assert np.abs(fit.predict().iloc[:, 0] - glm.fittedvalues).max() < 0.05 * data.y.std()


@pytest.mark.parametrize("family", ["student", "negative_binomial"])
def test_the_log_loss_of_hidden_rows(family):
    data = data_for("number" if family == "student" else "count", 80)
    train, test = np.arange(60), np.arange(60, 80)
    fit = RegressionFit(data, Regression(family), train)
    exposure = None if data.exposure is None else data.exposure[test]
    mean, y = fit.model.simulate(data.X.iloc[test], exposure=exposure, noise=False), data.y[test]
    p = {name: draws.to_numpy()[:, None] for name, draws in fit.model.draws_.items()}
    if family == "student":
        chances = stats.t.pdf(y, p["nu"], mean, p["sigma"])
    else:
        chances = stats.nbinom.pmf(y, p["dispersion"], p["dispersion"] / (p["dispersion"] + mean))
    assert fit.log_loss(test) == pytest.approx(-np.log(chances.mean(axis=0)))
    assert fit.model.check()["observed"]["mean"] == pytest.approx(data.y[train].mean())
    assert fit.predict()["note"].str.startswith("learnt").tolist() == [True] * 60 + [False] * 20


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: RegressionData(table(20_001), "count"), "limit is 20,000"),
        (lambda: RegressionData(table(9), "count"), "At least 10 rows"),
        (lambda: RegressionData(table(1001), "count", groups="x"), "1,001 groups"),
        (lambda: RegressionData(table(), "count", groups="x"), "some repeats"),
        (lambda: RegressionData(table().astype({"x": str}), "count", "x"), "limit is 100"),
        (lambda: RegressionData(table(), "count", groups="count"), "different columns"),
        (lambda: RegressionData(table(), "count", exposure="site"), "must be a number"),
        (lambda: RegressionData(table(), "number", exposure="hours"), "Only a count"),
        (lambda: RegressionData(table(), "count", kind="yes/no"), "a yes/no outcome has 2"),
        (lambda: RegressionData(table(), "site", kind="number"), "can only be yes/no"),
        (lambda: RegressionData(table().assign(x=np.inf), "count", "x"), "infinite"),
        (lambda: RegressionData(table().assign(x=1), "x"), "does not vary"),
        (lambda: RegressionData(penguins(), "species"), "notebook 12"),
        (lambda: RegressionFit(data_for("count"), Regression()), "needs a family"),
    ],
)
def test_refusals_name_the_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_new_rows_must_be_read_as_the_first_were():
    text = table(40).assign(x=lambda t: t["x"].mask(t.index < 4, -999).round().astype(int))
    first = read_table(text.to_csv(index=False).encode(), missing=[-999])
    fit = RegressionFit(RegressionData(first, "number", ["x", "site"]), Regression())
    for new, message in [
        (read_table(b"x,site\n-999,north\n"), "was a gap"),
        (pd.DataFrame({"x": ["a"], "site": ["north"]}), "held numbers"),
        (pd.DataFrame({"x": [1]}), "lack the columns site"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit.predict(new)
    new = read_table(b"site,x,low\nnorth,99999,a\n,-999,b\n", like=first)
    assert fit.report(new)["note"][0] == "new; x is outside the data"
    assert {"low", "low (model)"} <= set(fit.report(new))


def test_predictions_never_hold_every_draw_of_every_row():
    fit, many = RegressionFit(data_for("yes/no", 60), Regression("bernoulli")), table(1000)
    tracemalloc.start()
    fit.predict(many)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(fit.model.draws_) * len(many) / 10
