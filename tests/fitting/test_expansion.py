"""The check of a linear hybrid fit from the sampling pass, against least squares on all rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from reference.models import add_intercept_column


def make_data(row_count, column_count, has_heavy_tails=False):
    rng = np.random.default_rng(0)
    X = 5 + rng.standard_t(2 if has_heavy_tails else 30, (row_count, column_count))
    return X, X.sum(axis=1) + rng.normal(size=row_count)


def compute_excess(fit, X, y, weights=1.0, intercept=True):
    roots = np.sqrt(weights * np.ones(len(y)))
    design = (add_intercept_column(X) if intercept else X) * roots[:, None]
    min_loss = np.sum((y * roots - design @ np.linalg.lstsq(design, y * roots)[0]) ** 2)
    return np.sum((y * roots - design @ fit.params) ** 2) / min_loss - 1


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("k", [500, 5000])
def test_check_of_narrow_data_is_exact_in_two_passes(k, intercept):
    X, y = make_data(30_000, 4, has_heavy_tails=True)
    weights, offset = np.random.default_rng(1).uniform(0.5, 2, (2, len(y)))
    fit = iboss.fit(X, y + offset, k, weights=weights, offset=offset, intercept=intercept, seed=1)
    assert fit.passes == 2
    assert_allclose(fit.check.excess, compute_excess(fit, X, y, weights, intercept), rtol=1e-7)


@pytest.mark.parametrize("has_heavy_tails", [False, True])
@pytest.mark.parametrize("k", [1000, 8000])
def test_check_of_wide_data_estimates_excess(k, has_heavy_tails):
    X, y = make_data(40_000, 36, has_heavy_tails)
    fit = iboss.fit(X, y, k, seed=1)
    assert_allclose(fit.check.excess, compute_excess(fit, X, y), rtol=0.1)
    if not has_heavy_tails:
        assert fit.passes == (2 if k == 1000 else 3)


def test_check_does_not_change_fit():
    X, y = make_data(30_000, 4)
    checked, unchecked = (iboss.fit(X, y, 500, seed=1, check=check) for check in (True, False))
    assert_array_equal(checked.params, unchecked.params)
    assert checked.passes == unchecked.passes


def test_check_takes_own_pass_with_dependent_column():
    X, y = make_data(30_000, 4)
    with pytest.warns(iboss.CollinearityWarning):
        fit = iboss.fit(np.column_stack([X, X[:, 0]]), y, 500, seed=1)
    expected = np.sum((y - add_intercept_column(X) @ fit.params[:-1]) ** 2)
    min_loss = np.linalg.lstsq(add_intercept_column(X), y)[1][0]
    assert_allclose(fit.check.excess, expected / min_loss - 1, rtol=1e-7)


def test_check_of_exact_fit_has_no_excess():
    X, _ = make_data(30_000, 4)
    check = iboss.fit(X, X.sum(axis=1), 500, seed=1).check
    assert check.ok
    assert check.excess == 0
