"""Split Hamiltonian Monte Carlo on a regression's posterior.

Under a standard Gaussian a trajectory is a rotation. With a step of sin(angle) between two kicks of
tan(angle / 2), the leapfrog follows it exactly, so one leap can give a nearly independent draw.
Where one leap is seldom accepted, the effects take several shorter ones, and the scales move in
turn. After Shahbaba, Lan, Johnson and Neal (2014), "Split Hamiltonian Monte Carlo".
"""

import math
from dataclasses import dataclass

import numpy as np

from helpers._checks import Array
from helpers._progress import progress
from helpers.inference._hmc_step import DIVERGENT_ENERGY, HMCState, hmc_step, mean_acceptance
from helpers.inference._tuning import StepSize
from helpers.models.regression.sampler._coordinates import Coordinates
from helpers.models.regression.sampler._joint import Joint

TURN = 1.8  # just past a quarter orbit, to make up for the moves that are rejected
JITTER = (0.6, 1.3)  # unequal steps keep a trajectory from always orbiting back to its start
MOST_LEAPS = 48
TRIAL_DRAWS = 12
LEAST_JOINT_ACCEPTANCE = 0.8
FIRST_WINDOW = 24
FURTHER_WINDOWS = (30, 60, 90, 20)
LEAST_EASY_ANGLE = 0.4
LEAST_EASY_SCALE_ACCEPTANCE = 0.55
MOST_EASY_SPREAD = 1.5
EFFECTS_AIM, CAREFUL_EFFECTS_AIM, SCALES_AIM = 0.87, 0.93, 0.35
MOST_SCALE_MOVES = 3
WALK = 2.0


@dataclass(frozen=True)
class Draws:
    """`logs` and `effects` are (chain, draw, parameter), and `diverging` is (chain, draw)."""

    logs: Array
    effects: Array
    diverging: Array
    acceptance_rate: float


class Chains:
    def __init__(self, coordinates: Coordinates, count: int, rng: np.random.Generator) -> None:
        self.coordinates = coordinates
        self.rng = rng
        self.is_scale = np.arange(coordinates.size) < coordinates.scales
        self.effects_angle = StepSize(TURN / 2, EFFECTS_AIM)
        self.scales_angle = StepSize(TURN, SCALES_AIM)
        self.careful = False
        self.scale_errors: list[Array] = []
        points = rng.standard_normal((count, coordinates.size))
        (peak,), _ = coordinates.value_and_gradient(np.zeros((1, coordinates.size)))
        for _ in range(40):  # a chain that starts on a cliff could not leave it
            self.stand_at(points)
            stranded = ~(self.state.log_density > peak - 10 - 2 * coordinates.size)
            if not stranded.any():
                break
            points = np.where(stranded[:, None], -0.6 * points, points)

    def stand_at(self, points: Array) -> None:
        self.state = HMCState(points, *self.coordinates.value_and_gradient(points))
        self.parameters = self.coordinates.latest

    def _turn(self, which: Array, angle: Array | float, leaps: int) -> Array:
        return self._move(which, np.sin(angle), np.tan(angle / 2), leaps)

    def _move(self, which: Array, step: Array | float, kick: Array | float, leaps: int) -> Array:
        """Returns each chain's energy error."""
        target = self.coordinates.value_and_gradient
        self.state, info = hmc_step(target, self.state, which, step, leaps, self.rng, kick=kick)
        self.parameters = np.where(info.accepted[:, None], self.coordinates.latest, self.parameters)
        return info.energy_error

    def together(self) -> Array:
        return self._turn(np.ones(self.coordinates.size), TURN, leaps=1)

    def in_turn(self, learning: bool = False) -> Array:
        angle = min(self.effects_angle.value, TURN / 2)
        leaps = min(math.ceil(TURN / angle), MOST_LEAPS)
        angles = min(angle, TURN / leaps) * self.rng.uniform(*JITTER, (len(self.parameters), 1))
        errors = self._turn(~self.is_scale, angles, leaps)
        if learning:
            self.effects_angle.learn(mean_acceptance(errors))
            self.effects_angle.value = min(self.effects_angle.value, TURN / 2)
        # A move of the scales costs one leap, so a long trajectory can afford a few.
        moves = MOST_SCALE_MOVES if self.careful else min(leaps // 2, MOST_SCALE_MOVES)
        for _ in range(moves if self.coordinates.scales else 0):
            scale_errors = self._turn(self.is_scale, min(self.scales_angle.value, TURN), leaps=1)
            if learning:
                self.scale_errors.append(scale_errors)
                self.scales_angle.learn(mean_acceptance(scale_errors))
                self.scales_angle.value = min(self.scales_angle.value, TURN)
        if self.careful and self.coordinates.scales:
            # A turn pulls towards the centre, and can strand a chain in a tail. A walk cannot.
            self._move(self.is_scale, WALK / np.sqrt(self.coordinates.scales), kick=0, leaps=1)
        return errors

    def warm_up(self, length: int) -> Array:
        """Returns the heads of the points visited, less the first few."""
        self.scale_errors = [np.zeros(len(self.parameters))]
        heads = []
        for _ in range(length):
            self.in_turn(learning=True)
            heads.append(self.state.position[:, : self.coordinates.head])
        self.effects_angle.settle()
        if self.coordinates.scales:
            self.scales_angle.settle()
        return np.concatenate(heads[length // 4 :])

    def is_easy(self, heads: Array) -> bool:
        return bool(
            self.effects_angle.value > LEAST_EASY_ANGLE
            and mean_acceptance(np.array(self.scale_errors)) > LEAST_EASY_SCALE_ACCEPTANCE
            and np.abs(heads[:, : self.coordinates.scales].mean(axis=0)).max(initial=0) < 1
            and heads.std(axis=0).max(initial=0) < MOST_EASY_SPREAD
        )

    def run(self, draws: int, together: bool) -> Draws:
        chains = len(self.parameters)
        kept = np.empty((chains, draws, self.coordinates.size))
        errors = np.empty((chains, draws))
        with progress("HMC", draws) as bar:
            for i in range(draws):
                errors[:, i] = self.together() if together else self.in_turn()
                kept[:, i] = self.parameters
                bar.update()
        logs, effects = np.split(kept, [self.coordinates.scales], axis=2)
        return Draws(logs, effects, errors > DIVERGENT_ENERGY, mean_acceptance(errors))


@np.errstate(all="ignore")
def sample(joint: Joint, draws: int, count: int, rng: np.random.Generator) -> Draws:
    """Each way of moving is tried only if the cheaper one before it does badly."""
    chains = Chains(Coordinates(joint), count, rng)
    for _ in range(3):
        chains.in_turn()
    if chains.run(TRIAL_DRAWS, together=True).acceptance_rate > LEAST_JOINT_ACCEPTANCE:
        kept = chains.run(draws, together=True)
        if not kept.diverging.any():
            return kept
    if chains.is_easy(chains.warm_up(FIRST_WINDOW)):
        kept = chains.run(draws, together=False)
        if not kept.diverging.any():
            return kept

    chains.careful = True
    chains.effects_angle.aim = CAREFUL_EFFECTS_AIM
    *shaping, last = FURTHER_WINDOWS
    for length in shaping:
        heads = chains.warm_up(length)
        chains.stand_at(chains.coordinates.reshape(heads, chains.state.position))
    chains.warm_up(last)
    return chains.run(draws, together=False)
