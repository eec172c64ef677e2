"""Text files: quotes, compression, headers, missing values, alignment and other formats."""

import bz2
import gzip
import lzma
from compression import zstd

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

import iboss
from iboss.cli import main
from iboss.tables import ColumnRequest, open_table

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(20 * RNG.normal(size=(200, 3)).round(3), columns=["a", "b", "y"]).round(3)
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstd.compress,
    "lz4": lambda data: pa.compress(data, "lz4", asbytes=True),
}


def write_file(directory, content, name="a.csv"):
    (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return directory / name


def read_columns(path, **options):
    reader = open_table(iboss.Files(path, **options))
    return reader.take_rows(np.arange(reader.count_rows())).to_pydict()


def read_labels(path, name, **options):
    reader = open_table(iboss.Files(path, **options))
    batches = reader.iter_batches([ColumnRequest(name, as_categorical=True)])
    columns = [batch.get_categorical(name) for batch in batches]
    return [None if code < 0 else labels[code] for codes, labels in columns for code in codes]


@pytest.mark.parametrize("batch_rows", [None, 7])
@pytest.mark.parametrize(
    "notes",
    [
        {10: '"'},
        {10: '",abc'},
        {10: '"6 inch', 1995: '""'},
        {10: '"6 inch', 1995: '5" pipe'},
        {10: '"6 inch', 11: '5" pipe'},
        {10: '"6 inch', 1995: '5"'},
        {10: '"6 inch', 13: '"ok"'},
        {10: '"', 12: '"'},
    ],
)
def test_stray_quote_error_names_its_line(notes, batch_rows, tmp_path):
    rows = "".join(f"{row},{row % 7},{notes.get(row, 'ok')}\n" for row in range(2000))
    files = iboss.Files(write_file(tmp_path, "x,y,note\n" + rows), batch_rows=batch_rows)
    with pytest.raises(iboss.DataError, match=r"line 12 has a quote that is never closed"):
        iboss.fit_full(files, "y", columns=["x"])


@pytest.mark.parametrize("batch_rows", range(1, 6))
def test_quoted_crlf_is_unchanged_at_block_boundaries(batch_rows, tmp_path):
    text = "x,g\r\n" + "".join(f'{3**row % 1000},"a\r\nb"\r\n' for row in range(100))
    assert read_labels(write_file(tmp_path, text), "g", batch_rows=batch_rows) == ["a\r\nb"] * 100


def test_cell_longer_than_block_is_read(tmp_path):
    text = "x,note\n" + "1,a\n" * 50 + f'2,"{"long, text\n" * 50_000}"\n3,b\n'
    assert read_columns(write_file(tmp_path, text), batch_rows=5)["x"] == [1] * 50 + [2, 3]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_concatenated_streams_give_all_rows_or_an_error(suffix, tmp_path):
    compress, name = COMPRESSORS[suffix], f"a.csv.{suffix}"
    data = FRAME.to_csv(index=False).encode()
    first, second, expected = compress(data[:999]), compress(data[999:]), FRAME.to_dict("list")
    for content in (first + second, first + compress(b"") + second):
        assert read_columns(write_file(tmp_path, content, name), batch_rows=9) == expected
    for content in (first + bytes(4) + second, first + second + bytes(4)):
        if suffix in ("xz", "bz2", "gz"):
            assert read_columns(write_file(tmp_path, content, name)) == expected
        else:
            with pytest.raises(iboss.DataError, match=name):
                read_columns(write_file(tmp_path, content, name))
    for content in (first + b"\0" + second[1:], first + second[:-3], first + second[:2]):
        with pytest.raises(iboss.DataError, match=name):
            read_columns(write_file(tmp_path, content, name))


@pytest.mark.parametrize("skip_rows", [None, 0])
@pytest.mark.parametrize(
    "names",
    [["2019", "2020", "2021"], ["2020", "2010", "1990"], ["2020-01", "2020-02", "2020-03"]],
)
def test_header_of_years_or_dates_is_detected(names, skip_rows, tmp_path):
    frame = FRAME.set_axis(names, axis=1).rename(index="c{}".format).rename_axis("country")
    columns = read_columns(write_file(tmp_path, frame.to_csv()), skip_rows=skip_rows)
    assert columns == frame.reset_index().to_dict("list")


@pytest.mark.parametrize(
    "text",
    [
        "country,2019,2020\na,5,70000\nb,300,8\n",
        "country,2019\na,1.5\nb,2.5\n",
        "name,10,20\na,1.5,2.5\nb,3.5,4.5\n",
    ],
)
def test_ambiguous_numeric_header_error_names_option(text, tmp_path):
    path = write_file(tmp_path, text)
    with pytest.raises(iboss.DataError, match="--header"):
        open_table(path)
    row_counts = [open_table(iboss.Files(path, header=each)).count_rows() for each in (True, False)]
    assert row_counts == [2, 3]


@pytest.mark.parametrize(
    "text",
    ["ann,1990\nbob,1985\ncy,2001\n", "a,NA\nb,1.5\nc,2.5\n", "1,,,\n1,2,3,4\n5,6,7,8\n"],
)
def test_headerless_file_keeps_first_row(text, tmp_path):
    assert open_table(write_file(tmp_path, text)).count_rows() == 3


def test_text_only_file_with_unnamed_column_keeps_first_row(tmp_path):
    assert read_columns(write_file(tmp_path, ",g,h\np,a,b\nq,c,d\n"))["g"] == ["a", "c"]


@pytest.mark.parametrize("na_values", [-200, "-200", "-200.0", [-2e2], np.array([-200])])
@pytest.mark.parametrize(("sep", "cell"), [(",", "-200.0"), (",", "-200"), (";", "-200,00")])
def test_numeric_na_value_matches_by_value(na_values, sep, cell, tmp_path):
    path = write_file(tmp_path, f"x{sep}y\n1{sep}1\n{cell}{sep}2\n3{sep}3\n")
    with pytest.warns(iboss.MissingValueWarning, match="1 of 3"):
        assert list(iboss.select(iboss.Files(path, na_values=na_values), 2, y="y")) == [0, 2]
    assert read_columns(path, na_values=na_values)["x"] == [1, None, 3]
    assert read_labels(path, "x", na_values=na_values) == [1, None, 3]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["EU", "NA", None, None, None, None, "AS"]),
        ({"keep_default_na": False}, ["EU", "NA", "NA", "NA", None, None, "AS"]),
        ({"na_values": "NA"}, ["EU", None, None, None, None, None, "AS"]),
    ],
)
def test_na_is_a_label_if_quoted_or_kept(options, expected, tmp_path):
    path = write_file(tmp_path, 'x,g\n1,EU\n2,"NA"\n3,NA\n4,NA \n5,\n6,""\n7,AS\n')
    assert read_labels(path, "g", **options) == expected
    assert [cell and cell.strip() for cell in read_columns(path, **options)["g"]] == expected


def test_quoted_na_in_numeric_column_is_missing(tmp_path):
    path = write_file(tmp_path, '"x","y"\n"1.5","1"\n"NA","2"\n"","2"\n"3.5","3"\n')
    with pytest.warns(iboss.MissingValueWarning, match="2 of 4"):
        assert list(iboss.select(path, 2, y="y")) == [0, 3]


def test_no_keep_default_na_flag_keeps_label(tmp_path):
    path = write_file(tmp_path, FRAME.assign(g=["EU", "NA"] * 100).to_csv(index=False))
    arguments = ["fit", str(path), "--response", "y", "--no-keep-default-na"]
    assert "g[T.NA]" in CliRunner().invoke(main, arguments).output


@pytest.mark.parametrize("sep", [None, " ", r"\s+"])
@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_string(index=False),
        FRAME.to_string(),
        FRAME.to_string(index=False).replace("\n", "  \r\n"),
        FRAME.to_csv(index=False).replace(",", " \t\t "),
        FRAME.assign(city='"New  York"').to_string(index=False),
    ],
    ids=["plain", "index", "trailing", "tabs", "quoted"],
)
def test_aligned_columns_give_same_fit_as_frame(text, sep, tmp_path):
    files = iboss.Files(write_file(tmp_path, text), sep=sep, batch_rows=30)
    fit = iboss.fit_full(files, "y", columns=["a", "b"])
    assert_allclose(fit.params, iboss.fit_full(FRAME, "y").params)


def test_tab_separated_file_with_malformed_row_is_not_read_as_aligned(tmp_path):
    path = write_file(tmp_path, "a\tb\n" + "1\t2\n" * 20 + "3\t\t4\n5\t6\n")
    with pytest.raises(iboss.DataError, match="line 22 has 3 cells"):
        read_columns(path)


def test_single_space_separator_keeps_empty_cells(tmp_path):
    path = write_file(tmp_path, "a b c\n1 2 3\n4  6\n7 8 9\n")
    assert read_columns(path)["b"] == [2, None, 8]


@pytest.mark.parametrize("label", ["Population, total", "a, sum, b", "x\ntotal"])
def test_quoted_cell_containing_total_is_data(label, tmp_path):
    path = write_file(tmp_path, f'name,x\na,1\nb,2\n"{label}",3\n')
    assert read_columns(path)["x"] == [1, 2, 3]


def test_total_above_blank_rows_is_an_error_and_one_footer_row(tmp_path):
    path = write_file(tmp_path, 'name,x\n"a, b",1\nc,2\nTotal,3\n' + ",\n" * 50)
    with pytest.raises(iboss.DataError, match="'Total'"):
        read_columns(path, batch_rows=2)
    assert read_columns(path, skip_footer=1, batch_rows=2)["x"] == [1, 2]


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(index=False).replace("\n", ",,,,,,\n"),
        FRAME.to_csv(index=False).replace(",", ",,,"),
        FRAME.reset_index(names="Unnamed: 0").to_csv(),
        FRAME.reset_index(names="Unnamed: 0").reset_index(names="Unnamed: 0.1").to_csv(),
    ],
    ids=["trailing", "interior", "saved twice", "saved three times"],
)
def test_unnamed_columns_are_unused(text, tmp_path):
    path = write_file(tmp_path, text)
    assert_allclose(iboss.fit_full(path, "y").params, iboss.fit_full(FRAME, "y").params)
    assert len(read_columns(path)) == text.partition("\n")[0].count(",") + 1


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_empty_line_in_single_column_is_a_missing_row(line_end, tmp_path):
    path = write_file(tmp_path, line_end.join(["x", "", "1.5", "", "2.5", "", ""]))
    assert read_columns(path, batch_rows=1)["x"] == [None, 1.5, None, 2.5, None]


def test_skip_rows_may_exceed_block_and_head(tmp_path):
    text = '# a comment with a " in it\n' * 20_000 + FRAME.to_csv(index=False)
    columns = read_columns(write_file(tmp_path, text), skip_rows=20_000, batch_rows=10)
    assert columns == FRAME.to_dict("list")


def test_file_whose_only_row_is_truncated_raises(tmp_path):
    paths = [
        write_file(tmp_path, "a,b,c\n1,2,3\n4,5,6\n"),
        write_file(tmp_path, "a,b,c\n7", "b.csv"),
    ]
    with pytest.raises(iboss.DataError, match=r"b\.csv"):
        open_table(paths).count_rows()


@pytest.mark.parametrize("name", ["df.parquet.gzip", "000000_0", "a.parquet.gz"])
def test_parquet_with_another_suffix_is_read(name, tmp_path):
    FRAME.to_parquet(tmp_path / name, compression="gzip")
    assert read_columns(tmp_path / name) == FRAME.to_dict("list")


@pytest.mark.parametrize(
    ("name", "content", "description"),
    [
        ("a.dta", b"r\x02\x01\0", "Stata"),
        ("a.csv", b"<stata_dta><header>\xff", "Stata"),
        ("a.sas7bdat", b"\0", "SAS"),
        ("A.SAV", b"\0", "SPSS"),
        ("a.dat", b"$FL2@(#) SPSS\0", "SPSS"),
        ("a.xls", b"\0", "Excel 97"),
        ("a.csv", b"\xd0\xcf\x11\xe0\xa1", "Excel 97"),
        ("a.csv.zip", b"PK\x03\x04", "zip"),
        ("a.jsonl.gz", gzip.compress(b"[1]"), "JSON"),
        ("a.txt", b'{"x": 1, "y": 2}\n{"x": 2, "y": 3}\n', "JSON"),
        ("a.tar.gz", gzip.compress(b"a\0"), "archive"),
        ("a.csv", b"<!DOCTYPE html>\n<p>Not found", "HTML"),
        ("a.csv", gzip.compress(b"x\n1\n"), "compressed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unsupported_format_error_names_format(name, content, description, tmp_path):
    with pytest.raises(iboss.DataError, match=f"{name}' is [^;]*{description}"):
        open_table(write_file(tmp_path, content, name))
