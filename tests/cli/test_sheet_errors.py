"""Edits of a sheet that would otherwise lose its labels or its weights."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

RNG = np.random.default_rng(0)
POOL = pd.DataFrame({"x": RNG.normal(size=500).round(3), "y": RNG.normal(size=500).round(3)})


@pytest.fixture
def sheet(run_command):
    POOL.to_csv("pool.csv", index=False)
    POOL[["x"]].to_csv("unlabeled.csv", index=False)
    run_command("sample pool.csv -k 60 --response y --seed 1 -o sheet.csv")
    return pd.read_csv("sheet.csv")


@pytest.mark.parametrize("header", ["Y", "label"])
@pytest.mark.parametrize("line", ["fit pool.csv --subdata", "sample pool.csv -k 90 --keep"])
def test_renamed_response_raises_with_both_headers(run_command, sheet, line, header):
    sheet.rename(columns={"y": header}).to_csv("sheet.csv", index=False)
    message = run_command(f"{line} sheet.csv --response y", 1).stderr
    assert f"no column 'y' for the response, but has {header!r}" in message


def test_response_in_other_case_than_pool_raises(run_command, sheet):
    message = run_command("sample pool.csv -k 60 --response Y", 2).stderr
    assert "'Y' is not a column of the data, which have 'y'" in message


@pytest.mark.parametrize(("keep", "message"), [("--keep s.xlsx", "cell B3"), ("", "with labels")])
def test_workbook_with_uncached_formula_is_not_replaced(run_command, sheet, keep, message):
    run_command("sample unlabeled.csv -k 60 --response y -o s.xlsx")
    workbook = openpyxl.load_workbook("s.xlsx")
    workbook.active["B3"] = "=1+1"
    workbook.save("s.xlsx")
    content = Path("s.xlsx").read_bytes()
    result = run_command(f"sample unlabeled.csv -k 90 --response y {keep} -o s.xlsx", 2)
    assert message in result.stderr
    assert Path("s.xlsx").read_bytes() == content


@pytest.mark.parametrize(
    ("data", "other_columns"), [("pool.csv --subdata", []), ("", []), ("", ["iboss_row"])]
)
def test_design_columns_without_weights_raise(run_command, sheet, data, other_columns):
    edited = sheet.drop(columns=["iboss_weight", "iboss_check", *other_columns])
    edited.to_csv("sheet.csv", index=False)
    assert "weights are lost" in run_command(f"fit {data} sheet.csv --response y", 1).stderr


@pytest.mark.parametrize("data", ["pool.csv --subdata", ""])
@pytest.mark.parametrize(("path", "writer"), [("s.csv", "to_csv"), ("s.xlsx", "to_excel")])
def test_word_among_numeric_labels_raises_with_row(run_command, sheet, data, path, writer):
    labels = sheet.y.astype(object).mask(sheet.index == 3, "unsure")
    getattr(sheet.assign(y=labels), writer)(path, index=False)
    message = run_command(f"fit {data} {path} --response y", 1).stderr
    assert f"iboss_row {sheet.iboss_row[3]}) is 'unsure'" in message
    assert "C()" not in message


@pytest.mark.parametrize("data", ["unlabeled.csv --subdata", ""])
def test_unfilled_sheet_raises_with_its_name(run_command, sheet, data):
    run_command("sample unlabeled.csv -k 60 --response y -o empty.csv")
    assert (
        "'empty.csv' has no labels" in run_command(f"fit {data} empty.csv --response y", 1).stderr
    )
