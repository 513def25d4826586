"""Figures for 16_groups."""

from pool_ring.lessons.common.returns import guard_figures
from pool_ring.lessons.groups.figures._batters import shrinkage, spread_posterior
from pool_ring.lessons.groups.figures._counties import houses_arrive, level_and_house
from pool_ring.lessons.groups.figures._firms import firm_by_firm, shared_years, typical_slope
from pool_ring.lessons.groups.figures._funnel import two_forms

__all__ = [
    "firm_by_firm",
    "houses_arrive",
    "level_and_house",
    "shared_years",
    "shrinkage",
    "spread_posterior",
    "two_forms",
    "typical_slope",
]

guard_figures(__name__)
