import numpy as np
import pytest
from scipy import stats

from tests.lessons.forecasting.independent import (
    Y,
    filtered,
    regression,
    regression_forecast,
    without_season,
)
from tests.support.prose import reads
from tests.support.seeing import Seen


def test_the_forecast_starts_at_the_origin(lesson):
    live = lesson.figure("moving_origin")
    live.drag(0, 1990.02, 320)
    whole, close = Seen(live)[0], Seen(live)[1]
    mean, _, _ = regression_forecast(Y[:300], 36)
    years, heights = whole.line("posterior")
    assert years == pytest.approx(1990 + np.arange(36) / 12)
    assert heights == pytest.approx(mean, abs=0.05)
    assert whole.line("truth")[1] == pytest.approx(Y[:300])
    ahead, misses = close.line("warning")
    assert misses == pytest.approx((Y[300:336] - heights)[ahead.astype(int) - 1])
    assert np.abs(misses).min() > np.abs(close.area("posterior")[1]).min()
    reads(live.caption, "holds {} of", 36 - len(misses))


def test_one_month_is_the_notebooks_wander_and_update(lesson):
    before = lesson["Belief"](0, 0, 0.8**2, 0, 0)
    prior = lesson["wander"](before, 1.2, 0)
    seen = Seen(lesson.figure("wander_and_update"))
    after = lesson["update"](prior, seen[1].line("truth")[0][0], 1.2)
    for (x, heights), belief in (
        (seen[0].line("posterior"), before),
        (seen[0].line("prior"), prior),
        (seen[1].line("posterior"), after),
    ):
        assert heights == pytest.approx(stats.norm.pdf(x, belief.level, belief.level_var**0.5))


def test_the_residuals_in_order_and_shuffled(lesson):
    seen = Seen(lesson.figure("residual_runs"))
    real, shuffled = seen[0].line()[1], seen[1].line()[1]
    assert real == pytest.approx(regression(Y).resid, abs=1e-6)
    assert sorted(shuffled) == sorted(real)
    assert abs(np.corrcoef(shuffled[1:], shuffled[:-1])[0, 1]) < 0.15


@pytest.mark.parametrize("level_sd", [0.01, 0.1, 1.0])
def test_the_fan_is_statsmodels(lesson, level_sd):
    live = lesson.figure("wandering_level").set(level_sd=level_sd)
    theirs = filtered(without_season(Y), 0.17, level_sd, 0.002)
    low, high = theirs.get_forecast(24).conf_int(alpha=0.1).T
    fit, score = Seen(live)[0], Seen(live)[1]
    years, edge = fit.area("posterior")
    assert edge[:48] == pytest.approx([*high, *low[::-1]]) and years[0] == pytest.approx(2002)
    assert fit.in_view(years, edge).all() and fit.in_view(*fit.line("posterior")).all()
    assert score.lines("likelihood")[1][0] == pytest.approx([level_sd, theirs.llf])
    reads(live.caption, "evidence is {}. A year ahead, the fan is {}", theirs.llf, (high - low)[11])


def test_the_coverage_counts_the_dots(lesson):
    seen = Seen(lesson.figure("coverage_by_horizon").set(ahead=20))
    actual = Y[np.array(lesson["origins"]) + 19]
    panels = {"Regression": "class 2", "Kalman": "posterior"}
    for (title, colour), paths in zip(panels.items(), lesson["backtests"].values(), strict=True):
        low, middle, high = np.quantile(paths[:, :, 19], [0.05, 0.5, 0.95], axis=1)
        outside = (actual < low) | (actual > high)
        assert seen[title].line("warning")[1] == pytest.approx((actual - middle)[outside])
        bars = np.array(seen[title].ax.collections[0].get_segments())
        assert bars[:, :, 1].T == pytest.approx(np.array([low, high]) - middle)
        curve = seen["hold"].line(colour)
        assert curve[:, -1] == pytest.approx([20, 1 - outside.mean()])


def test_the_bars_are_the_intervals_of_the_average(lesson):
    seen = Seen(lesson.figure("whole_paths"))
    for i, name in enumerate(["next_year", "shuffled"]):
        ends = np.quantile(lesson[name].mean(axis=1), [0.05, 0.95]) - lesson[name].mean()
        assert seen[i].line(label="average")[1] == pytest.approx(ends)


def test_the_surprises_are_statsmodels(lesson):
    seen = Seen(lesson.figure("sudden_jump").set(jump=2.0))
    theirs = filtered(without_season(Y) + 2 * (np.arange(len(Y)) >= 360), 0.17, 0.2, 0.002)
    assert seen[0].line("posterior")[1] == pytest.approx(theirs.filtered_state[0, 345:375])
    surprise = theirs.standardized_forecasts_error[0, 360]
    assert seen[1].line("warning")[:, 0] == pytest.approx([1995, surprise])


def test_the_forest_never_climbs(lesson):
    panel = Seen(lesson.figure("two_splits"))["last"]
    years, guesses = panel.line("posterior")
    assert years[-1] == pytest.approx(2001 + 11 / 12)
    assert guesses.max() <= Y[: -len(guesses)].max()
    error = np.mean((guesses - Y[-len(guesses) :]) ** 2) ** 0.5
    reads(panel.ax.get_title("left"), "off by {} ppm", error)
