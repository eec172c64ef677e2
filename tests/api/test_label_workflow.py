"""Weighted samples in each entry point, and the reads of a file that `sample` makes."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from click.testing import CliRunner
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.cli import main
from iboss.sources import streaming
from iboss.tables.csv import parser
from iboss.tables.csv.reader import CsvReader

RNG = np.random.default_rng(0)
ROW_COUNT = 6000
POOL = pd.DataFrame(
    {
        "a": RNG.normal(size=ROW_COUNT).round(3),
        "b": RNG.lognormal(size=ROW_COUNT).round(3),
        "site": RNG.choice(["east", "north", "west"], ROW_COUNT),
        "firm": RNG.integers(40, size=ROW_COUNT),
        "w": RNG.integers(1, 9, ROW_COUNT) / 4,
        "years": RNG.integers(1, 9, ROW_COUNT) / 8,
        "guess": RNG.random(ROW_COUNT).round(3),
    }
)
POOL["y"] = RNG.poisson(POOL.years * np.exp(0.5 + 0.4 * POOL.a))
POOL["claim"] = np.where(POOL.y > 0, "yes", "no")
COLUMNS = ["a", "b"]


@pytest.fixture
def pool_path(tmp_path):
    POOL.to_csv(tmp_path / "pool.csv", index=False)
    return tmp_path / "pool.csv"


@pytest.fixture
def sheet_path(pool_path):
    path = pool_path.with_name("sheet.csv")
    arguments = ["sample", str(pool_path), "-o", str(path), "-k400", "--columns=a,b", "--seed=0"]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    return path


@pytest.mark.parametrize("is_sheet", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"cov_type": "HC0"},
        {"cov_type": "HC3"},
        {"cov_type": "HC1", "weights": "w"},
        {"cov_type": "cluster", "groups": "firm"},
        {"cov_type": "HC0", "family": "poisson", "exposure": "years", "weights": "w"},
    ],
    ids=str,
)
def test_fit_of_sample_matches_weighted_statsmodels(options, is_sheet, sheet_path):
    if is_sheet:
        fit = iboss.fit(sheet_path, "y", columns=COLUMNS, **options)
    else:
        subdata = iboss.sample(POOL, 400, columns=COLUMNS, seed=0)
        fit = iboss.fit(POOL, "y", subdata=subdata, columns=COLUMNS, check=False, **options)
    rows = POOL.iloc[fit.subdata.indices]
    weights = fit.subdata.weights * (rows.w if "weights" in options else 1)
    design = sm.add_constant(rows[COLUMNS])
    model = sm.WLS(rows.y, design, weights)
    if "exposure" in options:
        model = sm.GLM(
            rows.y, design, sm.families.Poisson(), exposure=rows.years, var_weights=weights
        )
    keywords = {"groups": rows.firm} if "groups" in options else None
    expected = model.fit(cov_type=options["cov_type"], cov_kwds=keywords, tol=1e-13)
    assert fit.cov_type == options["cov_type"]
    assert_allclose(fit.params, expected.params, rtol=1e-6)
    assert_allclose(fit.stderr, expected.bse, rtol=1e-6)


@pytest.mark.parametrize(
    "roles", [{"groups": "firm"}, {"weights": "w"}, {"freq_weights": "w"}], ids=str
)
def test_default_fit_of_sheet_equals_that_of_subdata(roles, sheet_path):
    options = {"columns": COLUMNS, "family": "poisson", "exposure": "years", **roles}
    subdata = iboss.sample(POOL, 400, columns=COLUMNS, seed=0)
    expected = iboss.fit(POOL, POOL.y.to_numpy()[subdata], subdata=subdata, **options)
    fit = iboss.fit(sheet_path, "y", **options)
    assert_allclose(fit.params, expected.params, rtol=1e-6)
    assert_allclose(fit.stderr, expected.stderr, rtol=1e-4)
    assert np.all(np.abs(fit.params - [0.5, 0.4, 0]) < 3.5 * fit.stderr)


@pytest.mark.parametrize("name", ["iboss_weight", "IBOSS Weight"])
@pytest.mark.parametrize("function", [iboss.fit_full, iboss.fit_lasso, iboss.compare])
def test_entry_point_refuses_to_ignore_sampling_weights(function, name):
    sample = POOL[[*COLUMNS, "y"]].assign(**{name: POOL.w})
    options = {} if function is iboss.fit_full else {"k": 100}
    with pytest.raises(iboss.ArgumentError, match="weighted sample"):
        function(sample, "y", **options)


def test_lasso_uses_sampling_weights_that_are_passed_as_weights():
    sample = POOL[[*COLUMNS, "y"]].assign(iboss_weight=POOL.w)
    fit = iboss.fit_lasso(sample, "y", ROW_COUNT, alpha=0.01, weights="iboss_weight")
    expected = iboss.fit_lasso(POOL, "y", ROW_COUNT, alpha=0.01, weights="w", columns=COLUMNS)
    assert_allclose(fit.coef, expected.coef)


def test_select_keeps_the_weights_of_a_sheet(pool_path, sheet_path):
    options = {"columns": COLUMNS, "method": "uniform", "seed": 0}
    subdata = iboss.select(pool_path, 600, keep=sheet_path, **options)
    expected = iboss.select(
        POOL, 600, keep=iboss.sample(POOL, 400, columns=COLUMNS, seed=0), **options
    )
    assert_array_equal(subdata, expected)
    assert_allclose(subdata.weights, expected.weights, rtol=1e-6)
    with pytest.raises(iboss.ArgumentError, match="keep has weights"):
        iboss.select(pool_path, 600, keep=sheet_path, columns=COLUMNS)


@pytest.fixture
def read_log(monkeypatch):
    """Gets an entry for each decoding of a whole CSV file."""
    entries, iterate = [], CsvReader._iter_record_batches

    def iterate_and_log(reader, *arguments, **keywords):
        yield from iterate(reader, *arguments, **keywords)
        entries.append(reader.path)

    monkeypatch.setattr(streaming, "MAX_RESIDENT_BYTES", 0)
    monkeypatch.setattr(parser, "_DEFAULT_BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr(CsvReader, "_iter_record_batches", iterate_and_log)
    return entries


@pytest.mark.parametrize(
    ("options", "read_count"),
    [
        ({}, 2),
        ({"y": "y", "family": "poisson", "exclude": [3, 5999]}, 2),
        ({"y": "claim", "family": "binomial", "predictions": "guess"}, 2),
        ({"y": "claim", "family": "binomial", "predictions": "guess", "by": "site"}, 3),
        ({"formula": "y ~ a + site", "columns": None}, 3),
    ],
    ids=str,
)
def test_later_round_reads_file_in_minimum_read_count(options, read_count, pool_path, read_log):
    options = {"columns": COLUMNS, "seed": 0} | options
    first = iboss.sample(pool_path, 200, **options)
    read_log.clear()
    second = iboss.sample(pool_path, 400, keep=first, **options)
    assert len(read_log) == read_count
    assert_array_equal(second, iboss.sample(POOL, 400, keep=first, **options))


def test_sample_checks_rows_of_text_file_after_first_pass(pool_path):
    first = iboss.sample(POOL, 200, columns=COLUMNS, seed=0)
    with pytest.raises(iboss.ArgumentError, match="exclude has row 6000"):
        iboss.sample(pool_path, 400, columns=COLUMNS, exclude=[1, 6000])
    POOL.assign(y=-1 - POOL.y).to_csv(pool_path, index=False)
    with pytest.raises(iboss.DataError, match=r"pool\.csv.*row"):
        iboss.sample(pool_path, 400, keep=first, y="y", columns=COLUMNS, family="poisson")
    POOL[:3000].to_csv(pool_path, index=False)
    with pytest.raises(iboss.DataError, match="keep was selected from 6,000 rows"):
        iboss.sample(pool_path, 400, keep=first, y="y", columns=COLUMNS)
