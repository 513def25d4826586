"""The average effect of a treatment on an outcome, from a table that was not randomized."""

from helpers.workflow.effects._average import AverageEffect, average_effect

__all__ = ["AverageEffect", "average_effect"]
