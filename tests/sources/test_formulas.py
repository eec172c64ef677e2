import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from formulaic import model_matrix
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.sources import streaming
from reference.trips import make_trips

# Sorted, so that no batch has every level or a typical mean.
FRAME = (
    make_trips()
    .sort_values(["zone", "seats", "km"], ignore_index=True)
    .assign(**{"top speed": lambda table: table.minutes % 7})
)


@pytest.fixture
def batched_csv(tmp_path, monkeypatch):
    monkeypatch.setattr(streaming, "MAX_RESIDENT_BYTES", 0)
    FRAME.to_csv(tmp_path / "trips.csv", index=False)
    return iboss.Files(tmp_path / "trips.csv", batch_rows=200)


@pytest.mark.parametrize(
    "formula",
    [
        "fare ~ km + zone",
        "fare ~ 0 + km + zone",
        "fare ~ 2.5:km + minutes",
        "fare ~ zone.map({'east': 1, 'north': 5, 'west': 2}) + zone:km",
        "fare ~ km + np.log(km) + seats + minutes * zone + `top speed`",
        "fare ~ km * C(zone) + C(seats)",
        "np.log(fare + 5) ~ np.log(km) + I(minutes**2) + `top speed`",
        "fare ~ center(km):zone + scale(minutes) + poly(`top speed`, 2)",
        "fare ~ bs(minutes, df=4) + C(km > 9) + C(zone, contr.treatment('west')) - 1",
        "fare ~ C(seats):km + I(seats * minutes) + I(zone == 'west')",
    ],
)
def test_formula_fit_matches_full_model_matrix(formula, batched_csv):
    y, X = model_matrix(formula, FRAME)
    expected = sm.OLS(y, X).fit()
    for data in (FRAME, batched_csv, dd.from_pandas(FRAME, npartitions=4)):
        fit = pickle.loads(pickle.dumps(iboss.fit_full(data, formula=formula)))
        assert [name.replace("intercept", "Intercept") for name in fit.names] == list(X.columns)
        assert_allclose(fit.params, expected.params, rtol=1e-8)
        assert_allclose(fit.predict(FRAME.iloc[:3, ::-1]), expected.fittedvalues[:3], rtol=1e-8)


@pytest.mark.parametrize("formula", ["fare ~ .", "scale(fare) ~ ."])
def test_dot_expands_to_usable_columns(formula):
    assert iboss.fit_full(FRAME, formula=formula).names == iboss.fit_full(FRAME, "fare").names


def test_dropping_missing_rows_preserves_indices():
    frame = FRAME.assign(
        km=FRAME.km.mask(FRAME.index % 50 == 0, -1), zone=FRAME.zone.mask(FRAME.index % 50 == 1)
    )
    with pytest.warns(iboss.MissingValueWarning, match="120 of 3,000"):
        subdata = iboss.select(frame, 3000, formula="np.log(km) * zone")
    assert_array_equal(subdata.indices, np.flatnonzero(FRAME.index % 50 > 1))


def test_columns_control_selection_and_formula_controls_fit(batched_csv):
    formula, columns = "fare ~ km * minutes + I(km**2)", ["km", "minutes"]
    fit = iboss.fit(batched_csv, k=200, method="iboss", formula=formula, columns=columns)
    subdata = iboss.select(FRAME[columns], 200)
    assert_array_equal(fit.subdata.indices, subdata.indices)
    assert_allclose(fit.coef, iboss.fit_full(subdata.take(FRAME), formula=formula).coef)


def test_formula_accepts_boolean_response_expression():
    fit = iboss.fit_full(FRAME, formula="I(fare > 9) ~ minutes", family="binomial")
    assert_allclose(
        fit.params, iboss.fit_full(FRAME.minutes, FRAME.fare > 9, family="binomial").params
    )


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("fare ~ kms", "names column 'kms'"),
        ("fare ~ np.log(kms) + km", "kms"),
        ("fare ~ km +* (", "cannot be used"),
        ("fare ~ I(km - km.mean())", "depends on other rows"),
        ("fare ~ lag(km, 500)", "depends on other rows"),
        ("fare ~ I(1e-10 * (km - km.mean()))", "depends on other rows"),
        ("fare + km ~ minutes", "one column"),
        ("fare ~ 0", "one covariate"),
        ("fare ~ km + km**2", r"write I\(km\*\*2\)"),
        ("fare ~ np.log(km)^2", r"write I\(np.log\(km\)\*\*2\)"),
        ("np.log(fare) ~ km + fare", "response .fare. as a covariate"),
        ("fare ~ km | minutes", "more than one part"),
        ("zone ~ km", "not a number"),
        ("~ km", "y is needed"),
    ],
)
def test_invalid_formula_raises(formula, message):
    with pytest.raises(ValueError, match=message):
        iboss.fit_full(FRAME, formula=formula)


@pytest.mark.parametrize("options", [{"y": "fare"}, {"formula": "fare ~ km * zone"}])
def test_predict_raises_on_unseen_level(options):
    with pytest.raises(iboss.DataError, match="row 0 of column 'zone' is 'south'"):
        iboss.fit_full(FRAME, **options).predict(FRAME.assign(zone="south"))


def test_predict_raises_on_unseen_level_of_expression():
    fit = iboss.fit_full(FRAME, formula="fare ~ C(minutes // 20)")
    with pytest.raises(iboss.DataError, match="level that it does not know"):
        fit.predict(FRAME.assign(minutes=99))


@pytest.mark.filterwarnings("ignore")
def test_fit_raises_on_level_absent_from_levels_argument():
    with pytest.raises(iboss.DataError, match="level that it does not know"):
        iboss.fit_full(FRAME, formula="fare ~ C(seats, levels = [1, 2])")


def test_predict_raises_on_unseen_level_in_every_thread():
    fit = iboss.fit_full(FRAME, formula="fare ~ C(minutes // 20)")
    unseen, switch_interval = FRAME[:5].assign(minutes=99), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            futures = [pool.submit(fit.predict, unseen) for _ in range(100)]
    finally:
        sys.setswitchinterval(switch_interval)
    assert all(isinstance(future.exception(), iboss.DataError) for future in futures)


@pytest.mark.filterwarnings("error::formulaic.errors.DataMismatchWarning")
def test_nan_factor_value_is_treated_as_missing(batched_csv):
    formula = "fare ~ C(np.sqrt(km - 3) // 2) + C(seats)"
    with np.errstate(invalid="ignore"):
        expected = sm.OLS(*model_matrix(formula, FRAME)).fit().params
    with pytest.warns(iboss.MissingValueWarning):
        assert_allclose(iboss.fit_full(batched_csv, formula=formula).params, expected)


@pytest.mark.parametrize("terms", ["code * km", "C(code)", "I(size > 'small')"])
def test_categorical_preserves_type_and_level_order(terms):
    frame = FRAME.assign(
        code=pd.Categorical.from_codes(FRAME.index % 3, [30, 10, 20]),
        size=pd.Categorical.from_codes(FRAME.index % 3, ["small", "mid", "big"], ordered=True),
    )
    expected = sm.OLS(*model_matrix(f"fare ~ {terms}", frame)).fit().params
    assert_allclose(iboss.fit_full(frame, formula=f"fare ~ {terms}").params, expected)


@pytest.mark.parametrize("term", ["year - year.min()", "year / year.max()", "year - year.mean()"])
def test_row_dependent_term_raises_when_first_batch_is_constant(term):
    data = dd.from_pandas(FRAME.assign(year=2020 + FRAME.index // 1000), npartitions=3)
    with pytest.raises(iboss.ArgumentError, match="depends on other rows"):
        iboss.fit_full(data, formula=f"fare ~ I({term})")


@pytest.mark.parametrize(
    "term", ["np.minimum(z, z.quantile(0.995))", "I(z - np.median(z))", "z.cumsum()", "z.ffill()"]
)
def test_row_dependent_term_raises_on_mostly_zero_column(term):
    frame = FRAME.assign(z=np.where(FRAME.index % 997 == 5, FRAME.km, 0))
    with pytest.raises(iboss.ArgumentError, match="depends on other rows"):
        iboss.fit_full(frame, formula=f"fare ~ {term}")


@pytest.mark.parametrize(
    ("terms", "equivalent"),
    [
        ("scale(`margin %`) + scale(`margin $`)", "scale(km) + scale(minutes)"),
        ("I(long & ~odd) + I(seats & 2)", "I(long * (1 - odd)) + I(seats // 2 % 2 * 2)"),
        ("I(sparse.fillna(0))", "I(km * odd)"),
        ("np.where(np.isnan(sparse), 0, sparse)", "I(km * odd)"),
        ("C(sparse_zone.fillna('a'))", "C(zone.where(odd == 1, 'a'))"),
        ("scale(`a`) + C(`class`)", "scale(km) + C(seats)"),
        ("(km + minutes)**2", "km * minutes"),
        ("np.max([km, minutes], axis=0)", "np.maximum(km, minutes)"),
    ],
)
def test_formula_matches_equivalent_formula(terms, equivalent):
    odd = FRAME.index % 2 == 1
    frame = FRAME.assign(
        odd=odd,
        long=FRAME.minutes > 30,
        sparse=FRAME.km.where(odd),
        sparse_zone=FRAME.zone.where(odd),
        **{"a": FRAME.km, "class": FRAME.seats, "margin %": FRAME.km, "margin $": FRAME.minutes},
    )
    fit, expected = (iboss.fit_full(frame, formula=f"fare ~ {x}") for x in (terms, equivalent))
    assert_allclose(fit.params, expected.params)


def test_computed_integer_levels_are_named_as_integers():
    assert iboss.fit_full(FRAME, formula="fare ~ C(seats // 2)").names[1] == "C(seats // 2)[T.1]"


@pytest.mark.parametrize("terms", ["C(seats // 2)", "km * zone.str.upper() + C(seats)"])
def test_computed_level_found_only_in_dropped_rows_is_not_a_level(terms):
    frame = FRAME.assign(fare=FRAME.fare.mask((FRAME.seats == 1) | (FRAME.zone == "east")))
    expected = iboss.fit_full(frame.dropna(), formula=f"fare ~ {terms}")
    for data in (frame, dd.from_pandas(frame, npartitions=4)):
        with pytest.warns(iboss.MissingValueWarning):
            fit = iboss.fit_full(data, formula=f"fare ~ {terms}")
        assert fit.names == expected.names
        assert_allclose(fit.params, expected.params)
