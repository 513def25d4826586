"""How a regression's time and memory grow with groups of one or two rows."""

import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from helpers.models import Regression

GROUPS = (475, 950, 1900)


def _fit(family: str, groups: int) -> dict[str, Any]:
    rng = np.random.default_rng(0)
    g = np.arange(groups).repeat(rng.integers(1, 3, groups))
    x = rng.normal(size=len(g))
    score = x + rng.normal(size=groups)[g]
    y = rng.normal(score) if family == "normal" else rng.binomial(1, expit(score))
    started = time.perf_counter()
    model = Regression(family, formula="y ~ x + (1 | g)").fit(
        pd.DataFrame({"x": x, "g": g, "y": y})
    )
    return {
        "family": family,
        "groups": groups,
        "fit, s": time.perf_counter() - started,
        "peak MB": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000),  # on Linux
        "draws": len(model.draws_),
        "effective draws": round(model.samples_.effective_draws.min()),
        "worst R-hat": model.samples_.r_hat.max(),
    }


def growth() -> Iterator[dict[str, Any]]:
    for family in ("normal", "bernoulli"):
        for groups in GROUPS:
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                yield fresh.submit(_fit, family, groups).result()
