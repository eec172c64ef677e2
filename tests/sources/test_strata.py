import itertools
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import iboss
from iboss.methods import METHODS
from reference import selection
from reference.models import add_intercept_column
from reference.trips import make_trips

X, y = iboss.datasets.logistic("mznormal", 20_000, 3, seed=0)
STRATA = np.where(np.arange(len(X)) < 20, 3, np.arange(len(X)) % 3)


def test_iboss_runs_within_each_stratum():
    tied = X.round(1)
    quotas = {0: 94, 1: 94, 2: 93, 3: 20}
    expected = [
        selection.select_iboss(tied, k, eligible=stratum == STRATA) for stratum, k in quotas.items()
    ]
    assert_array_equal(
        iboss.select(tied, 301, by=STRATA).indices, np.sort(np.concatenate(expected))
    )


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"iboss-union"}))
@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_method_meets_stratum_quotas(method, family):
    fit = iboss.fit(X, y, 620, method=method, family=family, by=STRATA, seed=0, check=False)
    subdata = fit.subdata
    assert np.bincount(STRATA[subdata]).tolist() == [200, 200, 200, 20]
    if subdata.weights is not None:
        np.testing.assert_allclose(
            np.bincount(STRATA[subdata], subdata.weights), np.bincount(STRATA), rtol=0.3
        )


@pytest.mark.parametrize("method", ["iboss", "optimal"])
def test_kept_rows_count_toward_stratum_quota(method):
    keep = np.flatnonzero(STRATA == 0)[:50]
    subdata = iboss.select(X, 80, method=method, by=STRATA, keep=keep)
    assert np.bincount(STRATA[subdata]).tolist() == [50, 10, 10, 10]
    assert set(keep) <= set(subdata)


def test_certificate_is_relative_to_stratified_optimum():
    for seed in range(10):
        small_x = iboss.datasets.covariates("lognormal", 15, 2, seed=seed)
        Z, groups = add_intercept_column(small_x), [range(offset, 15, 3) for offset in range(3)]
        designs = itertools.product(*(itertools.combinations(group, 2) for group in groups))
        optimum = max(np.linalg.det(Z[rows].T @ Z[rows]) for rows in map(np.concatenate, designs))
        subdata = iboss.select(small_x, 6, method="optimal", by=np.arange(15) % 3)
        assert (
            0.9
            < subdata.certificate
            <= (np.linalg.det(Z[subdata].T @ Z[subdata]) / optimum) ** (1 / 3) + 1e-12
        )
    assert iboss.select(X, 400, method="optimal", by=STRATA).certificate >= 0.995


def test_multi_column_strata_meet_quotas_and_share_passes(tmp_path):
    frame = make_trips()
    frame.loc[:9, "zone"] = None
    frame.to_csv(tmp_path / "trips.csv", index=False)
    with pytest.warns(iboss.MissingValueWarning, match="10 of"):
        subdata = iboss.select(tmp_path / "trips.csv", 120, columns="km", by=["zone", "seats"])
    assert subdata.take(frame).groupby(["zone", "seats"], dropna=False).size().tolist() == [10] * 12
    assert iboss.fit(X, y, 600, method="iboss", by=np.arange(len(X)) % 100, check=False).passes < 5


def test_error_in_stratum_leaks_no_threads():
    initial_thread_count = threading.active_count()
    with pytest.raises(ValueError, match="k of at least 4"):
        iboss.select(X, 15, method="valg1", by=STRATA)
    for thread in threading.enumerate()[initial_thread_count:]:
        thread.join(5)
    assert threading.active_count() <= initial_thread_count


def test_weighted_method_raises_when_k_is_below_stratum_count():
    with pytest.raises(ValueError, match="each of the 4 strata"):
        iboss.select(X, 3, method="leverage", by=STRATA)


def test_many_strata_run_on_one_thread(monkeypatch):
    thread_counts, run_subset_pass = [], iboss._core.run_subset_pass

    def record_thread_count(table, jobs, thread_count):
        thread_counts.append((thread_count, threading.active_count()))
        run_subset_pass(table, jobs, thread_count)

    monkeypatch.setattr(iboss._core, "run_subset_pass", record_thread_count)
    initial_thread_count = threading.active_count()
    strata = np.arange(len(X)) % 300
    assert len(iboss.select(X, 2000, method="uniform", by=strata, threads=1)) == 2000
    assert set(thread_counts) == {(1, initial_thread_count)}
