"""The lesson's answers by another route: statsmodels, with no sampler."""

from functools import cache

import numpy as np
import patsy
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit

from helpers.datasets import diamonds, smokers

PEOPLE, STONES = smokers(), diamonds()
BACKGROUND = "bs(age, df=4) + bs(weight_kg, df=4) + sex + years_smoked + exercise"
WHOLE = f"quit * cigarettes_a_day + {BACKGROUND}"
Z_90 = stats.norm.ppf(0.95)


@cache
def gain_on(terms):
    return smf.ols(f"gain_kg ~ {terms}", PEOPLE).fit()


@cache
def big_gain():
    return smf.logit(f"big ~ {WHOLE}", PEOPLE.assign(big=1 * (PEOPLE["gain_kg"] > 5))).fit(disp=0)


@cache
def log_price():
    return smf.ols("np.log(price) ~ np.log(carat) + cut + color + clarity", STONES).fit()


def average_effect(fit, table, name, before, after):
    """Its estimate and standard error, by the delta method, from least squares or a logit."""
    is_logit = hasattr(fit, "prsquared")
    averages, slopes = [], []
    for value in (before, after):
        X = _design(fit, table.assign(**{name: value}))
        means = expit(X @ fit.params) if is_logit else X @ fit.params
        averages.append(means.mean())
        slopes.append((means * (1 - means) if is_logit else np.ones(len(X))) @ X / len(X))
    slope = slopes[1] - slopes[0]
    return averages[1] - averages[0], np.sqrt(slope @ fit.cov_params() @ slope)


def _design(fit, rows):
    training = fit.model.data.frame
    terms = patsy.dmatrix(fit.model.formula.partition("~")[2], training).design_info
    return np.asarray(patsy.dmatrix(terms, rows))
