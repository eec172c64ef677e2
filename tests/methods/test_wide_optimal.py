"""The parts of "optimal" that only many columns reach."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss import _core
from iboss.base.types import EMPTY_INDICES
from iboss.datasets import covariates
from iboss.methods import Optimal, design_search, optimal
from reference.models import add_intercept_column


def create_rows(design):
    X = covariates("t2" if design == "t2" else "normal", 20_000, 32, seed=1)
    match design:
        case "outlier":
            X[123] *= 1e9
        case "indicator":
            X[:, 3] = np.arange(len(X)) % 5000 == 7
        case "collinear":
            X[:, 3] = X[:, 1] + X[:, 2]
        case "missing":
            X[::9, 2] = np.nan
    return X


@pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")
@pytest.mark.parametrize("criterion", "DA")
@pytest.mark.parametrize("design", ["normal", "t2", "outlier", "indicator", "collinear", "missing"])
def test_whitening_by_sample_proves_as_much_as_whitening_by_all_rows(
    design, criterion, monkeypatch
):
    X, method = create_rows(design), Optimal(criterion)
    certificate = iboss.select(X, 500, method=method, keep=[1, 2]).certificate
    monkeypatch.setattr(optimal, "estimate_whitening", lambda *_: None)
    expected = iboss.select(X, 500, method=method, keep=[1, 2]).certificate
    assert certificate >= min(expected, 0.995)


def test_whitening_by_sample_gives_same_rows_for_every_source():
    X = create_rows("normal")
    expected = iboss.select(X, 500, method="optimal", threads=1).indices
    for data in (np.asfortranarray(X), da.from_array(X, (7000, -1))):
        assert_array_equal(iboss.select(data, 500, method="optimal").indices, expected)


@pytest.mark.parametrize(("n", "p", "k"), [(20_000, 32, 100), (3000, 130, 300)])
def test_certificate_is_confirmed_by_numpy_bound(n, p, k, monkeypatch):
    """Recompute the bound from every score matrix that the search has used."""
    matrices, make_score = [], _core.Score

    def record_score(model, factor, matrix):
        matrices.append((model.center, matrix))
        return make_score(model, factor, matrix=matrix)

    monkeypatch.setattr(_core, "Score", record_score)
    monkeypatch.setattr(design_search, "MIN_RANK_FOR_BLOCKS", 100)
    X = covariates("normal", n, p, seed=0)
    subdata = iboss.select(X, k, method="optimal")
    Z = add_intercept_column(X[subdata])
    value, bounds = np.linalg.slogdet(Z.T @ Z)[1] / (p + 1), []
    for center, matrix in matrices:
        scores = np.sum((add_intercept_column(X - center) @ matrix.T) ** 2, axis=1)
        log_det = -2 * np.linalg.slogdet(matrix)[1] / (p + 1)
        bounds.append(log_det + np.log(np.sort(scores)[-k:].sum() / (p + 1)))
    expected = np.exp(value - min(bounds))
    assert expected - 1e-8 < subdata.certificate <= expected


@pytest.mark.parametrize("dimension", [128, 141])
def test_quantized_relaxation_meets_tolerance_by_numpy(dimension, simd_level):
    points = np.random.default_rng(0).standard_t(5, (1301, dimension))
    design = _core.DesignCriterion().solve_relaxation(
        np.asfortranarray(points), 0, np.full(1301, 400 / 1301), 1e-3, EMPTY_INDICES, 2
    )
    information = points.T * design.weights @ points
    scores = np.sum(points @ np.linalg.inv(information) * points, axis=1) / dimension
    assert_allclose(design.scores, scores, rtol=1e-3)
    assert design.value == pytest.approx(np.linalg.slogdet(information)[1] / dimension, abs=1e-5)
    assert np.sort(scores)[-400:].sum() < 1 + 1.1e-3


def test_exchange_blocks_ends_where_no_swap_of_variances_gains(simd_level):
    points = np.random.default_rng(0).normal(size=(1500, 100))
    selected = _core.exchange_blocks(np.asfortranarray(points), 10, 290, 0, 2)[:290] + 10
    design = np.r_[:10, selected]
    assert len(set(design)) == 300
    variances = np.sum(points @ np.linalg.inv(points[design].T @ points[design]) * points, axis=1)
    assert (1 + np.delete(variances, design).max()) * (1 - variances[selected].min()) < 1.001


@pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")
@pytest.mark.parametrize("design", ["normal", "missing"])
def test_whitening_by_sample_gives_same_rows_for_weighted_glm_from_file(design, tmp_path):
    frame = pd.DataFrame(create_rows(design)).add_prefix("x").assign(w=np.arange(20_000) % 7)
    frame.to_parquet(tmp_path / "table.parquet", row_group_size=6000)
    options = {"method": "optimal", "weights": "w", "family": "poisson", "coef": [0.05] * 33}
    expected = iboss.select(frame, 500, **options)
    assert expected.certificate >= 0.995
    actual = iboss.select(tmp_path / "table.parquet", 500, **options)
    assert_array_equal(actual.indices, expected.indices)


def test_whitening_by_sample_reports_first_invalid_cell():
    X = create_rows("normal")
    X[3::2, 5] = np.inf
    with pytest.raises(iboss.DataError, match=r"row 3\b"):
        iboss.select(X, 500, method="optimal")
