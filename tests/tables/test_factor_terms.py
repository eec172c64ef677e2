"""A factor gives the same levels in every role, and a warning if it has no term."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import iboss

ROWS = np.arange(5000)
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(RNG.normal(size=(len(ROWS), 2)), columns=["x", "y"])


@pytest.mark.parametrize("term", ["g", "C(g)", "C(code)", "C(x > 99)"])
def test_factor_with_one_level_warns(term):
    with pytest.warns(iboss.UnusedColumnWarning, match="contributes no term"):
        iboss.fit_full(FRAME.assign(g="a", code=1), formula=f"y ~ x + {term}")


def test_blank_of_a_flag_is_a_stratum():
    frame = FRAME.assign(flag=np.where(ROWS % 10 == 0, "Y", None))
    subdata = iboss.select(frame, 40, columns=["x"], by="flag")
    assert subdata.n_dropped == 0
    assert set(frame.flag.isna()[subdata.indices]) == {False, True}


def test_text_dates_that_start_late_in_polars_are_unused():
    days = np.where(ROWS > 3000, np.where(ROWS % 2, "2020-01-01", "2020-01-02"), None)
    assert iboss.fit_full(pl.from_pandas(FRAME.assign(day=days)), "y").unused == ("day",)


def test_selector_keeps_a_column_that_is_empty_in_the_first_batch():
    frame = FRAME.assign(x=FRAME.x.where(ROWS >= 100))
    selector = iboss.IncrementalSelector(20)
    with pytest.warns(iboss.MissingValueWarning):  # noqa: PT031
        selector.update(frame[:100])
        selector.update(frame[100:])
        indices = selector.get_subdata().indices
    assert frame.x.idxmax() in indices
