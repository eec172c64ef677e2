import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import iboss
from iboss.datasets import linear
from reference import array_cases
from reference.models import fit_statsmodels

RAMP = np.arange(10.0)
NIST_DATASETS = ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius"] + [
    f"Wampler{number}" for number in range(1, 6)
]


@pytest.mark.parametrize("name", NIST_DATASETS)
def test_fit_full_matches_nist_certified_values(name, public_data_directory, simd_level):
    text = (public_data_directory / "nist" / f"{name}.dat").read_text()
    certified = np.array(re.findall(r"^\s+B\d+\s+(\S+)\s+(\S+)", text, re.MULTILINE), float)
    data = np.loadtxt(text.splitlines()[60:])
    intercept = not name.startswith("NoInt")
    X = data[:, 1:]
    if X.shape[1] == 1:
        X = np.vander(X[:, 0], len(certified) + 1 - intercept, increasing=True)[:, 1:]
    fit = iboss.fit_full(X, data[:, 0], intercept=intercept, cov_type="nonrobust")
    assert_allclose(fit.params, certified[:, 0], rtol=1e-7 if name == "Filip" else 1e-9)
    assert_allclose(fit.stderr, certified[:, 1], rtol=1e-6, atol=1e-13 * (certified[0, 1] == 0))


@pytest.mark.parametrize("layout", array_cases.LAYOUTS)
@pytest.mark.parametrize("intercept", [True, False])
def test_fit_full_matches_statsmodels(layout, intercept, simd_level):
    rng = np.random.default_rng(len(layout))
    X = array_cases.make_values(
        "heavy", int(rng.choice([40, 3001, 20_000])), int(rng.integers(1, 30)), rng
    )
    y = X.sum(axis=1) + rng.standard_normal(len(X))
    fit = iboss.fit_full(
        array_cases.LAYOUTS[layout](X), y, intercept=intercept, cov_type="nonrobust"
    )
    expected = fit_statsmodels(X, y, intercept=intercept)
    assert_allclose(fit.params, expected.params, rtol=1e-8, atol=1e-10)
    assert_allclose(fit.stderr, expected.bse, rtol=1e-8)
    assert_allclose(fit.conf_int(0.1), expected.conf_int(0.1), rtol=1e-7, atol=1e-9)
    assert_allclose(fit.pvalues, expected.pvalues, rtol=1e-5, atol=1e-200)
    assert_allclose(fit.predict(X), expected.fittedvalues, rtol=1e-7, atol=1e-7)


def test_fit_matches_statsmodels_on_selected_tetouan_rows(load_table):
    X, y = load_table("tetouan")
    fit = iboss.fit(X, y, 1000, method="iboss", check=False, cov_type="nonrobust")
    expected = fit_statsmodels(X[fit.subdata], y[fit.subdata])
    assert_allclose(fit.coef, expected.params[1:], rtol=1e-10)
    assert_allclose(fit.stderr[1:], expected.bse[1:], rtol=1e-10)
    assert fit.intercept == pytest.approx(y.mean() - X.mean(axis=0) @ fit.coef)


def test_fit_full_is_accurate_with_large_covariate_shift():
    assert iboss.fit_full(1.7e9 + RAMP, 2 * RAMP).coef == pytest.approx([2], rel=1e-14)


def test_fit_full_is_accurate_with_small_scale():
    assert iboss.fit_full(1e-9 * RAMP, RAMP + RAMP % 3, cov_type="nonrobust").tvalues[
        1
    ] == pytest.approx(9.98, abs=0.005)


def test_fit_full_is_accurate_with_disparate_scales():
    fit = iboss.fit_full(np.column_stack([1e7 * RAMP, RAMP % 2]), RAMP + 3 * (RAMP % 2))
    assert_allclose(fit.coef, [1e-7, 3], rtol=1e-13)


@pytest.mark.parametrize("dependent_column", [2 * RAMP, np.full(10, 0.1), 0.1 * RAMP + 0.7])
def test_dependent_column_gets_nan_coefficient_and_warning(dependent_column):
    X, y = np.column_stack([RAMP, dependent_column, RAMP % 2]), RAMP + RAMP % 3
    with pytest.warns(iboss.CollinearityWarning, match="'x1'"):
        fit = iboss.fit_full(X, y, cov_type="nonrobust")
    expected = fit_statsmodels(X[:, [0, 2]], y)
    assert_allclose(fit.params, np.insert(expected.params, 2, np.nan))
    assert_allclose(fit.stderr, np.insert(expected.bse, 2, np.nan))
    assert_allclose(fit.predict(X), expected.fittedvalues, atol=1e-12)


def test_rank_deficient_subdata_raises_unless_refined():
    X, y = linear("normal", 20_000, 3, seed=0)
    X[:, 2] = np.arange(len(X)) % 5000 == 1
    with pytest.raises(iboss.RankError, match="'x2'"):
        iboss.fit(X, y, 50, method="uniform", seed=0)
    full = iboss.fit_full(X, y)
    refined = iboss.fit(X, y, 50, method="uniform", seed=0, refine=True)
    assert_allclose(refined.params, full.params, rtol=1e-8)


def test_rank_deficient_full_data_warns_for_each_method():
    X, y = linear("normal", 20_000, 2, seed=0)
    X = np.column_stack([X, X.sum(axis=1), np.ones(len(X))])
    for method in ("iboss", "hybrid", "optimal"):
        with pytest.warns(iboss.CollinearityWarning, match="'x2', 'x3'"):
            fit = iboss.fit(X, y, 500, method=method, seed=0)
        assert_allclose(fit.coef, [1, 1, np.nan, np.nan], atol=0.5)


def test_divide_and_conquer_averages_consecutive_blocks():
    X, y = linear("t2", 1003, 3, seed=0)
    fits = [
        fit_statsmodels(*block)
        for block in zip(np.array_split(X, 4), np.array_split(y, 4), strict=True)
    ]
    fit = iboss.fit_full(X, y, blocks=4, cov_type="nonrobust")
    assert_allclose(fit.params, np.mean([block.params for block in fits], axis=0))
    assert_allclose(
        fit.cov, np.sum([block.cov_params() for block in fits], axis=0) / 16, rtol=0.3, atol=1e-4
    )


def test_divide_and_conquer_error_names_rank_deficient_block():
    X, y = linear("normal", 1000, 2, seed=0)
    X[500:, 1] = 0
    with pytest.raises(iboss.RankError, match=r"block 2 of 2.*'x1'"):
        iboss.fit_full(X, y, blocks=2)


@pytest.mark.parametrize("method", ["iboss", "leverage", "hybrid"])
def test_confidence_intervals_cover_true_coefficients(method):
    covered = []
    for seed in range(300):
        X, y = linear("lognormal", 2000, 2, seed=seed)
        low, high = iboss.fit(X, y, 300, method=method, seed=seed, check=False).conf_int().T
        covered.append((low <= 1) & (high >= 1))
    assert np.all(np.abs(np.mean(covered, axis=0) - 0.95) < 0.04)


def test_weighted_stderr_approaches_full_fit_as_k_approaches_n():
    X, y = linear("normal", 2000, 3, seed=0)
    assert_allclose(iboss.fit(X, y, 1990, seed=0).stderr, iboss.fit_full(X, y).stderr, rtol=0.1)
