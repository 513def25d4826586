"""Figures for 15_counts."""

from pool_ring.lessons.common.returns import guard_figures
from pool_ring.lessons.counts.figures._check import check_by_dispersion
from pool_ring.lessons.counts.figures._intervals import effect_ratios, score_gaps
from pool_ring.lessons.counts.figures._likelihoods import similar_mornings
from pool_ring.lessons.counts.figures._prices import price_bands
from pool_ring.lessons.counts.figures._ratings import sliding_opinion
from pool_ring.lessons.counts.figures._refits import against_refits
from pool_ring.lessons.counts.figures._residuals import residuals_by_date, residuals_by_temperature
from pool_ring.lessons.counts.figures._shares import share_intervals
from pool_ring.lessons.counts.figures._stock import stock_and_cost

__all__ = [
    "against_refits",
    "check_by_dispersion",
    "effect_ratios",
    "price_bands",
    "residuals_by_date",
    "residuals_by_temperature",
    "score_gaps",
    "share_intervals",
    "similar_mornings",
    "sliding_opinion",
    "stock_and_cost",
]

guard_figures(__name__)
