"""One sampler for every family and every kind of term.

The score is linear in the *effects*: the shared coefficients and the groups' offsets. A few
positive *scales*, such as the noise and the groups' sds, are kept as `logs`.

- `_joint` is the model's log density.
- `_approximation` is the Gaussian that the effects nearly follow, given the scales.
- `_peak` finds where to make it, and `_scale_map` straightens the scales' own distribution.
- `_chains` runs Hamiltonian Monte Carlo in the coordinates that those two give.

Every move is accepted or rejected by the true density, so a poor approximation only costs time.
"""

from helpers.models.regression.sampler._chains import Draws, sample
from helpers.models.regression.sampler._joint import Joint

__all__ = ["Draws", "Joint", "sample"]
