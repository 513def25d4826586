"""The distributions that a regression's outcome can have. To add one, subclass `Family`."""

from helpers.models.regression.families._amounts import Gamma, HurdleGamma, Lognormal
from helpers.models.regression.families._choices import Bernoulli, Binomial, Ordinal
from helpers.models.regression.families._counts import NegativeBinomial, Poisson
from helpers.models.regression.families._family import Family, Parameters
from helpers.models.regression.families._measurements import Normal, Student

__all__ = ["FAMILIES", "Family", "Parameters"]

FAMILIES: dict[str, type[Family]] = {
    "normal": Normal,
    "student": Student,
    "lognormal": Lognormal,
    "gamma": Gamma,
    "hurdle_gamma": HurdleGamma,
    "poisson": Poisson,
    "negative_binomial": NegativeBinomial,
    "bernoulli": Bernoulli,
    "binomial": Binomial,
    "ordinal": Ordinal,
}
