"""The samplers' diagnostics, against ArviZ's own."""

import numpy as np
import pytest
from arviz_stats.base import array_stats

from helpers.inference._diagnostics import Run, assessed


@pytest.mark.parametrize(("chains", "length"), [(2, 9), (4, 101), (16, 400)])
def test_ranking_once_gives_arvizs_own_numbers(chains, length):
    noise = np.random.default_rng(0).standard_normal((chains, length))
    unequal_spreads = noise * np.arange(1, chains + 1)[:, None]
    draws = np.stack([noise, noise.round(), noise.cumsum(axis=1), unequal_spreads], axis=-1)
    samples = assessed(Run(draws, 1, np.zeros((chains, length), bool), "made up"))
    axes = {"chain_axis": 0, "draw_axis": 1}
    np.testing.assert_allclose(samples.r_hat, array_stats.rhat(draws, **axes), 1e-12)
    np.testing.assert_allclose(samples.effective_draws, array_stats.ess(draws, **axes), 1e-10)
