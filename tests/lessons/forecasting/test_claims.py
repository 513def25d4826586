import numpy as np
import pytest

from tests.lessons.forecasting.independent import (
    TABLE,
    Y,
    filtered,
    fitted,
    regression,
    regression_forecast,
    without_season,
)
from tests.support.lessons import at
from tests.support.prose import round_figure, shown
from tests.support.seeing import Seen


def width(draws):
    return np.diff(np.quantile(draws, [0.05, 0.95], axis=0), axis=0)[0]


def test_the_data(says):
    years = TABLE["month"].dt.year
    says("the last day of {}.", years.max())
    says("you have {} years", years.nunique())
    says("Keeling and Whorf ({})", 2004)


def test_the_regression(lesson, says):
    live = lesson.figure("moving_origin")
    says("it's January {}, hide", live.values["origin"])
    says("its {}% band does a decent job", 0.9)
    assert shown(live, "holds {} of the next 36")[0] / 36 > 0.8

    origin = at(live, "A bad year").values["origin"]
    says("From January {}, the band misses all of the next {} readings", origin, 36)
    start = round(12 * (origin - 1965))
    _, low, high = regression_forecast(Y[:start], 36)
    assert (Y[start : start + 36] < low).all()
    assert shown(live, "holds {} of the next 36") == [0]

    # Doubt about the weights would add little.
    assert (high - low).max() < 1.1 * width(lesson["regression_paths"](Y[:start], 36)).mean()
    misses = regression(Y).resid
    says("autocorrelation, is {}.", np.corrcoef(misses[1:], misses[:-1])[0, 1])


def test_the_evidence_peaks(lesson, says):
    live = lesson.figure("wandering_level")
    best = at(live, "The best fit").values["level_sd"]
    says("near {} ppm a month", [best, fitted(Y).params[1] ** 0.5])
    panel = Seen(at(live, "Restless"))[0]
    assert panel.line("posterior")[1][:48] == pytest.approx(panel.line("truth")[1], abs=0.03)


def test_the_backtest(lesson, says):
    live = at(lesson.figure("coverage_by_horizon"), "A year")
    line, kalman = shown(live, "regression {}%, Kalman filter {}%")
    says("one origin's {}% interval", 0.9)
    says("hold about {}% of the readings", lambda share: round_figure(100 * kalman)(100 * share))
    says("regression's hold about {}%", lambda share: round_figure(100 * line)(100 * share))

    paths = lesson["backtests"]["Kalman filter"].swapaxes(0, 1)
    assert (width(paths)[:, 11] > 2 * width(paths)[:, 0]).all()
    ranks = np.mean(paths < lesson["actual"], axis=0)[:, :12]
    assert 0.85 < np.mean(np.abs(ranks - 0.5) < 0.45) < 0.9  # "nearly nine readings in ten"

    errors = {
        name: np.mean((guess - lesson["actual"][:, :12]) ** 2)
        for name, guess in lesson["guesses"].items()
    }
    assert sorted(errors, key=errors.get) == ["Kalman filter", "last year plus drift", "regression"]
    assert lesson["same_as_last_year"](np.arange(30.0)) == pytest.approx(np.arange(30, 42))


def test_next_years_average(lesson, says):
    low, middle, high = np.quantile(lesson["next_year"].mean(axis=1), [0.05, 0.5, 0.95])
    says("average {} ppm in {}, with a {}% interval", middle, 2002, 0.9)
    says("from {} to {}.", low, high)
    assert middle == pytest.approx(fitted(Y).forecast(12).mean(), abs=0.05)
    assert width(lesson["shuffled"]) == pytest.approx(width(lesson["next_year"]))
    assert width(lesson["shuffled"].mean(axis=1)) < (high - low) / 2


def test_the_jump(lesson, says):
    says("from January {} on", TABLE["month"][lesson["after"]].dt.year.min())
    live = at(lesson.figure("sudden_jump"), "A big jump")
    says("a jump of {} ppm", live.values["jump"])
    assert shown(live, "rings for {} months") == [2]
    variance = filtered(without_season(Y), 0.17, 0.2, 0.002).filtered_state_cov[0, 0, -1]
    assert variance / 0.17**2 == pytest.approx(2 / 3, abs=0.03)  # the gain
    says("the {}% interval for December {}", 0.9, 2002)
    widths = [lesson["december_width"](Y + jump * lesson["after"]) for jump in (0, 3)]
    assert widths[1] / widths[0] == pytest.approx(1.25, abs=0.05)


def flattery(lesson, random_fifth):
    shuffled, forward = (
        np.mean((lesson["forest_guesses"](held) - Y[held]) ** 2) ** 0.5
        for held in (random_fifth, lesson["last_fifth"])
    )
    assert shuffled < 1 and 7 < forward / shuffled < 15


def test_shuffled_folds_flatter(lesson):
    flattery(lesson, lesson["random_fifth"])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 6))
def test_the_random_claims_on_other_seeds(lesson, monkeypatch, seed):
    generator = np.random.default_rng
    flattery(lesson, generator(seed).permutation(lesson["last_fifth"]))
    monkeypatch.setattr(np.random, "default_rng", lambda _: generator(seed))
    ends = np.quantile(lesson["kalman_paths"](Y, 12).mean(axis=1), [0.05, 0.5, 0.95])
    assert ends == pytest.approx([371.8, 372.6, 373.4], abs=0.1)
    widths = [lesson["december_width"](Y + jump * lesson["after"]) for jump in (0, 3)]
    assert widths[1] / widths[0] == pytest.approx(1.25, abs=0.1)
