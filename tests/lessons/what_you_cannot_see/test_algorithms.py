"""The written-out algorithms, each held to something that shares no code with it."""

import itertools

import numpy as np
import pytest
from scipy import special, stats

from tests.lessons.what_you_cannot_see.independent import (
    BAD,
    BILLS,
    FLIPPER,
    MASS,
    SILLY,
    flipper_given_the_rest,
    lose,
    scikit_em,
)


@pytest.mark.parametrize("centres", [SILLY, BAD])
def test_em_is_scikit_learns_step_for_step(lesson, centres):
    model = lesson["first_guess"](np.array(centres))
    heights = []
    for rounds in range(1, 13):
        model = lesson["m_step"](BILLS, lesson["e_step"](BILLS, model))
        theirs = scikit_em(centres, rounds)
        for ours, name in zip(model, ["weights_", "means_", "covariances_"], strict=True):
            assert np.array(ours) == pytest.approx(getattr(theirs, name))
        assert lesson["e_step"](BILLS, model) == pytest.approx(theirs.predict_proba(BILLS))
        heights.append(np.log(lesson["joint"](BILLS, *model).sum(axis=1)).sum())
    assert (np.diff(heights) > 0).all()


def test_the_draws_follow_the_conditional_gaussian(lesson):
    holed = lose(FLIPPER, 0.3, by=MASS)
    blank, rng, count = np.isnan(holed), np.random.default_rng(0), 2000
    draws = np.array([lesson["draw_the_blanks"](holed, rng) for _ in range(count)])
    assert (draws[:, ~blank] == FLIPPER[~blank]).all()
    mean, sd = flipper_given_the_rest(holed)
    misses = (draws - mean)[:, blank] / sd
    assert np.abs(misses.mean(axis=0)).max() < 5 / np.sqrt(count)
    assert misses.std() == pytest.approx(1, abs=0.03)  # doubt about the line adds a little
    # That doubt is shared by a table's blanks, so their average varies more than noise alone would.
    assert misses.mean(axis=1).var() > 2 / blank.sum()


def log_evidence(bills):
    """Of one group under the lesson's normal-inverse-Wishart prior, as a chain of Student's t."""
    mean, weight, freedom = BILLS.mean(axis=0), 0.1, 4
    scatter, total = np.diag(BILLS.var(axis=0) / 9), 0.0
    for bill in bills:
        shape = scatter * (weight + 1) / (weight * (freedom - 1))
        total += stats.multivariate_t.logpdf(bill, mean, shape, df=freedom - 1)
        scatter = scatter + weight / (weight + 1) * np.outer(bill - mean, bill - mean)
        mean = (weight * mean + bill) / (weight + 1)
        weight, freedom = weight + 1, freedom + 1
    return total


@pytest.mark.slow
def test_gibbs_agrees_with_a_sum_over_every_labelling(lesson):
    bills = np.array([[41, 18], [42.5, 18.3], [44, 17.2], [45, 16.4], [46.5, 17.5], [46, 15.8]])
    labellings = np.array(list(itertools.product([0, 1], repeat=len(bills))))
    logs = [
        sum(log_evidence(bills[z == k]) + special.gammaln(1 + (z == k).sum()) for k in (0, 1))
        for z in labellings
    ]
    exact = np.tensordot(special.softmax(logs), labellings[:, :, None] == labellings[:, None], 1)
    assert exact.min() < 0.6, "the case must leave real doubt"

    start = lesson["first_guess"](bills[[0, -1]])
    visited = lesson["gibbs"](bills, start, 12_000, np.random.default_rng(0))
    chances = np.array([lesson["e_step"](bills, model) for model in visited])
    batches = (chances @ chances.transpose(0, 2, 1)).reshape(30, -1, 6, 6).mean(axis=1)
    pairs = np.triu_indices(6, 1)
    errors = stats.sem(batches)[pairs]
    assert errors.max() < 0.02
    assert (np.abs(batches.mean(axis=0) - exact)[pairs] < 4 * errors).all()


def test_an_oval_is_drawn_from_its_conjugate_posterior(lesson):
    bills, rng = BILLS[:12], np.random.default_rng(0)
    draws = [lesson["draw_oval"](bills, rng) for _ in range(1500)]
    gap = bills.mean(axis=0) - BILLS.mean(axis=0)
    scatter = (
        np.diag(BILLS.var(axis=0) / 9) + 11 * np.cov(bills.T) + 1.2 / 12.1 * np.outer(gap, gap)
    )
    expected = [BILLS.mean(axis=0) + 12 / 12.1 * gap, scatter / (12 + 4 - 3)]
    for drawn, exact in zip(zip(*draws, strict=True), expected, strict=True):
        assert (np.abs(np.mean(drawn, axis=0) - exact) < 4 * stats.sem(drawn)).all()
