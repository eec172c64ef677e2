import copy
import json
import os
import pickle
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import iboss
from iboss.api import selector_state
from iboss.api.incremental import load_selector
from iboss.methods import IBOSS

pytestmark = pytest.mark.filterwarnings(
    "ignore::iboss.MissingValueWarning", "ignore::iboss.UnusedColumnWarning"
)

METHODS = ["iboss", "iboss-union", IBOSS(ties="first"), "uniform"]
SAMPLE_PATH = Path(__file__).parent / "samples" / "selector-v1.iboss"


def make_frame(rng, row_count):
    def make_numbers():
        values = rng.standard_normal(row_count)
        match rng.integers(5):
            case 0:
                values = values.round(rng.integers(3))
            case 1:
                values[: rng.integers(row_count + 1)] = 0
            case 2:
                values[rng.random(row_count) < 0.05] = np.nan
            case 3:
                values.sort()
        return values

    def make_labels():
        labels = rng.choice(list("edcba")[: rng.integers(1, 6)], row_count).astype(object)
        labels[: rng.integers(row_count)] = "d"
        labels[1:][rng.random(row_count - 1) < rng.choice([0, 0.1])] = None
        return pd.Series(labels, dtype="str")

    columns = {f"x{index}": make_numbers() for index in range(rng.integers(1, 4))}
    columns |= {f"f{index}": make_labels() for index in range(rng.choice([0, 0, 1, 3]))}
    return pd.DataFrame(columns | {"y": rng.random(row_count)}).sample(
        frac=1, axis=1, random_state=rng
    )


def make_sample_frame():
    rows = np.arange(300)
    zones = pd.Series(np.array(["north", "south", "west", None])[rows * rows % 7 % 4], dtype="str")
    return pd.DataFrame({"km": rows * 37 % 101 / 4, "zone": zones, "fare": rows * 1.5})


def count_candidates(selector, path):
    selector.save(path)
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("manifest.json"))["candidate_count"]


@pytest.mark.parametrize("seed", range(150, 150 + int(os.environ.get("IBOSS_FUZZ_ROUNDS", 60))))
def test_any_sequence_of_operations_equals_one_select(seed, tmp_path):
    rng = np.random.default_rng(seed)
    frame = make_frame(rng, int(rng.choice([8, 60, 900, 6000])))
    k, method = int(rng.choice([1, 3, 10, 57, 400])), METHODS[rng.integers(4)]
    options = {"method": method, "y": "y", "seed": seed, "intercept": bool(rng.integers(2))}
    options["columns"] = list(frame.columns) if rng.integers(2) else None
    selector, start = iboss.IncrementalSelector(k, **options), 0
    for stop in [*np.sort(rng.integers(1, len(frame), 5)), len(frame)]:
        batch = frame.iloc[start:stop]
        if rng.integers(3):
            selector.update(batch)
        else:
            first_row = 0 if method is METHODS[2] else start
            selector.merge(
                iboss.IncrementalSelector(k, first_row=first_row, **options).update(batch)
            )
        if not rng.integers(3):
            selector.save(tmp_path / "state")
            selector = load_selector(tmp_path / "state")
        start = stop
        if stop < len(frame) and rng.integers(2):
            continue
        try:
            expected = iboss.select(frame.iloc[:stop], k, **options)
        except iboss.DataError:
            continue  # too few of the rows so far are complete
        actual = selector.get_subdata()
        assert actual.indices.tolist() == expected.indices.tolist()
        assert (actual.n_rows, actual.n_dropped) == (expected.n_rows, expected.n_dropped)
        pd.testing.assert_frame_equal(selector.get_rows(), frame.iloc[expected.indices])


@pytest.mark.parametrize("method", METHODS)
def test_state_size_does_not_grow_with_rows(method, tmp_path):
    X = np.random.default_rng(0).standard_normal((200_000, 3))
    selector = iboss.IncrementalSelector(20, method, seed=1)
    for batch in np.split(X, 50):
        selector.update(batch)
    assert count_candidates(selector, tmp_path / "state") <= 2 * 3 * 20
    assert np.array_equal(selector.get_rows(), X[iboss.select(X, 20, method=method, seed=1)])


@pytest.mark.parametrize(
    "convert",
    [pl.from_pandas, pa.Table.from_pandas, lambda frame: frame.to_dict("list"), "parquet", "csv"],
)
def test_update_accepts_every_container(convert, tmp_path):
    frame, selector = make_sample_frame(), iboss.IncrementalSelector(12, y="fare")
    for batch in (frame[:100], frame[100:][["fare", "zone", "km"]]):
        if isinstance(convert, str):
            getattr(batch, f"to_{convert}")(path := tmp_path / f"day.{convert}", index=False)
            selector.update(path)
            path.unlink()
        else:
            selector.update(convert(batch))
    expected = frame.iloc[iboss.select(frame, 12, y="fare").indices]
    assert pa.table(selector.get_rows()).to_pydict() == expected.to_dict("list")


def test_get_rows_keeps_named_index_and_columns_that_change_type():
    first = pd.DataFrame({"x": [1, 2], "note": [7, 8]}, pd.Index(["a", "b"], name="key"))
    second = pd.DataFrame({"x": [0.5, 1.5], "note": ["late", 3]}, pd.Index(["c", "d"], name="key"))
    rows = iboss.IncrementalSelector(2, columns="x").update(first).update(second).get_rows()
    assert rows.to_dict("index") == {"b": {"x": 2, "note": "8"}, "c": {"x": 0.5, "note": "late"}}


def test_text_column_that_exceeds_level_limit_stops_dropping_rows():
    rng = np.random.default_rng(0)
    labels = [*rng.choice(["a", "b", None], 3000), *(f"n{index}" for index in range(2500))]
    frame = pd.DataFrame({"x": rng.standard_normal(5500), "note": labels})
    selector = iboss.IncrementalSelector(30).update(frame[:3000]).update(frame[3000:])
    assert list(selector.get_subdata()) == list(iboss.select(frame, 30))


def test_many_incomplete_factors_keep_state_bounded(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"f{j}": rng.choice(["yes", None], 21_000) for j in range(10)})
    frame["x"] = rng.standard_normal(len(frame))
    selector = iboss.IncrementalSelector(30).update(frame[:500]).update(frame[500:])
    assert list(selector.get_subdata()) == list(iboss.select(frame, 30))
    assert count_candidates(selector, tmp_path / "state") <= 22 * 30
    with pytest.raises(iboss.DataError, match="new levels of column 'f3'"):
        selector.update(frame[:5].assign(f3="no"))


@pytest.mark.parametrize("decimals", [1, 2, 9])
def test_merge_without_first_row_is_exact_with_moderate_ties(decimals):
    X = np.random.default_rng(decimals).standard_normal((9000, 3)).round(decimals)
    X[:, 1] = 4
    first, second, third = (iboss.IncrementalSelector(40).update(each) for each in np.split(X, 3))
    assert list(first.merge(second.merge(third)).get_subdata()) == list(iboss.select(X, 40))


def test_merge_without_first_row_warns_once_with_massive_ties():
    X = np.random.default_rng(0).integers(2, size=(9000, 1))
    first, second, third = (iboss.IncrementalSelector(300).update(each) for each in np.split(X, 3))
    with pytest.warns(iboss.IbossWarning, match="first_row=") as caught:
        indices = first.merge(second).merge(third).get_subdata().indices
    assert len(caught) == 1
    assert X[indices].sum() == 150
    assert np.bincount(indices // 3000).min() > 70


@pytest.mark.parametrize("k", [1, 4])
def test_uniform_merge_with_one_seed_is_unbiased(k):
    counts, repeat_count = np.zeros(30), 900
    with warnings.catch_warnings(action="ignore"):
        for seed in range(repeat_count):
            first, second = (
                iboss.IncrementalSelector(k, "uniform", seed=seed).update(np.arange(size))
                for size in (10, 20)
            )
            counts[first.merge(second).get_subdata()] += 1
    expected = repeat_count * k / 30
    assert np.sum((counts - expected) ** 2 / expected) < 60  # the 0.999 quantile of chi-square(29)


def test_failed_update_leaves_state_unchanged(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((9000, 2)), columns=["a", "b"])
    selector, extreme = iboss.IncrementalSelector(10).update(frame[:1000]), frame * 100
    with pytest.raises(iboss.DataError, match="lacks 'b' and adds 'c'"):
        selector.update(extreme.rename(columns={"b": "c"}))
    with pytest.raises(iboss.DataError, match="row 8999 of column 'a' is inf"):
        selector.update(extreme.assign(a=[*extreme.a[1:], np.inf]))

    def raise_interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(selector_state, "_append_rows", raise_interrupt)
        with pytest.raises(KeyboardInterrupt):
            selector.update(extreme)
    assert list(selector.update(frame[1000:]).get_subdata()) == list(iboss.select(frame, 10))


@pytest.mark.parametrize("duplicate", [copy.copy, lambda each: pickle.loads(pickle.dumps(each))])
def test_copy_is_independent(duplicate):
    X = np.random.default_rng(0).standard_normal((9000, 2))
    selector = iboss.IncrementalSelector(10).update(X[:1000])
    duplicate(selector).update(100 * X)
    assert list(selector.update(X[1000:]).get_subdata()) == list(iboss.select(X, 10))


def test_invalid_arguments_are_named():
    with pytest.raises(iboss.ArgumentError, match="method 'oss' cannot"):
        iboss.IncrementalSelector(5, "oss")
    with pytest.raises(iboss.ArgumentTypeError, match="y must give a column"):
        iboss.IncrementalSelector(5, y=[1.0, 2.0])
    with pytest.raises(iboss.ArgumentError, match="other must have k=5, got 6"):
        iboss.IncrementalSelector(5).merge(iboss.IncrementalSelector(6))
    with pytest.raises(iboss.DataError, match="call update first"):
        iboss.IncrementalSelector(5).get_rows()
    with pytest.raises(iboss.DataError, match="'zone' is missing"):
        iboss.IncrementalSelector(5, missing="raise").update({"zone": ["a", "b", None, "a", "a"]})


def test_committed_sample_of_version_1_loads_and_continues():
    frame = make_sample_frame()
    selector = load_selector(SAMPLE_PATH).update(frame[200:])
    expected = frame.iloc[iboss.select(frame, 6, y="fare").indices]
    pd.testing.assert_frame_equal(selector.get_rows(), expected)


def test_damaged_file_raises_or_loads_same_rows(tmp_path):
    content, path = SAMPLE_PATH.read_bytes(), tmp_path / "state"
    expected = load_selector(SAMPLE_PATH).get_rows()
    for offset in range(0, len(content), 23):
        path.write_bytes(content[:offset])
        with pytest.raises(iboss.DataError, match="damaged"):
            load_selector(path)
        path.write_bytes(content[:offset] + bytes([content[offset] ^ 85]) + content[offset + 1 :])
        try:
            selector = load_selector(path)
        except iboss.DataError:
            continue
        assert selector.get_rows().equals(expected)


def test_later_version_asks_for_upgrade(tmp_path):
    with zipfile.ZipFile(tmp_path / "state", "w") as archive:
        archive.writestr("manifest.json", '{"format": "iboss.IncrementalSelector", "version": 2}')
    with pytest.raises(iboss.DataError, match=r"version 2.*upgrade"):
        load_selector(tmp_path / "state")


@pytest.mark.parametrize("labels", [["a", "b"], [0, 1], [3, "b"]])
@pytest.mark.parametrize(
    "are_iterators", [(True, True), (True, False), (False, True), (False,) * 2]
)
def test_get_rows_keeps_named_index_and_integer_labels(tmp_path, labels, are_iterators):
    index = pd.Index([f"trip{row}" for row in range(200)], name="trip")
    frame = pd.DataFrame(np.random.default_rng(0).random((200, 2)), index, labels)
    selector = iboss.IncrementalSelector(20)
    for batch, is_iterator in zip((frame[:100], frame[100:]), are_iterators, strict=True):
        selector.update(iter([batch]) if is_iterator else batch).save(tmp_path / "state.iboss")
        selector = load_selector(tmp_path / "state.iboss")
    pd.testing.assert_frame_equal(selector.get_rows(), iboss.select(frame, 20).take(frame))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("split_row", [900, 2100])
def test_merge_omits_text_that_one_selector_inferred_as_identifier(tmp_path, method, split_row):
    frame = pd.DataFrame(np.random.default_rng(0).random((3000, 2)), columns=["a", "b"])
    frame["note"] = [f"t{row}" if row % 100 else None for row in range(3000)]
    first = iboss.IncrementalSelector(20, method, seed=1).update(frame[:split_row])
    second = iboss.IncrementalSelector(20, method, seed=1, first_row=split_row)
    first.merge(second.update(frame[split_row:])).save(tmp_path / "state.iboss")
    actual = load_selector(tmp_path / "state.iboss").update(frame).get_subdata()
    assert list(actual) == list(iboss.select(pd.concat([frame] * 2), 20, method=method, seed=1))


def test_merge_names_both_types_of_conflicting_column():
    first = iboss.IncrementalSelector(2).update({"x": [1.0, 2.0], "z": [3.0, 4.0]})
    second = iboss.IncrementalSelector(2).update({"x": [1.0, 2.0], "z": ["a", "b"]})
    with pytest.raises(iboss.DataError, match="'z' is numeric in this selector, but a factor"):
        first.merge(second)
