"""A column's type and role do not depend on the container, or on which rows come first."""

import gzip

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose

import iboss
from iboss.base import resources

ROW_COUNT = 5000
ROWS = np.arange(ROW_COUNT)
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": RNG.normal(size=ROW_COUNT)})
FRAME["y"] = FRAME.x + ROWS % 3 + RNG.normal(size=ROW_COUNT)


@pytest.fixture(params=["pandas", "arrow", "parquet", "csv", "csv files"])
def convert(request, tmp_path):
    def convert_frame(frame):
        path = tmp_path / f"table.{request.param}"
        match request.param:
            case "arrow":
                return pa.table(frame)
            case "parquet" | "csv":
                getattr(frame, f"to_{request.param}")(path, index=False)
                return path
            case "csv files":
                frame[:2400].to_csv(tmp_path / "0.csv", index=False)
                frame[2400:].to_csv(tmp_path / "1.csv", index=False)
                return tmp_path
        return frame

    return convert_frame


@pytest.mark.parametrize("formula", ["y ~ x + C(flag)", "y ~ x + flag", "y ~ ."])
def test_flag_that_starts_late_is_a_factor(convert, formula):
    is_set = (ROWS > 2500) & (ROWS % 3 == 2)
    fit = iboss.fit_full(convert(FRAME.assign(flag=np.where(is_set, "Y", None))), formula=formula)
    expected = np.linalg.lstsq(np.c_[np.ones(ROW_COUNT), FRAME.x, is_set], FRAME.y)[0]
    assert_allclose(fit.params, expected)


@pytest.mark.filterwarnings("ignore:.*missing")
def test_response_that_starts_late_has_labels(convert):
    labels = np.where(ROWS > 3000, np.where(FRAME.y > 1, "yes", "no"), None)
    fit = iboss.fit_full(convert(FRAME.assign(y=labels)), "y", family="binomial")
    assert (fit.event, fit.n_dropped) == ("yes", 3001)


def test_text_dates_that_start_late_are_unused(convert):
    days = np.where(ROWS > 3000, np.where(ROWS % 2, "2020-01-01", "2020-01-02"), None)
    assert list(iboss.fit_full(convert(FRAME.assign(day=days)), "y").unused) == ["day"]


@pytest.mark.parametrize("has_pandas_metadata", [True, False])
def test_ordered_integer_response_in_parquet_requires_event(has_pandas_metadata, tmp_path):
    frame = FRAME.assign(y=pd.Categorical(np.where(FRAME.y > 1, 1, 5), [5, 1], ordered=True))
    table, path = pa.table(frame), tmp_path / "a.parquet"
    pq.write_table(table if has_pandas_metadata else table.replace_schema_metadata(), path)
    with pytest.raises(iboss.DataError, match=r"set event= .* to 1 or 5"):
        iboss.fit_full(path, "y", family="binomial")
    expected = iboss.fit_full(frame, "y", family="binomial").params
    assert_allclose(iboss.fit_full(path, "y", family="binomial", event=1).params, expected)


@pytest.mark.parametrize("codes", [["01", "02", "10"], ["001", "002", "010"]])
def test_repeated_padded_codes_are_a_factor(convert, codes, tmp_path_factory):
    # The second file starts with more than 2000 rows of the last code.
    frame = FRAME.assign(g=np.array(codes)[np.where((ROWS >= 2400) & (ROWS < 4500), 2, ROWS % 3)])
    frame.to_parquet(directory := tmp_path_factory.mktemp("lake"), partition_cols=["g"])
    fit, partitioned_fit = iboss.fit_full(convert(frame), "y"), iboss.fit_full(directory, "y")
    expected_names = [f"g[T.{code}]" for code in codes[1:]]
    assert list(fit.names[2:]) == list(partitioned_fit.names[2:]) == expected_names
    assert_allclose(fit.params, partitioned_fit.params)


@pytest.mark.parametrize("row_count", [50, ROW_COUNT])
def test_distinct_padded_codes_are_an_id(convert, row_count):
    frame = FRAME.assign(code=[f"{row:05}" for row in ROWS])[:row_count]
    assert iboss.fit_full(convert(frame), "y").unused == ("code",)


@pytest.mark.parametrize("is_sorted", [False, True])
def test_id_that_repeats_late_is_a_covariate(convert, is_sorted):
    store_ids = np.sort(ROWS % 2600) if is_sorted else ROWS % 2600
    fit = iboss.fit_full(convert(FRAME.assign(store_id=store_ids, order_id=2**60 + ROWS)), "y")
    assert (list(fit.names[1:]), list(fit.unused)) == (["x", "store_id"], ["order_id"])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("gap", [1, 2, 3])
@pytest.mark.parametrize("template", ["{x},1,{note}", "{x},{note},1", "{note},{x},1"])
def test_ditto_marks_raise(template, gap, line_end, tmp_path):
    notes = ['"' if row in (2500, 2500 + gap) else "ok" for row in ROWS]
    lines = [template.format(x=row, note=note) for row, note in enumerate(notes)]
    header = template.replace("1", "z").format(x="x", note="note")
    (path := tmp_path / "a.csv").write_bytes(line_end.join([header, *lines]).encode())
    with pytest.raises(iboss.DataError, match="line 2502 has a quote"):
        iboss.select(path, 4, columns=["x"])


@pytest.mark.parametrize("labels", [("+", "-"), ("ER+", "ER-"), ("+", "\u2212")])
def test_plus_sign_is_the_event(labels):
    frame = FRAME.assign(y=np.where(FRAME.y > 1, *labels))
    assert iboss.fit_full(frame, "y", family="binomial").event == labels[0]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_byte_order_mark_error_names_the_encoding(encoding, tmp_path):
    FRAME.to_csv(path := tmp_path / "a.txt", sep="\t", index=False, encoding=encoding)
    with pytest.raises(iboss.DataError, match=f'encoding="{encoding}"'):
        iboss.fit_full(path, "y")


@pytest.mark.parametrize("value", [None, np.nan])
def test_empty_column_is_unused_with_a_warning(convert, value):
    data = convert(FRAME.assign(comment=value, late=np.where(ROWS > 0, ROWS % 7, np.nan)))
    with pytest.warns(iboss.IbossWarning) as warnings:
        fit = iboss.fit_full(data, "y")
    assert any("'comment' (no values)" in str(each.message) for each in warnings)
    assert (list(fit.names[1:]), fit.n_dropped) == (["x", "late"], 1)


@pytest.mark.parametrize("version", [114, 118])
def test_stata_file_with_another_suffix_is_named(version, tmp_path):
    FRAME.to_stata(path := tmp_path / "a.dat", version=version)
    with pytest.raises(iboss.DataError, match="is a Stata file"):
        iboss.fit_full(path, "y")


def test_gzip_members_with_zero_padding_are_read(tmp_path):
    text = FRAME.to_csv(index=False).encode()
    members = [gzip.compress(part) + bytes(512) for part in (text[:9000], text[9000:])]
    (path := tmp_path / "a.csv.gz").write_bytes(b"".join(members))
    assert_allclose(iboss.fit_full(path, "y").params, iboss.fit_full(FRAME, "y").params)


def test_memory_error_distinguishes_size_from_limit(monkeypatch):
    monkeypatch.setattr(resources, "get_memory_limit", lambda: 0.79e9)
    with pytest.raises(iboss.TooLargeError, match=r"about 0\.81 GB .* limited to 0\.79 GB"):
        resources.check_memory(0.81e9, "a fit")
