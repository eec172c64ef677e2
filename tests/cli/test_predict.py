"""``iboss fit --save`` and ``iboss predict``."""

import decimal
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pyarrow import parquet

import iboss
from iboss.tables.csv.parser import CsvParser
from saving.saved_models import make_frame

FRAME = make_frame()


@pytest.fixture
def fit(run_command):
    FRAME.to_csv("data.csv", index=False)
    FRAME.to_parquet("data.parquet", row_group_size=150)
    run_command("fit data.csv --response y --columns x,g --save model.json")
    return iboss.load("model.json")


def test_save_writes_the_printed_fit_and_replaces_an_earlier_one(run_command, fit):
    output = run_command("fit data.csv --formula 'y ~ poly(x, 2)' --save model.json").stdout
    assert output.strip() == iboss.load("model.json").summary() != fit.summary()


@pytest.mark.parametrize("source", ["csv", "parquet"])
@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "parquet", "feather", "arrows", "xlsx"])
def test_predict_adds_predictions_to_input_columns(run_command, fit, source, suffix):
    Path(f"data.{source}").copy(f"copy.{source}")
    run_command(f"predict model.json data.{source} copy.{source} -o out.{suffix}")
    rows = np.arange(2 * len(FRAME))
    table = iboss.tables.take_rows(f"out.{suffix}", rows, len(rows)).to_pandas()
    assert list(table) == [*FRAME, "prediction"]
    assert_allclose(table.prediction, np.tile(fit.predict(FRAME), 2), 1e-15)
    for name in ("x", "g", "code", "flag"):
        assert table[name].tolist() == 2 * FRAME[name].tolist()


def test_predict_keeps_arrow_types_and_values(run_command, fit):
    table = pa.table(
        {
            "g": pa.array(["a", None, "b"]).dictionary_encode(),
            "x": pa.array([1, 2, 3], pa.int8()),
            "id": pa.array([2**64 - 1, 0, None], pa.uint64()),
            "nested": [[{"a": 1}], [], None],
            "price": [decimal.Decimal("1.10"), None, decimal.Decimal("2.00")],
            "time": pa.array([1, 2, 3], pa.timestamp("ns", "Asia/Tokyo")),
        }
    )
    parquet.write_table(table, "new.parquet")
    result = run_command("predict model.json new.parquet -o out.parquet --interval prediction")
    output, expected = parquet.read_table("out.parquet"), parquet.read_table("new.parquet")
    assert output.select(table.column_names).equals(expected)
    limits = output.select(["prediction", "prediction_lower", "prediction_upper"])
    assert_array_equal(limits.to_pandas(), fit.predict(table, interval="prediction"))
    assert "1 rows with a missing value" in result.stderr


def test_predict_keeps_text_cells_and_reads_once(run_command, fit, monkeypatch):
    lines = [";x;g;country;note", '007;1,50;a;"NA";NA', '008;NA;b;FR;"a;b"', "009;2;b;DE;=A1"]
    Path("new.csv").write_text("\n".join(lines))
    passes, original = [], CsvParser.iter_record_batches
    monkeypatch.setattr(
        CsvParser, "iter_record_batches", lambda *args: passes.append(1) or original(*args)
    )
    output = run_command("predict model.json new.csv --raw").stdout.splitlines()
    assert [line.rpartition(";")[0] for line in output] == lines
    expected = str(fit.predict({"x": [1.5], "g": ["a"]})[0]).replace(".", ",")
    assert [line.rpartition(";")[2] for line in output[1:3]] == [expected, ""]
    run_command("predict model.json new.csv -o out.parquet")
    assert len(passes) == 2
    table = parquet.read_table("out.parquet")
    assert table.column(0).to_pylist() == ["007", "008", "009"]
    assert table["x"].to_pylist() == [1.5, None, 2]
    assert ";'=A1;" in run_command("predict model.json new.csv").stdout


def test_predict_infers_types_from_all_rows(run_command, fit):
    Path("new.csv").write_text("x,g,zip\n" + "1,a,10115\n" * 300_000 + "0.5,b,01067\n")
    run_command("predict model.json new.csv -o out.parquet")
    last_row = parquet.read_table("out.parquet")[-1:].to_pylist()[0]
    assert (last_row["x"], last_row["zip"]) == (0.5, "01067")


def test_predict_unifies_files_and_adds_partition_columns(run_command, fit):
    tables = {"a": {"x": [1], "note": [None]}, "b": {"note": ["text"], "x": [0.25]}}
    for level, columns in tables.items():
        Path(f"lake/g={level}").mkdir(parents=True)
        parquet.write_table(pa.table(columns), f"lake/g={level}/part.parquet")
    run_command("predict model.json lake -o out.parquet")
    expected = {"x": [1, 0.25], "note": [None, "text"], "g": ["a", "b"]}
    expected["prediction"] = fit.predict(expected).tolist()
    assert parquet.read_table("out.parquet").to_pydict() == expected


def test_predict_keeps_text_when_files_have_different_string_types(run_command, fit):
    for dtype in (pa.string(), pa.large_string()):
        table = pa.table({"x": [1], "g": ["a"], "note": pa.array([" NA"], dtype)})
        parquet.write_table(table, f"{dtype}.parquet")
    run_command("predict model.json string.parquet large_string.parquet -o out.parquet")
    assert parquet.read_table("out.parquet")["note"].to_pylist() == [" NA", " NA"]


@pytest.mark.parametrize("paths", ["data.csv data.parquet", "data.parquet data.csv"])
def test_predict_combines_formats(run_command, fit, paths):
    run_command(f"predict model.json {paths} -o out.parquet")
    assert pd.read_parquet("out.parquet").x.tolist() == 2 * FRAME.x.tolist()


@pytest.mark.parametrize("source", ["csv", "parquet"])
def test_predict_writes_columns_of_empty_input(run_command, fit, source):
    getattr(FRAME[:0], f"to_{source}")(f"empty.{source}", index=False)
    run_command(f"predict model.json empty.{source} -o out.parquet")
    assert parquet.read_table("out.parquet").column_names == [*FRAME, "prediction"]
    assert run_command(f"predict model.json empty.{source}").stdout.endswith("label,prediction\n")


@pytest.mark.parametrize("source", ["csv", "parquet"])
def test_predict_handles_intercept_only_lasso_and_exposure(run_command, fit, source):
    poisson = iboss.fit_full(FRAME, formula="count ~ 1", family="poisson", exposure="z")
    lasso = iboss.fit_lasso(FRAME, formula="y ~ bs(x, df=4) + g", seed=0)
    for model, flags, options in [
        (poisson, "", {}),
        (poisson, "--exposure 2", {"exposure": 2}),
        (lasso, "--offset z", {"offset": "z"}),
    ]:
        model.save("other.json")
        output = run_command(f"predict other.json data.{source} {flags}").stdout
        actual = pd.read_csv(io.StringIO(output)).prediction
        assert_array_equal(actual, model.predict(FRAME, **options))
    run_command(f"predict other.json data.{source} --interval confidence", 2)


def test_predict_matches_unnamed_columns_by_position(run_command):
    X = FRAME[["x", "z"]].to_numpy()
    (fit := iboss.fit_full(X, FRAME.y)).save("model.json")
    np.save("new.npy", X)
    FRAME[["x", "z"]].to_csv("new.csv", index=False)
    for path, names in (("new.npy", ["x0", "x1"]), ("new.csv", ["x", "z"])):
        run_command(f"predict model.json {path} -o out.parquet")
        output = pd.read_parquet("out.parquet")
        assert list(output) == [*names, "prediction"]
        assert_allclose(output.prediction, fit.predict(X), 1e-14)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_failed_predict_leaves_existing_output(run_command, fit, suffix):
    FRAME.assign(g="new").to_parquet("unknown.parquet")
    FRAME.assign(x=np.inf).to_parquet("infinite.parquet")
    (output := Path(f"out.{suffix}")).write_text("old")
    paths = set(Path().iterdir())
    for name, message in (("unknown", "'new'"), ("infinite", "in 'infinite.parquet', row 1")):
        result = run_command(f"predict model.json data.parquet {name}.parquet -o {output}", 1)
        assert message in result.stderr
        assert (output.read_text(), set(Path().iterdir())) == ("old", paths)
    result = run_command(
        f"predict model.json data.parquet unknown.parquet -o {output} --unknown nan"
    )
    assert "400 rows with a missing value or an unknown level" in result.stderr


def test_outputs_never_replace_inputs(run_command, fit):
    Path("model.json").copy("model.txt")
    Path("link.csv").symlink_to("data.csv")
    for line in (
        "predict model.json data.csv -o link.csv",
        "predict model.txt data.csv -o model.txt",
        "fit 'dat*.csv' --response y --save data.csv",
    ):
        assert "is also an input" in run_command(line, 2).stderr


def test_predict_reports_bad_models_and_columns(run_command, fit):
    run_command("fit data.csv --formula 'y ~ np.sinc(x)' --save code.json")
    assert "--trusted" in run_command("predict code.json data.csv", 1).stderr
    run_command("predict code.json data.csv --trusted -o out.csv")
    assert "--name" in run_command("predict model.json out.csv", 2).stderr
    assert ",prediction,second\n" in run_command("predict model.json out.csv --name second").stdout
    iboss.select(FRAME.x, 4).save("rows.json")
    assert "holds a saved Subdata" in run_command("predict rows.json data.csv", 1).stderr
    assert "was not written by" in run_command("predict data.csv model.json", 1).stderr
