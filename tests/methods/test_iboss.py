import numpy as np
import pytest
from numpy.testing import assert_array_equal

import iboss
from iboss.families import Binomial
from iboss.methods import IBOSS
from reference import array_cases, selection

pytestmark = pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")


@pytest.mark.parametrize("pattern", array_cases.VALUE_PATTERNS)
def test_iboss_matches_reference(pattern, simd_level):
    rng = np.random.default_rng([array_cases.VALUE_PATTERNS.index(pattern), len(simd_level)])
    for name, convert_layout in array_cases.LAYOUTS.items():
        n = int(rng.choice([1, 7, 65, 1000, 20_000, 40_001]))
        p, k = int(rng.choice([1, 2, 3, 9, 17])), int(rng.choice([1, 5, 33, 200, 1500]))
        X = array_cases.make_values(pattern, n, p, rng)
        if n > 7 and rng.random() < 0.4:
            X[rng.integers(n, size=n // 10), rng.integers(p, size=n // 10)] = np.nan
        options = {"ties": str(rng.choice(["hash", "first"])), "exclude": rng.random() < 0.7}
        seed, threads = int(rng.integers(3)), int(rng.integers(1, 5))
        subdata = iboss.select(
            convert_layout(X), k, method=IBOSS(**options), seed=seed, threads=threads
        )
        expected = selection.select_iboss(X, k, seed=seed, **options)
        assert_array_equal(subdata.indices, expected, f"{name}, {n} x {p}, k = {k}, {options}")


def test_iboss_matches_reference_when_k_is_below_tail_count():
    X = array_cases.make_values("heavy", 17_000, 150, np.random.default_rng(0))
    for k in (40, 700):
        assert_array_equal(iboss.select(X, k).indices, selection.select_iboss(X, k))


def test_iboss_matches_reference_with_unrepresentative_preview():
    X = np.random.default_rng(0).standard_normal((50_000, 12))
    X[1000:1150] = 50 + X[1000:1150]
    assert_array_equal(iboss.select(X, 480).indices, selection.select_iboss(X, 480))


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4", "f2"]
)
@pytest.mark.parametrize("order", "CF")
def test_iboss_treats_other_dtypes_as_float64(dtype, order, simd_level):
    X = np.random.default_rng(0).integers(-100, 100, (20_003, 11)).astype(dtype, order=order)
    assert_array_equal(iboss.select(X, 90).indices, selection.select_iboss(X, 90))


def test_iboss_accepts_broadcast_array():
    X = np.broadcast_to(np.random.default_rng(0).random((500, 1)), (500, 4))
    assert_array_equal(iboss.select(X, 16).indices, selection.select_iboss(X, 16))


def test_iboss_ignores_constant_column():
    X = np.random.default_rng(0).standard_normal((30_000, 3))
    with_constant = np.column_stack([np.ones(len(X)), X])
    assert_array_equal(iboss.select(with_constant, 60).indices, iboss.select(X, 60).indices)


def test_iboss_selects_each_rare_indicator_row_once():
    rng = np.random.default_rng(0)
    X = np.column_stack([np.zeros(100_000), rng.standard_normal(100_000)])
    indicator_rows = rng.choice(len(X), 7, replace=False)
    X[indicator_rows, 0] = 1
    rows = iboss.select(X, 40).indices
    assert len(set(rows)) == 40
    assert set(indicator_rows) <= set(rows)


def test_ties_are_spread_by_default_and_ordered_with_ties_first():
    X = np.random.default_rng(0).integers(0, 2, (100_000, 5))
    assert np.histogram(iboss.select(X, 1000).indices, 10, (0, len(X)))[0].min() > 60
    assert iboss.select(X, 1000, method=IBOSS(ties="first")).indices.max() < 2000


def test_kept_rows_count_toward_k():
    X = np.random.default_rng(0).standard_normal((20_000, 3))
    keep = np.array([5, 17, X[:, 0].argmax()])
    expected_rows = selection.select_iboss(X, 27, eligible=~np.isin(np.arange(len(X)), keep))
    assert_array_equal(iboss.select(X, 30, keep=keep).indices, np.union1d(keep, expected_rows))


@pytest.mark.parametrize(
    ("term_count", "expected"), [(2, 1.5434), (3, 1.2229), (4, 1.0436), (8, 0.7222)]
)
def test_optimal_logistic_predictor_matches_published_values(term_count, expected):
    assert Binomial().compute_optimal_predictor(term_count) == pytest.approx(expected, abs=1e-4)


def test_logistic_iboss_equals_iboss_within_band(simd_level):
    X = iboss.datasets.covariates("normal", 30_000, 3, seed=0)
    coef = np.array([0.2, 0.5, -1, 0.7])
    in_band = np.abs(np.abs(coef[0] + X @ coef[1:]) - 1.0436) <= 0.25
    subdata = iboss.select(X, 120, method=IBOSS(delta=0.25), family="binomial", coef=coef)
    assert_array_equal(subdata.indices, selection.select_iboss(X, 120, eligible=in_band))
    assert subdata.seed is None


def test_logistic_iboss_widens_band_with_too_few_rows():
    X = iboss.datasets.covariates("normal", 3000, 2, seed=0)
    subdata = iboss.select(X, 1000, method=IBOSS(delta=0), family="binomial", coef=[0, 1, 1])
    assert len(set(subdata)) == 1000


def test_poisson_iboss_equals_iboss_on_weighted_centered_columns(simd_level):
    X = 2 + iboss.datasets.covariates("normal", 30_000, 3, seed=0)
    coef = np.array([0.2, 0.3, -0.2, 0.1])
    weighted = np.exp((coef[0] + X @ coef[1:]) / 2)[:, None] * (X - X.mean(axis=0))
    subdata = iboss.select(X, 120, family="poisson", coef=coef)
    assert_array_equal(subdata.indices, selection.select_iboss(weighted, 120))
