"""Factors that stay codes and SciPy matrices, against the same columns in dense form."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import iboss
from iboss import _core
from iboss.base import errors
from iboss.fitting import sparse_lasso
from iboss.schema import encoders
from iboss.sklearn import SubdataRegressor
from reference.tables import DATA_DIRECTORY

pytestmark = pytest.mark.filterwarnings("ignore::iboss.base.errors.MisfitWarning")
COLUMNS = ["a", "g", "b", "f"]


def make_frame(row_count=20_000):
    rng = np.random.default_rng(0)
    f = rng.choice(60, row_count, p=np.arange(70, 10, -1) / np.arange(70, 10, -1).sum())
    g, a = rng.integers(0, 20, row_count), rng.normal(size=row_count)
    predictor = 0.3 * a + rng.normal(0, 0.3, 60)[f] + rng.normal(0, 0.3, 20)[g]
    return pd.DataFrame(
        {
            "a": a,
            "b": rng.normal(1000, 1, row_count),
            "f": [f"f{code:02}" for code in f],
            "g": [f"g{code:02}" for code in g],
            "region": [f"r{code // 3:02}" for code in f],
            "shop": rng.integers(0, 300, row_count),
            "w": rng.uniform(0.5, 2, row_count) * (rng.random(row_count) > 0.02),
            "gaussian": predictor + rng.normal(size=row_count),
            "poisson": rng.poisson(np.exp(predictor)),
            "binomial": rng.random(row_count) < 1 / (1 + np.exp(-predictor)),
        }
    )


FRAME = make_frame()


def run_sparse_and_dense(function):
    result = function()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoders, "MAX_DENSE_INDICATORS", math.inf)
        return result, function()


def assert_fits_equal(actual, expected):
    assert actual.names == expected.names
    assert_allclose(actual.params, expected.params, rtol=1e-8, atol=1e-8)
    scales = np.outer(expected.stderr, expected.stderr)
    assert_allclose(actual.cov / scales, expected.cov / scales, atol=1e-6)
    assert_allclose(actual.param_df, expected.param_df, rtol=1e-2)
    assert_allclose(actual.deviance, expected.deviance, rtol=1e-9)


def make_matrix(row_count=3000, column_count=30):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(row_count, column_count)) * (rng.random((row_count, column_count)) < 0.1)
    X[:, 3], X[:, 5] = rng.normal(1e4, 1, row_count), X[:, 5] != 0
    return X, X[:, :6].sum(axis=1) + rng.normal(size=row_count)


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"cov_type": "nonrobust", "intercept": False, "columns": ["a", "g", "f"]},
        {"cov_type": "HC1", "weights": "w"},
        {"cov_type": "HC3", "offset": "w"},
        {"groups": "shop", "weights": "w"},
        {"groups": "region", "cov_type": "cluster"},
        {"groups": ["shop", "region"]},
        {"blocks": 2, "groups": "shop"},
    ],
    ids=str,
)
def test_fit_full_on_codes_equals_dense(family, options):
    options, frame = {"columns": COLUMNS, **options}, FRAME[:6000]
    fits = run_sparse_and_dense(lambda: iboss.fit_full(frame, family, family=family, **options))
    assert_fits_equal(*fits)
    assert_allclose(*(fit.predict(frame[:50]) for fit in fits))
    assert_allclose(*(fit._center_cov for fit in fits), rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("columns", [["region", "a", "f"], ["f", "a", "region"]])
def test_nested_factor_drops_dense_columns(columns):
    with pytest.warns(errors.CollinearityWarning):
        fits = run_sparse_and_dense(lambda: iboss.fit_full(FRAME, "gaussian", columns=columns))
    assert_fits_equal(*fits)
    assert np.isnan(fits[0].params).sum() == 19


def test_nearly_dependent_column_stays_estimable():
    frame = FRAME.assign(b=(FRAME.f == "f07") + 1e-8 * FRAME.a)
    assert np.isfinite(iboss.fit_full(frame, "gaussian", columns=["f", "b"]).params).all()


@pytest.mark.parametrize(
    "formula", ["a + C(shop)", "f * a", "0 + f:a + b", "g:C(a > 0) + a", "C(f, contr.sum) + g:a"]
)
def test_formula_on_codes_equals_dense(formula):
    frame = FRAME[:6000].assign(a=lambda table: table.a.mask(table.index % 97 == 0))
    with pytest.warns(errors.MissingValueWarning):
        fits = run_sparse_and_dense(lambda: iboss.fit_full(frame, "gaussian", formula=formula))
    assert_fits_equal(*fits)
    assert fits[0]._schema.covariates.is_sparse
    assert_allclose(*(pickle.loads(pickle.dumps(fit)).predict(frame[:200]) for fit in fits))


@pytest.mark.parametrize(
    "options",
    [
        {"k": 700},
        {"k": 19_990},
        {"k": 700, "keep": np.arange(50), "by": "region"},
        {"k": 700, "method": iboss.methods.IBOSS(ties="first")},
        {"k": 700, "method": "iboss-union"},
        {"k": 700, "weights": "w"},
        {"k": 700, "method": "leverage"},
        {"k": 200, "method": "oss"},
        {"k": 2000, "method": "hybrid", "y": "poisson", "family": "poisson"},
        {"k": 2000, "y": "binomial", "family": "binomial"},
    ],
    ids=str,
)
@pytest.mark.parametrize("is_sorted", [False, True])
def test_select_on_codes_equals_dense(options, is_sorted):
    frame = FRAME.sort_values("f", ignore_index=True) if is_sorted else FRAME
    frame = frame.assign(g=frame.g.mask(frame.index % 101 == 100))
    with pytest.warns(errors.MissingValueWarning, match="'g'"):
        actual, expected = run_sparse_and_dense(
            lambda: iboss.select(frame, columns=COLUMNS, seed=1, **options)
        )
    assert_array_equal(actual.indices, expected.indices)


def test_subdata_fit_of_streamed_file_equals_dense(tmp_path):
    FRAME.to_parquet(path := tmp_path / "table.parquet", row_group_size=3000)
    assert_fits_equal(
        *run_sparse_and_dense(lambda: iboss.fit(path, "gaussian", 3000, columns=COLUMNS, seed=1))
    )


@pytest.mark.parametrize("convert", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_scipy_input_equals_dense(convert):
    X, y = make_matrix()
    matrix = convert(X)
    assert_fits_equal(fit := iboss.fit_full(matrix, y), iboss.fit_full(X, y))
    assert_allclose(fit.predict(matrix), fit.predict(X))
    for options in ({}, {"columns": [7, 3, 1]}, {"by": y > y.mean()}):
        subdata = iboss.select(matrix, k=500, **options)
        assert_array_equal(subdata.indices, iboss.select(X, k=500, **options).indices)
    assert_array_equal(subdata.take(matrix).toarray(), X[subdata.indices])
    assert_array_equal(*(iboss.sample(x, k=200, seed=1).indices for x in (matrix, X)))
    assert_allclose(SubdataRegressor().fit(matrix, y).predict(matrix), fit.predict(X))


def test_duplicate_unsorted_indices_are_summed_in_a_copy():
    X, y = make_matrix()
    halves = sparse.hstack([sparse.csr_array(X / 2)] * 2, format="csr")
    matrix = sparse.csr_array((halves.data, halves.indices % 30, halves.indptr), X.shape)
    matrix.has_canonical_format, indices = True, matrix.indices.copy()
    assert_fits_equal(iboss.fit_full(matrix, y), iboss.fit_full(X, y))
    assert_array_equal(matrix.indices, indices)


@pytest.mark.parametrize("value", [-1, 10**9])
@pytest.mark.parametrize(
    ("layout", "name"),
    [("csr", "indices"), ("csr", "indptr"), ("csc", "indices"), ("csc", "indptr"), ("coo", "row")],
)
def test_corrupt_index_array_raises(layout, name, value):
    matrix = sparse.coo_array(make_matrix()[0]).asformat(layout)
    getattr(matrix, name)[7] = value
    with pytest.raises(errors.DataError, match="corrupt"):
        iboss.select(matrix, k=100)


@pytest.mark.parametrize(("indices", "starts"), [([0, 2], None), ([0, 1], [0, 3]), ([0], [1, 0])])
def test_core_rejects_sparse_index_out_of_range(indices, starts):
    arrays = np.array(indices), None, starts and np.array(starts), np.arange(2)
    with pytest.raises(ValueError, match="a sparse"):
        _core.run_pass([_core.TableView([], sparse=[arrays])], [], 1)


def test_non_finite_sparse_value_is_located():
    X, y = make_matrix()
    X[17, 9] = np.nan
    with pytest.warns(errors.MissingValueWarning, match="'x9'"):
        assert iboss.fit_full(sparse.csr_array(X), y).n_dropped == 1
    X[17, 9] = np.inf
    with pytest.raises(errors.DataError, match="row 17 of column 'x9'"):
        iboss.fit_full(sparse.csr_array(X), y)


@pytest.mark.parametrize("alpha", [None, 0.01])
def test_sparse_lasso_solver_equals_dense(monkeypatch, alpha):
    monkeypatch.setattr(sparse_lasso, "MAX_EXPANDED_CELL_COUNT", 0)
    X, y = make_matrix()
    actual, expected = (
        iboss.fit_lasso(x, y, k=1000, method="iboss", alpha=alpha) for x in (sparse.csr_array(X), X)
    )
    assert actual.alpha == pytest.approx(expected.alpha)
    assert_allclose(actual.coef_path, expected.coef_path[: len(actual.alphas)], atol=1e-6)
    assert actual.intercept == pytest.approx(expected.intercept, abs=1e-2)


@pytest.mark.parametrize("min_frequency", [200, 0.01])
@pytest.mark.parametrize("options", [{"columns": ["a", "f"]}, {"formula": "a + C(f)"}])
def test_min_frequency_equals_pooling_by_hand(min_frequency, options, tmp_path):
    is_rare = FRAME.f.map(FRAME.f.value_counts()) < 200
    pooled = FRAME.assign(f=FRAME.f.mask(is_rare, "infrequent"), cluster=FRAME.f)
    fit = iboss.fit(FRAME, "gaussian", groups="f", min_frequency=min_frequency, **options)
    assert_fits_equal(fit, expected := iboss.fit(pooled, "gaussian", groups="cluster", **options))
    fit.save(path := tmp_path / "fit.json")
    for copy in (pickle.loads(pickle.dumps(fit)), iboss.load(path)):
        assert_allclose(copy.predict(FRAME), expected.predict(pooled))


@pytest.mark.parametrize("value", [0, 1.0, -3, True, "5", math.nan])
def test_invalid_min_frequency_raises(value):
    with pytest.raises(errors.ArgumentError, match="min_frequency must be"):
        iboss.select(FRAME, k=10, columns=COLUMNS, min_frequency=value)


def test_separated_level_suggests_min_frequency():
    frame = FRAME.assign(binomial=FRAME.binomial & (FRAME.f != "f59"))
    with pytest.raises(errors.SeparationError, match=r"f\[T.f59\].*min_frequency"):
        iboss.fit(frame, "binomial", family="binomial", columns=COLUMNS)
    assert iboss.fit(
        frame, "binomial", family="binomial", columns=COLUMNS, min_frequency=150
    ).converged


def test_text_with_thousands_of_repeated_levels_is_a_factor():
    labels = np.random.default_rng(0).permutation(np.arange(12_000) % 3000)
    frame = pd.DataFrame({"f": [f"f{label}" for label in labels], "y": FRAME.a[:12_000]})
    fit = iboss.fit_full(frame, "y", cov_type="nonrobust")
    assert_allclose(fit.predict(frame), frame.groupby("f").y.transform("mean"), atol=1e-9)


def test_logistic_fit_of_all_adult_columns_converges_with_min_frequency():
    if not (path := DATA_DIRECTORY / "adult.csv.gz").exists():
        pytest.skip("the public data sets are absent; set IBOSS_DATA to their directory")
    with pytest.raises(errors.SeparationError, match="a larger min_frequency"):
        iboss.fit(path, "income", family="binomial", min_frequency=100)
    fit = iboss.fit(path, "income", family="binomial", min_frequency=2000)
    assert fit.deviance < 0.6 * fit.null_deviance
