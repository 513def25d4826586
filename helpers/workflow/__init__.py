"""From a table to predictions: choose the rows and columns, compare models, fit, save."""

from helpers.workflow._blanks import BlankFiller
from helpers.workflow._columns import review_columns
from helpers.workflow._contest import Contest
from helpers.workflow._dataset import Dataset
from helpers.workflow._fit import Fit, mcmc_seconds
from helpers.workflow._groups import Groups, find_groups
from helpers.workflow._outcome import outcome_copies
from helpers.workflow._regression_contest import RegressionContest
from helpers.workflow._regression_data import RegressionData
from helpers.workflow._regression_fit import RegressionFit
from helpers.workflow._save import save_csv
from helpers.workflow.effects import AverageEffect, average_effect
from helpers.workflow.forecasting import Forecast

__all__ = [
    "AverageEffect",
    "BlankFiller",
    "Contest",
    "Dataset",
    "Fit",
    "Forecast",
    "Groups",
    "RegressionContest",
    "RegressionData",
    "RegressionFit",
    "average_effect",
    "find_groups",
    "mcmc_seconds",
    "outcome_copies",
    "review_columns",
    "save_csv",
]
