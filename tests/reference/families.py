"""Each family with its simulator and its statsmodels counterpart. To cover another, add a case."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special
from statsmodels.genmod import families

from iboss.families import FamilyInput, NegativeBinomial, Tweedie


class FamilyCase(NamedTuple):
    family: FamilyInput
    draw_response: Callable  # (rng, linear predictor) to y
    make_reference: Callable  # from Fit.alpha to the statsmodels family
    invalid_value: float | None = None
    can_separate: bool = True


def _draw_counts(rng, eta):
    return rng.poisson(rng.gamma(2, np.exp(eta) / 2)).astype(float)


def _draw_amounts(rng, eta):
    """Tweedie with power 1.5 and dispersion 2."""
    root_mean = np.exp(eta / 2)
    return rng.gamma(rng.poisson(root_mean), root_mean)


def _make_binary_simulator(inverse_link):
    return lambda rng, eta: (rng.random(len(eta)) < inverse_link(eta)).astype(float)


def _make_negative_binomial(alpha):
    return families.NegativeBinomial(alpha=alpha)


CASES = {
    "gaussian": FamilyCase(
        "Linear", lambda rng, eta: rng.normal(eta), lambda _: families.Gaussian(), None, False
    ),
    "binomial": FamilyCase(
        "LOGISTIC", _make_binary_simulator(special.expit), lambda _: families.Binomial()
    ),
    "probit": FamilyCase(
        "probit",
        _make_binary_simulator(special.ndtr),
        lambda _: families.Binomial(families.links.Probit()),
    ),
    "poisson": FamilyCase(
        "poisson", lambda rng, eta: 1.0 * rng.poisson(np.exp(eta)), lambda _: families.Poisson(), -1
    ),
    "gamma": FamilyCase(
        "gamma",
        lambda rng, eta: rng.gamma(2, np.exp(eta) / 2),
        lambda _: families.Gamma(families.links.Log()),
        0,
        False,
    ),
    "tweedie": FamilyCase(
        Tweedie(1.5), _draw_amounts, lambda _: families.Tweedie(var_power=1.5), -1
    ),
    "negative_binomial": FamilyCase("negative_binomial", _draw_counts, _make_negative_binomial, -1),
    "fixed_alpha": FamilyCase(NegativeBinomial(0.7), _draw_counts, _make_negative_binomial, -1),
}


def simulate_data(case, row_count, column_count=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(row_count, column_count))
    slopes = np.linspace(0.8, -0.5, column_count) / column_count**0.5
    return X, case.draw_response(rng, 0.3 + X @ slopes)
