"""A regression's priors: weak unless given, and in the data's own units."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers._checks import Array, positive_number
from helpers.models.regression._default_prior import spread, unit_directions
from helpers.models.regression._scale_priors import ScalePrior
from helpers.models.regression._terms import Rows, Terms
from helpers.models.regression.families import Family

WIDTH = "default width"  # the key in `priors` that widens or narrows every default coefficient
DEFAULT_WIDTH = 2.5
TAIL_DF = 4  # heavy enough to give way to clear data, and light enough to tame separation
MOST_PRIOR_SHARE = 0.5  # of the posterior's precision
MOST_PRIOR_PULL = 2.0  # in posterior sds
NUDGE = 1e-4


class Priors:
    """The coefficients are `means + root @ standard`, with any intercept at the features' means.

    An entry of `standard` is standard normal where the reader gave that coefficient a prior, and
    Student's t otherwise. `scales` has the priors of the positive parameters: the family's own,
    and then the sd of each varying term.
    """

    def __init__(
        self,
        family: Family,
        terms: Terms,
        X: Array,
        rows: Rows,
        y: Array,
        given: Mapping[str, Any],
    ) -> None:
        self.names = [*filter(None, [terms.intercept]), *terms.features]
        self.scales = {**family.priors(), **_sd_priors(terms, rows, family.unit)}
        given = _by_column(given, terms)
        parameters = [*self.names, *self.scales]
        if unknown := given.keys() - {*parameters, WIDTH}:
            raise ValueError(f"priors names {unknown.pop()!r}; choose from {parameters}.")
        self._given = set(given)
        self._has_intercept = terms.intercept is not None
        self._is_default = np.array([name not in given for name in self.names], dtype=bool)
        self.width = positive_number("The prior's width", given.get(WIDTH, DEFAULT_WIDTH))
        average = family.average_score(y, rows.offset, rows.trials)
        if self._has_intercept:
            self.means, root = self._around_an_intercept(X, average, family.link != "identity")
        else:
            self.means, root = self._through_the_origin(X, average)
        self.root = self.width * family.unit * root
        for j in np.flatnonzero(~self._is_default):
            self.root[j] = 0
            self.means[j], self.root[j, j] = _mean_and_sd(self.names[j], given[self.names[j]])
        for name in self.scales.keys() & given.keys():
            scale = positive_number(f"The prior of {name!r}", given[name])
            self.scales[name] = self.scales[name].rescaled(scale)

    def _around_an_intercept(self, X: Array, average: float, tame: bool) -> tuple[Array, Array]:
        means = np.zeros(len(self.names))
        means[0] = average
        free = np.flatnonzero(self._is_default[1:])
        centre, directions = unit_directions(X[:, free], tame)
        root = np.eye(len(self.names))
        root[np.ix_(free + 1, free + 1)] = directions
        # It is the typical row whose score is near the average, and one wild value moves the mean.
        root[0, free + 1] = (X[:, free].mean(axis=0) - centre) @ directions
        return means, root

    def _through_the_origin(self, X: Array, average: float) -> tuple[Array, Array]:
        """Rows and their mirror images are centred on the origin, and spread as far from it."""
        free = np.flatnonzero(self._is_default)
        _, directions = unit_directions(np.vstack([X[:, free], -X[:, free]]), False)
        means = np.zeros(len(self.names))
        level = np.linalg.lstsq(X[:, free] @ directions, np.full(len(X), average), rcond=1e-8)[0]
        means[free] = directions @ level
        root = np.eye(len(self.names))
        root[np.ix_(free, free)] = directions
        return means, root

    def coefficients(self, standard: Array) -> Array:
        return self.means + standard @ self.root.T

    def precisions(self, standard: Array) -> Array:
        """The log prior's gradient is minus `standard` times these. A heavy tail lets go."""
        return np.where(self._is_default, (TAIL_DF + 1) / (TAIL_DF + standard**2), 1)

    def of_standard(self, standard: Array) -> Array:
        """The log prior of `standard` (point, coefficient), up to a constant."""
        squares = standard**2
        penalties = np.where(self._is_default, (TAIL_DF + 1) * np.log1p(squares / TAIL_DF), squares)
        return -penalties.sum(axis=1) / 2

    def of_logs(self, logs: Array) -> Array:
        """The log prior of the positive parameters' logs (point, parameter), Jacobian included."""
        pairs = zip(self.scales.values(), logs.T, strict=True)
        return sum((prior.log_density(each) for prior, each in pairs), np.zeros(len(logs)))

    def sample(self, draws: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """`standard` and the positive parameters, a row for each draw."""
        positive = np.reshape(
            [each.sample(rng, draws) for each in self.scales.values()], (-1, draws)
        )
        shape = (draws, len(self.names))
        either = rng.standard_t(TAIL_DF, shape), rng.standard_normal(shape)
        return np.where(self._is_default, *either), positive.T

    def outweighing(self, standard: Array, positive: Array) -> list[str]:
        """The parameters whose chosen prior supplies most of the posterior, or drags it far.

        The pull is how far the posterior mean would move without the prior, to first order.
        """
        pulls = (standard * self.precisions(standard)).mean(axis=0) * standard.std(axis=0)
        heavy = (standard.var(axis=0) > MOST_PRIOR_SHARE) | (np.abs(pulls) > MOST_PRIOR_PULL)
        chosen = self._given | (set(self.names) if self.width < DEFAULT_WIDTH else set())
        found = [name for name, is_heavy in zip(self.names, heavy, strict=True) if is_heavy]
        # The data may leave a spread as vague as its prior, and that is no fault of the prior.
        for (name, prior), logs in zip(self.scales.items(), np.log(positive.T), strict=True):
            gradient = (prior.log_density(logs + NUDGE) - prior.log_density(logs)) / NUDGE
            if abs(gradient.mean()) * logs.std() > MOST_PRIOR_PULL:
                found.append(name)
        return [name for name in found if name in chosen]

    def table(self) -> pd.DataFrame:
        scales = np.linalg.norm(self.root, axis=1)
        texts = [
            f"Student's t, centre {mean:.4g}, scale {scale:.4g}"
            if is_default
            else f"normal, mean {mean:.4g}, sd {scale:.4g}"
            for mean, scale, is_default in zip(self.means, scales, self._is_default, strict=True)
        ]
        if self._has_intercept:
            texts[0] += ", with the features at their means"
        texts += map(str, self.scales.values())
        return pd.DataFrame({"prior": texts}, index=[*self.names, *self.scales])


def _sd_priors(terms: Terms, rows: Rows, unit: float) -> dict[str, ScalePrior]:
    """Groups may differ by about a unit, in their level or in what one sd of a feature does."""
    return {
        term.sd_name: ScalePrior(unit / sd)
        for grouping, grouped in zip(terms.groupings, rows.grouped, strict=True)
        for term, sd in zip(grouping.terms, spread(grouped.values), strict=True)
    }


def _by_column(given: Mapping[str, Any], terms: Terms) -> dict[str, Any]:
    """A prior for a term is a prior for each of its columns that has none of its own."""
    shared = {column: given[name] for name in given for column in terms.columns_of.get(name, ())}
    return shared | {name: prior for name, prior in given.items() if name not in terms.columns_of}


def _mean_and_sd(name: str, pair: Any) -> tuple[float, float]:
    if np.shape(pair) != (2,) or not np.isfinite(pair[0]):
        raise ValueError(f"The prior of {name!r} must be a pair (mean, sd).")
    return pair[0], positive_number(f"The prior sd of {name!r}", pair[1])
