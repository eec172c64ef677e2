import io
import json
import os
import subprocess
import sys
import uuid
lazy import resource

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner
from numpy.testing import assert_allclose

import iboss
from iboss.cli import main
from reference.trips import make_trips

FRAME = make_trips(500)


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("trips.csv", index=False, float_format="%.7f")
    FRAME.to_parquet("trips.parquet")
    return tmp_path


def run_cli(*arguments, exit_code=0):
    """Split each argument at whitespace, unless it has the prefix "=", and invoke the command."""
    arguments = [
        token
        for argument in arguments
        for token in (argument.split() if argument[0] != "=" else [argument[1:]])
    ]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def test_select_writes_cells_unchanged(working_directory):
    result = run_cli("select trips.csv -k 20 --response fare")
    header, *lines = (working_directory / "trips.csv").read_text().splitlines()
    rows = iboss.select(FRAME, 20, y="fare")
    assert result.stdout.splitlines() == [header, *(lines[row] for row in rows)]
    assert "unused=['id', 'day']" in result.stderr
    assert run_cli("select trips.csv -k 20 --response fare --indices").stdout.split() == list(
        map(str, rows)
    )


@pytest.mark.parametrize("source", ["trips.csv", "trips.parquet"])
@pytest.mark.parametrize("output", ["out.parquet", "out.csv.gz"])
def test_select_writes_weights(source, output, working_directory):
    assert (
        run_cli(
            f"select {source} -k 50 --response fare --method hybrid --seed 1 -o {output}"
        ).stdout
        == ""
    )
    output_frame = (
        pd.read_parquet(output) if "parquet" in output else pd.read_csv(output, dtype={"id": str})
    )
    subdata = iboss.select(FRAME, 50, y="fare", method="hybrid", seed=1)
    expected = subdata.take(FRAME).assign(iboss_weight=subdata.weights).reset_index(drop=True)
    pd.testing.assert_frame_equal(output_frame, expected)
    assert len(list(working_directory.iterdir())) == 3


def test_select_preserves_decimal_commas():
    FRAME.to_csv("euro.csv", index=False, sep=";", decimal=",")
    text = run_cli("select euro.csv -k 50 --columns km,minutes --method leverage").stdout
    output_frame = pd.read_csv(io.StringIO(text), sep=";", decimal=",")
    assert output_frame.dtypes[["km", "iboss_weight"]].tolist() == [float, float]


def test_index_files_round_trip_through_keep_and_subdata(working_directory):
    run_cli("select trips.csv -k 10 --columns km --indices -o first.txt")
    run_cli(
        "select trips.csv -k 30 --columns km,minutes --method optimal",
        "--keep first.txt --indices -o rows.txt",
    )
    assert set((working_directory / "first.txt").read_text().split()) < set(
        (working_directory / "rows.txt").read_text().split()
    )
    assert (
        "on 30 of 500 rows"
        in run_cli("fit trips.csv --response fare --columns km --subdata rows.txt").stdout
    )


def test_fit_prints_json():
    decoded = json.loads(run_cli("fit trips.parquet --response fare -k 100 --seed 1 --json").stdout)
    assert decoded == iboss.fit("trips.parquet", "fare", 100, seed=1).to_dict()


@pytest.mark.parametrize(
    ("line", "exit_code", "message"),
    [
        ("select trips.csv -k 5", 2, "--all-columns"),
        ("select trips.csv -k 0 --all-columns", 2, "-k"),
        ("select nowhere.csv -k 5 --all-columns", 2, "nowhere.csv"),
        ("select trips.csv -k 5 --all-columns -o ./trips.csv", 2, "is also an input"),
        ("select trips.csv -k 5 --all-columns -o no/such.csv", 1, "cannot write 'no/such.csv'"),
        ("select trips.csv -k 5 --all-columns --encoding klingon", 2, "encoding"),
        ("fit trips.csv", 2, "--response"),
        ("fit trips.csv --response price", 2, "'price'"),
        ("fit trips.csv --response zone", 1, "not a number"),
        ("fit trips.csv --response zone --family binomial", 1, "exactly two values"),
    ],
)
def test_error_sets_message_and_exit_code(line, exit_code, message, working_directory):
    original_contents = {path: path.read_bytes() for path in working_directory.iterdir()}
    result = run_cli(line, exit_code=exit_code)
    assert message in result.stderr
    assert result.stdout == ""
    assert {path: path.read_bytes() for path in working_directory.iterdir()} == original_contents


@pytest.mark.skipif(os.name != "posix", reason="requires RLIMIT_FSIZE")
def test_failed_write_preserves_existing_output(working_directory):
    (working_directory / "out.csv").write_text("old")
    process = subprocess.run(
        [
            sys.executable,
            "-B",
            "-m",
            "iboss",
            *["select", "trips.csv", "-k", "400", "--response", "fare", "-o", "out.csv"],
        ],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 1
    assert process.stderr.endswith("Error: cannot write 'out.csv': File too large\n")
    assert (working_directory / "out.csv").read_text() == "old"
    assert len(list(working_directory.iterdir())) == 3


@pytest.mark.parametrize(
    ("name", "formula", "family"),
    [
        (
            "flights",
            "arr_delay ~ dep_delay + distance + air_time + hour + month + C(origin) + carrier",
            "gaussian",
        ),
        (
            "adult",
            "income ~ age + fnlwgt + education_num + capital_gain + hours + sex + marital",
            "binomial",
        ),
    ],
)
def test_fit_matches_statsmodels_on_real_files(name, formula, family, public_data_directory):
    path = public_data_directory / f"{name}.csv.gz"
    result = json.loads(
        run_cli(
            "fit", f"={path}", "--formula", f"={formula}", f"--family {family} --refine --json"
        ).stdout
    )
    table = pd.read_csv(path)
    if family == "binomial":
        expected = smf.logit(formula, table.assign(income=1 * (table.income == ">50K"))).fit(
            disp=0, cov_type="HC0"
        )
    else:
        expected = smf.ols(formula, table).fit(cov_type="HC2")
    names = ["Intercept", *result["names"][1:]]
    assert sorted(names) == sorted(expected.params.index)
    assert np.all(np.abs(result["params"] - expected.params[names]) < 0.1 * expected.bse[names])
    assert_allclose(result["stderr"], expected.bse[names], rtol=0.1)


def test_compare_prints_table_and_writes_plot(working_directory):
    result = run_cli(
        "compare trips.csv --response fare -k 100,200",
        "--methods uniform,hybrid --repeats 3 --plot c.png",
    )
    assert len(result.stdout.split("\n\n")[0].splitlines()) == 5
    assert (working_directory / "c.png").read_bytes().startswith(b"\x89PNG")


def test_select_preserves_uuids_and_carriage_returns_in_csv():
    key = uuid.UUID(int=65)
    keys = pa.array([key.bytes] * 3, pa.binary(16)).cast(pa.uuid())
    pq.write_table(pa.table({"x": [1, 2, 3], "key": keys, "note": ["a\rb"] * 3}), "a.parquet")
    run_cli("select a.parquet -k 2 --columns x -o out.csv")
    assert pd.read_csv("out.csv").to_numpy().tolist() == [[x, str(key), "a\rb"] for x in (1, 3)]
