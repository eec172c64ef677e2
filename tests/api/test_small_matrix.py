"""The short route of `select` for a small matrix."""

import dataclasses
import importlib

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal, assert_equal

import iboss
from reference.selection import select_iboss

select_module = importlib.import_module("iboss.api.select")
X = iboss.datasets.covariates("t2", 1300, 5, seed=0)
INPUTS = {
    "C order": X,
    "Fortran order": np.asfortranarray(X, np.float32),
    "reversed": X[::-1, ::2],
    "ties": X.round().clip(-1, 1).astype(np.int8),
    "equal columns": np.repeat(X[:, :1], 8, axis=1),
    "constant column": X * [1, 0, 1, 1, 1],
    "one column": X[:, 0],
    "list": X[:60].tolist(),
    "masked": np.ma.array(X, mask=False),
    "frame": pd.DataFrame(X, columns=list("abcde")),
}


@pytest.mark.parametrize("data", INPUTS.values(), ids=INPUTS)
@pytest.mark.parametrize(
    ("k", "ties", "seed"), [(50, "hash", None), (7, "first", 1), (59, "hash", 9)]
)
def test_short_route_equals_general_route_and_reference(data, k, ties, seed, monkeypatch):
    options = {"method": iboss.methods.IBOSS(ties), "seed": seed}
    with monkeypatch.context() as patch:
        patch.delattr(select_module, "prepare_data")
        actual = iboss.select(data, k, **options)
    monkeypatch.setattr(select_module, "select_from_small_matrix", lambda *arguments: None)
    assert_equal(dataclasses.asdict(actual), dataclasses.asdict(iboss.select(data, k, **options)))
    assert_array_equal(actual.indices, select_iboss(data, k, ties, seed=seed or 0))
    assert not actual.indices.flags.writeable


def test_small_matrix_reports_invalid_cells():
    matrix = X.copy()
    matrix[700, 3] = np.nan
    with pytest.warns(iboss.MissingValueWarning, match="1 of 1,300"):
        assert_array_equal(iboss.select(matrix, 50).indices, select_iboss(matrix, 50))
    with pytest.raises(iboss.DataError, match="row 700 of column 'x3' is missing"):
        iboss.select(matrix, 50, missing="raise")
    matrix[700, 3] = np.inf
    with pytest.raises(iboss.DataError, match="row 700 of column 'x3' is inf"):
        iboss.select(matrix, 50)


@pytest.mark.parametrize(("name", "value"), [("missing", "skip"), ("intercept", 1), ("seed", -1)])
def test_small_matrix_validates_arguments(name, value):
    with pytest.raises(iboss.ArgumentError, match=f"{name} must be"):
        iboss.select(X, 50, **{name: value})


def test_small_frame_leaves_out_identifier_column():
    subdata = iboss.select(INPUTS["frame"].assign(id=np.arange(1300.0)), 50)
    assert subdata.unused == ("id",)
    assert_array_equal(subdata.indices, select_iboss(X, 50))


def test_frame_with_column_named_read_is_not_a_file():
    frame = pd.DataFrame(X, columns=["read", "write", "math", "science", "art"])
    assert_array_equal(iboss.select(frame, 50).indices, select_iboss(X, 50))
