"""Figures for 21_forecasting."""

from pool_ring.lessons.common.returns import guard_figures
from pool_ring.lessons.forecasting.figures._coverage import coverage_by_horizon
from pool_ring.lessons.forecasting.figures._jump import sudden_jump
from pool_ring.lessons.forecasting.figures._one_month import wander_and_update
from pool_ring.lessons.forecasting.figures._origin import moving_origin
from pool_ring.lessons.forecasting.figures._paths import whole_paths
from pool_ring.lessons.forecasting.figures._residuals import residual_runs
from pool_ring.lessons.forecasting.figures._splits import two_splits
from pool_ring.lessons.forecasting.figures._wandering import wandering_level

__all__ = [
    "coverage_by_horizon",
    "moving_origin",
    "residual_runs",
    "sudden_jump",
    "two_splits",
    "wander_and_update",
    "wandering_level",
    "whole_paths",
]

guard_figures(__name__)
