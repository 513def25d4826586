"""The penguins, and answers that use none of the lesson's code."""

import warnings

import numpy as np
import statsmodels.api as sm
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from helpers.datasets import penguins

NAME = "22_what_you_cannot_see"
TABLE = penguins()
BILLS = TABLE[["bill_length_mm", "bill_depth_mm"]].to_numpy()
SPECIES = TABLE["species"].factorize(sort=True)[0]
FLIPPER, DEPTH, MASS = (
    TABLE[["flipper_length_mm", "bill_depth_mm", "body_mass_g"]].to_numpy(float).T
)
SILLY = [(36, 16), (42, 14), (55, 20.5)]
BAD = [(36, 16), (40, 20), (50, 17)]


def scikit_em(centres, rounds):
    mixture = GaussianMixture(
        3,
        weights_init=np.ones(3) / 3,
        means_init=centres,
        precisions_init=[np.diag(9 / BILLS.var(axis=0))] * 3,
        reg_covar=0.001,
        init_params="random",
        max_iter=rounds,
        tol=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return mixture.fit(BILLS)


def slopes(flipper):
    """Of flipper and depth, from the complete rows."""
    design = sm.add_constant(np.column_stack([flipper, DEPTH]))
    return sm.OLS(MASS, design, missing="drop").fit().params[1:]


def flipper_given_the_rest(holed):
    """The Gaussian's conditional mean for every bird, and its sd, from the complete rows."""
    rows = np.column_stack([holed, DEPTH, MASS])
    complete = rows[~np.isnan(holed)]
    mean, covariance = complete.mean(axis=0), np.cov(complete.T, ddof=0)
    gain = np.linalg.solve(covariance[1:, 1:], covariance[1:, 0])
    variance = covariance[0, 0] - gain @ covariance[1:, 0]
    return mean[0] + (rows[:, 1:] - mean[1:]) @ gain, np.sqrt(variance)


def lose(values, share, by=None, seed=0):
    """A lottery, or with `by` the strongest tendency that the figure offers."""
    risk = np.random.default_rng(seed).normal(size=len(values))
    if by is not None:
        risk += 3 * np.asarray((by - np.mean(by)) / np.std(by))
    return np.where(risk > np.sort(risk)[-round(share * len(values)) - 1], np.nan, values)
