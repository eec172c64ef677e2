import json

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import iboss
from iboss.families import NegativeBinomial, Tweedie
from reference.families import CASES, simulate_data


@pytest.fixture
def table(tmp_path):
    X, y = simulate_data(CASES["negative_binomial"], 300)
    frame = pd.DataFrame(X, columns=list("abc")).assign(y=y)
    frame.to_parquet(tmp_path / "data.parquet")
    return frame


@pytest.mark.parametrize(
    ("options", "family"),
    [
        ("Linear", "gaussian"),
        ("tweedie --power 1.3", Tweedie(1.3)),
        ("negative_binomial", NegativeBinomial()),
        ("negative_binomial --alpha 2", NegativeBinomial(2)),
    ],
)
def test_fit_command_matches_function(run_command, table, options, family):
    result = run_command(f"fit data.parquet --response y --json --family {options}")
    assert_allclose(
        json.loads(result.stdout)["params"], iboss.fit(table, "y", family=family).params
    )


@pytest.mark.parametrize("options", ["tweedie", "poisson --power 1.5"])
def test_fit_command_rejects_missing_or_unused_power(run_command, table, options):
    result = run_command(f"fit data.parquet --response y --family {options}", exit_code=2)
    assert "--power" in result.output
