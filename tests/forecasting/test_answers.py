"""Forecasts of series whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from statsmodels.tsa.statespace.kalman_filter import KalmanFilter

from helpers.workflow import Forecast
from helpers.workflow.forecasting._backtest import last_season_plus_drift
from helpers.workflow.forecasting._filter import VAGUE, Filter, Model
from helpers.workflow.forecasting._scales import Scale
from helpers.workflow.forecasting._seasons import Season


def forecast(values, steps, step="MS", **options):
    dates = pd.date_range("2001-01-01", periods=len(values), freq=step)
    return Forecast(pd.DataFrame({"t": dates, "y": values}), "t", "y", steps, **options)


def test_the_filter_and_its_posterior_are_statsmodels():
    values = np.random.default_rng(0).normal(0.3, 1, 40).cumsum() + np.tile([3, 0, -1, -2], 10)
    values[[4, 20, 21]] = np.nan
    model = Model((Season("year", 4),), (Scale("plain"),))
    ours = Filter(model)
    season_prior = ours.covariance[2, 2].copy()
    ours.read(values[:15])
    ours.read(values[15:])

    chosen = np.arange(3, len(ours.noise), 37)
    log_evidence = []
    for i in chosen:
        theirs = KalmanFilter(1, 5, tolerance=0)
        theirs.bind(values[:, None].copy())
        theirs["design"] = model.design(np.arange(40)).T[None]
        theirs["obs_cov"] = [[ours.noise[i]]]
        move = np.eye(5)
        move[:2, 1] = 1, ours.lasting[i]
        theirs["transition"] = move
        theirs["selection"] = np.eye(5)
        theirs["state_cov"] = np.diag(ours.wander[:, i])
        prior = np.diag([VAGUE] * 2 + [season_prior[i]] * 3)
        theirs.initialize_known(values[0] * np.eye(5)[0], prior)
        result = theirs.filter()
        assert ours.mean[0, :, i] == pytest.approx(result.filtered_state[:, -1], abs=1e-5)
        assert ours.covariance[..., i] == pytest.approx(
            result.filtered_state_cov[..., -1], abs=1e-5
        )

        # Sum the unit out by brute force. The first level and slope are flat whatever it is.
        seen = ~np.isnan(values)
        units = np.geomspace(1e-3, 1e3, 2000)[:, None]
        variances = units * result.forecasts_error_cov[0, 0, seen]
        terms = -(np.log(variances) + result.forecasts_error[0, seen] ** 2 / variances) / 2
        log_evidence.append(np.logaddexp.reduce(terms.sum(axis=1) + np.log(units[:, 0])))
    posterior = ours.posterior()[0, chosen]
    assert posterior / posterior.sum() == pytest.approx(
        softmax(ours.log_prior[chosen] + log_evidence), rel=1e-3
    )


@pytest.mark.parametrize("grows", [True, False])
def test_a_season_that_grows_with_the_level_or_does_not(grows):
    t = np.arange(108)
    season = np.tile([-2, -3, 0, 1, 1, 2, 4, 3, 0, -1, -3, 5], 9) / 12
    noise = np.random.default_rng(0).normal(0, 0.02, 108)
    if grows:
        truth = 100 * np.exp(0.02 * t + season)
        values = truth * np.exp(noise)
    else:
        truth = 100 + 5 * t + 100 * season
        values = truth + 100 * noise
    result = forecast(values[:96], 12)
    assert result.scale == ("log" if grows else "plain")
    assert list(result.table["median"]) == pytest.approx(truth[96:], rel=0.04)  # two noise sds


def test_a_falling_series_stops_at_zero_unless_it_may_go_below():
    values = np.linspace(60, 4, 30) + np.random.default_rng(0).normal(0, 1, 30)
    assert forecast(values, 12).paths.min(axis=None) == 0
    assert forecast(values, 12, negative=True).total["high"] < 0
    assert forecast(values - 10, 12).table["high"].max() < 0


def test_a_shop_that_is_shut_on_sundays():
    week = np.array([80, 90, 100, 100, 140, 200, 0])
    values = np.random.default_rng(0).poisson(np.tile(week, 15))
    result = forecast(values, 7, "D")
    assert ((result.table["low"] <= week) & (week <= result.table["high"])).all()
    assert result.table["median"].iloc[-1] < 1
    assert result.total["low"] < week.sum() < result.total["high"]


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_the_unit_does_not_matter(unit):
    values = 50 + np.random.default_rng(0).normal(0, 2, 30).cumsum()
    scaled = forecast(unit * values, 3).table.to_numpy() / unit
    assert scaled == pytest.approx(forecast(values, 3).table.to_numpy())


def test_the_backtest_learns_nothing_from_the_future():
    values = 50 + np.random.default_rng(0).normal(0, 2, 48).cumsum()
    before = forecast(values, 4).backtest
    # Another season, a zero and a negative value would each change the model.
    for future in (np.tile([900, 5], 4), np.arange(8), -np.arange(8)):
        after = forecast(np.r_[values[:40], future], 4).backtest
        earlier = 4 * (40 - 24 + 1)  # the rows of the origins from 24 to 40
        same = before.drop(columns="actual") == after.drop(columns="actual")
        assert same[:earlier].all(axis=None) and not same[earlier:]["this model"].any()


def test_the_rule_of_thumb_across_a_gap():
    series = np.arange(18) + np.tile([5.0, 0, -2, 9], 5)[:18]
    past = np.where(np.arange(12) == 9, np.nan, series[:12])
    assert last_season_plus_drift(past, 6, 4) == pytest.approx(series[12:])


def test_warnings_of_narrow_intervals_and_of_a_short_series():
    wilder = np.random.default_rng(0).normal(0, 1.25 ** np.arange(40))
    assert "WARNING: The intervals held too few" in forecast(wilder, 4, "YS").report()
    assert "WARNING: The series is short" in forecast(wilder[:14], 12, "YS").report()
    assert "too short to show a season of the year" in forecast(wilder[:14], 3).report()


@pytest.mark.parametrize(("place", "factor"), [(35, 0.3), (10, 100)])
def test_a_wrong_or_incomplete_reading_is_named(place, factor):
    values = np.random.default_rng(0).normal(100, 3, 36)
    values[place] *= factor
    assert f"leaps on reaching {2001 + place}-01-01" in forecast(values, 3, "YS").report()


def test_a_perfect_pattern_gets_no_warning():
    assert forecast(np.tile([1, 5, 3, 9], 8), 3, "QS").problems == ()


def wandering(rng, count):
    level = rng.normal(0.3, rng.uniform(0, 1), count).cumsum()
    return 100 + level + np.resize(rng.normal(0, 3, 12), count) + rng.normal(0, 1, count)


SERIES = {
    "two years": (wandering, 24, "MS"),
    "five years": (wandering, 60, "MS"),
    "growing": (lambda rng, count: np.exp(wandering(rng, count) / 15), 60, "MS"),
    "noise": (lambda rng, count: rng.normal(0, 1, count), 30, "YS"),
    "counts": (lambda rng, count: rng.poisson(np.resize([9, 4, 4, 6, 20], count)), 60, "B"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("make", "count", "step"), SERIES.values(), ids=SERIES)
def test_the_intervals_hold_what_comes_next(make, count, step, monkeypatch):
    monkeypatch.setattr("helpers.workflow.forecasting._backtest.MAX_ORIGINS", 1)  # for speed
    rng = np.random.default_rng(0)
    held = []
    for _ in range(100):
        values = make(rng, count + 6)
        result = forecast(values[:count], 6, step)
        months = (result.table["low"] <= values[count:]) & (values[count:] <= result.table["high"])
        held.append(
            [months.mean(), result.total["low"] <= values[count:].sum() <= result.total["high"]]
        )
    assert np.mean(held, axis=0) == pytest.approx(0.9, abs=3 * np.sqrt(0.09 / len(held)))


@pytest.mark.parametrize(("share", "warned"), [(1, False), (0.7, True)])
def test_an_unfinished_last_month_is_pointed_out(share, warned):
    months = np.arange(72)
    sales = (1000 + 5 * months) * (1 + 0.2 * np.sin(months * np.pi / 6))
    sales *= np.random.default_rng(0).normal(1, 0.04, 72)
    sales[-1] *= share
    assert any("last reading" in each for each in forecast(sales, 12).problems) == warned
