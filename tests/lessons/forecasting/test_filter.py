"""The written-out filter and its forecasts, against statsmodels."""

import numpy as np
import pytest
from scipy import stats

from tests.lessons.forecasting.independent import JANUARIES, Y, filtered, fitted, without_season

SETTINGS = np.array([[0.17, 0.2, 0.002], [0.4, 0.02, 0.05], [0.02, 1.0, 0.3]])


@pytest.mark.parametrize("gaps", [[], [1, 2, 50, *range(200, 230), 442, 443]])
def test_the_filter_is_statsmodels(lesson, gaps):
    series = without_season(Y)
    series[gaps] = np.nan
    _, all_at_once = lesson["kalman"](series, *SETTINGS.T)
    for setting, in_a_batch in zip(SETTINGS, all_at_once, strict=True):
        beliefs, log_evidence = lesson["kalman"](series, *setting)
        theirs = filtered(series, *setting)
        covariances = theirs.filtered_state_cov[[0, 1, 0], [0, 1, 1]]
        np.testing.assert_allclose(
            np.transpose(beliefs), [*theirs.filtered_state, *covariances], rtol=1e-6, atol=1e-10
        )
        assert [log_evidence, in_a_batch] == pytest.approx([theirs.llf] * 2)


def test_the_draws_follow_the_likelihood(lesson):
    series = without_season(Y)[:60]
    draws, _ = lesson["posterior_draws"](series, np.random.default_rng(1))
    posterior = np.exp(lesson["kalman"](series, *lesson["settings"].T)[1])
    mean = np.average(lesson["settings"], axis=0, weights=posterior)
    assert (np.abs(draws.mean(axis=1) - mean) < 5 * stats.sem(draws, axis=1)).all()


def test_the_paths_have_the_models_joint_distribution(lesson, monkeypatch):
    noise_sd, level_sd, slope_sd = setting = SETTINGS[1]
    monkeypatch.setitem(lesson.names, "settings", setting[None])
    paths = lesson["kalman_paths"](Y, 12)
    now = filtered(without_season(Y), *setting).filtered_state_cov[:, :, -1]
    ahead = np.arange(1, 13)
    from_now = np.column_stack([np.ones(12), ahead])
    from_slope_steps = np.maximum(ahead[:, None] - ahead, 0)
    covariance = (
        from_now @ now @ from_now.T
        + level_sd**2 * np.minimum.outer(ahead, ahead)
        + slope_sd**2 * from_slope_steps @ from_slope_steps.T
        + noise_sd**2 * np.eye(12)
    )
    five_errors = 5 * np.sqrt(2 / len(paths))
    assert paths.var(axis=0) == pytest.approx(np.diag(covariance), rel=five_errors)
    assert paths.sum(axis=1).var() == pytest.approx(covariance.sum(), rel=five_errors)


def test_the_backtest_learns_nothing_from_the_future(lesson, monkeypatch):
    origin = lesson["origins"][20]
    for name in ("readings", "season", "trend", "residuals", "actual"):
        monkeypatch.delitem(lesson.names, name)
    for name, paths_from in [("regression", "regression_paths"), ("Kalman filter", "kalman_paths")]:
        alone = lesson[paths_from](Y[:origin].copy(), 36)
        np.testing.assert_allclose(lesson["backtests"][name][20], alone)


@pytest.mark.slow
def test_from_each_january_it_does_as_well_as_statsmodels(lesson):
    actual = np.array([Y[i : i + 12] for i in JANUARIES])
    theirs = np.array([fitted(Y[:i]).forecast(12) for i in JANUARIES])
    paths = np.array([lesson["kalman_paths"](Y[:i], 12) for i in JANUARIES])
    low, ours, high = np.quantile(paths, [0.05, 0.5, 0.95], axis=1)
    assert np.mean((ours - actual) ** 2) ** 0.5 < 1.05 * np.mean((theirs - actual) ** 2) ** 0.5
    assert np.mean((low <= actual) & (actual <= high)) == pytest.approx(0.9, abs=0.05)


@pytest.mark.slow
def test_the_intervals_hold_on_other_series(lesson):
    rng = np.random.default_rng(0)
    held = []
    for _ in range(200):
        noise_sd, level_sd, slope_sd = rng.choice(lesson["settings"])
        slopes = 0.1 + rng.normal(0, slope_sd, 132).cumsum()
        series = rng.normal(rng.normal(slopes, level_sd).cumsum(), noise_sd)
        series += np.sin(np.pi * np.arange(132) / 6)
        paths = lesson["kalman_paths"](series[:120], 12)
        ranks = [np.mean(paths[:, -1] < series[-1]), np.mean(paths.sum(1) < series[120:].sum())]
        held.append(np.abs(np.array(ranks) - 0.5) < 0.45)
    assert np.mean(held, axis=0) == pytest.approx(0.9, abs=3 * np.sqrt(0.09 / len(held)))
