import doctest
import json
import pickle
import pkgutil
import tracemalloc
from importlib import import_module

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss

X, y = iboss.datasets.linear("normal", 5000, 3, seed=0)


def test_fit_result_is_immutable_and_picklable():
    fit = pickle.loads(pickle.dumps(iboss.fit(X, y, 200, seed=0)))
    assert fit.summary() == iboss.fit(X, y, 200, seed=0).summary()
    assert_allclose(fit.predict(X[:4]), fit.intercept + X[:4] @ fit.coef)
    for array in (fit.params, fit.cov, fit.subdata.indices, fit.subdata.weights):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(AttributeError):
        fit.sigma = 0
    assert repr(fit).startswith("Fit(Linear regression on 200 of 5,000 rows (hybrid)")


def test_to_dict_is_strict_json():
    with pytest.warns(iboss.CollinearityWarning):
        fit = iboss.fit(X[:, [0, 0]], y > 0, 300, family="binomial", seed=0)
    decoded = json.loads(json.dumps(fit.to_dict(), allow_nan=False))
    assert decoded["names"] == ["intercept", "x0", "x1"]
    assert decoded["params"] == [*fit.params[:2], None]


def test_fit_accepts_subdata_labels_in_short_or_full_length():
    subdata = iboss.select(X, 100, method="optimal")
    partial_y = np.full(len(y), np.nan)
    partial_y[subdata] = y[subdata]
    expected = iboss.fit_full(X[subdata], y[subdata]).params
    reversed_indices = subdata.indices[::-1]
    for labels, rows in [
        (y[subdata], subdata),
        (partial_y, subdata),
        (partial_y, reversed_indices),
    ]:
        assert_allclose(iboss.fit(X, labels, subdata=rows).params, expected)


def test_response_given_by_index_is_excluded_from_covariates():
    table = np.column_stack([X[:, :1], y, X[:, 1:]])
    fit = iboss.fit(table, 1, 200, method="iboss")
    assert_allclose(fit.params, iboss.fit(X, y, 200, method="iboss").params)
    assert_array_equal(fit.predict(table), fit.predict(X))


def test_select_does_not_copy_memory_map(tmp_path):
    large_x = np.random.default_rng(0).random((400_000, 8))
    np.save(tmp_path / "x.npy", large_x)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    tracemalloc.start()
    subdata_list = [iboss.select(view, 64) for view in (mapped, mapped[::-1], mapped[:, ::2])]
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < large_x.nbytes / 20
    assert_array_equal(subdata_list[0].take(mapped), large_x[iboss.select(large_x, 64)])


def test_docstring_examples_pass():
    names = [module.name for module in pkgutil.walk_packages(iboss.__path__, "iboss.")]
    results = [doctest.testmod(import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 50
    assert not any(result.failed for result in results)
