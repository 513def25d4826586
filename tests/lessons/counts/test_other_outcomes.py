"""The sections on money, successes out of trials, and ratings."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, special, stats
from sklearn.base import clone
from statsmodels.miscmodels.ordinal_model import OrderedModel

from helpers.datasets import bikes, diamonds, voters
from helpers.models import Regression
from tests.support.lessons import at
from tests.support.prose import reads, shown
from tests.support.seeing import Seen

KNOWN = diamonds().iloc[::2]
UNSEEN = diamonds().iloc[1::2]
PRICE_FORMULAS = {"normal": "price ~ carat", "lognormal": "np.log(price) ~ np.log(carat)"}
DAYS_OFF = bikes().query("working_day == 0").eval("riders = casual + registered")
CASUAL, RIDERS, DEGREES = DAYS_OFF[["casual", "riders", "temperature_c"]].to_numpy().T


def assert_agrees(draws, estimates, errors):
    """Under weak priors, a posterior is close to the maximum likelihood and its standard error."""
    assert np.all(np.abs(draws.mean().to_numpy() - estimates) < 0.2 * np.asarray(errors))
    assert draws.std().to_numpy() == pytest.approx(np.asarray(errors), rel=0.1)


def price_band(name, stones, known=KNOWN):
    prediction = smf.ols(PRICE_FORMULAS[name], known).fit().get_prediction(stones)
    ends = prediction.conf_int(obs=True, alpha=0.1).T
    return np.exp(ends) if name == "lognormal" else ends


def coverage_by_size(inside, stones=UNSEEN):
    size = np.digitize(stones["carat"], [0.5, 1.5], right=True)
    return inside.groupby(size).mean().to_numpy()


@pytest.mark.parametrize("name", PRICE_FORMULAS)
def test_the_price_models_and_their_bands(lesson, says, name):
    fit = smf.ols(PRICE_FORMULAS[name], KNOWN).fit()
    assert_agrees(lesson["price_models"][name].draws_.iloc[:, :2], fit.params, fit.bse)
    panel = Seen(lesson.figure("price_bands"))[f"the {name} "]
    assert np.array_equal(panel.line("truth"), UNSEEN[["carat", "price"]].T)
    carats, prices = panel.area("posterior")
    drawn = pd.Series(prices).groupby(carats).agg(["min", "max"])
    band = price_band(name, pd.DataFrame({"carat": drawn.index}))
    assert np.all(np.abs(drawn.to_numpy().T - band) < 0.04 * (band[1] - band[0]))
    assert (prices.min() < 0) == (name == "normal")
    inside = UNSEEN["price"].between(*band_of_unseen(name))
    assert coverage_by_size(lesson["hits"][name]) == pytest.approx(
        coverage_by_size(inside), abs=0.025
    )
    says("both bands hold about {} in ten", 10 * inside.mean())


@cache
def band_of_unseen(name):
    return price_band(name, UNSEEN)


def test_what_the_text_says_of_prices(says):
    says("Here are {} diamonds", len(diamonds()))
    says("promises to hold {}% of the stones", 0.9)
    normal, lognormal = (
        coverage_by_size(UNSEEN["price"].between(*band_of_unseen(name))) for name in PRICE_FORMULAS
    )
    assert normal[0] == 1
    says("only {} in ten of the large ones", 10 * normal[2])
    says("The lognormal holds {} in ten of those", 10 * lognormal[2])
    cheap, dear = np.quantile(diamonds()["price"], [0.1, 0.9])
    says("being {} dollars off", lambda miss: miss > cheap / 2 and miss < dear / 10)
    heavy = diamonds().query("carat > 2.2")
    assert np.mean(heavy["price"] < price_band("lognormal", heavy).mean(axis=0)) == 1


def test_logs_by_hand_give_too_low_a_total(lesson):
    fit = smf.ols(PRICE_FORMULAS["lognormal"], KNOWN).fit()
    medians = np.exp(fit.predict(UNSEEN))
    assert medians.sum() < UNSEEN["price"].sum()
    means = lesson["price_models"]["lognormal"].predict(UNSEEN.iloc[::50])
    assert means == pytest.approx(medians.iloc[::50] * np.exp(fit.scale / 2), rel=0.005)


def test_a_percentage_of_weight_adds_a_percentage_of_price(lesson, says):
    (step,) = says("Then each {}% of extra weight", lambda step: step > 0)
    stones = pd.DataFrame({"carat": [0.3, 1, 2]})
    predict = lesson["price_models"]["lognormal"].predict
    assert np.ptp(predict(stones * (1 + step)) / predict(stones)) < step / 100


def test_the_gamma_draws_almost_the_same_band():
    gamma = Regression("gamma", formula="price ~ np.log(carat)").fit(KNOWN)
    some = UNSEEN.iloc[::50]
    assert gamma.predict_interval(some) == pytest.approx(price_band("lognormal", some), rel=0.08)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 4))
def test_the_lognormal_is_better_for_large_stones_in_other_halves(lesson, seed):
    known = diamonds().sample(frac=0.5, random_state=seed)
    unseen = diamonds().drop(known.index)
    fits = (clone(m).set_params(random_state=seed) for m in lesson["price_models"].values())
    normal, lognormal = (
        coverage_by_size(unseen["price"].between(*m.fit(known).predict_interval(unseen)), unseen)
        for m in fits
    )
    assert normal[0] > 0.99 and normal[2] < 0.7 < lognormal.min()


@cache
def binomial_fit():
    outcome = np.column_stack([CASUAL, RIDERS - CASUAL])
    return sm.GLM(outcome, sm.add_constant(DEGREES), sm.families.Binomial()).fit()


def wobbly(counts, intercept, slope, sd):
    """The probability of each count on each morning, with the nudge integrated by quadrature."""
    nudges, weights = special.roots_hermitenorm(40)
    chances = special.expit((intercept + slope * DEGREES)[:, None] + sd * nudges)
    return stats.binom.pmf(counts[..., None], RIDERS[:, None], chances) @ weights / weights.sum()


@cache
def wobbly_fit():
    def log_likelihood(parameters):
        return np.log(wobbly(CASUAL, *parameters)).sum()

    start = [*binomial_fit().params, 0.3]
    best = optimize.minimize(lambda p: -log_likelihood(p), start, method="Nelder-Mead").x
    curvature = -sm.tools.numdiff.approx_hess(best, log_likelihood)
    return best, np.sqrt(np.diag(np.linalg.inv(curvature)))


def test_the_two_binomial_fits(lesson, says):
    plain = binomial_fit()
    best, errors = wobbly_fit()
    assert_agrees(lesson["coin_flips"].draws_, plain.params, plain.bse)
    assert_agrees(lesson["with_wobble"].draws_.iloc[:, :2], best[:2], errors[:2])
    says("a rider is casual by about {}.", np.exp(10 * plain.params[1]))
    assert errors[1] / plain.bse[1] == pytest.approx(2, abs=0.2)
    few, of_few, many, of_many = says("But {} out of {} and {} out of {} would", *[bool] * 4)
    assert few / of_few == many / of_many and many > few


def test_the_mornings_outside_their_bars(lesson, says):
    says("one morning's {}% prediction interval", 0.9)
    counts = np.arange(RIDERS.max() + 1)[:, None]
    references = {"binomial": [*binomial_fit().params, 0], "with wobble": wobbly_fit()[0]}
    order = np.argsort(DEGREES, kind="stable")
    missed = {}
    for name, parameters in references.items():
        at_most = wobbly(counts, *parameters).cumsum(axis=0)
        exact = np.array([(at_most < level).sum(axis=0) for level in (0.05, 0.95)])
        low, high = lesson["share_intervals"][name]
        assert np.abs([low, high] - exact).mean() < 0.5
        outside = ((low > CASUAL) | (high < CASUAL))[order]
        panel = Seen(lesson.figure("share_intervals"))[name]
        places, shares = np.transpose(sorted(panel.line("warning").T.tolist()))
        assert np.array_equal(places, np.flatnonzero(outside))
        assert shares == pytest.approx((CASUAL / RIDERS)[order][outside])
        bars = np.array(panel.ax.collections[0].get_segments())
        assert bars[..., 1].T == pytest.approx(np.array([low, high]) / RIDERS)
        reads(panel.ax.get_title("left"), "{} of {} outside", outside.sum(), len(outside))
        missed[name] = outside.mean()
    low, high = lesson["share_intervals"]["binomial"]
    longest = np.argsort((high - low) / RIDERS)[-10:]
    assert RIDERS[longest].max() < np.median(RIDERS)
    says("misses about one in {}, when", 1 / missed["binomial"])
    assert 0.03 < missed["with wobble"] < 0.12


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 4))
def test_the_wobble_keeps_the_promise_on_mornings_left_out(lesson, seed):
    known = DAYS_OFF.sample(frac=0.5, random_state=seed)
    unseen = DAYS_OFF.drop(known.index)
    fits = (clone(lesson[n]).set_params(random_state=seed) for n in ("coin_flips", "with_wobble"))
    plain, wide = (
        unseen["casual"].between(*m.fit(known).predict_interval(unseen)).mean() for m in fits
    )
    luck = stats.bernoulli.std(0.9) / np.sqrt(len(unseen))
    assert plain < 0.9 - 2 * luck < wide


@cache
def ordered_fit():
    survey = voters()
    model = OrderedModel(survey["clinton"], survey[["party"]], distr="logit")
    return model.fit(method="newton", disp=False)


def test_the_ordinal_fit(lesson, says):
    fit = ordered_fit()
    says("In {}, the American", lambda year: f"{year:.0f}" in voters.__doc__)
    assert_agrees(lesson["ordinal"].draws_[["party"]], fit.params.iloc[0], fit.bse.iloc[:1])
    walls = fit.model.transform_threshold_params(fit.params.to_numpy())[1:-1]
    assert lesson["thresholds"] == pytest.approx(walls, abs=0.05)
    assert (walls[1] - walls[0]) / (walls[4] - walls[3]) == pytest.approx(2, abs=0.4)
    line = smf.ols("clinton ~ party", voters()).fit()
    rounds_to_zero = stats.norm.cdf(0.5, line.params @ [1, 6], np.sqrt(line.scale))
    says("expect {}% of these people", rounds_to_zero)


@pytest.mark.parametrize("party", [0, 6])
def test_the_opinion_slides_past_the_walls(lesson, party):
    seen = Seen(lesson.figure("sliding_opinion").set(party=party))
    opinions, density = seen[0].line("posterior")
    centre = party * ordered_fit().params.iloc[0]
    assert density == pytest.approx(stats.logistic.pdf(opinions, centre), abs=0.004)
    assert [wall[0, 0] for wall in seen[0].lines("truth")] == list(lesson["thresholds"])
    answers, chances = seen[1].line("posterior")
    assert list(answers) == list(range(1, 8)) and seen[1].in_view(answers, chances).all()
    assert chances == pytest.approx(ordered_fit().predict(np.array([[party]]))[0], abs=0.005)
    real = voters().query("party == @party")["clinton"].value_counts(normalize=True)
    assert set(seen[1].area("muted")[1].round(9)) == {0, *real.round(9)}
    skew = stats.rv_discrete(values=(answers, chances)).stats(moments="s")
    assert (skew > 1) == (party == 6)


def test_the_strong_republicans(lesson, says):
    live = at(lesson.figure("sliding_opinion"), "Strong Republicans")
    model = ordered_fit().predict(np.array([[6]]))[0, :2].sum()
    real = np.mean(voters().query("party == 6")["clinton"] <= 2)
    says("two lowest answers {}% of the probability, where the real share is {}%", model, real)
    in_caption = shown(live, "lowest answers {}%. The real share is {}%")
    assert in_caption == pytest.approx([model, real], abs=0.01)


@pytest.mark.slow
def test_ratings_in_words_give_the_same_fit(lesson):
    words = pd.Categorical.from_codes(voters()["clinton"] - 1, list("gfedcba"), ordered=True)
    model = clone(lesson["ordinal"]).set_params(random_state=1).fit(voters().assign(clinton=words))
    fit = ordered_fit()
    assert_agrees(model.draws_[["party"]], fit.params.iloc[0], fit.bse.iloc[:1])
