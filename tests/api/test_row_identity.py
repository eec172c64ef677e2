import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss

RNG = np.random.default_rng(0)
X = RNG.normal(size=(2000, 2))
Y = 1 + X @ [1, 2] + RNG.normal(size=2000)
FRAME = pd.DataFrame(X, columns=["a", "b"], index=[f"r{row}" for row in RNG.permutation(2000)])
USES = {
    "take": lambda subdata, data: subdata.take(data),
    "keep": lambda subdata, data: iboss.select(data, 80, keep=subdata, columns=[0, 1]),
    "subdata": lambda subdata, data: iboss.fit(data, Y[subdata], subdata=subdata, columns=[0, 1]),
}
CONTAINERS = {
    "numpy": np.array,
    "pandas": lambda values: pd.DataFrame(values, columns=["a", "b"]),
    "polars": lambda values: pl.DataFrame(values, ["a", "b"]),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize("convert", CONTAINERS.values(), ids=CONTAINERS)
def test_subdata_raises_on_changed_values(convert, use):
    subdata = pickle.loads(pickle.dumps(iboss.select(convert(X), 40)))
    edited = X.copy()
    edited[subdata.indices[7], 1] += 0.01
    for values in (X[::-1], X[:-1], edited):
        with pytest.raises(iboss.DataError, match="data changed"):
            use(subdata, convert(values))
    for values in (X.astype(np.float32), 3 * X + 1):  # the same rows
        use(subdata, convert(values))


def test_take_accepts_companions():
    subdata = iboss.select(FRAME.assign(y=np.nan), 40, y="y")
    for companion in (Y, X, FRAME.assign(y=Y), FRAME.b, pd.DataFrame({"y": Y}), np.c_[Y, X]):
        assert_array_equal(subdata.take(companion), np.asarray(companion)[subdata])
    single = iboss.select(X[:, 0], 40)
    assert_array_equal(single.take(Y), Y[single])


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_subdata_raises_on_changed_files(tmp_path, suffix, use):
    def write_part(name, frame):
        getattr(frame, f"to_{suffix}")(tmp_path / f"{name}.{suffix}", index=False)

    pattern = str(tmp_path / f"*.{suffix}")
    write_part("b", FRAME[:1000])
    write_part("c", FRAME[1000:])
    subdata = iboss.select(pattern, 40)
    write_part("c", FRAME[1000:][::-1])
    with pytest.raises(iboss.DataError, match=r"data changed.*c\.\w+' was modified"):
        use(subdata, pattern)
    write_part("b", FRAME[:1000].assign(label=1))
    write_part("c", FRAME[1000:].assign(label=2))
    use(subdata, pattern)
    write_part("b", FRAME[:1000][::-1].assign(label=1))
    with pytest.raises(iboss.DataError, match=r"data changed.*row 0 of column 'a'"):
        use(subdata, pattern)
    write_part("a", FRAME[:10].assign(label=0))
    with pytest.raises(iboss.DataError, match=r"data changed.*was added"):
        use(subdata, pattern)


@pytest.mark.parametrize("k", [50, 2000])
def test_series_is_matched_by_index_in_any_order(k):
    subdata = iboss.select(FRAME, k)
    expected = iboss.fit(X, Y[subdata], subdata=subdata.indices).params
    by_label = pd.Series(Y, FRAME.index).iloc[subdata.indices].sample(frac=1, random_state=0)
    by_position = pd.Series(Y).iloc[subdata.indices].sample(frac=1, random_state=0)
    for data, labels, rows in [
        (FRAME, by_label, subdata),
        (FRAME, by_label, subdata.indices[::-1]),
        (X, by_position, subdata.indices),
        (X, pd.Series(Y[subdata]), subdata.indices),
    ]:
        assert_allclose(iboss.fit(data, labels, subdata=rows).params, expected)


def test_sample_matches_series_by_index():
    first = iboss.sample(FRAME, 100, seed=0)
    labels = pd.Series(Y, FRAME.index).iloc[first.indices[::-1]]
    expected = iboss.sample(FRAME, 200, keep=first, y=Y[first], seed=1)
    assert_array_equal(iboss.sample(FRAME, 200, keep=first, y=labels, seed=1), expected)


@pytest.mark.parametrize(
    ("data", "labels", "rows", "message"),
    [
        (X, Y, np.arange(2000)[::-1], "order of subdata .* or in the order of data"),
        (FRAME, pd.Series(Y[:50], range(100, 150)), np.arange(50), "by index or by position"),
        (
            FRAME[:60].set_axis([*range(49, -1, -1), *range(50, 60)]),
            pd.Series(Y[:50]),
            np.arange(50),
            "index labels of the chosen rows or a default index",
        ),
    ],
)
def test_fit_raises_on_labels_with_two_orders(data, labels, rows, message):
    with pytest.raises(iboss.DataError, match=message):
        iboss.fit(data, labels, subdata=rows)


@pytest.mark.parametrize("convert", [np.asarray, list, pd.Series, pl.Series, pa.array])
def test_labels_follow_order_of_listed_rows(convert):
    rows = np.random.default_rng(0).permutation(len(X))[:50]
    expected = iboss.fit(X, Y[np.sort(rows)], subdata=np.sort(rows), check=False)
    fit = iboss.fit(X, convert(Y[rows]), subdata=rows, check=False)
    assert_array_equal(fit.params, expected.params)
