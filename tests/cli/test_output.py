import csv
import datetime
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose

import iboss
from iboss.tables.csv.writer import TextOptions
from iboss.tables.output.formats import resolve_output_format
from iboss.tables.output.writers import open_table_writer
from reference.trips import make_trips

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1", "'=A1"]
PLAIN_TEXTS = ["-5", "+1.5e3", "-1,234.5", "-", "a=b", "'a"]


def read_output(path):
    if path.endswith(".parquet"):
        return pd.read_parquet(path)
    if path.endswith(".xlsx"):
        return pd.read_excel(path, engine="openpyxl")
    if path.endswith(".arrows"):
        return pa.ipc.open_stream(path).read_pandas()
    if path.endswith((".feather", ".ipc")):
        return pd.read_feather(path)
    stream = path if path.endswith(".xz") else pa.input_stream(path)
    return pd.read_csv(stream, sep="\t" if ".tsv" in path else ",")


@pytest.mark.parametrize(
    "suffix",
    [
        "csv",
        "tsv",
        "csv.gz",
        "tsv.bz2",
        "csv.xz",
        "csv.zst",
        "csv.lz4",
        "parquet",
        "feather",
        "ipc",
        "arrows",
        "xlsx",
    ],
)
def test_writer_joins_batches_in_format_of_suffix(tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    frame = pd.DataFrame({"x": [1.5, 2, np.nan, 4], "text": ['a,"b"', "c\nd", "e", "c\nd"]})
    with (
        path.open("wb") as stream,
        open_table_writer(stream, resolve_output_format(path), TextOptions()) as writer,
    ):
        for part in (frame[:2], frame[2:]):
            texts = pa.array(part.text.tolist()).dictionary_encode()
            writer.write_table(pa.table({"x": pa.array(part.x), "text": texts}))
    pd.testing.assert_frame_equal(read_output(str(path)).astype({"text": "str"}), frame)


@pytest.mark.parametrize(
    "options", ["-o a.jsonl", "-o a.xls", "-o a.parquet.gz", "--indices -o a.parquet"]
)
def test_select_refuses_unknown_suffix(run_command, options):
    Path("data.csv").write_text("x\n1\n2\n3\n")
    run_command(f"select data.csv -k 2 --all-columns {options}", exit_code=2)
    assert len(list(Path().iterdir())) == 1


def test_parquet_output_keeps_codes_as_text(run_command):
    rows = [f"{i},{50_000 + i},+44{i:05},1.1,11,US,{i % 90 + 10}E2,2.50,NA\n" for i in range(2500)]
    rows.append("9999,01477,+4410477,1.10,02,NA,38E2,3.10,7\n")
    Path("data.csv").write_text("x,zip,phone,version,month,country,sku,price,n\n" + "".join(rows))
    run_command("select data.csv -k 2 --columns x -o out.parquet")
    first, last = (list(row.values()) for row in pq.read_table("out.parquet").to_pylist())
    assert last == [9999, "01477", "+4410477", "1.10", "02", "NA", "38E2", 3.1, 7]
    assert first[-1] is None


def test_text_output_keeps_quotes_of_missing_literals(run_command):
    Path("data.csv").write_text('x,country,note\n1,"NA",NA\n2,US,a\n')
    assert run_command("select data.csv -k 2 --columns x").stdout == Path("data.csv").read_text()


def test_output_has_one_decimal_mark(run_command):
    Path("a.csv").write_text("x;y\n1,5;1.002,5\n2,5;3,75\n")
    Path("b.csv").write_text("y,x\n2.125,7.125\n3.5,9.25\n")
    result = run_command("select a.csv b.csv -k 5 --columns x")
    assert result.stdout == "x;y\n1,5;1.002,5\n2,5;3,75\n7,125;2,125\n9,25;3,5\n"
    run_command("select a.csv b.csv -k 5 --columns x -o out.parquet")
    assert pd.read_parquet("out.parquet").y.tolist() == [1002.5, 3.75, 2.125, 3.5]


@pytest.mark.parametrize("source", ["data.csv", "data.parquet"])
def test_formulas_are_written_as_text(run_command, source):
    texts = FORMULAS + PLAIN_TEXTS
    frame = pd.DataFrame({"x": -np.arange(len(texts)), "=name": texts})
    frame.to_csv("data.csv", index=False)
    frame.to_parquet("data.parquet")
    line = f"select {source} -k 20 --columns x"
    result = run_command(line)
    rows = list(csv.reader(io.StringIO(result.stdout)))
    assert [row[1] for row in rows] == [f"'{text}" for text in ["=name", *FORMULAS]] + PLAIN_TEXTS
    assert [int(row[0]) for row in rows[1:]] == frame.x.tolist()
    assert "7 cells" in result.stderr
    assert run_command(f"{line} --raw").stdout == Path("data.csv").read_text()
    run_command(f"{line} -o out.xlsx")
    cells = openpyxl.load_workbook("out.xlsx").active["B"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(t, "s") for t in ["=name", *texts]]


def test_xlsx_output_keeps_long_integers_and_dates(run_command):
    day = datetime.datetime(2024, 3, 1, 12)
    pq.write_table(pa.table({"x": [1, 2], "key": [2**62 + 1, 5], "day": [day, None]}), "a.parquet")
    run_command("select a.parquet -k 2 --columns x -o out.xlsx")
    rows = list(openpyxl.load_workbook("out.xlsx").active.values)
    assert rows[1:] == [(1, str(2**62 + 1), day), (2, 5, None)]


def test_xlsx_output_refuses_too_many_rows(run_command):
    np.save("data.npy", np.zeros(1_048_576, np.int8))
    result = run_command("select data.npy -k 2000000 --all-columns -o out.xlsx", exit_code=1)
    assert "at most 1,048,575 rows" in result.stderr
    assert not Path("out.xlsx").exists()


def test_xlsx_input_matches_frame(tmp_path):
    frame = make_trips(300).assign(day=lambda table: pd.to_datetime(table.day))
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="openpyxl") as writer:
        frame.to_excel(writer, startrow=2, startcol=1)
        writer.book.active["A1"] = "Trips in 2024"
    fit, expected = iboss.fit_full(tmp_path / "a.xlsx", "fare"), iboss.fit_full(frame, "fare")
    assert fit.names == expected.names
    assert_allclose(fit.params, expected.params)


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["#DIV/0!", 1], "row 21 .* 'x' is '#DIV/0!'"), (["Total", 9], "--skip-footer")],
)
def test_xlsx_input_raises_on_invalid_row(tmp_path, cells, message):
    workbook = openpyxl.Workbook()
    for row in [["x", "y"], *([i, i % 3] for i in range(20)), cells]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(iboss.DataError, match=message):
        iboss.fit_full(tmp_path / "a.xlsx", "y")
    assert iboss.fit_full(iboss.Files(tmp_path / "a.xlsx", skip_footer=1), "y").n_used == 20


def test_xlsx_input_raises_on_damaged_file(tmp_path):
    (tmp_path / "a.xlsx").write_text("x,y\n1,2\n")
    with pytest.raises(iboss.DataError, match="Excel workbook"):
        iboss.fit_full(tmp_path / "a.xlsx", "y")
