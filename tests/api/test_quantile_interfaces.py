"""Quantile regression on selected rows, and through every source and entry point."""

import json

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

import iboss
from iboss.cli import main
from iboss.families import Quantile
from iboss.sklearn import SubdataRegressor
from reference.quantile import compute_check_loss, compute_minimum_loss

FAMILY = Quantile(0.75)


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    X = rng.standard_t(4, (30_000, 3))
    y = 1 + X @ [1, -1, 0.5] + 5 * rng.normal(size=len(X))
    return X, y, iboss.fit_full(X, y, family=FAMILY)


@pytest.fixture(scope="module")
def frame(data):
    return pd.DataFrame(data[0], columns=["a", "b", "c"]).assign(y=data[1])


def assert_within_errors(fit, full_fit):
    assert np.all(np.abs(fit.params - full_fit.params) < 4 * fit.stderr)
    assert np.all(fit.stderr < 15 * full_fit.stderr)


@pytest.mark.parametrize("source", ["pandas", "polars", "csv", "parquet", "dask"])
def test_every_source_gives_same_fit(source, data, frame, tmp_path):
    path = tmp_path / f"data.{source}"
    table = {
        "pandas": lambda: frame,
        "polars": lambda: pl.from_pandas(frame),
        "csv": lambda: frame.to_csv(path, index=False) or path,
        "parquet": lambda: frame.to_parquet(path, row_group_size=7000) or path,
        "dask": lambda: dd.from_pandas(frame, npartitions=4),
    }[source]()
    fit = iboss.fit(table, "y", family=FAMILY)
    np.testing.assert_allclose(fit.params, data[2].params, rtol=1e-7)
    np.testing.assert_allclose(fit.stderr, data[2].stderr, rtol=1e-6)


def test_rows_with_missing_values_are_dropped(data):
    X, y = data[0].copy(), data[1]
    X[::7, 1] = np.nan
    with pytest.warns(iboss.MissingValueWarning):
        fit = iboss.fit(X, y, family=FAMILY)
    is_complete = ~np.isnan(X[:, 1])
    expected = iboss.fit(X[is_complete], y[is_complete], family=FAMILY)
    np.testing.assert_allclose(fit.params, expected.params, rtol=1e-7)


@pytest.mark.parametrize("method", ["hybrid", "uniform", "osmac", "leverage", "iboss", "optimal"])
def test_subdata_fit_minimizes_loss_of_its_rows(method, data):
    X, y, full_fit = data
    fit = iboss.fit(X, y, 1000, method=method, family=FAMILY, seed=1)
    rows, weights = fit.subdata.indices, fit.subdata.weights
    design = np.column_stack([np.ones(len(rows)), X[rows]])
    loss = compute_check_loss(
        y[rows] - design @ fit.params, 0.75, 1 if weights is None else weights
    )
    assert loss == pytest.approx(compute_minimum_loss(design, y[rows], 0.75, weights), rel=1e-9)
    assert_within_errors(fit, full_fit)
    assert fit.check.ok
    excess = 2 * compute_check_loss(y - fit.predict(X), 0.75) / full_fit.deviance - 1
    assert fit.check.excess == pytest.approx(excess, rel=0.4)


@pytest.mark.parametrize("method", ["iboss", "optimal"])
def test_design_methods_select_rows_of_linear_model(method, data):
    rows = iboss.select(data[0], 200, method=method, family=FAMILY, seed=1).indices
    np.testing.assert_array_equal(rows, iboss.select(data[0], 200, method=method, seed=1).indices)


def test_check_flags_wrong_model(data):
    X, y, _ = data
    with pytest.warns(iboss.MisfitWarning):
        fit = iboss.fit(X, y + 3 * X[:, 0] ** 2, 1000, method="iboss", family=FAMILY)
    assert "intercept" in fit.check.off


def test_refinement_gives_full_fit(data):
    X, y, full_fit = data
    fit = iboss.fit(X, y, 1000, family=FAMILY, refine=True, seed=1)
    np.testing.assert_allclose(fit.params, full_fit.params, rtol=1e-7)
    np.testing.assert_allclose(fit.stderr, full_fit.stderr, rtol=1e-6)


@pytest.mark.parametrize("role", ["weights", "freq_weights", "offset", "groups"])
def test_hybrid_fit_accepts_role(role, data):
    X, y, _ = data
    options = {role: np.arange(len(y)) % (300 if role == "groups" else 3), "family": FAMILY}
    assert_within_errors(iboss.fit(X, y, 1500, seed=2, **options), iboss.fit(X, y, **options))


@pytest.mark.parametrize("has_predictions", [False, True])
def test_sample_in_rounds_estimates_full_fit(has_predictions, data):
    X, y, full_fit = data
    options = {"family": FAMILY, "predictions": y + 1 if has_predictions else None}
    labels = np.full(len(y), np.nan)
    first = iboss.sample(X, 400, seed=1, **options)
    labels[first.indices] = y[first.indices]
    second = iboss.sample(X, 1200, y=labels, keep=first, seed=2, **options)
    labels[second.indices] = y[second.indices]
    fit = iboss.fit(X, labels, subdata=second, family=FAMILY)
    assert_within_errors(fit, full_fit)
    assert np.all(fit.stderr > 2 * full_fit.stderr)


def test_labeled_design_warns_only_of_wrong_model(data):
    X, y, _ = data
    subdata = iboss.select(X, 600, method="iboss")
    rows = subdata.indices
    iboss.fit(X, y[rows], subdata=subdata, family=FAMILY)
    with pytest.warns(iboss.MisfitWarning):
        iboss.fit(X, (y + X[:, 0] ** 2)[rows], subdata=subdata, family=FAMILY)


def test_compare_reports_excess_loss(data):
    X, y, _ = data
    result = iboss.compare(
        X[:8000], y[:8000], k=500, methods=["uniform", "hybrid"], family=FAMILY, repeats=3, seed=0
    )
    assert result.to_frame()["excess"].between(0, 0.05).all()


def test_regressor_predicts_quantile(data):
    X, y, _ = data
    model = SubdataRegressor(k=2000, family=FAMILY, random_state=0).fit(X, y)
    assert np.mean(y < model.predict(X)) == pytest.approx(0.75, abs=0.03)


def test_saved_fit_keeps_quantile(data, tmp_path):
    X, _, fit = data
    fit.save(tmp_path / "fit.json")
    loaded = iboss.load(tmp_path / "fit.json")
    assert loaded.summary() == fit.summary()
    limits = [each.predict(X[:5], interval="confidence") for each in (loaded, fit)]
    np.testing.assert_array_equal(*limits)


def test_command_line_fits_quantile(data, frame, tmp_path):
    frame.to_parquet(path := tmp_path / "data.parquet")
    arguments = ["fit", str(path), "--response", "y", "--family", "quantile", "--quantile", "0.75"]
    result = CliRunner().invoke(main, [*arguments, "--json"])
    assert result.exit_code == 0, result.output
    params = json.loads(result.stdout)["params"]
    np.testing.assert_allclose(params, data[2].params, rtol=1e-7)


@pytest.mark.filterwarnings("ignore::iboss.MisfitWarning")
@pytest.mark.parametrize("method", ["hybrid", "uniform"])
def test_standard_errors_are_equal_for_mirrored_response(data, method):
    X, y, _ = data
    rows = iboss.select(X, 2000, y=y, family=Quantile(0.02), method=method, seed=0)
    low, high = (
        iboss.fit(X, sign * y, subdata=rows, family=Quantile(quantile))
        for sign, quantile in [(1, 0.02), (-1, 0.98)]
    )
    np.testing.assert_allclose(low.stderr, high.stderr, rtol=1e-4)


def test_check_passes_on_constant_response(data):
    X, y, _ = data
    assert iboss.fit(X, np.ones(len(y)), 1000, family=FAMILY, seed=0).check.ok
