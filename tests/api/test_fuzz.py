"""Fuzz shapes, strides, dtypes and values: each call returns a valid result or a package error."""

import os
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

import iboss
from iboss.methods import METHODS
from reference import array_cases
from reference.models import add_intercept_column

ROUND_COUNT = int(os.environ.get("IBOSS_FUZZ_ROUNDS", "150"))
EXPECTED_ERRORS = (iboss.ArgumentError, iboss.DataError, iboss.TooLargeError)
SPECIAL_VALUES = [
    np.nan,
    np.inf,
    -np.inf,
    0.0,
    -0.0,
    5e-324,
    1e-300,
    1e-55,
    1e30,
    1e55,
    -9e59,
    1e130,
    1.7e308,
]


def inject_special_values(values, rng):
    if values.size and rng.random() < 0.25:
        values.flat[rng.integers(values.size, size=rng.choice([1, 3, values.size]))] = rng.choice(
            SPECIAL_VALUES
        )
    return values


def make_random_problem(rng):
    n, p = (
        rng.choice([1, 2, 3, 9, 33, 200, 1500, 17_000], p=[0.05] * 3 + [0.2] * 4 + [0.05]),
        rng.choice([1, 2, 3, 9]),
    )
    X = array_cases.make_values(rng.choice(array_cases.VALUE_PATTERNS), n, p, rng) * rng.choice(
        [1, 1, 1, 1e-50, 1e-9, 1e9, 1e50], p
    )
    X = inject_special_values(X + rng.choice([0, 0, 0, 1e9], p), rng)
    family = str(rng.choice(["gaussian", "binomial", "poisson"]))
    rate = rng.choice([0.01, 0.5, 0.5, 3])
    counts = rng.poisson(rate, n) * (rng.choice([1, 1, 1e6]) if family == "poisson" else 1.0)
    y = {
        "gaussian": rate * rng.standard_cauchy(n),
        "binomial": counts.clip(max=1),
        "poisson": counts,
    }[family]
    y = inject_special_values(1.0 * (X[:, 0] > 0) if rng.random() < 0.1 else y, rng)
    with np.errstate(all="ignore"):
        X = (
            X.astype(rng.choice(["i1", "u8", "?", "f2"]))
            if rng.random() < 0.1
            else array_cases.LAYOUTS[rng.choice(list(array_cases.LAYOUTS))](X)
        )
    options = {"intercept": rng.random() < 0.8, "threads": int(rng.integers(1, 4))}
    return X, y, family, int(rng.choice([1, 2, p + 1, 4 * p + 9, n // 2 + 1, n, n + 1])), options


def to_float_array(X):
    return np.ma.filled(X.astype(float), np.nan)


def check_rows(subdata, X, k):
    assert 0 < len(subdata) <= k
    assert (
        len(subdata) == min(k, subdata.n_rows - subdata.n_dropped)
        or subdata.method == "iboss-union"
    )
    assert np.all(np.diff(subdata.indices) > 0)
    assert np.isfinite(to_float_array(X)[subdata]).all()
    assert subdata.weights is None or np.all(
        np.isfinite(subdata.weights) & (subdata.weights >= 1 - 1e-12)
    )
    assert subdata.certificate is None or 0 <= subdata.certificate <= 1


def check_fit(result, X):
    assert not np.isinf(result.params).any()
    assert result.summary()
    assert result.to_dict()
    assert len(result.predict(np.nan_to_num(to_float_array(X)))) == len(X)


def make_random_options(rng, n):
    options = {"method": str(rng.choice(list(METHODS))), "seed": int(rng.integers(99))}
    return options | ({"by": rng.integers(3, size=n)} if rng.random() < 0.15 else {})


def run_select(rng, X, y, family, k, options):
    if rng.random() < 0.2:
        options["keep"] = rng.permutation(len(X))[: rng.integers(k + 1)]
    if rng.random() < 0.3:
        options["coef"] = inject_special_values(
            rng.standard_normal(X.shape[1] + options["intercept"]), rng
        )
    check_rows(
        iboss.select(X, k, y=y, family=family, **make_random_options(rng, len(X)), **options), X, k
    )


def run_fit(rng, X, y, family, k, options):
    result = iboss.fit(
        X,
        y,
        k,
        family=family,
        refine=rng.random() < 0.3,
        **make_random_options(rng, len(X)),
        **options,
    )
    check_rows(result.subdata, X, k)
    check_fit(result, X)


def run_fit_on_subdata(rng, X, y, family, k, options):
    # With every row in another order, the order of y would be ambiguous.
    rows = rng.permutation(len(X))[:k] if k < len(X) else np.arange(len(X))
    check_fit(
        iboss.fit(X, y[rows] if rng.random() < 0.5 else y, subdata=rows, family=family, **options),
        X,
    )


def run_fit_full(rng, X, y, family, k, options):
    blocks = int(rng.choice([1, 1, 3]))
    result = iboss.fit_full(X, y, family=family, blocks=blocks, **options)
    check_fit(result, X)
    if blocks == 1 and family == "gaussian":
        # The residuals are orthogonal to the columns, up to the rounding error of the terms.
        is_usable = np.isfinite(add_intercept_column(to_float_array(X)).sum(axis=1) + y)
        Z, y = (
            add_intercept_column(to_float_array(X))[is_usable][
                :, 1 - options["intercept"] :
            ].astype(np.longdouble),
            y[is_usable],
        )
        params = np.nan_to_num(result.params)
        error_scale = np.linalg.norm(np.abs(Z) @ np.abs(params) + np.abs(y)) * np.linalg.norm(
            Z, axis=0
        )
        assert_allclose(
            Z.T @ (y - Z @ params) / np.where(error_scale > 0, error_scale, 1), 0, atol=1e-6
        )


def run_fit_lasso(rng, X, y, family, k, options):
    lasso_options = {
        "alpha": [None, 0.1, 1e-30][rng.integers(3)],
        "screen": [None, 1][rng.integers(2)],
        "cv": 3,
    }
    result = iboss.fit_lasso(
        X, y, k, **lasso_options, **make_random_options(rng, len(X)), **options
    )
    check_rows(result.subdata, X, k)
    assert np.isfinite(result.coef_path).all()


def run_efficiency(rng, X, y, family, k, options):
    result = iboss.efficiency(X, rng.permutation(len(X))[:k], **options)
    assert all(0 <= value <= 1 + 1e-6 for value in (result.certified, result.d, result.a))


def run_compare(rng, X, y, family, k, options):
    methods = list(map(str, rng.choice(list(METHODS), 2, replace=False)))
    comparison = iboss.compare(
        X, y, k=k, methods=methods, family=family, repeats=2, seed=0, **options
    )
    assert len(comparison) == 2
    assert repr(comparison)


def try_entry_point(run_entry_point, seed):
    rng = np.random.default_rng(seed)
    problem = make_random_problem(rng)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", iboss.IbossWarning)
        try:
            run_entry_point(rng, *problem)
        except EXPECTED_ERRORS:
            return False
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    return True


@pytest.mark.parametrize(
    "run_entry_point",
    [
        run_select,
        run_fit,
        run_fit_on_subdata,
        run_fit_full,
        run_fit_lasso,
        run_efficiency,
        run_compare,
    ],
)
def test_entry_point_returns_valid_result_or_raises_package_error(run_entry_point):
    assert (
        sum(try_entry_point(run_entry_point, seed) for seed in range(ROUND_COUNT)) > ROUND_COUNT / 5
    )
