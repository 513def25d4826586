"""The log density of a regression's parameters and outcomes together."""

import numpy as np
from scipy import sparse

from helpers._checks import Array
from helpers.models.regression._priors import Priors
from helpers.models.regression._terms import Rows
from helpers.models.regression.families import Family, Parameters

SCORES_AT_ONCE = 16_000  # small enough to stay in the processor's cache


class Joint:
    """score = base + X @ standard + Z @ offsets, with each offset normal around 0.

    `effects` is (chain, effect): first `standard`, as `Priors` defines it, and then the offsets,
    term by term. `logs` is (chain, scale), in the order of `Priors.scales`.
    """

    def __init__(self, family: Family, priors: Priors, matrix: Array, rows: Rows, y: Array) -> None:
        self.family = family
        self.priors = priors
        self.y = y
        self.trials = rows.trials
        self.base = matrix @ priors.means + rows.offset
        self.X = matrix @ priors.root
        self.own_names = list(family.priors())
        blocks = [
            sparse.csr_array((values, (np.arange(len(y)), grouped.codes)))
            for grouped in rows.grouped
            for values in grouped.values.T
        ]
        self.Z = sparse.hstack([sparse.csr_array((len(y), 0)), *blocks], format="csr")
        self._Z_transposed = self.Z.T.tocsr()
        self.groups_of_term = np.array([block.shape[1] for block in blocks], dtype=int)
        self.terms_of_largest = rows.grouped[-1].values.shape[1] if rows.grouped else 0
        self.width = self.X.shape[1]
        self.size = self.width + self.Z.shape[1]

    def scores(self, effects: Array) -> Array:
        score = effects[:, : self.width] @ self.X.T
        score += self.base
        if self.terms_of_largest:
            score += (self.Z @ effects[:, self.width :].T).T
        return score

    def by_effects(self, by_score: Array) -> Array:
        """The chain rule, backwards through `scores`."""
        if not self.terms_of_largest:
            return by_score @ self.X
        return np.hstack([by_score @ self.X, (self._Z_transposed @ by_score.T).T])

    def parameters(self, logs: Array) -> Parameters:
        own = np.exp(logs.T[: len(self.own_names), :, None])
        return {"trials": self.trials, **dict(zip(self.own_names, own, strict=True))}

    def offset_precisions(self, logs: Array) -> Array:
        return np.exp(-2 * logs[:, len(self.own_names) :]).repeat(self.groups_of_term, axis=1)

    def log_likelihood(self, score: Array, logs: Array) -> tuple[Array, Array]:
        """Up to a constant; and its gradient by the scores."""
        p = self.parameters(logs)
        rows_at_once = max(64, SCORES_AT_ONCE // len(score))
        if len(self.y) <= rows_at_once:
            value, by_score = self.family.total(self.y, score, p)
            return value[:, 0], by_score
        value = np.zeros((len(score), 1))
        by_score = np.empty_like(score)
        for first in range(0, len(self.y), rows_at_once):
            block = slice(first, first + rows_at_once)
            of_block = {**p, "trials": self.trials[block]}
            part, by_score[:, block] = self.family.total(self.y[block], score[:, block], of_block)
            value += part
        return value[:, 0], by_score

    def log_density(self, effects: Array, logs: Array) -> tuple[Array, Array]:
        """Up to a constant; and its gradient by the effects."""
        value, by_score = self.log_likelihood(self.scores(effects), logs)
        gradient = self.by_effects(by_score)

        standard = effects[:, : self.width]
        value += self.priors.of_standard(standard) + self.priors.of_logs(logs)
        gradient[:, : self.width] -= standard * self.priors.precisions(standard)
        if self.terms_of_largest:
            offsets = effects[:, self.width :]
            pull = offsets * self.offset_precisions(logs)
            log_sds = logs[:, len(self.own_names) :]
            value -= np.vecdot(pull, offsets) / 2 + log_sds @ self.groups_of_term
            gradient[:, self.width :] -= pull
        return np.fmax(value, -np.inf), gradient
