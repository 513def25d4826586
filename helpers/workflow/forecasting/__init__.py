"""From a dated table to forecasts, by a level, a slope and a season that wander."""

from helpers.workflow.forecasting._forecast import Forecast

__all__ = ["Forecast"]
