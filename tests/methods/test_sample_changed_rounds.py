"""Later rounds of `iboss.sample` whose ``exclude=`` or ``by=`` differs from that of the first."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss

RNG = np.random.default_rng(0)
X = RNG.normal(size=3000)
Y = 2 * X + X**2 + RNG.normal(size=len(X))
IS_EXCLUDED = X > 1
STRATA = RNG.choice(3, len(X), p=[0.8, 0.15, 0.05])


@pytest.mark.parametrize(
    ("first_by", "second_by"), [(None, None), (STRATA, STRATA), (None, STRATA)]
)
def test_fit_after_added_exclude_covers_fit_of_other_rows(first_by, second_by):
    expected = np.polyfit(X[~IS_EXCLUDED], Y[~IS_EXCLUDED], 1)[::-1]
    estimates, is_covered = [], []
    for seed in range(40):
        first = iboss.sample(X, 150, by=first_by, seed=seed)
        rows = iboss.sample(
            X, 300, keep=first, y=Y[first], by=second_by, exclude=IS_EXCLUDED, seed=seed
        )
        fit = iboss.fit(X, Y[rows], subdata=rows)
        lower, upper = np.asarray(fit.conf_int()).T
        estimates.append(fit.params)
        is_covered.append((lower < expected) & (expected < upper))
    assert_allclose(np.mean(estimates, axis=0), expected, atol=0.05)
    assert np.all(np.mean(is_covered, axis=0) >= 0.85)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("k", [100, 200])
def test_excluded_kept_rows_stay_with_zero_weight_and_unused_labels(k):
    first, fits = iboss.sample(X, 100, seed=0), []
    for y in (Y, np.where(IS_EXCLUDED, np.nan, Y)):
        rows = iboss.sample(X, k, keep=first, y=y[first], exclude=IS_EXCLUDED, seed=1)
        fits.append(iboss.fit(X, y, subdata=rows, missing="raise"))
    assert len(rows) == k
    assert np.isin(first.indices, rows.indices).all()
    assert_array_equal(rows.weights == 0, IS_EXCLUDED[rows])
    assert rows.weights.sum() == pytest.approx(np.sum(~IS_EXCLUDED), rel=0.03)
    assert_allclose(fits[0].params, fits[1].params)
    assert_allclose(fits[0].stderr, fits[1].stderr)
    third = iboss.sample(X, 300, keep=rows, exclude=IS_EXCLUDED, seed=2)
    assert_array_equal(third.weights == 0, IS_EXCLUDED[third])


def test_fit_of_whole_pool_omits_excluded_kept_rows():
    rows = iboss.sample(X, len(X), keep=np.arange(len(X)), exclude=IS_EXCLUDED, seed=0)
    expected = np.polyfit(X[~IS_EXCLUDED], Y[~IS_EXCLUDED], 1)[::-1]
    assert_allclose(iboss.fit(X, Y, subdata=rows).params, expected)


@pytest.mark.parametrize("exclude", [None, X > 1.5, X < 0])
def test_exclude_without_earlier_rows_raises(exclude):
    first = iboss.sample(X, 100, exclude=IS_EXCLUDED, seed=0)
    with pytest.raises(iboss.ArgumentError, match="exclude must include"):
        iboss.sample(X, 200, keep=first, exclude=exclude)


@pytest.mark.parametrize("by", [None, X > 0, STRATA > 0])
def test_omitted_or_changed_by_raises(by):
    with pytest.raises(iboss.ArgumentError, match="by must give the strata"):
        iboss.sample(X, 200, keep=iboss.sample(X, 100, by=STRATA, seed=0), by=by)
