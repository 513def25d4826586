"""Run the four programs that lesson 17 shows, and hold their answers to the notebook's own."""

import re
from functools import cache

import numpy as np
import pytest

from helpers.inference import effective_draws, r_hat
from tests.peers.comparing import assert_same_moments
from tests.support.prose import prose
from tools.lessons import read_source, run_lesson

NAME = "17_your_own_model"
SHOWN = [
    program
    for cell in read_source(NAME).cells
    if cell.cell_type == "markdown"
    for program in re.findall(r"(?s)```python\n(.*?)```", cell.source)
]
PROGRAMS = {
    ("pymc" if "pymc" in code else "numpyro", "radon" if "radon" in code else "customers"): code
    for code in SHOWN
}
# What two runs of 400 effective draws each, the least that the lesson accepts, know of a variance.
PRECISION = np.sqrt(2 / 400 + 2 / 400)
each_library = pytest.mark.parametrize("library", ["pymc", "numpyro"])

# The libraries warn about their own futures and about how they were built.
pytestmark = pytest.mark.filterwarnings("default")


@cache
def notebook():
    return run_lesson(NAME)


@cache
def run(library, model):
    """Draws by name, each (chain, draw, ...), and the number of divergences."""
    names = dict(notebook().names)
    exec(PROGRAMS[library, model], names)
    if library == "pymc":
        result = names["result"]
        draws = {name: values.to_numpy() for name, values in result.posterior.items()}
        return draws, int(result.sample_stats["diverging"].sum())
    mcmc = names["mcmc"]
    draws = mcmc.get_samples(group_by_chain=True)
    draws = {name: np.asarray(values, dtype=float) for name, values in draws.items()}
    return draws, int(mcmc.get_extra_fields()["diverging"].sum())


def in_chains(table, chains=4):
    return table.to_numpy().reshape(chains, -1, table.shape[1])


def test_every_program_shown_is_run():
    assert len(SHOWN) == len(PROGRAMS) == 4


@pytest.mark.parametrize(("library", "model"), PROGRAMS)
def test_no_alarm_sounds(library, model):
    draws, divergences = run(library, model)
    assert divergences == 0
    for name, chains in draws.items():
        assert r_hat(chains).max() < 1.01, name
        assert effective_draws(chains).min() > 400, name


@each_library
def test_the_customers(library):
    draws, _ = run(library, "customers")
    scale, shape = draws["scale"], draws["shape"]
    assert_same_moments(in_chains(notebook()["draws"]), np.dstack([scale, shape]), PRECISION)
    prose(NAME).says("a scale of about {}, and a shape of about {}.", scale.mean(), shape.mean())


@each_library
def test_radon_county_by_county(library):
    draws, _ = run(library, "radon")
    model = notebook()["model"]
    ours = model.draws_[["intercept", "floor", "group_sd", "sigma"]].copy()
    for county in notebook()["county_names"]:
        ours[county] = ours["intercept"] + model.draws_[f"group[{county}]"]
    theirs = np.dstack([draws[name] for name in ("mu", "beta", "tau", "sigma", "level")])
    assert_same_moments(in_chains(ours, model.chains), theirs, PRECISION)


def test_the_table_s_way_to_add_a_term_in_pymc():
    """With the likelihood as a `Potential`, the log density is that of the program shown."""
    shown = PROGRAMS["pymc", "customers"].partition("    result =")[0]
    shown = shown.replace("pm.Model():", "pm.Model() as story:")
    by_hand = shown.partition("    stay =")[0] + (
        "    log_hazard = pm.math.log(shape / scale) + (shape - 1) * pm.math.log(months / scale)\n"
        '    pm.Potential("months", -((months / scale) ** shape) + left * log_hazard)\n'
    )
    points = np.log([[20, 0.6], [5, 1.4], [40, 0.9]])
    ours = notebook()["weibull_log_density"](points, notebook()["months"], notebook()["left"])
    for code in shown, by_hand:
        names = dict(notebook().names)
        exec(code, names)
        log_density = names["story"].compile_logp()
        theirs = [log_density({"scale_log__": u, "shape_log__": v}) for u, v in points]
        assert np.diff(theirs) == pytest.approx(np.diff(ours))
