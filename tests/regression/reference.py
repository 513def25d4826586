"""The regression's model, written with SciPy alone."""

import numpy as np
from scipy import special, stats

EXTRAS = {
    "normal": {"sigma": 0.8},
    "student": {"sigma": 0.8, "nu": 4.0},
    "poisson": {},
    "negative_binomial": {"dispersion": 3.0},
    "bernoulli": {},
}
COUNTS = ["poisson", "negative_binomial"]
OWN = EXTRAS | {
    "lognormal": {"sigma": 0.8},
    "gamma": {"shape": 3.0},
    "hurdle_gamma": {"shape": 3.0, "psi": 4.0},
    "binomial": {},
    "ordinal": {"gap[2]": 1.0, "gap[3]": 1.5},
}
EVERY_FAMILY = list(OWN)


def outcome(family, score, sigma=None, nu=None, dispersion=None):
    if family == "normal":
        return stats.norm(score, sigma)
    if family == "student":
        return stats.t(nu, score, sigma)
    if family == "poisson":
        return stats.poisson(np.exp(score))
    if family == "negative_binomial":
        return stats.nbinom(dispersion, dispersion / (dispersion + np.exp(score)))
    return stats.bernoulli(special.expit(score))


def log_likelihood(family, y, score, **extras):
    distribution = outcome(family, score, **extras)
    return distribution.logpdf(y) if "sigma" in extras else distribution.logpmf(y)


class Reference:
    """Any family, with parameters as the sampler holds them. An ordinal has levels 1 to 4.

    Its middle threshold is at 0: the one with nearest half of `y` below it, or else the second.
    """

    def __init__(self, family, score, p, y=None):
        self.family, self.score, self.p = family, score, p
        if family == "ordinal":
            middle = 1 if y is None else np.abs([np.mean(y <= k) - 0.5 for k in (1, 2, 3)]).argmin()
            ends = [0, p["gap[2]"], p["gap[2]"] + p["gap[3]"]]
            self.thresholds = [end - ends[middle] for end in ends]
        elif family in EXTRAS:
            extras = {name: p[name] + (name == "nu") for name in EXTRAS[family]}
            self.scipy = outcome(family, score, **extras)
        elif family == "binomial":
            self.scipy = stats.binom(p["trials"], special.expit(score))
        elif family == "lognormal":
            self.scipy = stats.lognorm(p["sigma"], scale=np.exp(score))
        else:
            self.scipy = stats.gamma(p["shape"], scale=np.exp(score) / p["shape"])

    def sample(self, rng):
        if self.family == "ordinal":
            latent = stats.logistic(self.score).rvs(random_state=rng)
            return 1.0 + sum(latent > threshold for threshold in self.thresholds)
        y = self.scipy.rvs(random_state=rng).astype(float)
        if self.family == "hurdle_gamma":
            y *= rng.random(y.shape) < self.p["psi"] / (1 + self.p["psi"])
        return y

    def log_likelihood(self, y):
        if self.family == "ordinal":
            below = [0, *(stats.logistic.cdf(end, self.score) for end in self.thresholds), 1]
            return np.log(sum((y == k) * (below[k] - below[k - 1]) for k in range(1, 5)))
        each = self.scipy.logpdf(y) if hasattr(self.scipy.dist, "pdf") else self.scipy.logpmf(y)
        if self.family != "hurdle_gamma":
            return each
        chance = self.p["psi"] / (1 + self.p["psi"])
        return np.where(y > 0, np.log(chance) + each, np.log(1 - chance))


def prior(name, scale):
    """Of a positive parameter, as docs/regression.md gives it."""
    if name == "psi":  # the odds of a uniform chance
        return stats.betaprime(1, 1, scale=scale)
    if name == "nu":
        return stats.lognorm(1, loc=1, scale=scale)
    return (
        stats.lognorm(2, scale=scale)
        if name in ("dispersion", "shape")
        else stats.expon(scale=scale)
    )


def simulated(family, rows=200, offsets=(0,), seed=0):
    """X, y and groups, with an intercept of 1 and slopes of 0.5 and -0.3."""
    rng = np.random.default_rng(seed)
    X, groups = rng.normal(size=(rows, 2)), np.arange(rows) % len(offsets)
    score = 1 + X @ [0.5, -0.3] + np.array(offsets)[groups]
    return X, outcome(family, score, **EXTRAS[family]).rvs(random_state=rng), groups


def assert_trustworthy(model):
    assert model.samples_.r_hat.max() <= 1.01
    assert model.samples_.problems == ()


def assert_moments(draws, mean, sd, within=0.1):
    """In posterior sds. A tenth is five Monte Carlo errors of a mean of 2,500 effective draws."""
    draws = np.asarray(draws)
    np.testing.assert_allclose((draws.mean(axis=0) - mean) / sd, 0, atol=within)
    np.testing.assert_allclose(draws.std(axis=0) / sd, 1, atol=within)


def grid_moments(log_density, values):
    weights = special.softmax(log_density)
    mean = (weights * values).sum()
    return mean, np.sqrt((weights * (values - mean) ** 2).sum())


def assert_quartiles(draws, distribution):
    """For heavy tails, where an sd is noisy. 0.04 is four errors of 2,500 effective draws."""
    shares = distribution.cdf(np.quantile(draws, [0.25, 0.5, 0.75]))
    np.testing.assert_allclose(shares, [0.25, 0.5, 0.75], atol=0.04)
