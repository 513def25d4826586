"""The Gaussian that the effects nearly follow, given the scales.

With A = [X, Z] and the rows' weights W, the effects have precision Q = Aᵀ W A + the prior's, and
their centre is one Newton step from the peak. The sampler moves z = Lᵀ (effects - centre), where
L Lᵀ = Q. That is centred for a large group and non-centred for a small one, so neither end of the
funnel appears.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from helpers._checks import Array
from helpers.models.regression.sampler._cholesky import (
    BlockFactor,
    DenseFactor,
    DiagonalFactor,
    Factor,
    inverse_factors,
)
from helpers.models.regression.sampler._joint import Joint

NUDGE = 1e-3  # of a log, to see how the weights and the gradient follow it
RIDGE = 1e-12  # keeps a precision positive when rounding eats a difference of large numbers
WIDEST_TO_FACTOR = 20  # with more coefficients, a factor for each draw would rule the time


@dataclass(frozen=True)
class Conditional:
    """effects = peak + L⁻ᵀ (shift + z), for each chain's scales."""

    peak: Array
    factor: Factor
    shift: Array

    def effects(self, z: Array | float) -> Array:
        return self.peak + self.factor.solve_transposed(self.shift + z)


class Approximation:
    """Made at these `effects` and `logs`, each a single row."""

    def __init__(self, joint: Joint, effects: Array, logs: Array) -> None:
        self.joint = joint
        self.effects = effects
        self.logs = logs
        own = len(joint.own_names)
        nudged = logs + NUDGE * np.eye(1 + own, logs.shape[1], k=-1)
        score = joint.scores(effects).repeat(1 + own, axis=0)
        weights = joint.family.weights(joint.y, score, joint.parameters(nudged))
        gradients = joint.by_effects(joint.log_likelihood(score, nudged)[1])
        # All weights are taken to go as one power of each of the family's parameters: -2 for sigma.
        totals = weights.sum(axis=1, keepdims=True) + np.finfo(float).tiny
        self._powers = np.log(totals[1:] / totals[0]) / NUDGE
        self._gradient = gradients[0]
        self._gradient_slopes = (gradients[1:] * totals[0] / totals[1:] - gradients[0]) / NUDGE
        self._prior = joint.priors.precisions(effects[0, : joint.width])
        self._split(weights[0])

    def _split(self, weights: Array) -> None:
        """Aᵀ W A, as the largest grouping's blocks, the rest, and the cross terms between them."""
        joint = self.joint
        weighted = joint.X.T * weights
        columns = joint.by_effects(weighted).T
        terms = joint.terms_of_largest
        groups = joint.groups_of_term[-1] if terms else 0
        self._others = joint.size - terms * groups
        if terms:
            of_offsets = joint.Z.T @ joint.Z.multiply(weights[:, None]).tocsr()
            first = self._others - joint.width
            self._blocks = np.empty((terms, terms, 1, groups))
            for i, j in np.ndindex(terms, terms):
                start = first + min(i, j) * groups
                self._blocks[i, j] = of_offsets.diagonal(abs(i - j) * groups)[start:][:groups]
            self._blocks[range(terms), range(terms)] *= 1 + RIDGE
            if first:
                above = columns[joint.width : self._others].T
                columns = np.hstack([columns, np.vstack([above, of_offsets[:, :first].toarray()])])
        self._rest = columns[: self._others] * (1 + RIDGE * np.eye(self._others))
        self._cross = columns[self._others :]

    def _parts(self, logs: Array) -> tuple[Array, Array, Array]:
        """How sharp the rows are, the prior's precisions, and the gradient at the peak."""
        change = (logs - self.logs)[:, : len(self._powers)]
        sharpness = np.exp(change @ self._powers)
        prior = np.empty((len(logs), self.joint.size))
        prior[:, : self.joint.width] = self._prior
        prior[:, self.joint.width :] = self.joint.offset_precisions(logs)
        from_rows = sharpness * (self._gradient + change @ self._gradient_slopes)
        return sharpness, prior, from_rows - prior * self.effects

    def _block_inverses(self, sharpness: Array, prior: Array) -> Array:
        blocks = sharpness * self._blocks
        by_term = prior[:, self._others :].reshape(len(prior), len(blocks), -1)
        for term in range(len(blocks)):
            blocks[term, term] += by_term[:, term]
        return inverse_factors(blocks)

    def _explained(self, inverses: Array, sharpness: Array, cross: Array) -> Array:
        """Eᵀ, with shape (chain, other effect, term × group)."""
        terms, _, chains, groups = inverses.shape
        by_term = cross.T.reshape(-1, terms, groups)
        product = np.einsum("abcg,qbg->cqag", inverses * sharpness, by_term, order="C")
        return product.reshape(chains, -1, terms * groups)

    def _schur(self, sharpness: Array, prior: Array, inverses: Array | None) -> Array:
        precision = sharpness[..., None] * self._rest
        if inverses is not None:
            explained = self._explained(inverses, sharpness, self._cross)
            precision -= explained @ explained.mT
        diagonal = np.arange(self._others)
        precision[:, diagonal, diagonal] += prior[:, : self._others]
        return precision

    @cached_property
    def _along_axes(self) -> tuple[Array, Array, Array, Array]:
        """Axes along which the Schur complement stays diagonal as one scale changes, or nearly so
        as several do; and along them the rows' precision, the prior's, and the cross terms.
        """
        own = len(self._powers)
        wider = self.logs + np.r_[np.zeros(own), 1 + np.arange(self.logs.shape[1] - own) / 2]
        sharpness, prior, _ = self._parts(np.vstack([self.logs, wider]))
        if self.joint.terms_of_largest:
            here, there = self._schur(sharpness, prior, self._block_inverses(sharpness, prior))
        else:
            here, there = self._rest + np.diag(self._prior), np.diag(self._prior)
        axes = linalg.eigh(there, here)[1]
        from_rows = (axes * (self._rest @ axes)).sum(axis=0).clip(min=0)
        return axes, from_rows, self._prior @ axes**2, self._cross @ axes

    def _diagonal(self, sharpness: Array, inverses: Array | None) -> DiagonalFactor:
        axes, from_rows, from_prior, cross = self._along_axes
        precision = sharpness * from_rows
        if inverses is not None:
            explained = self._explained(inverses, sharpness, cross)
            precision = (precision - np.vecdot(explained, explained)).clip(min=0)
        return DiagonalFactor(precision + from_prior, axes)

    def given(self, logs: Array, *, exactly: bool = False) -> Conditional:
        joint = self.joint
        sharpness, prior, gradient = self._parts(logs)
        inverses = self._block_inverses(sharpness, prior) if joint.terms_of_largest else None
        is_wide = self._others == joint.width > WIDEST_TO_FACTOR
        rest: DiagonalFactor | DenseFactor
        if (inverses is None or is_wide) and not exactly:
            rest = self._diagonal(sharpness, inverses)
        else:
            rest = DenseFactor(self._schur(sharpness, prior, inverses))
        factor = rest if inverses is None else BlockFactor(inverses, self._cross, sharpness, rest)
        return Conditional(self.effects, factor, factor.solve(gradient))

    def of_scales(self, logs: Array, at_once: int = 32) -> Array:
        """Laplace's approximation to the log density of the scales alone."""
        values = []
        for some in np.split(logs, range(at_once, len(logs), at_once)):
            given = self.given(some)
            joint, _ = self.joint.log_density(given.effects(0), some)
            values.append(joint + given.factor.log_inverse_determinant)
        return np.fmax(np.concatenate(values), -np.inf)
