"""The families and the sampler's density, against SciPy and finite differences."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers.models import Regression
from helpers.models.regression.families import FAMILIES
from helpers.models.regression.sampler import _approximation, _joint
from helpers.models.regression.sampler._coordinates import Coordinates
from tests.peers.comparing import assert_same_moments
from tests.regression.reference import EVERY_FAMILY, OWN, Reference, prior

GROUPINGS = {
    "no groups": "",
    "groups": "+ (1 | g)",
    "slopes, crossed": "+ (a + b | g) + (a | h)",
}
every_family = pytest.mark.parametrize("family", EVERY_FAMILY)


def derivatives(function, point, step=1e-5):
    steps = step * np.eye(len(point))
    return (function(point + steps) - function(point - steps)) / (2 * step)


def test_every_family_is_tested():
    assert set(EVERY_FAMILY) == set(FAMILIES)


@every_family
def test_each_rows_log_likelihood_is_scipys(family):
    score, p = np.linspace(-3, 3, 200), {"trials": np.full(200, 7), **OWN[family]}
    y = Reference(family, score, p).sample(np.random.default_rng(0))
    ours = FAMILIES[family](y).log_likelihood(y, score, p)
    np.testing.assert_allclose(ours, Reference(family, score, p, y).log_likelihood(y))


@every_family
def test_new_outcomes_follow_scipys_distribution(family):
    rng = np.random.default_rng(0)
    score, p = np.full(50_000, 0.2), {"trials": 1 if family == "bernoulli" else 7, **OWN[family]}
    y = Reference(family, score, p).sample(rng)
    expected = Reference(family, score, p, y).sample(rng)
    ours = FAMILIES[family](y)
    assert stats.ks_2samp(ours.sample(rng, score, p), expected).pvalue > 0.001
    error = expected.std() / np.sqrt(len(y))
    assert ours.mean(score[:1], p) == pytest.approx(expected.mean(), abs=4 * error)


def joint_of(family, groupings, rows=40):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["a", "b"])
    table = table.assign(g=np.arange(rows) % 5, h=np.arange(rows) % 3, n=7)
    p = {"trials": 7, **OWN[family]}
    table["y"] = Reference(family, table["a"].to_numpy() / 2, p).sample(rng)
    outcome = "p(y, n)" if family == "binomial" else "y"
    model = Regression(family, formula=f"{outcome} ~ a + b {groupings}", priors={"b": (0.1, 2)})
    model._read(table, None, None, None)
    return model._sampler(rng)._joint(), table


def some_points(coordinates):
    return np.random.default_rng(1).normal(0, 0.8, (4, coordinates.size))


@every_family
def test_blocks_of_rows_add_up_to_the_whole(family, monkeypatch):
    coordinates = Coordinates(joint_of(family, GROUPINGS["groups"], rows=200)[0])
    points = some_points(coordinates)
    whole = coordinates.value_and_gradient(points)
    monkeypatch.setattr(_joint, "SCORES_AT_ONCE", 1)
    for in_blocks, expected in zip(coordinates.value_and_gradient(points), whole, strict=True):
        np.testing.assert_allclose(in_blocks, expected)


@every_family
@pytest.mark.parametrize("groupings", GROUPINGS)
def test_the_density_is_prior_times_likelihood_times_jacobian(family, groupings):
    joint, table = joint_of(family, GROUPINGS[groupings])
    coordinates = Coordinates(joint)
    points = some_points(coordinates)
    points = coordinates.reshape(
        np.random.default_rng(2).normal(size=(40, coordinates.head)), points
    )
    priors, scales = joint.priors, coordinates.scales
    design = np.c_[np.ones(len(table)), table[["a", "b"]] - table[["a", "b"]].mean()]

    def natural(points):
        coordinates.value_and_gradient(points)
        logs, effects = np.split(coordinates.latest, [scales], axis=1)
        return np.hstack([np.exp(logs), effects])

    def expected(point):
        positive, standard, offsets = np.split(natural(point[None])[0], [scales, scales + 3])
        p = dict(zip(priors.scales, positive, strict=True))
        total = stats.t(4).logpdf(standard[:2]).sum() + stats.norm.logpdf(standard[2])
        score = design @ priors.coefficients(standard)
        for name, value in p.items():
            total += prior(name, priors.scales[name].scale).logpdf(value + (name == "nu"))
            if name.endswith("_sigma"):
                term, factor = name.removesuffix("_sigma").split("|")
                own, offsets = np.split(offsets, [table[factor].nunique()])
                total += stats.norm.logpdf(own, 0, value).sum()
                score += own[table[factor]] * (1 if term == "1" else table[term].to_numpy())
        y = table["y"].to_numpy()
        total += Reference(family, score, {"trials": 7, **p}, y).log_likelihood(y).sum()
        return total + np.linalg.slogdet(derivatives(natural, point, 1e-6))[1]

    values, gradients = coordinates.value_and_gradient(points)
    assert np.ptp(values - [expected(point) for point in points]) < 1e-5
    by_differences = [
        derivatives(lambda p: coordinates.value_and_gradient(p)[0], p) for p in points
    ]
    np.testing.assert_allclose(
        gradients[:, scales:], np.array(by_differences)[:, scales:], 1e-5, 1e-5
    )


@pytest.mark.parametrize("groupings", GROUPINGS)
def test_the_factor_is_that_of_the_whole_precision(groupings):
    joint, _ = joint_of("normal", GROUPINGS[groupings])
    approximation = Coordinates(joint).approximation
    logs = approximation.logs + np.linspace(-1, 1, approximation.logs.size)
    A = np.hstack([joint.X, joint.Z.toarray()])
    of_prior = joint.priors.precisions(approximation.effects[0, :3])
    precision = A.T @ A * np.exp(-2 * logs[0, 0])
    precision += np.diag(np.r_[of_prior, joint.offset_precisions(logs)[0]])
    factor = approximation.given(logs.repeat(joint.size, axis=0)).factor
    covariance = factor.solve_transposed(factor.solve(np.eye(joint.size)))
    np.testing.assert_allclose(covariance @ precision, np.eye(joint.size), atol=1e-6)


def test_the_short_cut_for_wide_tables_gives_the_same_posterior(monkeypatch):
    _, table = joint_of("poisson", "", rows=200)
    table["y"] = np.random.default_rng(0).poisson(np.exp((1 + table["a"]) * table["g"] / 3))
    model = Regression("poisson", formula="y ~ a + b + (a | g)")
    exact = model.fit(table).samples_.draws
    monkeypatch.setattr(_approximation, "WIDEST_TO_FACTOR", 0)
    assert_same_moments(model.fit(table).samples_.draws, exact, precision=0.1)
