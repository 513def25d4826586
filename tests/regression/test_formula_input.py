"""What a formula may say, what it is told when it cannot, and that nothing in it runs as code."""

import pickle

import arviz_stats
import formulae
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, cross_val_score

from helpers.models import Regression
from tests.regression.reference import assert_moments

pytestmark = pytest.mark.filterwarnings("ignore::helpers.inference.InferenceWarning")  # short runs

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "x": rng.normal(size=90),
        "living area": rng.uniform(20, 200, 90),
        "cut": np.resize(["good", "fair", "ideal"], 90),
        "shop": np.arange(90) // 9,
        "day": pd.date_range("2020-01-01", periods=90),
        "n": 10,
        "k": rng.integers(0, 11, 90),
    }
).assign(y=lambda t: rng.normal(t["x"] + t["shop"]), price=lambda t: np.exp(t["y"]))


def fitted(formula, family="normal", table=TABLE, **settings):
    return Regression(family, formula=formula, **{"draws": 20, **settings}).fit(table)


def with_row_3(column, value):
    return TABLE.assign(**{column: TABLE[column].mask(TABLE.index == 3, value)})


@pytest.mark.parametrize(
    "terms",
    [
        "x * cut + bs(`living area`, df=4)",
        "0 + cut + cut:x",
        "cut * C(shop) + poly(x, 2)",
        "T(cut, 'ideal') + scale(x) + {x * `living area`}",
    ],
)
def test_the_columns_and_their_names_are_formulaes_own(terms):
    theirs = formulae.design_matrices(f"y ~ {terms}", TABLE).common.as_dataframe()
    model = fitted(f"y ~ {terms}")
    assert model.summary().index.tolist() == [*theirs, "sigma"]
    expected = theirs.to_numpy() @ model.draws_[theirs.columns].mean().to_numpy()
    np.testing.assert_allclose(model.predict(TABLE), expected, atol=1e-8)


def test_varying_terms_have_bambis_names():
    model = fitted("y ~ x + (x + cut | shop)")
    sds = ["1|shop_sigma", "x|shop_sigma", "cut[good]|shop_sigma", "cut[ideal]|shop_sigma"]
    assert model.summary().index.tolist() == ["Intercept", "x", "sigma", *sds]
    (row,), mean = TABLE[9:10].itertuples(), model.draws_.mean()
    own = mean["1|shop[1]"] + row.x * mean["x|shop[1]"] + mean["cut[good]|shop[1]"]
    assert model.predict(TABLE[9:10]) == pytest.approx(mean["Intercept"] + row.x * mean["x"] + own)


def test_a_formula_builds_the_same_model_as_arrays_do():
    from_arrays = Regression(draws=20).fit(TABLE[["x"]], TABLE["y"], TABLE["shop"])
    np.testing.assert_allclose(fitted("y ~ x + (1 | shop)").draws_, from_arrays.draws_)


@pytest.mark.parametrize(
    ("formula", "family", "table", "message"),
    [
        ("y ~ Cut", "normal", TABLE, "names 'Cut'.*Did you mean 'cut'"),
        ("y ~ x + (1 | shpo)", "normal", TABLE, "Did you mean 'shop'"),
        ("y ~ living area", "normal", TABLE, "cannot be read from 'area'.*backticks"),
        ("y ~ x n", "normal", TABLE, "cannot be read from 'n'"),
        ("y ~ x +", "normal", TABLE, "cannot be read"),
        ("y ~ `x", "normal", TABLE, "cannot be read"),
        ("x + n", "normal", TABLE, "outcome before a ~"),
        ("y ~ x ^ 2", "normal", TABLE, "cannot be read"),
        ("y ~ x ** 2", "normal", TABLE, r"I\(x \*\* 2\)"),
        ("y ~ hsgp(x)", "normal", TABLE, r"hsgp\(\) is not supported"),
        ("y ~ bs(x)", "normal", TABLE, "'df' or 'knots'"),
        ("y ~ np.log(x)", "normal", TABLE, r"np.log\(x\) is not a finite number, first in row 1"),
        ("y ~ np.log(cut)", "normal", TABLE, "cannot be worked out"),
        ("y ~ x + y", "normal", TABLE, "cannot explain itself"),
        ("y ~ day", "normal", TABLE, "'day' holds dates"),
        ("y ~ x:offset(n)", "normal", TABLE, "not supported|cannot be worked out"),
        ("y ~ (1 | np.log(n))", "normal", TABLE, "name a column of groups"),
        (
            "y ~ (shop | cut) + cut",
            "normal",
            with_row_3("cut", None),
            "'cut' is blank, first in row 3",
        ),
        ("y ~ x * n", "normal", with_row_3("x", np.nan), "'x' is blank, first in row 3"),
        ("y ~ (1 | shop)", "normal", with_row_3("shop", np.nan), "'shop' holds NaN"),
        ("y ~ x", "normal", with_row_3("y", np.nan), "y holds NaN, first in row 3"),
        ("y ~ x", "normal", with_row_3("x", "n/a"), "both numbers and text"),
        ("y ~ x", "normal", TABLE.to_numpy(), "needs a pandas DataFrame"),
        ("np.log(price) ~ x", "normal", TABLE, 'family="lognormal"'),
        ("y ~ x", "gamma", TABLE, "y is negative"),
        ("price ~ x", "lognormal", with_row_3("price", 0), "price is 0.*hurdle_gamma"),
        ("y ~ x", "hurdle_gamma", TABLE, "y is negative"),
        ("price ~ x", "poisson", TABLE, "price holds a negative or fractional count"),
        ("k ~ x", "binomial", TABLE, r"p\(k, trials\)"),
        ("p(k, n) ~ x", "poisson", TABLE, 'family="binomial"'),
        ("p(k, n) ~ x", "binomial", with_row_3("k", 11), "more than its number of trials.*row 3"),
        ("y ~ x", "ordinal", TABLE, "2 to 21 levels"),
        ("cut ~ x", "ordinal", TABLE, "Give their order"),
        ("cut ~ x", "bernoulli", TABLE, r"cut\['good'\] ~"),
        ("cut['Good'] ~ x", "bernoulli", TABLE, "No row's cut is 'Good'"),
    ],
)
def test_a_formula_that_cannot_work_is_told_why(formula, family, table, message):
    with pytest.raises(ValueError, match=message):
        fitted(formula, family, table)


@pytest.mark.parametrize(
    "term", ["print(x)", "np.savetxt('ran', x)", "x.to_csv('ran')", "I(open('ran', 'w'))", "rng"]
)
def test_nothing_outside_the_table_can_be_reached(term, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="not supported|no such column"):
        fitted(f"y ~ {term}")
    assert not list(tmp_path.iterdir())


def test_names_and_cells_that_look_like_code_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "open('ran', 'w')"
    table = TABLE.assign(**{code: TABLE["x"], "np": TABLE["k"]}, cut=TABLE["cut"] + code)
    model = fitted(f"y ~ `{code}` + cut + np.log(`living area`) + np", table=table)
    assert {code, "np", f"cut[good{code}]"} <= set(model.summary().index)
    assert not list(tmp_path.iterdir())


def test_new_rows_need_the_features_and_known_texts_but_no_outcome():
    model = fitted("y ~ x + cut + (1 | shop)")
    new = TABLE[["cut", "shop", "x"]][:4]
    np.testing.assert_array_equal(model.predict(new), model.predict(TABLE[:4]))
    np.testing.assert_array_equal(model.predict(new.astype({"shop": str})), model.predict(new))
    for table, message in [
        (new.assign(cut="superb"), "'superb', which no training row had"),
        (new.drop(columns="x"), "names 'x'"),
        (new.assign(x="1"), "In training it held numbers"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict(table)
    with pytest.raises(ValueError, match=r"write \(1 \| column\)"):
        model.predict(new, groups=new["shop"])


def test_a_blank_in_a_plain_term_is_drawn_as_it_is_without_a_formula():
    table = with_row_3("x", np.nan)
    from_arrays = Regression(draws=20).fit(table[["x", "k"]], table["y"])
    np.testing.assert_allclose(fitted("y ~ x + k", table=table).draws_, from_arrays.draws_)


def test_one_value_of_a_text_can_be_the_yes():
    recoded = TABLE.assign(cut=(TABLE["cut"] == "good").astype(int))
    expected = fitted("cut ~ x", "bernoulli", recoded).draws_
    assert fitted("cut['good'] ~ x", "bernoulli").draws_.equals(expected)


def test_a_prior_can_name_a_whole_term_or_one_of_its_columns():
    priors = {"cut": (1, 2), "cut[ideal]": (5, 3), "x|shop_sigma": 4}
    draws = fitted("y ~ cut + (x | shop)", priors=priors, prior_only=True, draws=400).draws_
    assert_moments(
        draws[["cut[good]", "cut[ideal]", "x|shop_sigma"]], [1, 5, 4], np.array([2, 3, 4])
    )


@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("price ~ bs(x, df=4) + cut + (I(x / 2) | shop)", "gamma"),
        ("p(k, n) ~ x + (1 | cut) + (1 | shop)", "binomial"),
        ("k ~ x", "ordinal"),
    ],
)
def test_every_method_works_and_survives_a_pickle(formula, family):
    model = fitted(formula, family, draws=100)
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict_interval(TABLE), model.predict_interval(TABLE))
    assert model.simulate().mean() == pytest.approx(model.predict(TABLE).mean(), rel=0.03)
    assert model.check(mass=0.99)["inside"]["mean"]
    tree = model.to_arviz()
    in_sample = np.log(np.exp(tree.log_likelihood["y"]).mean(["chain", "draw"]))
    np.testing.assert_allclose(model.log_predictive(TABLE), in_sample)
    assert len(arviz_stats.summary(tree)) == model.draws_.shape[1]


def test_cross_validation_needs_no_routing():
    model = Regression(formula="y ~ x + (1 | shop)", draws=20)
    folds = KFold(3, shuffle=True, random_state=0)
    alone = cross_val_score(model, TABLE, cv=folds)
    named = cross_val_score(model, TABLE.drop(columns="y"), TABLE["y"], cv=folds, scoring="r2")
    assert alone.min() > 0.7 and named == pytest.approx(alone)


def test_two_large_groupings_are_refused_at_once():
    table = pd.DataFrame({"a": np.arange(2000) % 500, "b": np.arange(2000) // 4, "y": 0.0})
    with pytest.raises(ValueError, match="past the limit of 300"):
        fitted("y ~ (1 | a) + (1 | b)", table=table)
