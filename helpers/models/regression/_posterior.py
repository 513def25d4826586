"""A finished run of the sampler, named and laid out for the reader and for prediction."""

from dataclasses import replace
from typing import Any

import numpy as np

from helpers._checks import Array, read_only
from helpers.inference import Samples
from helpers.inference._diagnostics import Run, assessed
from helpers.models.regression._default_prior import varies
from helpers.models.regression._predicting import GroupDraws, Predictor
from helpers.models.regression._sampling import Sampler
from helpers.models.regression._terms import Terms
from helpers.models.regression.sampler import Draws


def _along_chains(parts: list[Array]) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1)


def _pooled(chains: Array) -> Array:
    return chains.reshape(chains.shape[0] * chains.shape[1], chains.shape[2])


class Posterior:
    """`names` are those of `samples`' parameters. The first `shared` are no one group's own."""

    def __init__(
        self, sampler: Sampler, terms: Terms, parts: list[Draws], method: str, seed: int
    ) -> None:
        priors = sampler.priors
        effects = _pooled(_along_chains([part.effects for part in parts]))
        self.standard, offsets = np.split(effects, [len(priors.names)], axis=1)
        self.positive = np.exp(_pooled(_along_chains([part.logs for part in parts])))
        scales = dict(zip(priors.scales, self.positive.T, strict=True))
        own = {name: scales.pop(name) for name in sampler.family.priors()}
        coefficients = priors.coefficients(self.standard)

        reported = self._at_zero(sampler, coefficients)
        intercept = reported[priors.names[0]]
        if sampler.family.absorbs_intercept:
            del reported[priors.names[0]]
        self._coefficients = list(reported)
        reported |= sampler.family.reported(own, intercept) | scales
        self.shared = len(reported)
        self._terms = terms
        self.names = list(reported)
        for grouping in terms.groupings:
            self.names += [
                f"{t.name}[{label}]" for t in grouping.terms for label in grouping.labels
            ]
        self.samples = _assessed(np.column_stack([*reported.values(), offsets]), parts, method)

        groupings = []
        offsets = self.samples.pooled[:, self.shared :]
        for grouping in terms.groupings:
            shape = len(grouping.terms), len(grouping.labels)
            its, offsets = np.split(offsets, [shape[0] * shape[1]], axis=1)
            sds = np.array([scales[term.sd_name] for term in grouping.terms])
            groupings.append(GroupDraws(its.reshape(-1, *shape).swapaxes(0, 1), sds))
        self.standard = self.standard.copy()  # or it would keep every offset alive twice
        self.predictor = Predictor(
            sampler.family, sampler.design, sampler.completion, coefficients, own, groupings, seed
        )

    @staticmethod
    def _at_zero(sampler: Sampler, coefficients: Array) -> dict[str, Any]:
        """The intercept moves from the features' means to zero."""
        design = sampler.design
        columns = design.columns(sampler.completion.features, sampler.completion.blank)
        moved = coefficients.copy()
        if design.first:
            moved[:, 0] -= coefficients[:, 1:] @ (design.means * varies(columns))
        return dict(zip(sampler.priors.names, moved.T, strict=True))

    def for_arviz(self) -> tuple[dict[str, Array], dict[str, Any]]:
        """Each variable's draws (chain, draw, ...), and the labels of their dimensions."""
        draws = self.samples.draws.copy()
        first = len(self._coefficients)
        variables = {"coefficients": draws[..., :first]}
        variables |= {self.names[j]: draws[..., j] for j in range(first, self.shared)}
        coords = {"term": self._coefficients}
        dims = {"coefficients": ["term"]}
        first = self.shared
        for grouping in self._terms.groupings:
            coords[grouping.name] = list(grouping.labels)
            for term in grouping.terms:
                variables[term.arviz_name] = draws[..., first : first + len(grouping.labels)]
                dims[term.arviz_name] = [grouping.name]
                first += len(grouping.labels)
        dims = {
            _without_slash(name): list(map(_without_slash, each)) for name, each in dims.items()
        }
        coords = {_without_slash(name): labels for name, labels in coords.items()}
        variables = {_without_slash(name): each for name, each in variables.items()}
        return variables, {"coords": coords, "dims": dims}


def _without_slash(name: str) -> str:
    """A DataTree takes a slash for a path."""
    return name.replace("/", "÷")


def _assessed(reported: Array, parts: list[Draws], method: str) -> Samples:
    diverging = np.hstack([part.diverging for part in parts])
    chains = reported.reshape(*diverging.shape, -1)
    acceptance = float(np.mean([part.acceptance_rate for part in parts]))
    if len(parts) == 1:
        return assessed(Run(chains, acceptance, diverging, method))
    # Each completion of the blanks has its own centre, which is no disagreement among chains.
    stretches = np.split(chains, np.cumsum([part.logs.shape[1] for part in parts[:-1]]), axis=1)
    centred = np.concatenate([each - each.mean(axis=(0, 1)) for each in stretches], axis=1)
    return replace(assessed(Run(centred, acceptance, diverging, method)), draws=read_only(chains))
