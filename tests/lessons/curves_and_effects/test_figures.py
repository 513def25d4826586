"""What the pictures show, and what the text says of them."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from tests.lessons.curves_and_effects.independent import (
    BACKGROUND,
    PEOPLE,
    STONES,
    WHOLE,
    Z_90,
    average_effect,
    gain_on,
)
from tests.support.lessons import at
from tests.support.prose import reads, shown
from tests.support.seeing import Seen

KEPT_SMOKING, QUIT = "class 0", "class 2"


@pytest.mark.parametrize(("which", "terms"), [(0, "age"), (1, "bs(age, df=4)")])
def test_the_draws_surround_the_least_squares_fit(lesson, which, terms):
    panel = Seen(lesson.figure("fit_by_age", which))[0]
    curves = np.array(panel.lines("posterior"))
    exact = gain_on(terms).get_prediction(pd.DataFrame({"age": curves[0, :, 0]}))
    errors = (curves[..., 1].mean(axis=0) - exact.predicted_mean) / exact.se_mean
    assert np.abs(errors).max() < 4 / np.sqrt(len(curves))
    assert panel.in_view(*curves.reshape(-1, 2).T).all()
    dots = np.asarray(panel.ax.collections[0].get_offsets())
    assert dots[-1] == pytest.approx(
        PEOPLE.query("age >= 70")[["age", "gain_kg"]].mean().to_numpy()
    )


def test_the_last_bump_leaves_the_young_alone(lesson, says):
    live = lesson.figure("sum_of_bumps")
    (age,) = says("the curve at age {}?", lambda age: age < 40)
    says("Nothing happens at {}.", age)
    ages, before = Seen(live)[0].lines("posterior")[-1].T.copy()
    after = Seen(live.set(weight_3=-7))[0].lines("posterior")[-1][:, 1]
    assert after[ages < 40] == pytest.approx(before[ages < 40])
    assert (after < before - 5)[ages > 70].all()


def test_the_data_choose_the_least_squares_weights(lesson):
    live = at(lesson.figure("sum_of_bumps"), "Let the data choose")
    best = sm.OLS(PEOPLE["gain_kg"], lesson["bumps"](PEOPLE["age"].to_numpy())).fit().params
    assert list(live.values.values()) == pytest.approx(best.to_numpy(), abs=0.125)
    *hills, total = Seen(live)[0].lines("posterior")
    assert total[:, 1] == pytest.approx(sum(hill[:, 1] for hill in hills))
    assert "the best weights" in live.caption


@pytest.mark.parametrize("preset", ["The best tilt", "A steep tilt"])
def test_the_lines_are_refitted_to_suit_the_tilt(lesson, preset):
    live = at(lesson.figure("two_slopes"), preset)
    d = live.values["d"]
    rest = PEOPLE.assign(rest=PEOPLE.eval(f"gain_kg - {d} * quit * cigarettes_a_day"))
    a, b, c = smf.ols("rest ~ quit + cigarettes_a_day", rest).fit().params
    panel = Seen(live)[0]
    x, heights = panel.line(QUIT)
    assert heights == pytest.approx(a + b + (c + d) * x) and panel.in_view(x, heights).all()
    assert panel.line(KEPT_SMOKING)[1] == pytest.approx(a + c * x)
    assert panel.label("^quit")[1] == QUIT
    reads(live.caption, "b is {} kg, and the gap at {} a day is {} kg", b, 20, b + 20 * d)


def test_the_coefficient_swings_and_the_typical_gap_stays(lesson, says):
    live = lesson.figure("two_slopes")
    template = "b is {} kg, and the gap at {} a day is {} kg"
    b, typical, gap = shown(live, template)
    says("who smoked {} a day?", typical)
    says("The gap at {} a day hardly", [typical, PEOPLE["cigarettes_a_day"].median()])
    assert b == gap and "inside" in live.caption
    exact = gain_on("quit * cigarettes_a_day")
    reads(live.caption, "interval, {} to {}.", *exact.conf_int(0.1).iloc[-1])
    assert at(live, "The best tilt").values["d"] == pytest.approx(exact.params.iloc[-1], abs=0.0025)
    steep_b, _, steep_gap = shown(at(live, "A steep tilt"), template)
    assert steep_b < 0 and abs(steep_gap - gap) < 0.2 and "outside" in live.caption


def test_more_predictions_hardly_narrow_the_average(lesson, says):
    live = lesson.figure("both_ways")
    (few,) = says("We start with {} people", live.values["count"])
    widths = []
    for rows in (PEOPLE.head(int(few)), PEOPLE):
        panels = Seen(at(live, "Everyone") if rows is PEOPLE else live)
        estimate, error = average_effect(gain_on(WHOLE), rows, "quit", 0, 1)
        shaded = panels[1].area("posterior")[0]
        ends = estimate + Z_90 * error * np.array([-1, 1])
        assert [shaded.min(), shaded.max()] == pytest.approx(ends, abs=0.25 * error)
        widths.append(np.ptp(shaded))
        for value, colour in enumerate((KEPT_SMOKING, QUIT)):
            ages, gains = panels[0].line(colour)
            exact = gain_on(WHOLE).get_prediction(rows.assign(quit=value))
            assert (np.abs(gains - exact.predicted_mean) < 0.15 * exact.se_mean).all()
            assert (np.floor(ages) == rows["age"]).all() and panels[0].in_view(ages, gains).all()
    assert widths[1] == pytest.approx(widths[0], rel=0.1)


def test_the_two_heaps_overlap(lesson):
    chances = smf.logit(f"quit ~ cigarettes_a_day + {BACKGROUND}", PEOPLE).fit(disp=0).predict()
    panel = Seen(lesson.figure("overlap"))[0]
    for value, colour, side in ((1, QUIT, 1), (0, KEPT_SMOKING, -1)):
        x, heights = panel.area(colour)
        own = chances[PEOPLE["quit"] == value]
        assert heights.sum() / 2 == side * len(own)
        assert x @ heights / heights.sum() == pytest.approx(own.mean(), abs=0.01)
        assert np.mean((chances < own.min()) | (chances > own.max())) < 0.05


def test_the_prices(lesson):
    seen = Seen(lesson.figure("prices_and_logs"))
    assert seen[1].ax.get_xscale() == seen[1].ax.get_yscale() == "log"
    for panel in (seen[0], seen[1]):
        for cut in ("Ideal", "Fair"):
            drawn = panel.line(panel.label(cut)[1]).T
            assert (drawn == STONES.loc[STONES["cut"] == cut, ["carat", "price"]].to_numpy()).all()


def test_the_band_depends_on_where_the_points_are_and_not_on_their_heights(lesson, says):
    live = lesson.figure("through_the_points")
    says("The band below holds {}% of", 0.9)
    says("dashed lines hold {}% of", 0.9)
    opening = shown(live, "is {} thick at 2.6, and {} thick")
    found = {}
    for preset in live.presets:
        panel = Seen(at(live, preset))[0]
        x, y = panel.line("truth")
        grid, curve = panel.line("posterior")
        theirs = GaussianProcessRegressor(RBF(live.values["length"]), alpha=0.01, optimizer=None)
        mean, sd = theirs.fit(x[:, None], y).predict(grid[:, None], return_std=True)
        assert curve == pytest.approx(mean, abs=1e-9)
        assert panel.area("posterior")[1][: len(grid)] == pytest.approx(mean + Z_90 * sd)
        found[preset] = shown(live, "is {} thick at 2.6, and {} thick")
    assert found["A surprising point"] == opening
    assert max(found["Fill the gap"][1], found["Long bumps"][1]) < opening[1] / 3
    assert found["Short bumps"] == pytest.approx([2 * Z_90] * 2, abs=0.01)
