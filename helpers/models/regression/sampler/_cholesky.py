"""The Cholesky factor of the effects' precision, for each chain, in time linear in the groups.

No row is in two groups of one grouping, so the largest grouping's part of the precision is a small
block for each group. Those are factored first. What remains is the Schur complement:

    precision = [[blocks, cross],      L = [[G,  0],      G Gᵀ = blocks,  E = G⁻¹ cross,
                 [crossᵀ, rest ]]           [Eᵀ, R]]      R Rᵀ = rest - Eᵀ E
"""

import numpy as np

from helpers._checks import Array


def inverse_factors(blocks: Array) -> Array:
    """G⁻¹ for blocks (term, term, chain, group). LAPACK would take the tiny blocks one by one."""
    terms = len(blocks)
    factor = np.zeros_like(blocks)
    inverse = np.zeros_like(blocks)
    for i in range(terms):
        for j in range(i):
            known = (factor[i, :j] * factor[j, :j]).sum(axis=0)
            factor[i, j] = (blocks[i, j] - known) * inverse[j, j]
        pivot = blocks[i, i] - (factor[i, :i] ** 2).sum(axis=0) if i else blocks[0, 0]
        inverse[i, i] = 1 / np.sqrt(pivot)
        for j in range(i):
            inverse[i, j] = -inverse[i, i] * (factor[i, :i] * inverse[:i, j]).sum(axis=0)
    return inverse


class DiagonalFactor:
    """Of a precision (chain, effect) that is diagonal along `axes`."""

    def __init__(self, precision: Array, axes: Array) -> None:
        self._sds = 1 / np.sqrt(precision)
        self._axes = axes
        self.log_inverse_determinant = np.log(self._sds).sum(axis=1)

    def solve(self, vectors: Array) -> Array:
        return (vectors @ self._axes) * self._sds

    def solve_transposed(self, vectors: Array) -> Array:
        return (vectors * self._sds) @ self._axes.T


class DenseFactor:
    """Of a precision (chain, effect, effect)."""

    def __init__(self, precision: Array) -> None:
        usable = np.isfinite(precision).all(axis=(1, 2))
        if not usable.all():  # a wild proposal, which must not stop the other chains
            precision[~usable] = np.eye(precision.shape[1])
        self._inverse = np.linalg.inv(np.linalg.cholesky(precision))
        logs = np.log(np.diagonal(self._inverse, axis1=1, axis2=2)).sum(axis=1)
        self.log_inverse_determinant = np.where(usable, logs, -np.inf)

    def solve(self, vectors: Array) -> Array:
        return (self._inverse @ vectors[..., None])[..., 0]

    def solve_transposed(self, vectors: Array) -> Array:
        return (vectors[:, None] @ self._inverse)[:, 0]


class BlockFactor:
    """Vectors are (chain, effect), with the largest grouping's effects last.

    `inverses` is G⁻¹, and `cross` is (term × group, other effect) before `sharpness` scales it.
    """

    def __init__(
        self, inverses: Array, cross: Array, sharpness: Array, rest: DiagonalFactor | DenseFactor
    ) -> None:
        self._inverses = inverses
        self._cross = cross
        self._sharpness = sharpness
        self._rest = rest
        of_blocks = np.log(np.diagonal(inverses)).sum(axis=(1, 2))
        self.log_inverse_determinant = of_blocks + rest.log_inverse_determinant

    def _in_blocks(self, vectors: Array, transposed: bool = False) -> Array:
        terms, _, chains, groups = self._inverses.shape
        if terms == 1:
            return self._inverses[0, 0] * vectors
        form = "bacg,cbg->cag" if transposed else "abcg,cbg->cag"
        product = np.einsum(form, self._inverses, vectors.reshape(chains, terms, groups))
        return product.reshape(chains, -1)

    def solve(self, vectors: Array) -> Array:
        others = self._cross.shape[1]
        own = self._in_blocks(vectors[:, others:])
        explained = self._sharpness * (self._in_blocks(own, transposed=True) @ self._cross)
        return np.hstack([self._rest.solve(vectors[:, :others] - explained), own])

    def solve_transposed(self, vectors: Array) -> Array:
        others = self._cross.shape[1]
        rest = self._rest.solve_transposed(vectors[:, :others])
        explained = self._in_blocks((self._sharpness * rest) @ self._cross.T)
        return np.hstack([rest, self._in_blocks(vectors[:, others:] - explained, transposed=True)])


Factor = DiagonalFactor | DenseFactor | BlockFactor
