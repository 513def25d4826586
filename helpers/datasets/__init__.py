"""The course's data (credited in the README.md beside this file), and a reader for yours."""

from helpers.datasets._bundled import (
    batters,
    bikes,
    co2,
    diamonds,
    digits,
    grunfeld,
    loans,
    orings,
    penguin_bills,
    penguins,
    radon,
    smokers,
    voters,
)
from helpers.datasets._reader._read import TableWarning, read_table

__all__ = [
    "TableWarning",
    "batters",
    "bikes",
    "co2",
    "diamonds",
    "digits",
    "grunfeld",
    "loans",
    "orings",
    "penguin_bills",
    "penguins",
    "radon",
    "read_table",
    "smokers",
    "voters",
]
