"""Formatting variants of a file give the same result, or an error that names the cause."""

import gzip
import lzma
import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from reference.trips import make_trips

FRAME = make_trips(400)
FRAME.loc[3, "km"] = 12345.5
STANDARD_CSV = FRAME.to_csv(index=False)
EUROPEAN_CSV = FRAME.to_csv(index=False, sep=";", decimal=",")
EXPECTED = iboss.fit(FRAME, "fare", 60, method="iboss", check=False)


def write_csv(directory, text, name="a.csv", encoding="utf-8"):
    (directory / name).write_bytes(text.encode(encoding))
    return directory / name


def make_csv_text(values):
    return "x,y\n" + "".join(f"{x},{row % 7}\n" for row, x in enumerate(values))


VARIANTS = {
    "tabs": STANDARD_CSV.replace(",", "\t"),
    "pipes": STANDARD_CSV.replace(",", "|"),
    "semicolons": STANDARD_CSV.replace(",", ";"),
    "decimal commas": EUROPEAN_CSV,
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "thousands": STANDARD_CSV.replace("12345.5", '"12,345.5"'),
    "european thousands": EUROPEAN_CSV.replace("12345,5", "12.345,5"),
    "a space after each comma": STANDARD_CSV.replace(",", ", "),
    "spaces around cells": STANDARD_CSV.replace(",", " , "),
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "a byte-order mark": "\ufeff" + STANDARD_CSV,
    "crlf": STANDARD_CSV.replace("\n", "\r\n"),
    "cr": STANDARD_CSV.replace("\n", "\r"),
    "no final newline": STANDARD_CSV.rstrip(),
    "blank lines": "\n" + STANDARD_CSV.replace("\n", "\n\n", 9) + "  \n\n",
    "a title": "Trips in 2024, by zone\n\n" + STANDARD_CSV,
    "a padded title": "Trips,,,,,,\nExported,2024,,,,,\n,,,,,,\n" + STANDARD_CSV,
    "a title over decimal commas": "Fahrten, 2024\r\n" + EUROPEAN_CSV.replace("\n", "\r\n"),
    "excel's separator line": "sep=;\n" + EUROPEAN_CSV,
    "a separator ending each line": STANDARD_CSV.replace("\n", ",\n"),
    "a separator ending each row": STANDARD_CSV.replace("\n", ",\n").replace(",\n", "\n", 1),
    "a pandas index": FRAME.to_csv(),
    "r's row names": FRAME.to_csv(index_label=False),
    "a line break in a cell": STANDARD_CSV.replace("000002", '"000\n002"'),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_csv_dialect_variant_gives_same_fit_as_frame(variant, tmp_path):
    fit = iboss.fit(write_csv(tmp_path, VARIANTS[variant]), "fare", 60, method="iboss", check=False)
    assert fit.names == EXPECTED.names
    assert_array_equal(fit.subdata, EXPECTED.subdata)
    assert_allclose(fit.params, EXPECTED.params)


@pytest.mark.parametrize("name", ["d[1].csv", "D.CSV", "a b.txt", "a.csv.bz2", "a.csv.xz"])
def test_select_reads_special_file_names_and_compression(name, tmp_path):
    FRAME.to_csv(tmp_path / name, index=False)
    assert_array_equal(iboss.select(str(tmp_path / name), 60, y="fare"), EXPECTED.subdata)


@pytest.mark.parametrize("header", ["", "0,1\n", "# a,b\n"])
def test_csv_of_only_numbers_keeps_every_row(header, tmp_path):
    text = header + FRAME[["km", "fare"]].to_csv(index=False, header=False)
    for variant in (
        text,
        text.replace(",", " ").replace("# ", ""),
        text.replace(",", ";").replace(".", ","),
    ):
        fit = iboss.fit_full(write_csv(tmp_path, variant), 1)
        assert fit.n_used == 400
        assert_allclose(fit.params, iboss.fit_full(FRAME.km, FRAME.fare).params)


@pytest.mark.parametrize("literal", ["", "NA", " NA", "NaN", "null", "N/A ", "?"])
def test_csv_missing_literal_keeps_column_numeric(literal, tmp_path):
    path = write_csv(tmp_path, make_csv_text([literal, 1.5, literal, 4, 3]))
    with pytest.warns(iboss.MissingValueWarning, match="2 of 5"):
        assert list(iboss.select(iboss.Files(path, na_values="?"), 2, y="y")) == [1, 3]


@pytest.mark.parametrize(("sep", "last_cell"), [(",", "1.5"), (";", "1,5"), (",", '"1,000.5"')])
def test_csv_parses_fraction_after_many_integers(sep, last_cell, tmp_path):
    text = make_csv_text([0, 1] * 300_000).replace(",", sep) + f"{last_cell}{sep}0\n"
    subdata = iboss.select(write_csv(tmp_path, text), 2, y="y")
    assert subdata.take(tmp_path / "a.csv")["x"][1].as_py() == float(
        last_cell.replace(sep + "0", "0").replace(",", ".").strip('"')
    )


@pytest.mark.parametrize("row", [0, 5, 650_000])
@pytest.mark.parametrize("value", ["12..5", "?", "$5", "five"])
def test_csv_invalid_cell_error_names_file_row_and_value(row, value, tmp_path):
    cells = [1, 2.5] * (row // 2 + 10)
    cells[row] = value
    message = rf"a\.csv', row {row + 1} .* of column 'x' is '{re.escape(value)}'.*--na-values"
    with pytest.raises(iboss.DataError, match=message):
        iboss.select(write_csv(tmp_path, make_csv_text(cells)), 4, y="y")


def test_multi_file_infinity_error_names_file_and_local_row(tmp_path):
    paths = [
        write_csv(tmp_path, make_csv_text(rows), name)
        for name, rows in [("a.csv", range(9)), ("b.csv", [1, "inf"])]
    ]
    with pytest.raises(iboss.DataError, match=r"b\.csv', row 2 .* of column 'x' is inf"):
        iboss.select(paths, 4, y="y")


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        ("x;y\n1,234;1\n2,500;2\n3,100;4\n", "'1,234'.*--decimal", {"decimal": ","}),
        ("x;y\n1.234;1\n2.500;2\n3.100;4\n", "'1.234'.*--decimal", {"decimal": "."}),
        ("a,x\np,1.234\nq,2.5\nr,3.1\nTotal,6.834\n", "'Total'.*--skip-footer", {"skip_footer": 1}),
        ("x\n1,234\n2,5\n3,1\n", "--sep", {"sep": ";"}),
        (
            "left,right\nx,y\n1.234,1\n2.5,2\n3.1,4\n",
            "line 1 or line 2.*--skip-rows",
            {"skip_rows": 1},
        ),
    ],
)
def test_csv_ambiguous_dialect_error_names_resolving_option(text, message, options, tmp_path):
    path = write_csv(tmp_path, text)
    with pytest.raises(iboss.DataError, match=message):
        iboss.select(path, 2, columns=0)
    files = iboss.Files(path, **options)
    assert iboss.select(files, 2, columns="x").take(files)["x"].to_pylist() == [1.234, 3.1]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_csv_in_other_encoding_requires_encoding_option(encoding, tmp_path):
    path = write_csv(tmp_path, STANDARD_CSV.replace("west", "wést"), encoding=encoding)
    with pytest.raises(iboss.DataError, match=r"not utf-8.*--encoding"):
        iboss.fit_full(path, "fare")
    assert iboss.fit_full(iboss.Files(path, encoding=encoding), "fare").names[-1] == "zone[T.wést]"


def test_csv_level_first_seen_in_last_batch_gets_coefficient(tmp_path):
    frame = make_trips(9000)
    frame.loc[8999, "zone"] = "zoo"
    path = write_csv(tmp_path, frame.to_csv(index=False))
    fit = iboss.fit(iboss.Files(path, batch_rows=500), "fare", seed=0)
    assert fit.names[-1] == "zone[T.zoo]"
    assert np.isfinite(fit.params).all()


def test_multi_file_raises_on_different_column_names(tmp_path):
    write_csv(tmp_path, STANDARD_CSV)
    write_csv(tmp_path, STANDARD_CSV.replace("km", "miles"), "b.csv")
    with pytest.raises(iboss.DataError, match=r"b\.csv.*'km', 'miles'"):
        iboss.select(tmp_path / "*.csv", 5, y="fare")


def test_truncated_or_empty_file_error_names_file(tmp_path):
    FRAME.to_parquet(tmp_path / "complete.parquet")
    np.save(tmp_path / "complete.npy", np.ones((99, 7)))
    invalid_contents = {
        "a.csv": STANDARD_CSV.encode()[:-25],
        "a.csv.gz": gzip.compress(STANDARD_CSV.encode())[:-99],
        "a.parquet": (tmp_path / "complete.parquet").read_bytes()[:-99],
        "a.npy": (tmp_path / "complete.npy").read_bytes()[:-99],
        "a.arrow": b"ARROW1 and no more",
        "empty.csv": b"",
    }
    for name, content in invalid_contents.items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(iboss.DataError, match=re.escape(name)):
            iboss.select(tmp_path / name, 5, y=6)


def test_csv_raises_on_response_length_mismatch(tmp_path):
    for length in (399, 401):
        with pytest.raises(iboss.DataError, match=f"one value for each of .* got {length}"):
            iboss.fit_full(write_csv(tmp_path, STANDARD_CSV), np.arange(length), columns="km")


def test_csv_boolean_literals_match_frame_booleans(tmp_path):
    frame = FRAME.assign(long=FRAME.minutes > 30)
    path = write_csv(tmp_path, frame.to_csv(index=False).replace("True", "TRUE", 9))
    fit, expected = (iboss.fit(data, "fare", 60, method="iboss") for data in (path, frame))
    assert fit.summary() == expected.summary()
    assert_array_equal(fit.subdata.take(path)["long"], frame.long[fit.subdata.indices])


def test_parquet_named_index_is_not_a_covariate(tmp_path):
    FRAME.set_axis(np.arange(400) ** 2).rename_axis("trip").to_parquet(tmp_path / "a.parquet")
    subdata = iboss.select(tmp_path / "a.parquet", 60, y="fare")
    assert_array_equal(subdata, EXPECTED.subdata)
    assert "trip" in subdata.unused


def test_error_during_prefetch_exits_process_cleanly(tmp_path):
    rows = make_csv_text(np.random.default_rng(0).random(20_000)).removeprefix("x,y\n")
    streams = [lzma.compress(text.encode(), preset=0) for text in ("x,y\ninf,1\n", rows)]
    (tmp_path / "a.csv.xz").write_bytes(streams[0] + streams[1] * 200)
    # Delay both the reads and interpreter shutdown, so that they overlap.
    code = f"""
import lzma, sys, time, iboss
read = lzma.LZMAFile.read
lzma.LZMAFile.read = lambda *args: time.sleep(0.1) or read(*args)
class DelayedFinalizer:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
sys.finalizer = DelayedFinalizer()
iboss.select({str(tmp_path / "a.csv.xz")!r}, 4, threads=2)
"""
    process = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=60
    )
    assert process.returncode == 1
    assert "is inf" in process.stderr.splitlines()[-1]


LONG_CSV = "name,x,note\n" + "".join(f"a,{row}.5,b\n" for row in range(30_000))
STORAGE_FORMATS = {
    "plain": ("a.csv", "utf-8", bytes),
    "gzip": ("a.csv.gz", "utf-8", gzip.compress),
    "xz": ("a.csv.xz", "cp1252", lambda data: lzma.compress(data, preset=0)),
    "utf-16": ("a.csv", "utf-16", bytes),
}


def write_encoded_csv(directory, text, storage_format, **options):
    name, encoding, compress = STORAGE_FORMATS[storage_format]
    (directory / name).write_bytes(compress(text.encode(encoding)))
    return iboss.Files(directory / name, encoding=encoding, **options)


@pytest.mark.parametrize("batch_rows", [None, 500])
@pytest.mark.parametrize("storage_format", STORAGE_FORMATS)
def test_csv_total_row_raises_for_every_compression_and_encoding(
    storage_format, batch_rows, tmp_path
):
    text = LONG_CSV + "Total,1e9,\n"
    with pytest.raises(iboss.DataError, match=r"'Total'.*--skip-footer"):
        iboss.select(
            write_encoded_csv(tmp_path, text, storage_format, batch_rows=batch_rows), 2, columns="x"
        )
    for skip_footer in (0, 1):
        files = write_encoded_csv(
            tmp_path, text, storage_format, batch_rows=batch_rows, skip_footer=skip_footer
        )
        assert list(iboss.select(files, 2, columns="x")) == [0, 30_000 - skip_footer]


@pytest.mark.parametrize("batch_rows", [None, 50])
@pytest.mark.parametrize("storage_format", ["plain", "gzip"])
def test_csv_unclosed_quote_raises_and_closed_quote_keeps_rows(
    storage_format, batch_rows, tmp_path
):
    later_rows = "a,2,b\n" * 3000
    files = write_encoded_csv(
        tmp_path, f'{LONG_CSV}a,1,"oops\n{later_rows}', storage_format, batch_rows=batch_rows
    )
    with pytest.raises(iboss.DataError, match="never closed"):
        iboss.select(files, 2, columns="x")
    for cell in ['"b,"', '"b\nc"', '5" nail', '""']:
        files = write_encoded_csv(
            tmp_path, f"{LONG_CSV}a,1,{cell}\n{later_rows}", storage_format, batch_rows=batch_rows
        )
        assert iboss.select(files, 2, columns="x").n_rows == 33_001


@pytest.mark.parametrize("cell", ["-999", "   -999", "-999 "])
def test_csv_padded_numeric_na_value_is_missing(cell, tmp_path):
    path = write_csv(tmp_path, make_csv_text([2.5, 1.5, cell, 4, 3]))
    with pytest.warns(iboss.MissingValueWarning, match="1 of 5"):
        assert list(iboss.select(iboss.Files(path, na_values="-999"), 2, y="y")) == [1, 3]


@pytest.mark.parametrize("batch_rows", [None, 50])
def test_csv_skip_footer_accepts_rows_of_any_width(tmp_path, batch_rows):
    rows = "".join(f"{row},{row % 7}\n" for row in range(3000))
    path = tmp_path / "report.csv"
    path.write_text(f"A title\nx,y\n{rows}\n \nSource: a survey\nmean,3\nPage 1, of 1, end\n")
    fit = iboss.fit_full(iboss.Files(path, skip_footer=3, batch_rows=batch_rows), "y")
    assert (fit.n_used, fit.n_dropped) == (3000, 0)
    for skip_footer in (None, 1, 2):
        with pytest.raises(iboss.DataError, match=r"Source: a survey.*--skip-footer"):
            iboss.fit_full(iboss.Files(path, skip_footer=skip_footer, batch_rows=batch_rows), "y")
