import numpy as np
import pytest

import iboss
from iboss.methods import METHODS

X, y = iboss.datasets.linear("normal", 30_000, 3, seed=0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": X.astype(complex)}, "data must hold real numbers, got complex"),
        ({"data": [["a", "b"]]}, "data must hold real numbers, got text"),
        ({"data": np.array([[1, "b"]], object)}, "got 'b' in row 0, column 1"),
        ({"data": [[1, 2], [3]]}, "rectangular"),
        ({"data": X[:0]}, "at least one row.*got 0 rows"),
        ({"data": X[:, :0]}, "0 covariates"),
        ({"data": np.zeros((2, 2, 2))}, "3 dimensions"),
        ({"data": None}, "got NoneType"),
        ({"data": np.full((5, 2), np.nan)}, "no row is usable"),
        ({"k": 0}, "k must be an integer of at least 1, got 0"),
        ({"k": 2.5}, "got 2.5"),
        ({"k": "10"}, "got '10'"),
        ({"k": True}, "got True"),
        ({"y": y[:5]}, "each of 30,000 rows, got 5"),
        ({"y": X}, "y must be one column"),
        ({"method": "best"}, "method must be one of 'iboss'"),
        ({"family": "logit"}, "family must be one of"),
        ({"missing": "skip"}, "missing must be one of"),
        ({"threads": 0}, "threads must be"),
        ({"seed": -1}, "seed must be"),
        ({"seed": "x"}, "seed must be"),
        ({"keep": [1, 1]}, "keep has row 1 more than once"),
        ({"keep": [30_000]}, "the rows are 0 to 29999"),
        ({"keep": range(11)}, "keep has 11 rows"),
        ({"columns": [3]}, "columns names column 3"),
        ({"method": "hybrid"}, "needs y"),
    ],
)
def test_select_error_names_constraint_and_received_value(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        iboss.select(**({"data": X, "k": 10} | arguments))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("value", "missing"), [(np.inf, "drop"), (-np.inf, "drop"), (np.nan, "raise")]
)
def test_select_error_locates_first_invalid_cell(method, order, value, missing):
    invalid = X.copy(order)
    invalid[12_345, 2] = invalid[29_000, 0] = value
    with pytest.raises(iboss.DataError, match="row 12345 of column 'x2'"):
        iboss.select(invalid, 50, method=method, y=y, missing=missing)


def test_fit_error_locates_invalid_response():
    invalid = np.where(np.arange(len(y)) == 7, np.inf, y)
    with pytest.raises(iboss.DataError, match="row 7 of the response y is inf"):
        iboss.fit(X, invalid)


def test_missing_response_drops_rows_in_fit_but_not_in_select():
    partial_y = np.where(np.arange(len(y)) % 2, y, np.nan)
    assert iboss.select(X, 60, y=partial_y).n_dropped == 0
    with pytest.warns(iboss.MissingValueWarning, match="15,000 of 30,000"):
        fit = iboss.fit(X, partial_y, 60, method="iboss")
    np.testing.assert_allclose(fit.params, iboss.fit(X[1::2], y[1::2], 60, method="iboss").params)


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_fit_full_raises_when_squares_overflow_or_underflow(scale):
    assert len(iboss.select(X * scale, 10)) == 10
    with pytest.raises(iboss.DataError, match="rescale"):
        iboss.fit_full(X * scale, y)


def test_fit_raises_on_inconsistent_subdata():
    subdata = iboss.select(X, 20)
    with pytest.raises(ValueError, match="selected from 30,000 rows"):
        iboss.fit(np.vstack([X, X]), y[subdata], subdata=subdata)
    with pytest.raises(ValueError, match="or the 20 of subdata, got 19"):
        iboss.fit(X, y[:19], subdata=subdata)
    with pytest.raises(ValueError, match="cannot be combined with k, method or by; got k=10"):
        iboss.fit(X, y, 10, subdata=subdata)
