"""Forecasts from a past that grows, with every choice made from that past alone."""

import numpy as np

from helpers._checks import Array
from helpers.workflow.forecasting._filter import Filter, Model
from helpers.workflow.forecasting._scales import scales_for
from helpers.workflow.forecasting._schedule import Schedule
from helpers.workflow.forecasting._seasons import seasons_of


class Forecaster:
    def __init__(self, schedule: Schedule, negative: bool, rng: np.random.Generator) -> None:
        self.schedule = schedule
        self._negative = negative
        self._rng = rng
        self.filter = Filter(Model((), ()))
        self.signed = negative

    def paths(self, past: Array, steps: int, count: int) -> Array:
        """Each call's `past` must extend the last one's, so that the filter can carry on."""
        self.signed = self._negative or bool((past < 0).any())
        model = Model(seasons_of(self.schedule, len(past)), scales_for(past, self.signed))
        if model != self.filter.model:
            self.filter = Filter(model)
        self.filter.read(past[self.filter.time :])
        paths = self.filter.paths(steps, count, self._rng)
        return paths if self.signed else np.maximum(paths, 0)
