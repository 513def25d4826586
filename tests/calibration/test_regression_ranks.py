"""Simulation-based calibration: a truth drawn from the prior ranks uniformly among the draws."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers.models import Regression
from helpers.models.regression._priors import Priors
from helpers.models.regression.families import Ordinal
from tests.regression.reference import EVERY_FAMILY, OWN, Reference, prior

FITS = 80
TABLE = pd.DataFrame(
    {
        "x": np.linspace(-1.5, 1.5, 20)[np.random.default_rng(0).permutation(20)],
        "g": np.repeat(range(4), [1, 3, 6, 10]),
        "h": np.arange(20) % 3,
        "n": np.arange(20) % 6 + 1,
        "shift": np.linspace(-0.5, 0.5, 20),
    }
)
VARYING = {"no groups": [], "groups": ["1|g"], "slopes, crossed": ["1|g", "x|g", "1|h"]}
NORMALS = {"Intercept": (0.5, 0.7), "x": (0.2, 0.5)}
SCALES = {"nu": 5.0, "dispersion": 4.0, "shape": 20.0, "psi": 4.0}
# About 600 comparisons in all, so that a right sampler fails on about 2 seeds in 100.
LEAST_P_VALUE = 3e-5

pytestmark = pytest.mark.filterwarnings("ignore::helpers.inference.InferenceWarning")  # short runs


@pytest.fixture(autouse=True)
def levels_that_ignore_the_outcomes(monkeypatch):
    """A prior that is to be calibrated cannot depend on the data."""
    made = Ordinal.__init__
    monkeypatch.setattr(Ordinal, "__init__", lambda self, y: made(self, np.arange(1.0, 5)))


def distribution(family, varying, values):
    """Each of `values` is a number, or a column of draws."""
    score = values["Intercept"] + values["x"] * TABLE["x"].to_numpy() + TABLE["shift"].to_numpy()
    for name in varying:
        term, factor = name.split("|")
        offsets = np.hstack([values[f"{name}[{group}]"] for group in TABLE[factor]])
        score = score + offsets * (1 if term == "1" else TABLE[term].to_numpy())
    return Reference(family, score, {**values, "trials": TABLE["n"].to_numpy()})


def as_the_sampler_holds_them(draws):
    values = {name: column.to_numpy()[:, None] for name, column in draws.items()}
    if "nu" in values:
        values["nu"] = values["nu"] - 1
    if "psi" in values:
        values["psi"] = values["psi"] / (1 - values["psi"])
    if "threshold[2|3]" in values:
        low, middle, high = (values[f"threshold[{k}|{k + 1}]"] for k in (1, 2, 3))
        values |= {"Intercept": -middle, "gap[2]": middle - low, "gap[3]": high - middle}
    return values


def ranks_of_one_fit(family, varying, rng):
    """Between 0 and 1, of each parameter and of the log likelihood."""
    scales = {name: SCALES.get(name, 1.0) for name in OWN[family]}
    scales |= {f"{name}_sigma": 0.5 for name in varying}
    while True:  # to leave out a kind of data set, whatever made it, biases nothing
        truth = {name: rng.normal(*pair) for name, pair in NORMALS.items()}
        for name, scale in scales.items():
            truth[name] = prior(name, scale).rvs(random_state=rng) - (name == "nu")
        for name in varying:
            for group in TABLE[name[-1]].unique():
                truth[f"{name}[{group}]"] = rng.normal(0, truth[f"{name}_sigma"])
        y = distribution(family, varying, truth).sample(rng)
        if y.any() and (family != "gamma" or y.all()):
            break

    outcome = "p(y, n)" if family == "binomial" else "y"
    groups = "".join(f" + ({name})" if name[0] == "1" else f" + (0 + {name})" for name in varying)
    formula = f"{outcome} ~ x + offset(shift){groups}"
    model = Regression(family, rng, formula=formula, priors=NORMALS | scales, draws=50, chains=8)
    draws = as_the_sampler_holds_them(model.fit(TABLE.assign(y=y)).draws_[::4])
    below = {name: (draws[name] < value).sum() for name, value in truth.items()}
    fits = [
        distribution(family, varying, each).log_likelihood(y).sum(-1) for each in (draws, truth)
    ]
    below["log likelihood"] = (fits[0] < fits[1]).sum()
    return {name: (count + rng.random()) / (len(fits[0]) + 1) for name, count in below.items()}


def p_values(family, varying):
    """One test for a posterior that is shifted, and one for a posterior too wide or too narrow."""
    rng = np.random.default_rng(0)
    fits = [ranks_of_one_fit(family, varying, rng) for _ in range(FITS)]
    found = {}
    for name in fits[0]:
        ranks = np.array([fit[name] for fit in fits])
        found[name, "place"] = stats.kstest(ranks, "uniform").pvalue
        found[name, "width"] = stats.kstest(abs(2 * ranks - 1), "uniform").pvalue
    print(family, varying, "least p-value:", min(found.values()), min(found, key=found.get))
    return found


@pytest.mark.parametrize("terms", VARYING)
@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_the_ranks_are_uniform(family, terms):
    found = p_values(family, VARYING[terms])
    assert {key: p for key, p in found.items() if p < LEAST_P_VALUE} == {}


def test_a_dropped_jacobian_is_caught(monkeypatch):
    of_logs = Priors.of_logs
    monkeypatch.setattr(
        Priors, "of_logs", lambda self, logs: of_logs(self, logs) - logs.sum(axis=1)
    )
    assert p_values("negative_binomial", [])["dispersion", "place"] < LEAST_P_VALUE
