"""Whole runs of Hamiltonian Monte Carlo: the warm-up, and the draws."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from helpers._checks import Array, Seed, generator
from helpers._progress import progress
from helpers.inference._diagnostics import InferenceWarning, Run, Samples, diagnosed
from helpers.inference._gaussian import Gaussian
from helpers.inference._gradient_check import gradient_fault
from helpers.inference._hmc_step import DIVERGENT_ENERGY, HMCState, hmc_step, mean_acceptance
from helpers.inference._starting import first_guesses, scatter_chains
from helpers.inference._target import ValueAndGradient, guard_gradient, values_of
from helpers.inference._tuning import StepSize, checked_run_length, reshaped

FIRST_WINDOW = 50
FIRST_DRAWS_IGNORED = 10  # the chains are still leaving their starts
TRAVEL_TIME = 1.9  # just past a quarter orbit of a unit Gaussian, where the start is forgotten
ACCEPTANCE_AIM = 0.8
GAUSSIAN_STEP_IN_ONE_DIM = 1.3  # about what a perfectly rescaled Gaussian allows
STEP_JITTER = (0.6, 1.3)  # unequal steps keep a trajectory from always orbiting back to its start
MIN_LEAPS = 2
MAX_LEAPS = 48

# The first guess is kept if the step and the spread both come out near a Gaussian's.
MIN_SHARE_OF_GAUSSIAN_STEP = 0.6
MAX_LOG_SPREAD_ERROR = 0.4

# Otherwise the warm-up goes on, more carefully.
FURTHER_WINDOWS = (75, 150, 300, 75)
CAREFUL_ACCEPTANCE_AIM = 0.93
CAREFUL_TRAVEL_TIME = 1.2 * TRAVEL_TIME
DRAWS_PER_INDEPENDENT_DRAW = 2


def run_hmc(
    value_and_gradient: ValueAndGradient,
    guesses: list[Gaussian],
    draws: int,
    chains: int,
    rng: np.random.Generator,
) -> Run:
    """Warm up from the guesses, and sample."""
    factor = guesses[0].factor
    dim = len(factor)
    position = scatter_chains(values_of(value_and_gradient), guesses, chains, rng)
    state = HMCState(position, *value_and_gradient(position))
    gaussian_step = GAUSSIAN_STEP_IN_ONE_DIM * dim**-0.25
    step = StepSize(gaussian_step, aim=ACCEPTANCE_AIM)
    travel_time = TRAVEL_TIME

    def run(length: int, learning: bool) -> tuple[Array, Array]:
        nonlocal state
        visited = np.empty((chains, length, dim))
        errors = np.empty((length, chains))
        jitter = rng.uniform(*STEP_JITTER, (length, chains, 1))
        for i in range(length):
            leaps = min(max(math.ceil(travel_time / step.value), MIN_LEAPS), MAX_LEAPS)
            sizes = jitter[i] * (step.value if learning else min(step.value, travel_time / leaps))
            state, info = hmc_step(value_and_gradient, state, factor, sizes, leaps, rng)
            errors[i] = info.energy_error
            visited[:, i] = state.position
            if learning:
                step.learn(info.acceptance_rate)
            bar.update()
        return visited, errors

    def sample() -> Run:
        visited, errors = run(draws, learning=False)
        return Run(visited, mean_acceptance(errors), errors.T > DIVERGENT_ENERGY, "HMC")

    with progress("HMC", FIRST_WINDOW + draws) as bar, np.errstate(all="ignore"):
        visited, _ = run(FIRST_WINDOW, learning=True)
        points = visited[:, FIRST_DRAWS_IGNORED:].reshape(-1, dim)
        spread = np.linalg.solve(factor, points.T).std(axis=1)
        long_steps = step.settle() > MIN_SHARE_OF_GAUSSIAN_STEP * gaussian_step
        if long_steps and np.abs(np.log(spread)).max() < MAX_LOG_SPREAD_ERROR:
            kept = sample()
            if not kept.diverging.any():
                return kept

        # Far from Gaussian: learn the shape, take smaller steps and travel further into the tails.
        step.aim = CAREFUL_ACCEPTANCE_AIM
        travel_time = CAREFUL_TRAVEL_TIME
        bar.total = bar.n + sum(FURTHER_WINDOWS) + draws
        for length in FURTHER_WINDOWS:
            recent = visited[:, visited.shape[1] // 4 :]
            worth = recent[..., 0].size / DRAWS_PER_INDEPENDENT_DRAW
            factor = reshaped(factor, recent, worth)
            visited, _ = run(length, learning=True)
            step.settle()
        return sample()


def hmc(
    value_and_gradient: ValueAndGradient,
    start: ArrayLike,
    draws: int = 1000,
    chains: int = 4,
    seed: Seed = 0,
) -> Samples:
    """Draw from a density by following its gradient, tuning in a discarded warm-up.

    Warns with `InferenceWarning` when the draws should not be trusted.

    Follows Neal (2011), "MCMC using Hamiltonian dynamics", Handbook of Markov Chain Monte Carlo.
    """
    value_and_gradient, origin = guard_gradient(value_and_gradient, start)
    draws, chains = checked_run_length(draws, chains, origin.size)
    if fault := gradient_fault(value_and_gradient, origin):
        # Only a warning: accepting or rejecting by the values keeps such chains valid, if slow.
        warnings.warn(fault, InferenceWarning, stacklevel=2)
    rng = generator(seed)
    guesses = first_guesses(value_and_gradient, origin, rng)
    return diagnosed(run_hmc(value_and_gradient, guesses, draws, chains, rng))
