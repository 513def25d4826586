"""The lesson's models, by statsmodels."""

import warnings

import numpy as np
from statsmodels.api import OLS
from statsmodels.tsa.statespace.structural import UnobservedComponents

from helpers.datasets import co2

TABLE = co2()
Y = TABLE["co2_ppm"].to_numpy()
JANUARIES = range(240, len(Y), 12)


def design(count):
    t = np.arange(count)
    waves = [wave(np.pi * k * t / 6) for k in (1, 2, 3) for wave in (np.sin, np.cos)]
    return np.column_stack([np.vander(t / 100, 3), *waves])


def regression(past):
    return OLS(past, design(len(past))).fit()


def regression_forecast(past, horizon):
    """The mean, and the ends of a 90% interval that includes doubt about the weights."""
    future = regression(past).get_prediction(design(len(past) + horizon)[-horizon:])
    return future.predicted_mean, *future.conf_int(obs=True, alpha=0.1).T


def without_season(past):
    return past - design(len(past))[:, 3:] @ regression(past).params[3:]


def filtered(series, noise_sd, level_sd, slope_sd):
    """statsmodels starts from the lesson's prior after one month of wandering."""
    model = UnobservedComponents(series, "lltrend", loglikelihood_burn=0)
    move = np.array([[1, 1], [0, 1]])
    prior = move @ np.diag([100, 1]) @ move.T + np.diag([level_sd, slope_sd]) ** 2
    model.ssm.initialize_known(np.array([series[0], 0]), prior)
    model.ssm.tolerance = 0  # or it stops updating the variances once they settle
    return model.filter(np.square([noise_sd, level_sd, slope_sd]))


def fitted(past):
    """A local linear trend and three pairs of waves, by maximum likelihood."""
    model = UnobservedComponents(
        past,
        "lltrend",
        freq_seasonal=[{"period": 12, "harmonics": 3}],
        stochastic_freq_seasonal=[False],
    )
    with warnings.catch_warnings(action="ignore"):  # the slope's variance is near its bound
        return model.fit([0.03, 0.04, 1e-5], disp=False)
