"""The argument `unknown` of `predict`."""

import dask.dataframe as dd
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import iboss
from saving.saved_models import make_frame

FRAME = make_frame().assign(mark=lambda frame: frame.flag.map({True: "Y", False: None}))
IS_UNKNOWN = np.arange(len(FRAME)) % 9 == 4


def replace_rows(column, value):
    return FRAME.assign(**{column: FRAME[column].mask(IS_UNKNOWN, value)})


@pytest.mark.parametrize("fit_model", [iboss.fit_full, iboss.fit_lasso])
@pytest.mark.parametrize(
    ("terms", "column", "value"),
    [
        ("x + g", "g", "new"),
        ("x + mark", "mark", "N"),
        ("x * C(g, contr.sum)", "g", "new"),
        ("x + C(code)", "code", 9),
        ("x + C(np.round(z))", "z", 9.0),
        ("g + C(np.round(z))", "z", 9.0),
        ("x + C(g.fillna('a'))", "g", "new"),
        ("x + offset(g == 'a')", "g", "new"),
    ],
)
def test_unknown_level_raises_or_gives_nan_for_its_row(fit_model, terms, column, value):
    fit, new_frame = fit_model(FRAME, formula=f"y ~ {terms}"), replace_rows(column, value)
    actual = fit.predict(new_frame, unknown="nan")
    assert_array_equal(actual, np.where(IS_UNKNOWN, np.nan, fit.predict(FRAME)))
    assert np.isnan(fit.predict(new_frame[IS_UNKNOWN], unknown="nan")).all()
    with pytest.raises(iboss.DataError, match="level"):
        fit.predict(new_frame)


def test_unknown_nan_works_with_intervals_offsets_files_and_dask(tmp_path):
    fit = iboss.fit_full(FRAME, "count", columns=["x", "g"], family="poisson", exposure="z")
    options = {"interval": "confidence", "offset": FRAME.x.to_numpy(), "exposure": 2}
    expected = np.where(IS_UNKNOWN[:, None], np.nan, fit.predict(FRAME, **options))
    (new_frame := replace_rows("g", "new")).to_csv(path := tmp_path / "new.csv", index=False)
    for data in (new_frame, iboss.Files(path, batch_rows=50), dd.from_pandas(new_frame, 3)):
        assert_array_equal(fit.predict(data, unknown="nan", **options), expected)
    assert fit.predict(new_frame[:0], unknown="nan", interval="confidence").shape == (0, 3)


def test_unknown_nan_still_raises_on_invalid_cell_or_argument():
    fit = iboss.fit_full(FRAME, "y", columns=["x", "g"])
    with pytest.raises(iboss.DataError, match="row 4 of column 'x'"):
        fit.predict(replace_rows("x", np.inf), unknown="nan")
    with pytest.raises(iboss.ArgumentError, match=r"unknown must be.*'ignore'"):
        fit.predict(FRAME, unknown="ignore")
