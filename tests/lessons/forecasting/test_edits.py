"""Change the lesson's code as a reader might, and the figures follow."""

import numpy as np
import pytest

from tests.lessons.forecasting.independent import Y, filtered, without_season
from tests.support.seeing import Seen


def test_a_straight_trend_misses_by_more_and_stays_in_view(edited):
    live = edited({"years**2]": "0 * years]"}, "moving_origin").figure("moving_origin")
    panel = Seen(live.set(origin=1988.0))[1]
    ahead, misses = panel.line("warning")
    assert len(misses) == 36 and misses.min() > 1 and panel.in_view(ahead, misses).all()


def test_a_livelier_slope_opens_the_fan(edited):
    edits = {"kalman, noise_sd=0.17, slope_sd=0.002": "kalman, noise_sd=0.17, slope_sd=0.1"}
    panel = Seen(edited(edits, "wandering_level").figure("wandering_level"))[0]
    high = filtered(without_season(Y), 0.17, 0.01, 0.1).get_forecast(24).conf_int(alpha=0.1)[:, 1]
    years, edge = panel.area("posterior")
    assert edge[:24] == pytest.approx(high) and panel.in_view(years, edge).all()


def test_fewer_origins(edited):
    lesson = edited({"- 35, 3)": "- 35, 24)"}, "coverage_by_horizon")
    panel = Seen(lesson.figure("coverage_by_horizon"))["Kalman"]
    assert np.sort(np.vstack(panel.lines())[:, 0]) == pytest.approx(np.arange(1985, 2000, 2))
