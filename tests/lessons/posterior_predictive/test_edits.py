"""Change the lesson's code as a reader might, and the figures follow."""

import pytest
from scipy import stats

from tests.lessons.posterior_predictive import answers
from tests.support.prose import reads
from tests.support.seeing import Seen


def test_averaging_the_draws_first_makes_another_plug_in(edited):
    edits = {"biases[:, None])": "biases.mean(keepdims=True)[:, None])"}
    live = edited(edits, "future_flips").figure("future_flips")
    bars = Seen(live)[0].line("posterior")[1][1:-1:2]
    assert bars / bars.sum() == pytest.approx(stats.binom.pmf(range(11), 10, 2 / 3), abs=1e-3)


def test_another_coin(edited):
    lesson = edited({"rng.beta(8, 4,": "rng.beta(2, 9,"}, "many_futures")
    heads, averaged = Seen(lesson.figure("many_futures"))[0].line("posterior")
    assert averaged == pytest.approx(stats.betabinom.pmf(heads, 100, 2, 9), abs=0.002)


def test_masses_in_pounds(edited):
    edits = {"to_numpy() / 1000": "to_numpy() / 454", "sigma = 0.4": "sigma = 0.9"}
    lesson = edited(edits, "regression_bands")
    live = lesson.figure("regression_bands").set(count=342)
    panel = Seen(live)[0]
    assert panel.in_view(*panel.line("truth")).sum() == 342
    reads(live.caption, "next bird to ±{} kg", 1.96 * 0.9)


def map_after(edited, edits):
    live = edited(edits, "refitted_posterior").figure("refitted_posterior")
    return Seen(live.set(method="every draw", scale=5, per_species=2))[0]


def test_forecasts_that_allow_for_mislabelled_birds(edited):
    panel = map_after(edited, {"return softmax(": "return 0.1 + 0.7 * softmax("})
    forecasts = 0.1 + 0.7 * answers.by_weighing_the_prior(answers.first(2), 5, answers.PLACES)
    assert answers.map_error(panel, forecasts.mean(axis=0)) < 0.06


def test_a_single_voter_under_a_narrower_prior(edited):
    edits = {"many_chains(log_joint, peak)": "peak.mean", "prior_scale=s": "prior_scale=s / 5"}
    plug_in = answers.by_map(answers.first(2), 1, answers.PLACES)
    assert answers.map_error(map_after(edited, edits), plug_in) < 0.02
