"""Formulas, and the families for money, trials and ratings: against statsmodels and new rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from helpers.models import Regression
from tests.regression.reference import (
    EVERY_FAMILY,
    OWN,
    Reference,
    assert_moments,
    assert_trustworthy,
)

GAMMA = sm.families.Gamma(sm.families.links.Log())


def dataset(name):
    return getattr(sm.datasets, name).load_pandas().data


def assert_agrees(model, result, names, within=0.2):
    """`names` maps our names to statsmodels'."""
    assert_trustworthy(model)
    theirs = list(names.values())
    estimates, errors = result.params[theirs].values, result.bse[theirs].values
    assert_moments(model.draws_[list(names)], estimates, errors, within)


def alike(*names):
    return {name: name for name in ("Intercept", *names)}


@pytest.fixture(scope="module")
def voters():
    table = dataset("anes96")
    return table.assign(
        side=pd.cut(table["PID"], [-1, 1, 4, 6], labels=["left", "middle", "right"])
    )


def test_text_interactions_and_transforms_agree_with_least_squares(voters):
    table = voters.astype({"side": str})
    formula = "selfLR ~ side * age + np.log(popul + 1) + I(educ ** 2)"
    model, result = Regression(formula=formula).fit(table), smf.ols(formula, table).fit()
    names = alike("age", "np.log(popul + 1)", "I(educ ** 2)")
    names |= {"side[right]": "side[T.right]", "side[middle]:age": "side[T.middle]:age"}
    assert_agrees(model, result, names)
    np.testing.assert_allclose(model.predict(table[:50]), result.predict(table[:50]), atol=0.02)


@pytest.mark.parametrize("term", ["bs(age, df=5)", "center(age)", "C(educ)", "0 + side"])
def test_a_new_row_gets_the_training_rows_transform(voters, term):
    formula = f"TVnews ~ {term}"
    model, result = Regression(formula=formula).fit(voters), smf.ols(formula, voters).fit()
    for row in (voters[5:6], voters[100:103]):
        expected = result.get_prediction(row)
        gaps = (model.predict(row) - expected.predicted_mean) / expected.se_mean
        assert np.abs(gaps).max() < 0.15
        low, high = model.predict_interval(row, noise=False)
        assert (high - low) / expected.se_mean == pytest.approx(2 * 1.645, rel=0.1)


def test_an_offset_is_an_exposure():
    table = dataset("cancer")
    formula = "cancer ~ np.log(population) + offset(np.log(population))"
    model = Regression("poisson", formula=formula).fit(table)
    result = smf.poisson("cancer ~ np.log(population)", table, exposure=table["population"]).fit(
        disp=0
    )
    assert_agrees(model, result, alike("np.log(population)"))
    np.testing.assert_allclose(model.predict(table[-3:]), result.predict()[-3:], rtol=0.005)


def test_binomial_agrees_with_maximum_likelihood_and_stays_within_the_trials():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=200), "n": rng.integers(0, 60, 200)})
    table["k"] = rng.binomial(table["n"], expit(1 + 2 * table["x"]))
    model = Regression("binomial", formula="p(k, n) ~ x").fit(table)
    tried = table[table["n"] > 0].assign(missed=table["n"] - table["k"])
    result = smf.glm("k + missed ~ x", tried, family=sm.families.Binomial()).fit()
    assert_agrees(model, result, alike("x"))
    np.testing.assert_allclose(model.predict(tried), result.predict() * tried["n"], atol=0.03)
    assert model.predict_interval(pd.DataFrame({"x": [9], "n": [1049]}))[1] == 1049
    from_arrays = Regression("binomial").fit(table[["x"]], table["k"], exposure=table["n"])
    np.testing.assert_allclose(from_arrays.draws_, model.draws_)


def test_gamma_and_lognormal_agree_with_maximum_likelihood_on_engels_households():
    table = dataset("engel")
    formula = "foodexp ~ np.log(income)"
    gamma = Regression("gamma", formula=formula).fit(table)
    result = smf.glm(formula, table, family=GAMMA).fit(scale="dev")
    assert_agrees(gamma, result, alike("np.log(income)"))
    assert 1 / gamma.draws_["shape"].mean() == pytest.approx(result.scale, rel=0.03)
    lognormal = Regression("lognormal", formula=formula).fit(table)
    result = smf.ols("np.log(foodexp) ~ np.log(income)", table).fit()
    assert_agrees(lognormal, result, alike("np.log(income)"))
    in_francs = np.exp(result.predict() + result.scale / 2)
    np.testing.assert_allclose(lognormal.predict(table), in_francs, rtol=0.003)


def test_a_hurdle_is_a_gamma_on_the_amounts_and_a_coin_on_the_zeros():
    rng = np.random.default_rng(0)
    x = rng.normal(size=800)
    table = pd.DataFrame({"x": x, "y": rng.gamma(2, 100 * np.exp(x / 2)) * (rng.random(800) < 0.8)})
    model = Regression("hurdle_gamma", formula="y ~ x").fit(table)
    assert_agrees(model, smf.glm("y ~ x", table[table["y"] > 0], family=GAMMA).fit(), alike("x"))
    spent = (table["y"] > 0).sum()
    chance = (spent + 1) / 802  # Beta(spent + 1, 801 - spent)
    assert_moments(model.draws_["psi"], chance, np.sqrt(chance * (1 - chance) / 803))
    assert model.predict(table).mean() == pytest.approx(table["y"].mean(), rel=0.03)


def test_ordinal_agrees_with_maximum_likelihood_on_political_views(voters):
    model = Regression("ordinal", formula="selfLR ~ PID + age").fit(voters)
    result = OrderedModel(voters["selfLR"], voters[["PID", "age"]], distr="logit")
    result = result.fit(method="bfgs", disp=0)
    assert_agrees(model, result, {"PID": "PID", "age": "age"})
    thresholds = model.summary().filter(like="threshold", axis=0)
    theirs = result.model.transform_threshold_params(result.params)[1:-1]
    assert np.abs((thresholds["mean"] - theirs) / thresholds["sd"]).max() < 0.25
    np.testing.assert_allclose(model.predict(voters), result.predict() @ np.arange(1, 8), atol=0.02)
    low, high = model.predict_interval(voters[:200])
    assert 1 <= low.min() and high.max() <= 7


def test_ordered_categories_are_counted_from_one(voters):
    named = Regression("ordinal", formula="side ~ age").fit(voters)
    numbered = voters.assign(side=voters["side"].cat.codes + 1)
    assert named.draws_.equals(Regression("ordinal", formula="side ~ age").fit(numbered).draws_)


def measured_daily(rng, people=60, days=12):
    table = pd.DataFrame({"person": np.arange(people).repeat(days)})
    table["day"] = np.tile(np.arange(days) - 5.5, people)
    levels, slopes = rng.normal(size=(2, people))
    table["y"] = rng.normal(
        2 * levels[table["person"]] + (1 + slopes[table["person"]] / 2) * table["day"]
    )
    return table


def test_varying_slopes_agree_with_a_mixed_model():
    table = measured_daily(np.random.default_rng(0))
    model = Regression(formula="y ~ day + (day | person)").fit(table)
    slopes = {"day": "0 + day"}
    result = smf.mixedlm("y ~ day", table, groups="person", re_formula="1", vc_formula=slopes).fit()
    assert_agrees(model, result, alike("day"))
    sds = model.draws_[["1|person_sigma", "day|person_sigma"]].median()
    assert sds.values == pytest.approx(np.sqrt([result.cov_re.iloc[0, 0], *result.vcomp]), rel=0.03)
    np.testing.assert_allclose(model.predict(table), result.fittedvalues, atol=0.05)


def test_nested_groups_agree_with_a_mixed_model():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"school": np.arange(40).repeat(20), "room": np.arange(800) // 5 % 4})
    table["x"] = rng.normal(size=800)
    of_room = rng.normal(size=160).repeat(5)
    table["y"] = rng.normal(table["x"] + rng.normal(size=40)[table["school"]] + of_room)
    model = Regression(formula="y ~ x + (1 | school/room)").fit(table)
    rooms = {"room": "0 + C(room)"}
    result = smf.mixedlm("y ~ x", table, groups="school", re_formula="1", vc_formula=rooms).fit()
    assert_agrees(model, result, alike("x"))
    assert model.draws_["1|school:room_sigma"].median() == pytest.approx(
        result.vcomp[0] ** 0.5, rel=0.03
    )


def test_crossed_groups_agree_with_a_mixed_model():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"rater": rng.integers(25, size=400), "item": rng.integers(20, size=400)})
    table["x"] = rng.normal(size=400)
    offsets = rng.normal(size=25)[table["rater"]] + rng.normal(size=20)[table["item"]]
    table["y"] = rng.normal(table["x"] + offsets)
    model = Regression(formula="y ~ x + (1 | rater) + (1 | item)").fit(table)
    both = {"rater": "0 + C(rater)", "item": "0 + C(item)"}
    result = smf.mixedlm("y ~ x", table, groups=np.ones(400), re_formula="0", vc_formula=both).fit()
    assert_agrees(model, result, alike("x"))
    np.testing.assert_allclose(model.predict(table), result.fittedvalues, atol=0.05)


def assert_covers(model, table, outcome="y"):
    low, high = model.predict_interval(table)
    error = np.sqrt(
        2 * 0.9 * 0.1 / len(table)
    )  # from the training rows and the held-out ones alike
    assert table[outcome].between(low, high).mean() == pytest.approx(0.9, abs=3 * error)


def test_intervals_hold_for_later_days_and_for_new_people():
    table = measured_daily(np.random.default_rng(1), people=400)
    known = table["person"] < 200
    model = Regression(formula="y ~ day + (day | person)").fit(table[known & (table["day"] < 3)])
    assert_covers(model, table[known & (table["day"] == 5.5)])
    assert_covers(model, table[~known & (table["day"] == 5.5)])
    assert_covers(model, table[~known & (table["day"] == 0.5)].drop(columns="person"))


@pytest.mark.parametrize("family", ["lognormal", "gamma", "binomial"])
def test_intervals_hold_for_small_and_large_predictions_alike(family):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.uniform(-2, 2, 2000), "n": 2000})
    p = {"trials": 2000, **OWN[family]}
    table["y"] = Reference(family, table["x"].to_numpy(), p).sample(rng)
    formula = "p(y, n) ~ x" if family == "binomial" else "y ~ x"
    model = Regression(family, formula=formula).fit(table[:1000])
    new = table[1000:]
    assert_covers(model, new[new["x"] < -0.7])
    assert_covers(model, new[new["x"] > 0.7])


@pytest.mark.parametrize("family", EVERY_FAMILY)
@pytest.mark.parametrize("sd", [0, 3], ids=["alike", "far apart"])
@pytest.mark.slow
def test_chains_agree_when_groups_do_not_differ_and_when_they_differ_hugely(family, sd):
    rng = np.random.default_rng(0)
    sd *= 300 if family in ("normal", "student") else 1
    g, h, x = np.arange(400) % 10, np.arange(400) % 7, rng.uniform(-1, 1, 400)
    score = (
        x + sd * (rng.normal(size=10)[g] + rng.normal(size=10)[g] * x + rng.normal(size=7)[h]) / 2
    )
    y = Reference(family, score, {"trials": 7, **OWN[family]}).sample(rng)
    formula = f"{'p(y, n)' if family == 'binomial' else 'y'} ~ x + (x | g) + (1 | h)"
    table = pd.DataFrame({"x": x, "g": g, "h": h, "y": y, "n": 7})
    assert_trustworthy(Regression(family, formula=formula).fit(table))


def test_an_effect_is_statsmodels_average_marginal_effect(voters):
    table = voters.assign(old=(voters["age"] > 50).astype(int))
    formula = "vote ~ old + selfLR"
    effect = Regression("bernoulli", formula=formula).fit(table).effect("old", 0, 1)
    theirs = smf.logit(formula, table).fit(disp=0).get_margeff(dummy=True)
    mean, sd = theirs.margeff[0], theirs.margeff_se[0]
    assert effect.index.tolist() == ["mean", "sd", "low", "high"]
    expected = [mean, sd, mean - 1.645 * sd, mean + 1.645 * sd]
    assert effect.values == pytest.approx(expected, abs=0.15 * sd)


def test_an_effect_goes_through_every_term_of_its_feature_and_over_the_rows_given(voters):
    formula = "TVnews ~ side * age + bs(educ, df=3) + I(age ** 2)"
    model, result = Regression(formula=formula).fit(voters), smf.ols(formula, voters).fit()
    for rows in (None, voters[voters["age"] > 60]):
        table = voters if rows is None else rows
        for feature, a, b in [("side", "left", "right"), ("age", 30, 60)]:
            after, before = (result.predict(table.assign(**{feature: v})) for v in (b, a))
            effect = model.effect(feature, a, b, rows)
            assert effect["mean"] == pytest.approx((after - before).mean(), abs=0.15 * effect["sd"])


def test_without_a_formula_an_effect_is_the_slope_times_the_change(voters):
    model = Regression().fit(voters[["age", "educ"]], voters["TVnews"])
    assert model.effect("age", 30, 40)["mean"] == pytest.approx(10 * model.draws_["age"].mean())
