"""A sheet that is fitted alone has the factors of its pool."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import iboss

RNG = np.random.default_rng(0)
X = RNG.normal(size=1500).round(3)
Y = (X + RNG.normal(size=len(X))).round(3)


def make_factor(levels):
    return np.array(levels)[RNG.integers(len(levels), size=len(X))]


POOL = pd.DataFrame(
    {
        "x": X,
        "grade": pd.Categorical(make_factor(["low", "mid", "high"]), ["low", "mid", "high"], True),
        "size": pd.Categorical(make_factor([1, 5, 20])),
        "code": make_factor(["1", "2", "10", "01"]),
        "region": make_factor(["NA", "EU", "AS"]),
        "flag": make_factor(["true", "false"]),
        "zip": make_factor(["01477", "02134"]),
        "y": pd.Categorical.from_codes((Y > 0) * 1, ["good", "bad"], ordered=True),
    }
)


@pytest.mark.filterwarnings("ignore::iboss.UnusedColumnWarning")
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize("has_pool_labels", [True, False])
def test_sheet_alone_has_types_of_pool(run_command, suffix, has_pool_labels):
    POOL.assign(y=POOL.y.where(np.full(len(X), has_pool_labels))).to_parquet("pool.parquet")
    options, path = "--response y --family binomial", f"sheet{suffix}"
    run_command(f"sample pool.parquet -k 300 {options} --seed 1 -o {path}")
    read, write = {
        ".csv": (lambda: pd.read_csv(path, keep_default_na=False), "to_csv"),
        ".xlsx": (
            lambda: pd.read_excel(path, keep_default_na=False, engine="openpyxl"),
            "to_excel",
        ),
        ".parquet": (lambda: pd.read_parquet(path), "to_parquet"),
    }[suffix]
    sheet = read().sample(frac=1, random_state=0)
    getattr(sheet.assign(y=POOL.y.to_numpy()[sheet.iboss_row]), write)(path, index=False)
    rows = iboss.sample(POOL, 300, y="y", seed=1)
    expected = iboss.fit(POOL, "y", subdata=rows, family="binomial", check=False)
    for data in (path, f"pool.parquet --subdata {path}"):
        fit = json.loads(run_command(f"fit {data} {options} --json").stdout)
        assert fit["names"] == list(expected.names)
        assert_allclose(fit["params"], expected.params, rtol=1e-6)
        assert_allclose(fit["stderr"], expected.stderr, rtol=1e-6)


def test_numeric_labels_replace_empty_text_response(run_command):
    POOL[["x"]].assign(y=pd.array([None] * len(X), "string")).to_parquet("pool.parquet")
    run_command("sample pool.parquet -k 100 --response y --seed 1 -o sheet.csv")
    sheet = pd.read_csv("sheet.csv")
    fit = iboss.fit(sheet.assign(y=Y[sheet.iboss_row]), "y")
    expected = np.polyfit(sheet.x, Y[sheet.iboss_row], 1, w=np.sqrt(sheet.iboss_weight))
    assert_allclose(fit.params, expected[::-1])


def test_metadata_above_cell_limit_raises(run_command):
    levels = [RNG.bytes(40_000).hex() for _ in range(2)]
    POOL[["x"]].assign(text=pd.Categorical.from_codes((X > 0) * 1, levels)).to_parquet("p.parquet")
    assert "32,767" in run_command("sample p.parquet -k 2 --columns x -o sheet.csv", 1).stderr
