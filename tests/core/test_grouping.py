"""Codes of values, their counts and their rows, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from iboss import _core
from iboss.tables.columns import NumericColumns, encode_categorical, to_label

NUMBERS = np.random.default_rng(0).integers(-300, 300, 5000)


@pytest.mark.parametrize("dtype", ["i1", ">i2", "f4", "i8", "U3", "U4", "S7", "M8[s]"])
@pytest.mark.parametrize("step", [1, -3])
def test_factorize_values_numbers_values_by_first_occurrence(dtype, step):
    values = NUMBERS.astype(dtype)[::step]
    codes, first_rows = _core.factorize_values(values)
    assert_array_equal(first_rows, np.sort(np.unique(values, return_index=True)[1]))
    assert_array_equal(values[first_rows][codes], values)


def test_encode_categorical_labels_each_object():
    items = ["a", " a", None, np.nan, 2, 2.0, "2", b"a", [1], *map(str, NUMBERS)]
    codes, labels = encode_categorical(NumericColumns(np.fromiter(items * 2, object)))
    assert [labels[code] for code in codes] == list(map(to_label, items * 2))
    assert len(set(labels)) == len(labels)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u4"])
def test_count_codes_matches_bincount(dtype):
    codes = NUMBERS % 100 - (dtype[0] == "i")
    expected = np.bincount(codes[::2] + 1, minlength=121)
    assert_array_equal(_core.count_codes(codes[::2].astype(dtype), 120), expected)
    assert_array_equal(_core.count_codes(codes.astype(dtype)[::2], 120), expected)
    with pytest.raises(IndexError):
        _core.count_codes(codes.astype(dtype), 50)


@pytest.mark.parametrize("row_codes", [NUMBERS.clip(-1), NUMBERS * 10**12, NUMBERS[:0]])
def test_group_rows_matches_stable_sort(row_codes):
    codes, starts, offsets = _core.group_rows(row_codes)
    expected_codes, counts = np.unique(row_codes[row_codes >= 0], return_counts=True)
    assert_array_equal(codes, expected_codes)
    assert_array_equal(starts, np.cumsum([0, *counts]))
    assert_array_equal(offsets, np.argsort(row_codes, stable=True)[np.sum(row_codes < 0) :])
