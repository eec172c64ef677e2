"""Public calls reproduce results.jsonl. See record.py to update it."""

import numpy as np
import pytest

from regression.cases import CASES
from regression.inputs import Inputs
from regression.record import is_runnable, read_results, run_case

RELATIVE_TOLERANCE = 1e-9
RECORDED = read_results()


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return Inputs(tmp_path_factory.mktemp("regression"))


def test_recorded_names_equal_case_names():
    assert list(RECORDED) == list(CASES)


@pytest.mark.parametrize("name", CASES)
def test_result_matches_record(name, inputs):
    if not is_runnable(name):
        pytest.skip("the public data sets are absent; set IBOSS_DATA to their directory")
    actual, expected = run_case(name, inputs), dict(RECORDED[name])
    assert actual.keys() == expected.keys()
    assert actual.pop("passes", 0) <= expected.pop("passes", 0)
    float_keys = [key for key, value in expected.items() if isinstance(value, list)]
    exact_keys = [key for key in expected if key not in float_keys]
    assert {key: actual[key] for key in exact_keys} == {key: expected[key] for key in exact_keys}
    for key in float_keys:
        expected_values = np.array(expected[key], float)
        scale = np.abs(expected_values)
        if key == "params":
            # A coefficient near zero has no relative accuracy.
            scale = np.fmax(scale, np.array(expected.get("stderr", scale.max()), float))
        scale = np.where(scale > 0, scale, 1)
        np.testing.assert_allclose(
            np.array(actual[key], float) / scale,
            expected_values / scale,
            rtol=0,
            atol=RELATIVE_TOLERANCE,
            err_msg=f"{key}, divided by its scale",
        )
