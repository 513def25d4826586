"""The posterior in coordinates where it is close to a standard Gaussian."""

import numpy as np

from helpers._checks import Array
from helpers.inference._tuning import reshaped
from helpers.models.regression.sampler._approximation import Conditional
from helpers.models.regression.sampler._joint import Joint
from helpers.models.regression.sampler._peak import at_the_peak
from helpers.models.regression.sampler._scale_map import ScaleMap

DRAWS_PER_INDEPENDENT_DRAW = 3


class Coordinates:
    """A point holds a number for each scale, and then the z of `Approximation` for each effect.

    The scales and shared coefficients, its *head*, first pass through `centre + root @ head`, which
    the warm-up may correct. `root` is lower triangular, so the scales depend on their own numbers.
    """

    def __init__(self, joint: Joint) -> None:
        self.joint = joint
        self.approximation, curvature = at_the_peak(joint)
        self._scale_map = ScaleMap(self.approximation, curvature)
        self.scales = len(curvature)
        self.head = self.scales + joint.width
        self.size = self.scales + joint.size
        self._centre = np.zeros(self.head)
        self._root = np.eye(self.head)
        self._root[: self.scales, : self.scales] = self._scale_map.spread
        self._reshaped = False
        self._last: tuple[Array, Array, Array, Conditional] | None = None
        self.latest = np.empty(0)  # the logs and effects of the points last evaluated

    def _given(self, numbers: Array) -> tuple[Array, Array, Conditional]:
        """The logs, the log Jacobian and the Gaussian, which last while only effects move."""
        if self._last is None or not np.array_equal(numbers, self._last[0]):
            logs, log_jacobian = self._scale_map(numbers)
            given = self.approximation.given(logs)
            self._last = numbers, logs, log_jacobian + given.factor.log_inverse_determinant, given
        return self._last[1:]

    def value_and_gradient(self, points: Array) -> tuple[Array, Array]:
        """The scales get a standard Gaussian's gradient. Accepting by the value makes up for it."""
        moved = self.head if self._reshaped else self.scales
        root = self._root[:moved, :moved]
        shaped = points.copy()
        shaped[:, :moved] = self._centre[:moved] + points[:, :moved] @ root.T
        logs, log_jacobian, given = self._given(shaped[:, : self.scales])
        effects = given.effects(shaped[:, self.scales :])
        value, by_effects = self.joint.log_density(effects, logs)
        self.latest = np.hstack([logs, effects])
        gradient = np.hstack([-points[:, : self.scales], given.factor.solve(by_effects)])
        if self._reshaped:
            shared = slice(self.scales, self.head)
            gradient[:, shared] = gradient[:, shared] @ root[shared, shared]
        return np.fmax(value + log_jacobian, -np.inf), gradient

    def reshape(self, heads: Array, points: Array) -> Array:
        """Make the visited `heads` (draw, head) standard. Returns `points` in the new terms."""
        visited = self._centre + heads @ self._root.T
        here = self._centre + points[:, : self.head] @ self._root.T
        logs = [self._scale_map(each[:, : self.scales])[0] for each in (visited, here)]
        self._scale_map.centre_on(logs[0])
        self._last = None
        visited[:, : self.scales], here[:, : self.scales] = map(self._scale_map.inverse, logs)
        self._root = reshaped(self._root, visited, len(heads) / DRAWS_PER_INDEPENDENT_DRAW)
        self._centre = visited.mean(axis=0)
        self._reshaped = True
        renamed = np.linalg.solve(self._root, (here - self._centre).T).T
        return np.hstack([renamed, points[:, self.head :]])
