"""Regressions through each sampler, with the same formula, priors and quantities scored.

Those are the coefficients, the family's parameters, the groups' sds and each group's offset. The
features are standardized for all, as the peers' docs advise.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.engines import OURS, Run, numpyro_run, nutpie_run, pymc_run
from helpers import datasets
from helpers.models import Regression
from helpers.models.regression._formula import Formula
from helpers.models.regression._scale_priors import LogNormalPrior, ScalePrior
from helpers.models.regression.families import FAMILIES

MOST_POOLED_TO_CENTRE = 0.1  # the share of an offset's prior variance that its data leave
IN_BAMBI = {"normal": "gaussian", "negative_binomial": "negativebinomial", "ordinal": "cumulative"}
OWN_IN_BAMBI = {"sigma": "sigma", "dispersion": "alpha", "shape": "alpha"}


@dataclass(frozen=True)
class Problem:
    family: str
    formula: str
    table: pd.DataFrame

    @cached_property
    def design(self) -> Formula:
        return Formula(self.formula, FAMILIES[self.family], self.table)

    @cached_property
    def normal_priors(self) -> dict[str, tuple[float, float]]:
        """As wide as the defaults, in a form that every peer can state."""
        rows, y = self.design.training, self.design.y
        family = FAMILIES[self.family](y)
        sds = 2.5 * family.unit / rows.features.std(axis=0)
        slopes = {name: (0, sd) for name, sd in zip(self.design.terms.features, sds, strict=True)}
        centre = family.average_score(y, rows.offset, rows.trials)
        return {"Intercept": (centre, 2.5 * family.unit), **slopes}

    def fitted(self, seed: int) -> Regression:
        model = Regression(self.family, seed, formula=self.formula, priors=self.normal_priors)
        return model.fit(self.table)

    @cached_property
    def trial(self) -> Regression:
        """Made before any peer's clock starts."""
        return self.fitted(0)

    @property
    def scales(self) -> dict[str, ScalePrior]:
        return self.trial._sampler(np.random.default_rng(0)).priors.scales

    @property
    def centred(self) -> bool:
        """The usual advice: non-centred offsets, unless the data pin each group down."""
        draws = self.trial.draws_
        shares = [
            draws.filter(like=f"{term.name}[").diff(axis=1).var().mean()
            / (2 * draws[term.sd_name].mean() ** 2)
            for grouping in self.design.terms.groupings
            for term in grouping.terms
        ]
        return bool(shares) and np.mean(shares) < MOST_POOLED_TO_CENTRE

    def with_more_rows(self, times: int) -> "Problem":
        """Every row `times` over, with outcomes simulated from one posterior draw."""
        table = self.table.loc[self.table.index.repeat(times)].reset_index(drop=True)
        return replace(self, table=table.assign(y=self.trial.simulate(table, draws=1)[0]))


def _standardized(features: pd.DataFrame) -> pd.DataFrame:
    X = pd.get_dummies(features, drop_first=True).astype(float)
    return ((X - X.mean()) / X.std()).set_axis([f"x{j}" for j in range(X.shape[1])], axis=1)


def radon() -> Problem:
    houses = datasets.radon()
    table = _standardized(houses[["floor"]]).assign(y=houses["log_radon"], g=houses["county"])
    return Problem("normal", "y ~ x0 + (1 | g)", table)


def bikes() -> Problem:
    days = datasets.bikes()
    X = _standardized(days[["working_day", "weather", "temperature_c"]])
    return Problem("negative_binomial", f"y ~ {' + '.join(X)}", X.assign(y=days["casual"]))


def _simulated(family: str, formula: str, rows: int = 600) -> Problem:
    """Two features, 30 groups g crossed with 12 groups h, and the terms that the formula has."""
    rng = np.random.default_rng(0)
    table = _standardized(pd.DataFrame(rng.normal(size=(rows, 2))))
    g, h, trials = (
        rng.integers(30, size=rows),
        rng.integers(12, size=rows),
        rng.integers(5, 50, rows),
    )
    x = table["x0"].to_numpy()
    score = np.sin(1.5 * x) if "bs(" in formula else 0.6 * x
    score = score - 0.3 * table["x1"].to_numpy()
    for term, codes, values in [("| g)", g, 1), ("(x0 | g)", g, x / 2), ("| h)", h, 1)]:
        if term in formula:
            score += rng.normal(0, 0.6, codes.max() + 1)[codes] * values
    outcomes = {
        "normal": rng.normal(score, 1),
        "binomial": rng.binomial(trials, expit(score - 1)),
        "gamma": rng.gamma(3, np.exp(score) / 3),
        "ordinal": 1 + np.digitize(rng.logistic(score), [-2.5, -1, 0, 1, 2.5]),
    }
    return Problem(family, formula, table.assign(y=outcomes[family], g=g, h=h, n=trials))


def pool_ring(problem: Problem) -> Run:
    return lambda seed: problem.fitted(seed).samples_.draws


def bambi_model(problem: Problem) -> tuple[Any, list[str]]:
    """And its variables, in the order of `draws_`. An ordinal's thresholds keep Bambi's prior."""
    from bambi import Model, Prior

    def stated(prior: ScalePrior) -> Any:
        if isinstance(prior, LogNormalPrior):
            return Prior("LogNormal", mu=np.log(prior.scale), sigma=prior.sd)
        return Prior("Exponential", lam=1 / prior.scale)

    terms, scales, normals = problem.design.terms, problem.scales, problem.normal_priors
    several = {column: term for term, columns in terms.columns_of.items() for column in columns}
    priors = {}
    for term in dict.fromkeys(several.get(name, name) for name in normals):
        pairs = [normals[name] for name in terms.columns_of.get(term, [term])]
        mu, sigma = np.squeeze(np.transpose(pairs))
        priors[term] = Prior("Normal", mu=mu, sigma=sigma)
    priors |= {OWN_IN_BAMBI[name]: stated(scales[name]) for name in scales if name in OWN_IN_BAMBI}
    names = list(priors)
    table = problem.table
    if problem.family == "ordinal":
        del priors["Intercept"]
        names = [*names[1:], "threshold"]
        table = table.assign(y=pd.Categorical(table["y"], ordered=True))
    varying = [term for grouping in terms.groupings for term in grouping.terms]
    for each in varying:
        priors[each.name] = Prior("Normal", mu=0, sigma=stated(scales[each.sd_name]))
    model = Model(
        problem.formula,
        table,
        family=IN_BAMBI.get(problem.family, problem.family),
        link="log" if problem.family == "gamma" else None,
        priors=priors,
        noncentered=not problem.centred,
    )
    aliases = {name: f"curve{j}" for j, name in enumerate(names) if "," in name}
    if aliases:  # nutpie splits a name at its commas
        model.set_alias(aliases)
    names = [aliases.get(name, name) for name in names]
    model.build()
    return model, [*names, *(term.sd_name for term in varying), *(term.name for term in varying)]


def bambi(engine: Callable[[Any, list[str]], Run], problem: Problem) -> Run:
    """Bambi builds the model. Its own `fit` would compile that again for every run."""
    model, names = bambi_model(problem)
    return engine(model.backend.model, names)


def numpyro(problem: Problem) -> Run:
    import jax.numpy as jnp
    from numpyro import deterministic, sample
    from numpyro import distributions as dist

    rows, y, scales, centred = (
        problem.design.training,
        problem.design.y,
        problem.scales,
        problem.centred,
    )
    X = np.column_stack([np.ones(len(y)), rows.features - rows.features.mean(axis=0)])
    means, sds = np.transpose(list(problem.normal_priors.values()))
    shared = {name: j for j, name in enumerate(["1", *problem.design.terms.features])}

    def outcome(score: Any, p: dict[str, Any]) -> Any:
        if problem.family == "ordinal":
            ends = jnp.cumsum(jnp.array([0, *(p[name] for name in p if name.startswith("gap"))]))
            return dist.OrderedLogistic(score, ends - ends[len(ends) // 2])
        return {
            "normal": lambda: dist.Normal(score, p["sigma"]),
            "negative_binomial": lambda: dist.NegativeBinomial2(jnp.exp(score), p["dispersion"]),
            "binomial": lambda: dist.Binomial(rows.trials.astype(int), logits=score),
            "gamma": lambda: dist.Gamma(p["shape"], p["shape"] * jnp.exp(-score)),
        }[problem.family]()

    def stated(prior: ScalePrior) -> Any:
        if isinstance(prior, LogNormalPrior):
            return dist.LogNormal(np.log(prior.scale), prior.sd)
        return dist.Exponential(1 / prior.scale)

    def model() -> None:
        weights = sample("weights", dist.Normal(means, sds))
        p = {name: sample(name, stated(prior)) for name, prior in scales.items()}
        score, scored, unclaimed = X @ weights, [weights, *p.values()], dict(shared)
        for grouping, grouped in zip(problem.design.terms.groupings, rows.grouped, strict=True):
            for term, values in zip(grouping.terms, grouped.values.T, strict=True):
                shape, sd = [len(grouping.labels)], p[term.sd_name]
                if centred:  # around the shared coefficient, as a multilevel model is usually put
                    j = unclaimed.pop(term.name.partition("|")[0], None)
                    middle = 0 if j is None else weights[j]
                    offsets = sample(term.name, dist.Normal(middle, sd).expand(shape)) - middle
                else:
                    offsets = sd * sample(term.name, dist.Normal().expand(shape))
                score += offsets[grouped.codes] * values
                scored.append(offsets)
        deterministic("scored", jnp.hstack(scored))
        observed = y if problem.family in ("normal", "gamma") else y.astype(int)
        sample(
            "y", outcome(score, p), obs=observed - 1 if problem.family == "ordinal" else observed
        )

    return numpyro_run(model, ["scored"])


PROBLEMS: dict[str, Callable[[], Problem]] = {
    "radon": radon,
    "bikes": bikes,
    "varying slopes": partial(_simulated, "normal", "y ~ x0 + x1 + (x0 | g)"),
    "crossed groups": partial(_simulated, "normal", "y ~ x0 + x1 + (1 | g) + (1 | h)"),
    "binomial with groups": partial(_simulated, "binomial", "p(y, n) ~ x0 + x1 + (1 | g)"),
    "gamma with a spline": partial(_simulated, "gamma", "y ~ bs(x0, df=5) + x1"),
    "ordinal": partial(_simulated, "ordinal", "y ~ x0 + x1"),
}
SAMPLERS: dict[str, Callable[[Problem], Run]] = {
    OURS: pool_ring,
    "Bambi, PyMC": partial(bambi, pymc_run),
    "Bambi, nutpie": partial(bambi, nutpie_run),
    "NumPyro": numpyro,
}


def prepare(sampler: str, problem: str, times: int) -> Callable[[], Run]:
    chosen = PROBLEMS[problem]()
    if times > 1:
        chosen = chosen.with_more_rows(times)
    if sampler != OURS:
        _ = chosen.trial
    return partial(SAMPLERS[sampler], chosen)
