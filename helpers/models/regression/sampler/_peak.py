"""Find where to make the approximation: Newton's method on the effects and the scales in turn."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from helpers._checks import Array
from helpers.models.regression.sampler._approximation import Approximation
from helpers.models.regression.sampler._joint import Joint

MAX_ROUNDS = 40
MAX_NEWTON_STEPS = 50
MAX_HALVINGS = 50
NEAR_THE_PEAK = 0.1  # in standard deviations
NUDGE = 0.01
LEAST_CURVATURE = 0.1  # of a log, which makes its sd about 3 at most
LONGEST_STEP = 3.0  # of a log
STEP_FRACTIONS = 2.0 ** np.arange(-5, 3)


def best_effects(joint: Joint, effects: Array, logs: Array) -> Approximation:
    (value,), _ = joint.log_density(effects, logs)
    for _ in range(MAX_NEWTON_STEPS):
        approximation = Approximation(joint, effects, logs)
        given = approximation.given(logs, exactly=True)
        if np.linalg.norm(given.shift) < NEAR_THE_PEAK:
            break
        step = given.effects(0) - effects
        for fraction in 0.5 ** np.arange(MAX_HALVINGS):
            (higher,), _ = joint.log_density(effects + fraction * step, logs)
            if higher > value:
                break
        else:
            break
        effects = effects + fraction * step
        value = higher
    return approximation


def gradient_and_curvature(function: Callable[[Array], Array], point: Array) -> tuple[Array, Array]:
    """By differences. The curvature is made positive, so that a Newton step goes uphill."""
    dim = point.shape[1]
    pairs = list(combinations(range(dim), 2))
    single = np.eye(dim)
    moves = np.vstack([np.zeros(dim), single, -single, *(single[i] + single[j] for i, j in pairs)])
    here, *values = function(point + NUDGE * moves)
    up, down, both = np.split(np.array(values) - here, [dim, 2 * dim])
    hessian = np.diag(up + down)
    for (i, j), value in zip(pairs, both, strict=True):
        hessian[i, j] = hessian[j, i] = value - up[i] - up[j]
    sizes, axes = np.linalg.eigh(np.nan_to_num(hessian / NUDGE**2, posinf=0, neginf=0))
    gradient = np.nan_to_num((up - down) / (2 * NUDGE), posinf=0, neginf=0)
    return gradient, axes * np.abs(sizes).clip(min=LEAST_CURVATURE) @ axes.T


def at_the_peak(joint: Joint) -> tuple[Approximation, Array]:
    """The approximation there, and the curvature of the scales' log density."""
    logs = np.log([[prior.scale for prior in joint.priors.scales.values()]])
    approximation = best_effects(joint, np.zeros((1, joint.size)), logs)
    curvature = np.empty((0, 0))
    for _ in range(MAX_ROUNDS if logs.size else 0):
        gradient, curvature = gradient_and_curvature(approximation.of_scales, logs)
        step = np.linalg.solve(curvature, gradient)
        if step @ gradient < NEAR_THE_PEAK**2:
            break
        step *= min(1, LONGEST_STEP / np.abs(step).max())
        tried = logs + (STEP_FRACTIONS[:, None] * step).clip(-LONGEST_STEP, LONGEST_STEP)
        logs = tried[[approximation.of_scales(tried).argmax()]]
        approximation = best_effects(joint, approximation.given(logs).effects(0), logs)
    return approximation, curvature
