"""Simulated tables whose average effect is known. Each has y, t and the columns a, b and c."""

import numpy as np
import pandas as pd
from scipy.special import expit


def background(rng, rows=500):
    return pd.DataFrame(rng.normal(size=(rows, 3)), columns=["a", "b", "c"])


def curved_confounding(rng):
    """Both ends of `a` are treated more, and do better anyway. A line would see nothing."""
    table = background(rng).assign(a=rng.uniform(-2, 2, 500))
    t = rng.random(500) < expit(0.7 * table["a"] ** 2 - 1)
    return table.assign(t=t, y=rng.normal(2 * table["a"] ** 2 + table["b"] + t)), 1.0


def effect_that_differs(rng):
    """Those who would gain most are treated most, and their outcomes are noisier."""
    table = background(rng)
    t = rng.random(500) < expit(0.8 * table["a"] - 0.5)
    effect = 1 + 2 * table["a"] + table["a"] ** 2
    return table.assign(t=t, y=rng.normal(table["b"] + effect * t, np.exp(table["a"] / 2))), 2.0


def confounding_by_a_product(rng):
    table = background(rng)
    product = table["a"] * table["b"]
    t = rng.random(500) < expit(0.6 * product)
    return table.assign(t=t, y=rng.normal(2 * product + t)), 1.0


def yes_or_no(rng):
    def chance(a, t):
        return expit(a**2 / 2 - 1.2 + t * (1 + a / 2))

    table = background(rng).assign(a=rng.uniform(-2, 2, 500))
    t = rng.random(500) < expit(0.6 * table["a"] ** 2 - 0.8)
    everyone = np.linspace(-2, 2, 10_001)
    truth = np.mean(chance(everyone, 1) - chance(everyone, 0))
    return table.assign(t=t, y=rng.random(500) < chance(table["a"], t)), truth
