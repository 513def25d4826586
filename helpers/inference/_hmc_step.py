"""One step of Hamiltonian Monte Carlo, with every chain advanced in one array operation."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from helpers._checks import Array, whole_number
from helpers.inference._target import ValueAndGradient

DIVERGENT_ENERGY = 1000


class HMCState(NamedTuple):
    """Where the chains stand, a row for each. Start with `HMCState(x, *value_and_gradient(x))`."""

    position: Array
    log_density: Array
    gradient: Array

    def moved_to(self, proposal: "HMCState", accepted: Array) -> "HMCState":
        """The proposal for each chain that `accepted` it, and this state for the others."""
        return HMCState(
            np.where(accepted[:, None], proposal.position, self.position),
            np.where(accepted, proposal.log_density, self.log_density),
            np.where(accepted[:, None], proposal.gradient, self.gradient),
        )


class HMCInfo(NamedTuple):
    """What happened to each chain in one step."""

    accepted: Array
    energy_error: Array

    @property
    def acceptance_rate(self) -> float:
        """The chance of accepting the trajectory, averaged over the chains."""
        return mean_acceptance(self.energy_error)


def mean_acceptance(energy_errors: Array) -> float:
    """The average chance that trajectories with these errors are accepted."""
    return np.exp(-np.fmax(energy_errors, 0)).mean()


def hmc_step(
    value_and_gradient: ValueAndGradient,
    state: HMCState,
    factor: Array,
    step_size: Array | float,
    leaps: int,
    rng: np.random.Generator,
    *,
    kick: Array | float | None = None,
    decimals: int | None = None,
) -> tuple[HMCState, HMCInfo]:
    """Follow one leapfrog trajectory for each chain, and accept or reject its end.

    `factor` is a square root of the target's rough covariance, and sets the units of `step_size`,
    which is a number or has shape (chains, 1). A vector stands for a diagonal `factor`, in which a
    0 holds that coordinate still. Each leap lies between two kicks of size `kick`, by default half
    a step. Rounding each position to `decimals` keeps a processor's last digit from growing into
    different draws.

    Follows Neal (2011), "MCMC using Hamiltonian dynamics", Handbook of Markov Chain Monte Carlo.
    """
    leaps = whole_number("leaps", leaps, least=1)
    position, log_density, gradient = state
    if np.ndim(position) != 2:
        raise ValueError(f"The position needs shape (chains, dim), not {np.shape(position)}.")
    if np.shape(step_size) not in ((), (len(position), 1)):
        raise ValueError(
            f"step_size must be a number or have shape (chains, 1), not {np.shape(step_size)}."
        )
    if kick is None:
        kick = step_size / 2
    times: Callable[[Array, Array], Array] = np.matmul if np.ndim(factor) == 2 else np.multiply

    momentum = rng.standard_normal(position.shape)
    energy_before = _energy(momentum, log_density)
    momentum = momentum + kick * times(gradient, factor)
    for leap in range(1, leaps + 1):
        position = position + step_size * times(momentum, factor.T)
        if decimals is not None:
            position = position.round(decimals)
        log_density, gradient = value_and_gradient(position)
        momentum = momentum + (2 * kick if leap < leaps else kick) * times(gradient, factor)
    error = np.fmin(_energy(momentum, log_density) - energy_before, np.inf)  # NaN becomes inf
    accepted = rng.standard_exponential(len(error)) > error
    proposal = HMCState(position, log_density, gradient)
    return state.moved_to(proposal, accepted), HMCInfo(accepted, error)


def _energy(momentum: Array, log_density: Array) -> Array:
    return (momentum**2).sum(axis=1) / 2 - log_density
