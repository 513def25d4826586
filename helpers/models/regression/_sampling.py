"""Draw a regression's parameters from their prior or their posterior, and with them its blanks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from helpers._checks import Array
from helpers.models.regression._blanks import Completion
from helpers.models.regression._priors import Priors
from helpers.models.regression._terms import Design, Rows
from helpers.models.regression.families import Family
from helpers.models.regression.sampler import Draws, Joint, sample

MOST_COMPLETIONS = 16
DRAWS_PER_COMPLETION = 25  # at least, in each chain
WARM_UP_COMPLETIONS = 3
MARKER_STEPS = 8


@dataclass(frozen=True)
class Sampler:
    family: Family
    priors: Priors
    design: Design
    rows: Rows
    y: Array
    completion: Completion
    rng: np.random.Generator

    def _joint(self) -> Joint:
        matrix = self.design.matrix(self.completion.features, self.completion.blank)
        return Joint(self.family, self.priors, matrix, self.rows, self.y)

    def from_prior(self, draws: int, chains: int) -> list[Draws]:
        standard, positive = self.priors.sample(chains * draws, self.rng)
        logs = np.log(positive)
        offsets = self.rng.normal(0, self._joint().offset_precisions(logs) ** -0.5)
        by_chain = (
            each.reshape(chains, draws, each.shape[1])
            for each in (logs, np.hstack([standard, offsets]))
        )
        return [Draws(next(by_chain), next(by_chain), np.zeros((chains, draws), bool), 1.0)]

    def from_posterior(self, draws: int, chains: int) -> list[Draws]:
        """A stretch of the chains for each completed table. The blanks are redrawn in between."""
        if not self.completion.blank.any():
            return [sample(self._joint(), draws, chains, self.rng)]
        count = np.clip(draws // DRAWS_PER_COMPLETION, 1, MOST_COMPLETIONS)
        lengths = [len(part) for part in np.array_split(range(draws), count)]
        parts = []
        for length in [1] * WARM_UP_COMPLETIONS + lengths:
            joint = self._joint()
            parts.append(sample(joint, length, chains, self.rng))
            self._redraw_blanks(joint, parts[-1].effects[-1, -1], parts[-1].logs[-1, -1])
            for _ in range(self.completion.rounds - 1):
                joint = self._joint()
                between = sample(joint, 1, 1, self.rng)
                self._redraw_blanks(joint, between.effects[-1, -1], between.logs[-1, -1])
        return parts[WARM_UP_COMPLETIONS:]

    @np.errstate(all="ignore")
    def _redraw_blanks(self, joint: Joint, effects: Array, logs: Array) -> None:
        design = self.design
        completion = self.completion
        coefficients = self.priors.coefficients(effects[: joint.width])
        base = self.rows.offset + joint.Z @ effects[joint.width :]
        own = dict(zip(joint.own_names, np.exp(logs), strict=False))

        def log_likelihood(rows: Array, columns: list[int], candidates: Array) -> Array:
            matrix = design.matrix(completion.features[rows], completion.blank[rows])
            score = matrix @ coefficients + base[rows]
            changes = candidates - completion.features[rows][:, None, columns]
            scores = score[:, None] + changes @ coefficients[design.first :][columns]
            p = {**own, "trials": self.rows.trials[rows, None]}

            def shifted_by(shift: float) -> Array:
                return self.family.log_likelihood(self.y[rows, None], scores + shift, p)

            if columns[0] not in design.marked:
                return shifted_by(0)
            marker = completion.blank.shape[1] + design.marked.index(columns[0])
            step = scores.std(axis=1).mean() / np.sqrt(len(scores))
            shift = self._marker_shift(shifted_by, step)
            coefficients[design.first + marker] += shift
            coefficients[: design.first] += shift * design.means[marker]  # other rows stay put
            return shifted_by(shift)

        completion.redraw(self.rng, log_likelihood)

    def _marker_shift(self, log_likelihood: Callable[[float], Array], step: float) -> float:
        """Metropolis steps on a marker's coefficient, with its column's blanks marginalized.

        The coefficient and the drawn blanks can stand in for each other, so taking turns between
        them would barely move either. Its prior is taken to be flat over so short a distance.
        """
        shift = 0.0
        current = logsumexp(log_likelihood(shift), axis=1).sum()
        for jump in self.rng.normal(0, 2 * step, MARKER_STEPS):
            proposed = logsumexp(log_likelihood(shift + jump), axis=1).sum()
            if self.rng.standard_exponential() > current - proposed:
                shift += jump
                current = proposed
        return shift
