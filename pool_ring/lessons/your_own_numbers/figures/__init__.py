"""The form and the drawings of 19_your_own_numbers."""

from pool_ring.lessons.common.form.saving import save
from pool_ring.lessons.common.returns import guard_figures
from pool_ring.lessons.your_own_numbers.figures._by_feature import first_look, predictive_check
from pool_ring.lessons.your_own_numbers.figures._form import data_form
from pool_ring.lessons.your_own_numbers.figures._prior import prior_check, some_rows
from pool_ring.lessons.your_own_numbers.figures._results import show
from pool_ring.lessons.your_own_numbers.figures._script import script

__all__ = [
    "data_form",
    "first_look",
    "predictive_check",
    "prior_check",
    "save",
    "script",
    "show",
    "some_rows",
]

guard_figures(__name__)
