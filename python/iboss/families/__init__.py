"""The response families. Each is one module here and one header in the core."""

from iboss.families.binomial import Binomial
from iboss.families.family import Family
from iboss.families.gamma import Gamma
from iboss.families.gaussian import GAUSSIAN, Gaussian
from iboss.families.multinomial import Multinomial
from iboss.families.negative_binomial import NegativeBinomial
from iboss.families.poisson import Poisson
from iboss.families.probit import Probit
from iboss.families.quantile import Quantile
from iboss.families.registry import FAMILIES, FamilyInput, resolve_family
from iboss.families.tweedie import Tweedie

__all__ = [
    "FAMILIES",
    "GAUSSIAN",
    "Binomial",
    "Family",
    "FamilyInput",
    "Gamma",
    "Gaussian",
    "Multinomial",
    "NegativeBinomial",
    "Poisson",
    "Probit",
    "Quantile",
    "Tweedie",
    "resolve_family",
]
