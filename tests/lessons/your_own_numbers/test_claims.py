"""The lesson's sentences, held to what its cells compute."""

import numpy as np
import pytest
from scipy.special import expit, logit

from helpers.datasets import bikes
from pool_ring.lessons.common.form.table_source import MAX_UPLOAD_BYTES
from tests.support.seeing import Seen


def test_the_opening(lesson, says):
    says("Fanaee-T and Gama ({})", 2013)
    says("Above {} MB", MAX_UPLOAD_BYTES / 1e6)
    assert lesson["data"].y.tolist() == bikes()["registered"].tolist()
    assert "casual (not chosen)" in lesson.printed and "Kind: count, because" in lesson.printed


def test_what_the_priors_expect(lesson, says):
    expects, y = lesson["prior_expectations"], lesson["data"].y
    says("At a width of {}, it often expects more", lambda w: np.mean(expects(w) > 1e10) > 0.1)
    quiet = np.quantile(y, 0.1)
    says("At {}, it hardly allows the quiet", lambda w: np.mean(expects(w) < quiet) < 0.02)
    says("own width, {}.", lesson["width"])
    assert lesson["data"].priors() == lesson["data"].priors(lesson["width"])
    low, high = np.quantile(expects(1), [0.01, 0.99])
    assert low < y.min() and y.max() < high


def test_the_contest(lesson):
    contest = lesson["contest"]
    scores = contest.scores
    chosen = "negative_binomial, shared slopes"
    assert list(scores.index[2:]) == ["negative_binomial, no groups", "baseline", "poisson"]
    assert list(scores["verdict"][2:]) == ["behind"] * 3
    assert list(scores["verdict"][[chosen, "negative_binomial"]]) == ["chosen", "too close to call"]
    assert lesson["fit"].model.formula.endswith("temperature_c + (1 | month)")
    gaps = contest.losses["baseline"] - contest.losses[chosen]
    error = gaps.std(ddof=1) / np.sqrt(len(gaps))
    assert scores.loc["baseline", "standard error"] == pytest.approx(error)


def test_the_predictive_check(lesson, says):
    model, y = lesson["fit"].model, lesson["data"].y
    simulated, table = model.simulate(), model.check()
    assert table.loc["mean", "inside"] and not table.loc["highest", "inside"]
    says("morning had {} riders", y.max())
    says("nearly always has over {}.", lambda top: np.mean(simulated.max(axis=1) > top) > 0.95)
    low, high = table.loc["mean", ["low", "high"]]
    held = np.mean((low < simulated.mean(axis=1)) & (simulated.mean(axis=1) < high))
    says("enclose {}% of the simulated", lambda share: abs(held - share) < 0.04)
    live = lesson.figure("predictive_check")
    assert len(Seen(live)[0].line("truth")[0]) >= 6  # of 8 bands: "close"
    working = lesson["data"].X["working_day"] == 1
    assert np.mean(y[working] > lesson["predictions"]["high"][working]) < 0.025  # it should be 5%


def test_the_effects(lesson, says):
    effects = lesson["fit"].effects().set_index("change")
    says("about {} times as many members", effects.loc["1 instead of 0", "ratio"])
    assert 0.45 < effects.loc["light rain/snow instead of clear", "ratio"] < 0.56
    says("has about {} times the riders", effects["ratio"].iloc[-1])
    says("and {} means a fifth more", 1 + 1 / 5)
    ratios = np.exp(lesson["fit"].model.draws_["working_day"])
    says("ends of a {}% credible", ratios.between(*effects.iloc[0][["low", "high"]]).mean())


def test_the_predictions(lesson, says):
    simulated, rows = lesson["fit"].model.simulate(), lesson["predictions"]
    held = np.mean((rows["low"].to_numpy() <= simulated) & (simulated <= rows["high"].to_numpy()))
    says("now enclose {}% of the", lambda share: share <= held < share + 0.015)
    known, unseen = lesson["fit"].predict(lesson["new_rows"]).itertuples()
    assert unseen.high / unseen.low > known.high / known.low and "never seen" in unseen.note


def test_the_questions_and_exercises(lesson, says):
    ratio, chance = says("odds ratio of {} for default. An owner has a {}% chance", 2, 0.5)
    says("[right] About {}%.", expit(logit(chance) + np.log(ratio)))
    says("[right] Those of the slopes shrink a lot")
    model = lesson["fit"].model
    assert np.all(model.simulate(noise=False).var(axis=0) < model.simulate().var(axis=0) / 5)
    ends = lesson["ratio_for"](np.log(np.linspace(1, 2, 101)), 1)
    says("Return the {}% interval", ends[1] - ends[0])
