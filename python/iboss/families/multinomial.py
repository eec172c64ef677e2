"""Multinomial logistic regression."""

from dataclasses import dataclass

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.families.binomial import Binomial
from iboss.families.family import Family

MAX_CLASS_COUNT = 100


@dataclass(frozen=True)
class Multinomial(Binomial):
    """Softmax of K - 1 linear predictors, with loss -log(probability of y).

    The response is coded as class indices, and class 0 has a predictor of 0. Coefficients are flat,
    ordered by class and then by term. Two classes give the binomial model.
    """

    name = "multinomial"
    title = "Multinomial logistic"
    has_classes = True

    def make_kernel_spec(self, is_observed: bool) -> _core.FamilySpec:
        """The core applies the softmax to any model with several predictors."""
        return _core.FamilySpec(Binomial.name)


def check_class_arguments(family: Family, **arguments: object) -> None:
    """Raise if the family has classes and any of `arguments` is not None."""
    for name, value in arguments.items():
        if family.has_classes and value is not None:
            raise ArgumentError(f"{name} is not supported with family {family.name!r}")
