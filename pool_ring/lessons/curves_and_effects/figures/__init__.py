"""Figures for 20_curves_and_effects."""

from pool_ring.lessons.common.returns import guard_figures
from pool_ring.lessons.curves_and_effects.figures._both_ways import both_ways
from pool_ring.lessons.curves_and_effects.figures._curves import fit_by_age, sum_of_bumps
from pool_ring.lessons.curves_and_effects.figures._overlap import overlap
from pool_ring.lessons.curves_and_effects.figures._prices import prices_and_logs
from pool_ring.lessons.curves_and_effects.figures._process import through_the_points
from pool_ring.lessons.curves_and_effects.figures._slopes import two_slopes

__all__ = [
    "both_ways",
    "fit_by_age",
    "overlap",
    "prices_and_logs",
    "sum_of_bumps",
    "through_the_points",
    "two_slopes",
]

guard_figures(__name__)
