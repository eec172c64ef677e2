import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import iboss
from iboss.cli import main
from iboss.methods.allocation import allocate_proportionally

X, y = iboss.datasets.linear("normal", 10_000, 2, seed=0)
STRATA = np.repeat([0, 1, 2], [7000, 2640, 360])
OPTIONS = {"by": STRATA, "allocation": "proportional", "seed": 0}


def count_strata(rows):
    return np.bincount(STRATA[rows], minlength=3).tolist()


def test_allocation_without_bounds_matches_largest_remainders():
    rng = np.random.default_rng(0)
    for _ in range(200):
        sizes = rng.integers(1, 40, size=rng.integers(1, 9))
        k = rng.integers(1, sizes.sum() + 1)
        expected, remainders = np.divmod(k * sizes, sizes.sum())
        expected[np.argsort(-remainders, kind="stable")[: k - expected.sum()]] += 1
        actual = allocate_proportionally(k, 0 * sizes, sizes, sizes.astype(float))
        assert actual.tolist() == expected.tolist()


def test_allocation_respects_bounds_and_sums_to_k():
    rng = np.random.default_rng(1)
    for _ in range(200):
        upper = rng.integers(1, 40, size=6)
        lower = rng.integers(upper + 1)
        k = rng.integers(lower.sum(), upper.sum() + 1)
        sizes = rng.integers(2, size=6) * 10.0 ** rng.uniform(-30, 30, 6)
        quotas = allocate_proportionally(k, lower, upper, sizes)
        assert quotas.sum() == k
        assert np.all((lower <= quotas) & (quotas <= upper))


@pytest.mark.parametrize("method", ["energy", "twinning", "uniform", "iboss", "optimal", "hybrid"])
def test_select_allocates_in_proportion(method):
    assert count_strata(iboss.select(X, 500, y=y, method=method, **OPTIONS)) == [350, 132, 18]


@pytest.mark.parametrize("function", [iboss.fit, iboss.fit_lasso])
def test_fits_allocate_in_proportion(function):
    assert count_strata(function(X, y, 500, **OPTIONS).subdata) == [350, 132, 18]


def test_allocation_follows_total_weights():
    weights = np.array([1, 0.5, 0.25])[STRATA] / np.bincount(STRATA)[STRATA]
    rows = iboss.select(X, 70, method="energy", weights=weights, **OPTIONS)
    assert count_strata(rows) == [40, 20, 10]


def test_weighted_method_draws_from_every_stratum():
    assert count_strata(iboss.select(X, 8, method="leverage", **OPTIONS)) == [5, 2, 1]


def test_command_line_allocates_in_proportion(tmp_path):
    pd.DataFrame({"x": X[:, 0], "y": y, "s": STRATA}).to_csv(tmp_path / "data.csv", index=False)
    arguments = [str(tmp_path / "data.csv"), "-k", "100", "--response", "y", "--by", "s"]
    arguments += ["--allocation", "proportional"]
    result = CliRunner().invoke(main, ["select", *arguments, "--method", "energy", "--indices"])
    assert count_strata([*map(int, result.stdout.split())]) == [70, 26, 4]
    assert CliRunner().invoke(main, ["fit", *arguments, "--seed", "0"]).exit_code == 0


def test_unknown_allocation_raises():
    with pytest.raises(iboss.ArgumentError, match="allocation must be one of"):
        iboss.select(X, 100, by=STRATA, allocation="neyman")
