"""Data that trouble samplers. Each answer is held to quadrature or to an easier fit."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import special, stats

from helpers.models import Regression
from tests.regression.reference import (
    COUNTS,
    EXTRAS,
    assert_moments,
    assert_quartiles,
    assert_trustworthy,
    grid_moments,
    simulated,
)

LAYOUTS = {
    "a group of one row": ([1, 3, 8, 8, 20], [2, -1, 0, 1, 0.5]),
    "groups that do not differ": ([10] * 12, [0] * 12),
    "a few large groups far apart": ([300] * 3, [-50, 0, 80]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_grouped_posterior_matches_quadrature(layout):
    """Given the two sds, the rest is Gaussian and is summed out by hand."""
    sizes, means = map(np.array, LAYOUTS[layout])
    groups = np.arange(len(sizes)).repeat(sizes)
    noise = pd.Series(np.random.default_rng(0).normal(size=len(groups)))
    noise -= noise.groupby(groups).transform("mean")
    y = means[groups] + noise
    unit = y.std(ddof=0)
    model = Regression(priors={"intercept": (y.mean(), 2.5 * unit)})
    with warnings.catch_warnings():  # with three groups, that prior may have the larger say
        warnings.filterwarnings("ignore", "The prior that you chose")
        model.fit(pd.DataFrame(index=y.index), y, groups)

    sigma = np.geomspace(0.4, 2.5, 200)[:, None, None]
    spread = unit * np.geomspace(1e-5, 20, 300)[:, None]
    variances, gaps = spread**2 + sigma**2 / sizes, means - y.mean()
    precision = (2.5 * unit) ** -2 + (1 / variances).sum(axis=2, keepdims=True)
    shift = (gaps / variances).sum(axis=2, keepdims=True) / precision
    density = (
        -(np.log(variances) + gaps**2 / variances).sum(axis=2, keepdims=True) / 2
        + (precision * shift**2 - np.log(precision)) / 2
        - (len(y) - len(sizes)) * np.log(sigma)
        - noise @ noise / (2 * sigma**2)
        + np.log(sigma * spread)
        - (sigma + spread) / unit
    )
    own = spread**2 / variances[..., :1]
    offset_variance = own * sigma**2 / sizes[0] + own**2 / precision
    assert_trustworthy(model)
    for name, values, variance in [
        ("sigma", sigma, 0),
        ("group_sd", spread, 0),
        ("intercept", y.mean() + shift, 1 / precision),
        ("group[0]", own * (gaps[0] - shift), offset_variance),
    ]:
        mean, sd = grid_moments(density, values)
        sd = np.sqrt(sd**2 + grid_moments(density, variance)[0])
        assert_moments(model.draws_[name], mean, sd)


@pytest.mark.parametrize("family", [name for name in EXTRAS if name != "normal"])
@pytest.mark.parametrize("offsets", [[0] * 10, [-3, 0, 2.5]], ids=["alike", "far apart"])
@pytest.mark.slow
def test_every_family_copes_with_both_ends_of_the_funnel(family, offsets):
    X, y, groups = simulated(family, rows=450, offsets=offsets)
    model = Regression(family).fit(X, y, groups)
    assert_trustworthy(model)
    draws = model.draws_
    found = np.c_[draws[["x0", "x1"]], draws.filter(like="group[").add(draws.intercept, axis=0)]
    errors = (found.mean(axis=0) - [0.5, -0.3, *np.add(1, offsets)]) / found.std(axis=0)
    assert np.abs(errors).max() < 3.5
    assert (draws["group_sd"].median() > 0.5) == any(offsets)


def test_separated_classes_match_quadrature():
    x = np.linspace(-1, 1, 40)
    y = x > 0.3
    model = Regression("bernoulli").fit(x[:, None], y)
    intercept, slope = np.meshgrid(np.linspace(-40, 4, 250), np.linspace(0, 120, 250))
    score = intercept[..., None] + slope[..., None] * x
    density = special.log_expit(np.where(y, score, -score)).sum(axis=2)
    density += stats.t.logpdf(intercept, 4, special.logit((y.sum() + 0.5) / 41), 2.5)
    density += stats.t.logpdf(slope, 4, 0, 2.5 / x.std())
    assert_trustworthy(model)
    assert_moments(model.draws_["intercept"], *grid_moments(density, intercept))
    assert_moments(model.draws_["x0"], *grid_moments(density, slope))


@pytest.mark.parametrize("family", ["normal", "poisson", "bernoulli"])
@pytest.mark.parametrize("constant", [[0, 0], [7, 7], [0.3, 0.1 + 0.2]], ids=str)
@pytest.mark.slow
def test_a_constant_column_changes_nothing_and_keeps_its_prior(family, constant):
    X, y, _ = simulated(family)
    plain = Regression(family).fit(X, y).draws_
    model = Regression(family).fit(np.c_[X, np.resize(constant, len(y))], y)
    assert_trustworthy(model)
    assert_moments(model.draws_[plain.columns], plain.mean().values, plain.std().values)
    unit = y.std() if family == "normal" else 1
    assert_quartiles(model.draws_["x2"], stats.t(4, 0, 2.5 * unit / (constant[0] or 1)))


@pytest.mark.parametrize("family", EXTRAS)
@pytest.mark.slow
def test_duplicated_columns_share_one_effect(family):
    X, y, _ = simulated(family)
    plain, model = Regression(family).fit(X, y).draws_, Regression(family).fit(X[:, [0, 1, 0]], y)
    assert_trustworthy(model)
    assert_moments(model.draws_.eval("x0 + x2"), plain["x0"].mean(), plain["x0"].std())
    assert model.draws_["x0"].std() > 5 * plain["x0"].std()


@pytest.mark.parametrize("treated", [440, 450, 460])
def test_an_interaction_that_is_zero_in_about_half_of_the_rows_matches_least_squares(treated):
    rng = np.random.default_rng(0)
    dose, is_treated = rng.uniform(0, 1, 900), np.arange(900) < treated
    X = np.column_stack([is_treated, dose**5, is_treated * dose**5])
    y = rng.normal(X @ [0, 1, 8], 0.3)
    model, theirs = Regression().fit(X, y), sm.OLS(y, sm.add_constant(X)).fit()
    assert_trustworthy(model)
    assert_moments(model.draws_.iloc[:, :4], theirs.params, theirs.bse)


def test_values_that_differ_only_by_rounding_count_as_tied():
    rng = np.random.default_rng(0)
    rare, other = rng.random(1000) < 0.05, rng.normal(size=1000)
    X = np.column_stack([rare + rng.choice([0.3, 0.1 + 0.2], 1000), other])
    y = rng.normal(X @ [1, 2])
    theirs = sm.OLS(y, sm.add_constant(X)).fit()
    assert_moments(Regression().fit(X, y).draws_.iloc[:, :3], theirs.params, theirs.bse)


def test_an_exact_line_is_found():
    x = np.arange(10.0)
    model = Regression().fit(x[:, None], 1 + 2 * x)
    np.testing.assert_allclose(model.summary()["mean"], [1, 2, 0], atol=1e-6)


def test_the_student_family_ignores_a_wild_outcome():
    X, y, _ = simulated("normal")
    clean = Regression().fit(X, y).summary()[:3]
    wild = Regression("student").fit(X, np.r_[1e6, y[1:]]).summary()[:3]
    assert (abs(wild["mean"] - clean["mean"]) < 2 * clean["sd"]).all()


@pytest.mark.parametrize("family", EXTRAS)
@pytest.mark.parametrize("count", [2, 12])
@pytest.mark.slow
def test_a_new_group_gets_the_populations_answer_and_a_wider_interval(family, count):
    X, y, groups = simulated(family, rows=240, offsets=np.linspace(-1, 1, count))
    model, row = Regression(family).fit(X, y, groups), np.zeros((1, 2))
    known = model.predict(row.repeat(count, axis=0), np.arange(count))
    (new,) = model.predict(row, "new")
    assert new == model.predict(row)
    assert new == pytest.approx(known.mean(), abs=0.15 * np.ptp(known))
    if family != "bernoulli":
        assert np.ptp(model.predict_interval(row, groups="new")) > np.ptp(
            model.predict_interval(row, groups=count // 2 - 1)
        )


@pytest.mark.parametrize("family", COUNTS)
@pytest.mark.slow
def test_a_new_groups_expected_count_does_not_hang_on_the_seed(family):
    X, y, groups = simulated(family, rows=60, offsets=[-1.5, 0, 1.5])
    first, second = (Regression(family, seed).fit(X, y, groups).predict(X) for seed in (0, 1))
    np.testing.assert_allclose(first, second, rtol=0.05)
    assert first.mean() == pytest.approx(y.mean(), rel=0.3)
