"""Scores and outcomes of rows, from a fitted regression's draws."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from helpers._checks import Array
from helpers.models.regression._blanks import Completion
from helpers.models.regression._new_groups import NewGroups
from helpers.models.regression._terms import Design, Rows
from helpers.models.regression.families import Family, Parameters

ROWS_AT_ONCE = 64

NewOffsets = Callable[[NewGroups, Array, int], Array]


@dataclass(frozen=True)
class GroupDraws:
    """For the terms of one grouping: `offsets` is (term, draw, group) and `sds` is (term, draw)."""

    offsets: Array
    sds: Array


@dataclass(frozen=True)
class Predictor:
    """`coefficients` is (draw, coefficient), and `own` has the draws of the family's parameters."""

    family: Family
    design: Design
    completion: Completion
    coefficients: Array
    own: dict[str, Array]
    groupings: list[GroupDraws]
    seed: int

    def _rng(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *stream])

    def _of_each_row(self, rows: Rows) -> Iterator[Parameters]:
        return ({**self.own, "trials": trials} for trials in rows.trials)

    def _parts(self, rows: Rows, new_offsets: NewOffsets) -> Iterator[tuple[Array, Array, Array]]:
        """For each row: its score without its blanks, their candidates, and their slopes."""
        blank = np.isnan(rows.features)
        means = self.design.means[: blank.shape[1]]
        matrix = self.design.matrix(np.where(blank, means, rows.features), blank)
        filler = self.completion.filler(self.seed) if blank.any() else None
        unseen = [
            NewGroups(self.family.link, each.offsets, each.sds, [self.seed, 3, number])
            for number, each in enumerate(self.groupings)
        ]
        for i, row in enumerate(matrix):
            score = self.coefficients @ row + rows.offset[i]
            known = None  # its group in the last grouping, by which blanks are drawn
            for grouped, draws, new in zip(rows.grouped, self.groupings, unseen, strict=True):
                code = grouped.codes[i]
                known = code if code < draws.offsets.shape[2] else None
                if known is None:
                    score += new_offsets(new, grouped.values[i], code)
                else:
                    score += grouped.values[i] @ draws.offsets[..., code]
            columns = np.flatnonzero(blank[i])
            candidates = np.empty((1, 0))
            if filler and columns.size:
                candidates = filler(rows.features[i], known) - means[columns]
            yield score, candidates, self.coefficients[:, self.design.first + columns]

    def _scores(self, rows: Rows, new_offsets: NewOffsets, together: bool) -> Iterator[Array]:
        """Rows taken `together`, as for a total, each need their own luck with their blanks.

        Otherwise equal rows get equal scores.
        """
        rng = self._rng(5)
        turns = rng.permutation(len(self.coefficients))
        for score, candidates, slopes in self._parts(rows, new_offsets):
            if candidates.size:
                picks = rng.permutation(turns) if together else turns
                score += np.vecdot(slopes, candidates[picks % len(candidates)])
            yield score

    def log_likelihoods(self, rows: Rows, y: Array) -> Iterator[Array]:
        """Of each row in every draw, with its blanks marginalized."""
        each_row = zip(y, self._parts(rows, NewGroups.even), self._of_each_row(rows), strict=True)
        for outcome, (score, candidates, slopes), p in each_row:
            each = self.family.log_likelihood(outcome, score + candidates @ slopes.T, p)
            yield each[0] if len(each) == 1 else logsumexp(each, axis=0, b=1 / len(each))

    def means(self, rows: Rows, together: bool = False) -> Iterator[Array]:
        """Each row's expected outcome, in every draw."""
        scores = self._scores(rows, NewGroups.for_the_mean, together)
        return map(self.family.mean, scores, self._of_each_row(rows))

    def intervals(self, rows: Rows, tail: float, noise: bool) -> Array:
        """Shape (row, 2). Every row has the same luck, so that equal rows get equal intervals."""

        def ends(score: Array, p: Parameters) -> Array:
            new = (
                self.family.sample(self._rng(1), score, p) if noise else self.family.mean(score, p)
            )
            return np.quantile(new, [tail, 1 - tail], method="inverted_cdf")

        scores = self._scores(rows, NewGroups.even, together=False)
        return np.array(list(map(ends, scores, self._of_each_row(rows))), dtype=float)

    def simulated(self, rows: Rows, kept: Array, noise: bool) -> Array:
        """Outcomes, or their means, shape (draw, row), for the draws numbered in `kept`."""
        each_row = (score[kept] for score in self._scores(rows, NewGroups.random, together=True))
        scores = np.fromiter(each_row, (float, len(kept)), len(rows)).T
        own = {name: draws[kept, None] for name, draws in self.own.items()}
        if not noise:
            return self.family.mean(scores, {**own, "trials": rows.trials})
        rng = self._rng(2)
        batches = (
            slice(first, first + ROWS_AT_ONCE) for first in range(0, len(rows), ROWS_AT_ONCE)
        )
        return np.hstack(
            [
                self.family.sample(rng, scores[:, b], {**own, "trials": rows.trials[b]})
                for b in batches
            ]
        )

    def training_scores(self, rows: Rows, draws: Array) -> Iterator[Array]:
        """All the training rows' scores in each of these draws, with blanks as last drawn."""
        matrix = self.design.matrix(self.completion.features, self.completion.blank)
        for draw in draws:
            score = matrix @ self.coefficients[draw] + rows.offset
            for grouped, each in zip(rows.grouped, self.groupings, strict=True):
                score += np.vecdot(grouped.values, each.offsets[:, draw, grouped.codes].T)
            yield score

    def replicated(self, rows: Rows, count: int) -> Iterator[Array]:
        """So many simulated copies of the training outcomes, one at a time."""
        rng = self._rng(4)
        draws = np.linspace(0, len(self.coefficients) - 1, count).astype(int)
        for draw, score in zip(draws, self.training_scores(rows, draws), strict=True):
            p = {"trials": rows.trials, **{name: each[draw] for name, each in self.own.items()}}
            yield self.family.sample(rng, score, p).astype(float)
