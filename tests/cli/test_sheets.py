import json
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from reference.trips import make_trips

TRIPS = make_trips(1500)
POOL, FARES = TRIPS.drop(columns="fare"), TRIPS.fare.to_numpy()
SAMPLE_DIRECTORY = Path(__file__).with_name("samples")
FIT_LINES = ["fit pool.csv --subdata {} --response fare", "fit {} --response fare"]


@pytest.fixture
def run(run_command):
    POOL.to_csv("pool.csv", index=False)
    return run_command


def read_sheet(path):
    if path.endswith(".parquet"):
        return pd.read_parquet(path)
    if path.endswith(".xlsx"):
        return pd.read_excel(path, dtype={"id": str}, engine="openpyxl")
    return pd.read_csv(path, dtype={"id": str})


def write_sheet(sheet, path):
    writers = {".csv": sheet.to_csv, ".xlsx": sheet.to_excel, ".parquet": sheet.to_parquet}
    writers[Path(path).suffix](path, index=False)


def fill_labels(sheet):
    return sheet.assign(fare=FARES[sheet.iboss_row]).sample(frac=1, random_state=0)


@pytest.fixture
def sheet(run):
    run("sample pool.csv -k 100 --response fare --seed 1 -o sheet.csv")
    return fill_labels(read_sheet("sheet.csv")).reset_index(drop=True)


def fit_in_python():
    subdata = iboss.sample(POOL, 100, seed=1)
    return iboss.fit(POOL, FARES[subdata], subdata=subdata)


def assert_same_fit(result, expected, rtol=1e-9):
    decoded = json.loads(result.stdout)
    assert decoded["names"] == list(expected.names)
    assert_allclose(decoded["params"], expected.params, rtol=rtol)
    assert_allclose(decoded["stderr"], expected.stderr, rtol=rtol)


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_two_rounds_of_sheets_match_python(run, suffix):
    options = "--response fare --by zone"
    run(f"sample pool.csv -k 60 {options} --seed 1 -o first{suffix}")
    write_sheet(fill_labels(read_sheet(f"first{suffix}")), f"first{suffix}")
    run(f"sample pool.csv -k 150 {options} --seed 2 --keep first{suffix} -o second{suffix}")
    second = read_sheet(f"second{suffix}")
    first_rows = iboss.sample(POOL, 60, by="zone", seed=1)
    rows = iboss.sample(POOL, 150, by="zone", keep=first_rows, y=FARES[first_rows], seed=2)
    assert_array_equal(second.iboss_row, rows.indices)
    assert_allclose(second.iboss_weight, rows.weights)
    assert_array_equal(second.id, POOL.id[rows.indices])
    assert_array_equal(second.fare.dropna(), FARES[first_rows])
    write_sheet(fill_labels(second), f"second{suffix}")
    expected = iboss.fit(POOL, FARES[rows], subdata=rows)
    for line in FIT_LINES:
        assert_same_fit(run(line.format(f"second{suffix}") + " --json"), expected)


def test_sheet_saved_by_spreadsheet_matches_python(run, sheet):
    saved = sheet.assign(
        id=sheet.id.astype(int),
        day=pd.to_datetime(sheet.day).dt.strftime("%d.%m.%y"),
        iboss_weight=sheet.iboss_weight.round(1),
        iboss_unspread=sheet.iboss_unspread.round(),
        note=["checked", "twice"] * 50,
    ).rename(columns=lambda name: name.replace("iboss_", "IBOSS "))
    text = saved[saved.columns[::-1]].to_csv(index=False, sep=";", decimal=",")
    Path("sheet.csv").write_text(
        text + ";" * (saved.shape[1] - 1) + "\n", "utf-8-sig", newline="\r\n"
    )
    for line in FIT_LINES:
        assert_same_fit(run(line.format("sheet.csv") + " --json"), fit_in_python())


def test_fit_with_pool_ignores_rounded_covariates(run, sheet):
    write_sheet(sheet.round({"km": 1, "minutes": 0}), "sheet.csv")
    assert_same_fit(run(FIT_LINES[0].format("sheet.csv") + " --json"), fit_in_python())


def test_python_accepts_sheet_as_path_or_frame(sheet):
    write_sheet(sheet, "sheet.csv")
    expected = fit_in_python()
    for fit in [
        iboss.fit(POOL, "fare", subdata="sheet.csv"),
        iboss.fit("pool.csv", "fare", subdata=sheet),
        iboss.fit(POOL, sheet.fare, subdata=sheet),
        iboss.fit(POOL, formula="fare ~ km + minutes + seats + zone", subdata=sheet),
        iboss.fit(Path("sheet.csv"), "fare"),
        iboss.fit(sheet, "fare"),
        iboss.fit(sheet.drop(columns="fare"), sheet.fare.to_numpy()),
    ]:
        assert_allclose(fit.params, expected.params, rtol=1e-9)
        assert_allclose(fit.stderr, expected.stderr, rtol=1e-9)
        assert_array_equal(fit.subdata.indices, expected.subdata.indices)
    later = iboss.sample(POOL, 200, keep=sheet, y="fare", seed=2)
    first = expected.subdata
    assert_array_equal(later, iboss.sample(POOL, 200, keep=first, y=FARES[first], seed=2))


def test_blank_word_labels_are_counted(run):
    formula = "--formula 'high ~ km + minutes' --family binomial"
    run(f"sample pool.csv -k 200 {formula} --seed 1 -o sheet.csv")
    sheet = read_sheet("sheet.csv")
    labels = np.where(FARES[sheet.iboss_row] % 2 < 1, "yes", "no").astype(object)
    labels[:7] = None
    write_sheet(sheet.assign(high=labels)[::-1], "sheet.csv")
    rows = iboss.sample(POOL, 200, columns=["km", "minutes"], seed=1)
    with pytest.warns(iboss.MissingValueWarning):
        expected = iboss.fit(
            POOL, labels, subdata=rows, columns=["km", "minutes"], family="binomial"
        )
    for source in ("pool.csv --subdata sheet.csv", "sheet.csv"):
        result = run(f"fit {source} {formula} --json")
        assert_same_fit(result, expected)
        assert "7 rows" in result.stderr


def test_stored_predictions_match_python(run):
    pool = POOL.assign(guess=FARES + np.random.default_rng(0).normal(0, 0.2, len(FARES)))
    pool.to_csv("pool.csv", index=False)
    run("sample pool.csv -k 100 --response fare --predictions guess --seed 1 -o sheet.csv")
    write_sheet(fill_labels(read_sheet("sheet.csv")), "sheet.csv")
    rows = iboss.sample(pool, 100, predictions="guess", seed=1)
    expected = iboss.fit(pool, FARES[rows], subdata=rows, predictions="guess")
    for line in FIT_LINES:
        assert_same_fit(
            run(line.format("sheet.csv") + " --predictions guess --json"), expected, 1e-3
        )


def swap_cells(sheet, columns):
    return sheet.assign(**{name: sheet[name].to_numpy()[::-1] for name in columns})


@pytest.mark.parametrize("line", FIT_LINES)
@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: s.replace({"iboss_row": {s.iboss_row[0]: 9999}}), "9999 was written as {row}"),
        (lambda s: pd.concat([s, s[:1]]), "iboss_row {row} more than once"),
        (lambda s: s[1:], "deleted, including iboss_row {row};"),
        (lambda s: s.assign(iboss_row=s.iboss_row.mask(s.index == 2)), "row 3 .* is blank"),
        (lambda s: s.assign(km=s.km + 50 * (s.index == 0)), "'km' of iboss_row {row} "),
        (lambda s: s.assign(iboss_weight=s.iboss_weight + (s.index == 0)), "iboss_row {row} "),
        (lambda s: s.assign(iboss_check=s.iboss_check.str[:-3]), "damaged"),
        (lambda s: swap_cells(s, ["minutes", "fare"]), "'minutes' of iboss_row"),
        (lambda s: swap_cells(s, ["zone", "fare"]), "'zone' of iboss_row"),
        (lambda s: swap_cells(s, ["iboss_row"]), "was written as"),
        (
            lambda s: s.assign(fare=s.fare.astype(object).mask(s.index == 4, "?")),
            "sheet.csv', row 5",
        ),
    ],
)
def test_fit_raises_on_edited_sheet(run, sheet, line, edit, message):
    write_sheet(edit(sheet), "sheet.csv")
    with pytest.raises(iboss.DataError, match=message.format(row=sheet.iboss_row[0])):
        iboss.fit("pool.csv", "fare", subdata="sheet.csv")
    run(line.format("sheet.csv"), exit_code=1)


@pytest.mark.parametrize("dropped", [[], ["iboss_check"], ["km", "minutes", "seats", "zone"]])
@pytest.mark.parametrize("pool", [make_trips(1500, 1).drop(columns="fare"), POOL[:900]])
def test_fit_raises_on_sheet_of_another_pool(sheet, pool, dropped):
    with pytest.raises(iboss.DataError, match=r"another pool.*iboss_row \d+"):
        iboss.fit(pool, "fare", subdata=sheet.drop(columns=dropped))


def test_keep_raises_after_rows_were_appended(run, sheet):
    pd.concat([POOL, POOL[:1]]).to_csv("pool.csv", index=False)
    result = run("sample pool.csv -k 200 --response fare --keep sheet.csv", exit_code=1)
    assert "chosen from 1,500 rows, but the data have 1,501" in result.stderr


@pytest.mark.parametrize("path", ["sheet.csv", "sheet.xlsx", "sheet.parquet"])
def test_labeled_sheet_is_replaced_only_if_kept(run, path):
    line = f"sample pool.csv --response fare -o {path}"
    run(f"{line} -k 30")
    run(f"{line} -k 40")  # it has no labels yet
    sheet = fill_labels(read_sheet(path)).assign(note=["007", "=1+1", "1,5", "NA?"] * 10)
    write_sheet(sheet.replace("=1+1", "'=1+1"), path)
    content = Path(path).read_bytes()
    for other_line in (f"{line} -k 80", f"select pool.csv -k 5 --all-columns -o {path}"):
        assert "labels" in run(other_line, exit_code=2).stderr
    run(f"select pool.csv -k 80 --all-columns --keep {path} -o {path}", exit_code=2)
    assert Path(path).read_bytes() == content
    run(f"{line} -k 80 --keep {path}")
    kept = read_sheet(path).set_index("iboss_row").loc[sheet.iboss_row]
    assert_array_equal(kept.fare, sheet.fare)
    assert kept.note.str.removeprefix("'").tolist() == sheet.note.tolist()


def test_sheet_in_another_encoding_is_not_overwritten(run, sheet):
    sheet.assign(note="é").to_csv("sheet.csv", index=False, encoding="cp1252")
    run("sample pool.csv -k 50 --response fare -o sheet.csv", exit_code=2)
    line = FIT_LINES[0].format("sheet.csv")
    assert "--sheet-encoding" in run(line, exit_code=1).stderr
    assert_same_fit(run(f"{line} --sheet-encoding cp1252 --json"), fit_in_python())


def test_workbook_with_comments_is_not_replaced(run):
    run("sample pool.csv -k 30 --response fare -o sheet.xlsx")
    workbook = openpyxl.load_workbook("sheet.xlsx")
    workbook.active["A2"].comment = openpyxl.comments.Comment("unsure", "Ann")
    workbook.save("sheet.xlsx")
    result = run("sample pool.csv -k 60 --response fare --keep sheet.xlsx -o sheet.xlsx", 2)
    assert "comments" in result.stderr


def test_keep_copies_entries_in_columns_of_pool(run):
    POOL.assign(fare=np.nan, comment=None).to_csv("pool.csv", index=False)
    line = "sample pool.csv --response fare --columns km -o sheet.csv"
    run(f"{line} -k 20")
    sheet = fill_labels(read_sheet("sheet.csv")).assign(comment="seen")
    write_sheet(sheet, "sheet.csv")
    run(f"{line} -k 40 --keep sheet.csv")
    kept = read_sheet("sheet.csv").set_index("iboss_row").loc[sheet.iboss_row]
    assert kept.comment.tolist() == ["seen"] * 20
    assert_array_equal(kept.fare, sheet.fare)


def test_exclude_accepts_some_rows_of_sheet(run, sheet):
    write_sheet(sheet[:30], "excluded.csv")
    run("sample pool.csv -k 1470 --response fare --exclude excluded.csv -o rest.csv")
    assert set(read_sheet("rest.csv").iboss_row) == set(range(1500)) - set(sheet.iboss_row[:30])


def test_sheet_restores_escaped_text(run):
    pool = POOL.replace({"zone": {"east": "=east", "west": "-west"}}).rename(columns={"km": "@km"})
    pool.to_csv("pool.csv", index=False)
    run("sample pool.csv -k 100 --response fare --seed 1 -o sheet.csv")
    sheet = read_sheet("sheet.csv")
    assert set(sheet.zone) == {"'=east", "north", "'-west"}
    write_sheet(fill_labels(sheet), "sheet.csv")
    rows = iboss.sample(pool, 100, seed=1)
    for line in FIT_LINES:
        result = run(line.format("sheet.csv") + " --json")
        assert_same_fit(result, iboss.fit(pool, FARES[rows], subdata=rows))


def test_select_row_index_on_labeled_pool_matches_python(run):
    TRIPS.to_csv("pool.csv", index=False)
    run("select pool.csv -k 100 --response fare --row-index -o sheet.csv")
    expected = iboss.fit(TRIPS, "fare", subdata=iboss.select(TRIPS, 100, y="fare"))
    assert_same_fit(run(FIT_LINES[0].format("sheet.csv") + " --json"), expected)


def test_fit_uses_weights_that_select_wrote(run):
    TRIPS.to_csv("pool.csv", index=False)
    line = "select pool.csv -k 200 --response fare --columns km --method hybrid --seed 0"
    run(f"{line} -o subset.csv")
    subset = pd.read_csv("subset.csv")
    expected = sm.WLS(subset.fare, sm.add_constant(subset.km), subset.iboss_weight).fit()
    decoded = json.loads(run("fit subset.csv --response fare --columns km --json").stdout)
    assert_allclose(decoded["params"], expected.params)
    assert "iboss_weight" not in iboss.fit(subset, "fare").names
    assert "--row-index" in run(f"{line} --indices", exit_code=2).stderr
    with pytest.raises(iboss.ArgumentError, match="iboss_weight"):
        iboss.fit(subset, "fare", weights=subset.iboss_weight)


def test_sheet_of_format_version_1_loads(run_command):
    shutil.copytree(SAMPLE_DIRECTORY, ".", dirs_exist_ok=True)
    sheet = pd.read_csv("sheet-v1.csv")
    expected = sm.WLS(sheet.outcome, sm.add_constant(sheet.dose), sheet.iboss_weight).fit()
    for source in ("pool.csv --subdata sheet-v1.csv", "sheet-v1.csv"):
        result = run_command(f"fit {source} --response outcome --columns dose --json")
        assert_allclose(json.loads(result.stdout)["params"], expected.params)
    with pytest.raises(iboss.DataError, match="later version"):
        iboss.fit(sheet.assign(iboss_check=sheet.iboss_check.str.replace("v1_", "v2_")), "outcome")
    with pytest.raises(iboss.DataError, match="'site' of iboss_row"):
        iboss.fit(swap_cells(sheet, ["site"]), "outcome")
