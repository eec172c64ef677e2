"""`fit` without k: the full-data answer, and the coverage of its default intervals."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.sources import streaming
from reference.coverage import FAMILIES, measure_coverage


def make_data(family, row_count, column_count, has_heavy_tails=False):
    rng = np.random.default_rng(0)
    X = rng.standard_t(3 if has_heavy_tails else 30, (row_count, column_count))
    if has_heavy_tails:
        X[:, -1] = np.arange(row_count) % (row_count // 40) == 0
    predictor = np.clip(X.sum(axis=1) * 0.5 / np.sqrt(column_count), -4, 4)
    if family == "binomial":
        return X, rng.binomial(1, 1 / (1 + np.exp(-predictor)))
    return X, rng.poisson(np.exp(predictor))


def assert_near_full_fit(fit, full):
    assert fit.subdata is None
    assert np.nanmax(np.abs(fit.params - full.params) / full.stderr) < 0.1
    assert_allclose(fit.stderr, full.stderr, rtol=0.02)
    assert_allclose([fit.deviance, fit.null_deviance], [full.deviance, full.null_deviance], 1e-6)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("has_heavy_tails", [False, True])
@pytest.mark.parametrize("shape", [(500, 3), (60_000, 4), (170_000, 34)], ids=str)
def test_default_fit_is_near_full_fit(family, has_heavy_tails, shape):
    X, y = make_data(family, *shape, has_heavy_tails)
    fit = iboss.fit(X, y, family=family, threads=1)
    assert_near_full_fit(fit, iboss.fit_full(X, y, family=family, threads=1))


def test_default_fit_is_deterministic_and_takes_fewer_passes_than_full_fit():
    X, y = make_data("binomial", 200_000, 4)
    offset, weights = np.sin(X[:, 0] * 50), np.exp(X[:, 1] / 4) / 1000
    arguments = {"family": "binomial", "offset": offset, "weights": weights, "threads": 1}
    fit, full = iboss.fit(X, y, **arguments), iboss.fit_full(X, y, **arguments)
    assert_near_full_fit(fit, full)
    assert fit.passes < full.passes
    assert_array_equal(fit.params, iboss.fit(X, y, **arguments).params)


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_default_fit_with_few_clusters_is_near_full_fit(family):
    X, y = make_data(family, 200_000, 3)
    arguments = {"family": family, "groups": np.arange(len(y)) % 5, "threads": 1}
    assert_near_full_fit(iboss.fit(X, y, **arguments), iboss.fit_full(X, y, **arguments))


def test_default_fit_of_large_file_takes_three_passes(tmp_path, monkeypatch):
    monkeypatch.setattr(streaming, "MAX_RESIDENT_BYTES", 0)
    X, y = make_data("binomial", 200_000, 3)
    pd.DataFrame(X, columns=list("abc")).assign(y=y).to_parquet(path := tmp_path / "rows.parquet")
    fit = iboss.fit(path, "y", family="binomial")
    assert_near_full_fit(fit, iboss.fit_full(X, y, family="binomial"))
    assert fit.passes <= 1 + 3  # the first finds the labels of the response


@pytest.mark.parametrize("shape", [(40_000, 4), (170_000, 34)], ids=str)
def test_default_fit_detects_separation_and_dependent_columns(shape):
    X, y = make_data("binomial", *shape)
    X[:, 2] = X[:, 0] - X[:, 1]
    with pytest.warns(iboss.CollinearityWarning):
        fit = iboss.fit(X, y, family="binomial", threads=1)
    assert np.flatnonzero(np.isnan(fit.coef)).tolist() == [2]
    X[:, 2] = (np.arange(len(y)) < 20) & (y == 1)
    with pytest.raises(iboss.SeparationError):
        iboss.fit(X, y, family="binomial", threads=1)


def test_default_fit_drops_missing_rows_and_names_first_infinity():
    X, y = make_data("poisson", 40_000, 3)
    X[::3, 1] = np.nan
    with pytest.warns(iboss.MissingValueWarning):
        assert_near_full_fit(
            iboss.fit(X, y, family="poisson"), iboss.fit_full(X, y, family="poisson")
        )
    X[7:, 0] = np.inf
    with pytest.raises(iboss.DataError, match="row 7"):
        iboss.fit(X, y, family="poisson")


@pytest.mark.parametrize(
    "arguments", [{"k": 1000}, {"method": "hybrid"}, {"by": np.arange(5000) % 2}]
)
def test_k_method_or_by_gives_subdata_fit(arguments):
    assert iboss.fit(*make_data("gaussian", 5000, 2), seed=1, **arguments).n_used == 1000


def test_fit_does_not_import_scipy():
    script = (
        "import sys, numpy as np, iboss; x = np.arange(40.0)\n"
        "iboss.fit(x, x % 3).stderr, iboss.fit(x, x % 3, family='poisson', groups=x // 4).stderr\n"
        "assert 'scipy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("case", "family", "row_count"),
    [
        ("true model", "gaussian", 50),
        ("unequal variances", "gaussian", 50),
        ("heavy tails and unequal variances", "gaussian", 200),
        ("rare level", "gaussian", 200),
        ("overdispersion", "poisson", 200),
        ("overdispersion", "binomial", 50),
        ("unbalanced clusters", "gaussian", 500),
        ("3 treated clusters", "gaussian", 500),
    ],
)
def test_default_intervals_cover(case, family, row_count):
    coverage = measure_coverage(case, family, row_count, 300)
    assert coverage.min() >= 0.9  # 92% less the simulation's error
    assert case != "true model" or coverage.mean() <= 0.97
