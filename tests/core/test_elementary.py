"""The exp and log of the family kernels, against NumPy and SciPy over their whole range."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from iboss import _core


def make_table(predictors, y):
    roles = {_core.Role.response: (np.asarray(y, float), None)}
    return _core.TableView([(np.asarray(predictors, float)[:, None], None)], roles)


def make_model(name, *parameter):
    """Return the model whose linear predictor is its only covariate."""
    return _core.Model(_core.FamilySpec(name, *parameter), np.zeros(1), np.array([0.0, 1.0]))


def compute_losses(model, predictors, y):
    scans = [_core.DerivativeScan(model) for _ in y]
    for scan, predictor, value in zip(scans, predictors, y, strict=True):
        _core.run_pass([make_table([predictor], [value])], [scan], 1)
    return np.array([scan.loss for scan in scans])


def test_mean_of_log_link_equals_exp(simd_level):
    rng = np.random.default_rng(0)
    predictors = np.concatenate([rng.uniform(-300, 300, 20_000), rng.normal(size=20_000), [0]])
    mean = make_model("poisson").predict_mean(make_table(predictors, 0 * predictors), 1)[:, 0]
    assert_allclose(mean, np.exp(predictors), rtol=5e-16)
    assert mean[-1] == 1


def test_gamma_loss_equals_formula_from_subnormal_to_large_response(simd_level):
    y = np.concatenate([np.geomspace(5e-324, 1e60, 400), np.linspace(0.5, 2, 400)])
    losses = compute_losses(make_model("gamma"), 0 * y, y)
    assert_allclose(losses, y - 1 - np.log(y), rtol=1e-15, atol=3e-16)


@pytest.mark.parametrize("power", [1.001, 1.5, 1.999])
def test_tweedie_loss_equals_formula_from_subnormal_to_large_response(power, simd_level):
    y, rising, falling = np.append(0, np.geomspace(5e-324, 1e60, 200)), 2 - power, power - 1
    losses = compute_losses(make_model("tweedie", power), 0 * y, y)
    assert_allclose(losses, 1 / rising + y / falling - y**rising / rising / falling, rtol=1e-9)


@pytest.mark.parametrize(
    ("name", "compute_log_mean", "limit"),
    [("binomial", special.log_expit, 290), ("probit", special.log_ndtr, 20)],
)
def test_binary_loss_has_small_relative_error_in_both_tails(
    name, compute_log_mean, limit, simd_level
):
    predictors = np.concatenate([np.linspace(-limit, limit, 301), np.linspace(-3, 3, 301)])
    losses = compute_losses(make_model(name), predictors, np.ones(len(predictors)))
    assert_allclose(losses, -compute_log_mean(predictors), rtol=2e-13)
