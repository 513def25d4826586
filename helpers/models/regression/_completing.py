"""Choose how a table's blank features are drawn."""

import warnings

import numpy as np

from helpers._checks import Array
from helpers._wording import some
from helpers.inference import InferenceWarning
from helpers.models.regression._at_random import CompletionAtRandom
from helpers.models.regression._blanks import Completion
from helpers.models.regression._enough_known import check_enough_known, scarcely_known

MOSTLY_BLANK = 0.75  # beyond this, a few borrowed errors would pass for a column's exact spread


def completion_of(
    features: Array, names: list[str], codes: Array, marked: bool, rng: np.random.Generator
) -> Completion:
    if not marked:
        check_enough_known(features, names)
        return CompletionAtRandom(features, codes, rng)
    if scarce := scarcely_known(features, names):
        warnings.warn(  # no error, since the predictions may still serve
            f"Too few rows have {some(list(map(repr, scarce)))} to draw the blanks from, so the "
            "coefficients may be far off. Leave out such columns.",
            InferenceWarning,
            stacklevel=4,
        )
    elif (np.isnan(features).mean(axis=0) > MOSTLY_BLANK).any():
        return CompletionAtRandom(features, codes, rng)
    return Completion(features, codes, rng)
