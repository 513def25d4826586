"""The same formula under the same priors gives Bambi's posterior."""

import numpy as np
import pytest

from benchmarks.engines import flat
from benchmarks.regression_peers import PROBLEMS, bambi_model
from tests.peers.comparing import assert_same_moments

# PyMC and its libraries warn about their own futures.
pytestmark = pytest.mark.filterwarnings("default")


@pytest.mark.parametrize(
    "name", ["varying slopes", "crossed groups", "binomial with groups", "gamma with a spline"]
)
def test_the_posterior_is_bambis(name):
    problem = PROBLEMS[name]()
    model, variables = bambi_model(problem)
    posterior = model.fit(inference_method="nutpie", draws=5000, chains=2, random_seed=0).posterior
    # Bambi sorts the groups as numbers, and `Regression` as text.
    for group in set(posterior.dims) & {"g__factor_dim", "h__factor_dim"}:
        posterior = posterior.isel({group: np.argsort(posterior[group].values.astype(str))})
    theirs = flat(*(posterior[variable] for variable in variables))
    assert theirs.shape[2] == np.shape(problem.trial.samples_.draws)[2]
    assert_same_moments(problem.trial.samples_.draws, theirs, precision=0.12)
