"""The sections on varying slopes and on crossed groups."""

from functools import cache

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.base import clone

from helpers.datasets import grunfeld
from tests.support.lessons import at
from tests.support.prose import reads
from tests.support.seeing import Seen

FIRMS = grunfeld().eval("log_invest = log(invest)").eval("decades = (year - 1944.5) / 10")
LOGS = FIRMS.pivot(index="decades", columns="firm", values="log_invest")
ALONE = LOGS.apply(lambda logs: stats.linregress(logs.index, logs).slope)
SQUARES = np.sum(LOGS.index.to_numpy() ** 2)
TERMS = {"firm": "0 + C(firm)", "slope": "0 + C(firm):decades", "year": "0 + C(year)"}


@cache
def reml(*terms):
    """statsmodels takes uncorrelated and crossed terms as parts of the variance of one group."""
    parts = {term: TERMS[term] for term in terms}
    model = smf.mixedlm("log_invest ~ decades", FIRMS, groups=np.ones(len(FIRMS)), vc_formula=parts)
    fit = model.fit(method="lbfgs")
    return fit, dict(zip(model.exog_vc.names, np.sqrt(fit.vcomp), strict=True))


def test_the_table(says):
    years = FIRMS["year"]
    says(
        "what {} large American firms invested in each year from {} to {},",
        len(ALONE),
        years.min(),
        years.max(),
    )
    says("it has {} separate pieces", len(FIRMS))
    says("only {} firms, and another {} would", len(ALONE), len(ALONE))


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("one_slope", ["firm"]),
        ("own_slopes", ["firm", "slope"]),
        ("firms_and_years", ["firm", "slope", "year"]),
    ],
)
def test_the_fits_agree_with_reml(lesson, name, terms):
    fit, spreads = reml(*terms)
    draws = lesson[name].draws_
    error = fit.bse["decades"]
    assert draws["decades"].mean() == pytest.approx(fit.params["decades"], abs=0.1 * error)
    # REML takes the spreads as known. The posterior doubts them, so it is a little wider.
    assert 0.95 < draws["decades"].std() / error < 1.25
    assert draws["sigma"].mean() == pytest.approx(np.sqrt(fit.scale), rel=0.02)
    columns = {"firm": "1|firm_sigma", "slope": "decades|firm_sigma", "year": "1|year_sigma"}
    for term, spread in spreads.items():
        assert 0.25 < np.mean(draws[columns[term]] < spread) < 0.75


@pytest.mark.parametrize(
    ("preset", "firm"), [("The slowest firm", "American Steel"), ("The fastest firm", "IBM")]
)
def test_a_firm_is_shrunk_towards_the_shared_slope(lesson, preset, firm):
    live = at(lesson.figure("firm_by_firm"), preset)
    panel = Seen(live)[0]
    assert firm in live.caption and firm in (ALONE.idxmin(), ALONE.idxmax())
    years, logs = panel.line("likelihood")
    assert logs == pytest.approx(LOGS[firm] - LOGS[firm].mean())
    assert panel.in_view(years, logs).all()
    shared, pooled = (10 * np.polyfit(*panel.line(c), 1)[0] for c in ("truth", "posterior"))
    fit, spreads = reml("firm", "slope")
    weight = spreads["slope"] ** 2 / (spreads["slope"] ** 2 + fit.scale / SQUARES)
    assert shared == pytest.approx(ALONE.mean(), abs=0.005)
    assert pooled == pytest.approx(shared + weight * (ALONE[firm] - shared), abs=0.02)
    reads(live.caption, "has a slope of {}. Partial pooling gives it {},", ALONE[firm], pooled)


def test_one_slope_is_twice_as_sure(lesson, says):
    slope = reml("firm")[0].params["decades"]
    says("say about {}, which is growth of {}% a decade", slope, np.exp(slope) - 1)
    panel = Seen(lesson.figure("typical_slope"))[0]
    names = [tick.get_text() for tick in panel.ax.get_yticklabels()]
    rows = dict(zip(panel.ax.get_yticks(), names, strict=True))
    bars = {rows[bar[0, 1]]: bar[:, 0] for bar in panel.lines("posterior")}
    error = reml("firm")[0].bse["decades"]
    assert bars["one slope"] == pytest.approx(stats.norm.interval(0.9, slope, error), abs=0.006)
    assert bars["varying slopes"] == pytest.approx(
        stats.t.interval(0.9, len(ALONE) - 1, slope, ALONE.sem()), abs=0.015
    )
    assert np.ptp(bars["varying slopes"]) / np.ptp(bars["one slope"]) == pytest.approx(2, abs=0.3)
    assert lesson["slopes_alone"] == pytest.approx(ALONE.to_numpy())
    assert 1.75 < ALONE.sem() / error < 2


def test_how_often_one_slope_holds_the_truth(says):
    """The average slope scatters by its standard error, whatever the first model believes."""
    mass = 0.9
    reach = stats.norm.ppf((1 + mass) / 2) * reml("firm")[0].bse["decades"]
    held = 2 * stats.norm.cdf(reach / ALONE.sem()) - 1
    says("its {}% interval holds the true typical slope only about {} times", mass, 10 * held)


@pytest.mark.slow
def test_the_intervals_in_simulated_worlds(lesson):
    fit, spreads = reml("firm", "slope")
    rng = np.random.default_rng(0)
    codes = FIRMS["firm"].factorize()[0]
    worlds = 40
    held = {"one_slope": 0, "own_slopes": 0}
    for seed in range(worlds):
        levels, slopes = (rng.normal(0, spreads[t], len(ALONE))[codes] for t in ("firm", "slope"))
        logs = rng.normal(levels + slopes * FIRMS["decades"], np.sqrt(fit.scale))
        for name in held:
            model = clone(lesson[name]).set_params(random_state=seed)
            low, high = model.fit(FIRMS.assign(log_invest=logs)).summary().loc["decades"].iloc[2:]
            held[name] += low < 0 < high
    assert stats.binomtest(held["one_slope"], worlds, 0.6).pvalue > 0.01
    assert stats.binomtest(held["own_slopes"], worlds, 0.9).pvalue > 0.01


def test_the_years(lesson, says):
    misses = smf.ols("log_invest ~ C(firm) * decades", FIRMS).fit().resid
    by_year = misses.groupby(FIRMS["year"]).mean()
    says("Let's look at {}.", by_year.idxmax())
    says("All {} firms were above", np.sum(lesson["firms"].query("year == 1937")["miss"] > 0))
    says("The best year was {}, and the worst was {}.", by_year.idxmax(), by_year.idxmin())
    fit, spreads = reml("firm", "slope", "year")
    assert spreads["year"] / np.sqrt(fit.scale) == pytest.approx(0.5, abs=0.05)
    panel = Seen(lesson.figure("shared_years"))[0]
    years, dots = panel.line("muted")
    assert np.array_equal(years, FIRMS["year"]) and np.corrcoef(dots, misses)[0, 1] > 0.98
    years, offsets = panel.line("posterior", "offset")
    weight = spreads["year"] ** 2 / (spreads["year"] ** 2 + fit.scale / len(ALONE))
    assert np.array_equal(years, by_year.index)
    assert offsets == pytest.approx(weight * by_year, abs=0.015)


def forecast_sd(*terms):
    """Of the firms' average in 1955, which is a straight line with independent yearly noise."""
    fit, spreads = reml(*terms)
    yearly = spreads.get("year", 0) ** 2 + fit.scale / len(ALONE)
    return np.sqrt(yearly * (1 + 1 / len(LOGS) + 1.05**2 / SQUARES))


def test_a_shared_year_does_not_cancel(lesson):
    without, with_years = (draws.std() for draws in lesson["averages_next_year"].values())
    assert without == pytest.approx(forecast_sd("firm", "slope"), rel=0.07)
    assert with_years == pytest.approx(forecast_sd("firm", "slope", "year"), rel=0.1)
    assert 1.6 < with_years / without < 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 4))
def test_the_forecast_widens_on_other_seeds(lesson, seed):
    fits = (clone(lesson[name]) for name in ("firms_only", "firms_and_years"))
    without, with_years = (
        model.set_params(random_state=seed).fit(FIRMS).simulate(lesson["next_year"]).mean(1).std()
        for model in fits
    )
    assert 1.6 < with_years / without < 2
