"""The lesson's sentences and its written-out models, held to other libraries."""

import numpy as np
import pytest
from scipy.interpolate import BSpline
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from helpers.datasets import smokers
from helpers.models import Regression
from tests.lessons.curves_and_effects.independent import (
    BACKGROUND,
    PEOPLE,
    STONES,
    WHOLE,
    Z_90,
    average_effect,
    big_gain,
    gain_on,
    log_price,
)
from tests.support.prose import round_figure


def test_the_people(says):
    def is_documented(year):
        return f"{year:.0f}" in smokers.__doc__

    says("We have {} American", len(PEOPLE))
    first, last = says("weighed in {} and again in {}.", is_documented, is_documented)
    says("about each person in {}.", first)
    says("died before {} aren't", last)
    says("over {} years, on average", last - first)
    says("By then {} of them", PEOPLE["quit"].sum())
    says("average over all {}, how", len(PEOPLE))
    says("Among these {} smokers", len(PEOPLE))
    says("about a {}-year-old", lambda age: age > PEOPLE["age"].max())
    says("If no one over {} had quit", lambda age: age < 70)
    says("quitting does at {}, from", lambda age: age < PEOPLE["age"].max())
    ages = PEOPLE.groupby("quit")["age"].mean()
    says("were about {} years older", ages[1] - ages[0])


def test_the_raw_comparison_is_too_low_because_of_age(says):
    raw = gain_on("quit").params["quit"]
    says("The quitters gained {} kg more", raw)
    says("the raw comparison said {}.", raw)
    assert gain_on("quit + bs(age, df=4)").params["quit"] > raw + 0.4


def test_the_line_is_too_high_at_both_ends_and_too_low_in_the_middle():
    misses = gain_on("age").resid
    for first, last, side in ((25, 29, -1), (40, 55, 1), (65, 74, -1)):
        some = misses[PEOPLE["age"].between(first, last)]
        assert side * some.mean() > 2 * some.sem()


def test_the_bumps_are_cubic_b_splines(lesson):
    ages, centres = np.linspace(0, 100, 401), lesson["centres"]
    for centre, heights in zip(centres, lesson["bumps"](ages).T, strict=True):
        knots = centre + np.diff(centres)[0] * np.arange(-2, 3)
        bump = BSpline.basis_element(knots, extrapolate=False)
        assert heights == pytest.approx(np.nan_to_num(bump(ages)) / bump(centre), abs=1e-12)


def test_the_data_do_not_show_that_heavier_smokers_gain_more():
    for terms in ("quit * cigarettes_a_day", WHOLE):
        assert 0 < gain_on(terms).tvalues["quit:cigarettes_a_day"] < Z_90


def holds_the_effect(found, estimate, error):
    """2,000 draws give a mean to 0.02 errors and an end to 0.05. The prior adds a little."""
    assert found["mean"] == pytest.approx(estimate, abs=0.15 * error)
    ends = estimate + Z_90 * error * np.array([-1, 1])
    assert [found["low"], found["high"]] == pytest.approx(ends, abs=0.25 * error)


def test_the_average_effect(lesson, says):
    estimate, error = average_effect(gain_on(WHOLE), PEOPLE, "quit", 0, 1)
    by_hand = lesson["average_gap"](lesson["if_quit"], lesson["if_not"])
    low, high = np.quantile(by_hand, [0.05, 0.95])
    holds_the_effect({"mean": by_hand.mean(), "low": low, "high": high}, estimate, error)
    holds_the_effect(lesson["model"].effect("quit", 0, 1), estimate, error)
    says("About {} kg, where", estimate)
    says("the ends of a {}% interval", 0.9)
    ends = estimate - Z_90 * error, estimate + Z_90 * error
    says("added about {} kg over", estimate)
    # The upper end is on a rounding edge, so allow its Monte Carlo error of 0.01.
    says("({}% interval {} to {} kg)", 0.9, ends[0], lambda high: abs(high - ends[1]) < 0.06)


def test_the_coefficients(says):
    says("It has {} coefficients", len(gain_on(WHOLE).params))
    says("this very model is about {}, so", gain_on(WHOLE).params["quit"])
    straight = "quit + cigarettes_a_day + age + weight_kg + sex + years_smoked + exercise"
    says("they also give {} here", gain_on(straight).params["quit"])


def test_the_points_of_probability(lesson, says):
    estimate, error = average_effect(big_gain(), PEOPLE, "quit", 0, 1)
    holds_the_effect(lesson["risk"].effect("quit", 0, 1), estimate, error)
    chances = [big_gain().predict(PEOPLE.assign(quit=value)).mean() for value in (0, 1)]
    says("by about {} points of probability, from {}% to {}%", 100 * estimate, *chances)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_effect_on_other_seeds(seed):
    formula = f"gain_kg ~ quit * cigarettes_a_day + {BACKGROUND}"
    found = Regression(random_state=seed, formula=formula).fit(PEOPLE).effect("quit", 0, 1)
    holds_the_effect(found, *average_effect(gain_on(WHOLE), PEOPLE, "quit", 0, 1))


def test_the_diamonds_in_ratios(lesson, says):
    says("a table of {} stones", len(STONES))
    prices = STONES.groupby("cut")["price"].mean()
    assert prices.idxmin() == "Ideal" and prices["Fair"] > 1.5 * prices["Ideal"]
    fit = log_price()
    says("about {}. And between", [2 ** fit.params.iloc[-1], lesson["for_double_weight"].mean()])
    extra = [np.exp(fit.params["cut[T.Ideal]"]) - 1, lesson["for_ideal_cut"].mean() - 1]
    says("costs about {}% more", extra)
    says("since {}% of a large price is more than {}% of", extra, extra)


def test_the_diamonds_in_dollars(lesson, says):
    fit = log_price()
    ideal, fair = (fit.predict(STONES.assign(cut=cut)) + fit.scale / 2 for cut in ("Ideal", "Fair"))
    gaps = np.exp(ideal) - np.exp(fair)
    small, large = gaps[STONES["carat"] < 0.5].mean(), gaps[STONES["carat"] > 1.5].mean()
    found = [effect["mean"] for effect in lesson["in_dollars"].values()]
    assert found == pytest.approx([small, large, gaps.mean()], rel=0.01)
    says("about {} dollars on a small stone, and about {} on", *map(round_figure, (small, large)))
    assert STONES.query("carat < 0.5")["cut"].eq("Fair").mean() < 0.02
    says("whole table it's about {}.", round_figure(gaps.mean()))
    middling = np.exp(np.array([ideal.mean(), fair.mean()]) - fit.scale / 2)
    says("gives only about {} dollars", round_figure(middling[0] - middling[1]))


def test_many_bumps_give_the_kernel(lesson, says):
    says("It settles at {}, and", [lesson["correlation"](4, 5, 20), RBF(1)([[4]], [[5]]).item()])
    places = np.array([4.3, 5, 6.5])
    by_bumps = [lesson["correlation"](4, place, 1000) for place in places]
    assert lesson["kernel"](np.array([4]), places, 1)[0] == pytest.approx(by_bumps)


@pytest.mark.parametrize(("length", "noise"), [(0.2, 0.1), (1, 0.1), (4, 0.7)])
def test_the_gaussian_process_is_scikit_learns(lesson, length, noise):
    rng = np.random.default_rng(0)
    x, y, new = rng.uniform(0, 10, 8), rng.normal(size=8), np.linspace(-2, 12, 50)
    theirs = GaussianProcessRegressor(RBF(length), alpha=noise**2, optimizer=None)
    expected = theirs.fit(x[:, None], y).predict(new[:, None], return_std=True)
    found = lesson["gaussian_process"](x, y, new, length, noise)
    assert np.array(found) == pytest.approx(np.array(expected), abs=1e-9)
