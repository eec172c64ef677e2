"""Scans, column roles and family kernels, against NumPy and SciPy."""

import itertools
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, xlogy

from iboss import _core
from iboss._core import FamilySpec, MissingPolicy, Role, RowFactor
from iboss.base.types import EMPTY_INDICES
from reference import array_cases, selection
from reference.models import add_intercept_column

FAMILIES = ["gaussian", "binomial", "poisson"]
FIT_ROLES = [Role.weight, Role.frequency, Role.offset, Role.exposure]
ROLE_SETS = [(), *((role,) for role in FIT_ROLES), tuple(FIT_ROLES)]


def make_table(X, roles, **options):
    masked_roles = {role: (values, None) for role, values in roles.items()}
    return _core.TableView([(X, None)], masked_roles, **options)


def run_partitioned(scan, X, rng, roles=None):
    """Scan a random partition of the rows, and merge the pickled scans in random order."""
    table = make_table(X, roles or {})
    boundaries = [0, *np.sort(rng.integers(len(X) + 1, size=rng.integers(8))), len(X)]
    partial_scans = []
    for begin, end in itertools.pairwise(boundaries):
        partial_scan = pickle.loads(pickle.dumps(scan.clone_empty()))
        _core.run_pass([table.slice_rows(begin, end)], [partial_scan], int(rng.integers(1, 4)))
        partial_scans.append(pickle.loads(pickle.dumps(partial_scan)))
    for index in rng.permutation(len(partial_scans)):
        scan.merge(partial_scans[index])
    return scan


def make_problem(family, role_set, rng, n=3001, p=3):
    """Return X, the roles, a model, and the expected weights and linear predictors."""
    X = rng.standard_normal((n, p))
    y = rng.poisson(1.5, n).astype(float)
    values = {
        Role.weight: rng.exponential(size=n) * (rng.random(n) < 0.9),
        Role.frequency: rng.integers(5, size=n),
        Role.offset: rng.standard_normal(n).astype(np.float32),
        Role.exposure: rng.uniform(0.1, 3, n),
    }
    roles = {role: values[role] for role in role_set}
    roles[Role.response] = np.minimum(y / 3, 1) if family == "binomial" else y
    model = _core.Model(FamilySpec(family), rng.random(p), rng.random(p + 1) / p)
    weight = roles.get(Role.weight, np.ones(n)) * roles.get(Role.frequency, 1)
    eta = add_intercept_column(X - model.center) @ model.coefficients
    eta = eta + roles.get(Role.offset, 0) + np.log(roles.get(Role.exposure, 1))
    return X, roles, model, weight, eta


def compute_reference(family, eta, y):
    """Return the mean, variance and loss. For these canonical links the score is y - mean."""
    if family == "gaussian":
        return eta, np.ones_like(eta), (y - eta) ** 2 / 2
    if family == "binomial":
        loss = np.logaddexp(0, eta) - y * eta + xlogy(y, y) + xlogy(1 - y, 1 - y)
        return expit(eta), expit(eta) * expit(-eta), loss
    return np.exp(eta), np.exp(eta), xlogy(y, y) - y * eta - y + np.exp(eta)


@pytest.mark.parametrize("pattern", ["normal", "heavy", "ties", "binary", "sorted", "same"])
@pytest.mark.parametrize("ties", ["hash", "first"])
def test_merged_extreme_rows_scans_match_reference(pattern, ties, simd_level):
    rng = np.random.default_rng(len(pattern))
    X = array_cases.make_values(pattern, 30_000, 4, rng)
    scan = _core.ExtremeRowsScan([80] * 8, 0, ties == "first", EMPTY_INDICES)
    rows, completed_tail_count = run_partitioned(scan, X, rng).select_rows([10] * 8, True)
    assert completed_tail_count == 8
    assert_array_equal(np.sort(rows), selection.select_iboss(X, 80, ties))


def test_merged_uniform_sample_scans_select_smallest_keys(simd_level):
    scan = _core.UniformSampleScan(50, 7, EMPTY_INDICES)
    run_partitioned(scan, np.zeros(9999), np.random.default_rng(0))
    assert_array_equal(scan.get_rows(), np.argsort(selection.compute_tie_keys(9999, 7))[:50])


def test_uniform_sample_scan_counts_usable_rows_of_positive_weight():
    rng = np.random.default_rng(0)
    X, roles, _, weight, _ = make_problem("poisson", FIT_ROLES, rng)
    X[::7, 0] = np.nan
    scan = run_partitioned(_core.UniformSampleScan(50, 7, EMPTY_INDICES, True), X, rng, roles)
    is_counted = ~np.isnan(X[:, 0]) & (weight > 0)
    assert scan.row_count == is_counted.sum()
    assert scan.nonzero_count == np.count_nonzero(roles[Role.response][is_counted])


def test_moment_scan_is_accurate_for_large_mean(simd_level):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((9999, 3)) + np.array([0, 1e9, -5])
    scan = run_partitioned(_core.MomentScan(2), X[:, :2], rng, {Role.response: X[:, 2]})
    assert_allclose(scan.mean, X.mean(axis=0), rtol=1e-12)
    assert_allclose(scan.variance, X.var(axis=0), rtol=1e-9)
    assert_array_equal([scan.minimum, scan.maximum], [X.min(axis=0), X.max(axis=0)])


@pytest.mark.parametrize("role_set", ROLE_SETS)
def test_moment_scan_excludes_zero_weight_and_missing_rows(role_set, simd_level):
    rng = np.random.default_rng(0)
    X, roles, _, weight, _ = make_problem("gaussian", role_set, rng)
    X[weight == 0], X[::11, 1] = 1e200, np.nan
    scan = run_partitioned(_core.MomentScan(3), X, rng, roles)
    is_included = (weight > 0) & ~np.isnan(X[:, 1])
    values, weight = np.column_stack([X, roles[Role.response]])[is_included], weight[is_included]
    assert scan.row_count == np.sum(is_included * roles.get(Role.frequency, 1))
    assert_allclose(scan.weight_sum, weight.sum())
    assert_allclose(scan.mean, np.average(values, axis=0, weights=weight))
    assert_allclose(scan.variance, np.diag(np.cov(values.T, aweights=weight, ddof=0)))
    assert_array_equal([scan.minimum, scan.maximum], [values.min(axis=0), values.max(axis=0)])


@pytest.mark.parametrize("form", [_core.HessianForm.gram, _core.HessianForm.qr])
@pytest.mark.parametrize(
    ("family", "role_set", "p"),
    [("binomial", (), 1), ("binomial", (), 110), *itertools.product(FAMILIES, ROLE_SETS, [12])],
)
def test_merged_derivative_scans_match_reference(form, family, role_set, p, simd_level):
    rng = np.random.default_rng(p)
    X, roles, model, weight, eta = make_problem(family, role_set, rng, p=p)
    y, Z = roles[Role.response], add_intercept_column(X - model.center)
    mean, variance, loss = compute_reference(family, eta, y)
    X[weight == 0] = 1e200
    if role_set:
        X[5:3000:13, 0], weight[5:3000:13] = np.nan, 0
    scan = run_partitioned(_core.DerivativeScan(model, form), X, rng, roles)
    hessian = scan.get_hessian()
    hessian = hessian if form == _core.HessianForm.gram else hessian.T @ hessian
    assert_allclose(scan.loss, weight @ loss, rtol=1e-12)
    assert_allclose(scan.negative_gradient, Z.T @ (weight * (y - mean)), atol=1e-9)
    assert_allclose(hessian, (Z.T * weight * variance) @ Z, atol=1e-9)


@pytest.mark.parametrize("role_set", ROLE_SETS)
def test_exact_residual_scan_applies_weights_and_offsets(role_set, simd_level):
    rng = np.random.default_rng(0)
    X, roles, model, weight, eta = make_problem("gaussian", role_set, rng)
    params = model.coefficients.copy()
    params[0] -= params[1:] @ model.center
    scan = run_partitioned(_core.ExactResidualScan(params), X, rng, roles)
    residual, Z = roles[Role.response] - eta, add_intercept_column(X - model.center)
    assert_allclose(scan.sum_of_squares, weight @ residual**2)
    assert_allclose(scan.get_negative_gradient(model.center), Z.T @ (weight * residual))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("role_set", [(), FIT_ROLES])
def test_row_functions_match_reference(family, role_set, simd_level):
    X, roles, model, weight, eta = make_problem(family, role_set, np.random.default_rng(0))
    table, y = make_table(X, roles), roles[Role.response]
    mean, variance, _ = compute_reference(family, eta, y)
    direction = add_intercept_column(X - model.center) @ model.coefficients
    violation = np.abs(direction)
    if family != "gaussian":
        violation[y == 0] = direction[y == 0]
    if family == "binomial":
        violation[y == 1] = -direction[y == 1]
    expected_scores = {
        RowFactor.information_weight: weight * variance,
        RowFactor.squared_score: (weight * (y - mean)) ** 2,
        RowFactor.separation_violation: violation * (weight > 0),
    }
    derivatives = model.compute_row_derivatives(table, 2)
    assert_allclose(derivatives.T, [eta, y - mean, variance], atol=1e-13)
    assert_allclose(model.predict_mean(table, 2)[:, 0], mean, atol=1e-13)
    assert_allclose(model.compute_variance(table, 2)[:, 0], variance)
    for factor, expected in expected_scores.items():
        assert_allclose(_core.Score(model, factor).evaluate(table, 2)[:, 0], expected, atol=1e-13)


def test_binomial_score_has_full_precision_in_both_tails(simd_level):
    eta = np.array([-200.0, -40, 40, 200])
    model = _core.Model(FamilySpec("binomial"), np.zeros(1), np.array([0.0, 1.0]))
    derivatives = model.compute_row_derivatives(make_table(eta, {Role.response: eta > 0}), 1)
    assert_allclose(derivatives[:, 1], np.sign(eta) * expit(-np.abs(eta)), rtol=1e-14)


def test_family_spec_is_picklable_and_rejects_unknown_name():
    family = pickle.loads(pickle.dumps(FamilySpec("poisson", 1.5)))
    assert (family.name, family.parameter) == ("poisson", 1.5)
    with pytest.raises(ValueError, match=r"name must be one of gaussian, .*got 'Poisson'"):
        FamilySpec("Poisson")


@pytest.mark.parametrize("role", Role.__members__.values())
@pytest.mark.parametrize("value", [np.nan, np.ma.masked, np.inf, -np.inf, -1.0, 0.0])
@pytest.mark.parametrize("missing", MissingPolicy.__members__.values())
def test_run_pass_validates_role_values(role, value, missing):
    values = np.ma.array(np.ones(1000), mask=False)
    values[700] = value
    roles = {role: (values.data, values.mask)}
    table = _core.TableView([(np.ones((1000, 2)), None)], roles, None, missing, 50)
    is_missing = value is np.ma.masked or np.isnan(value)
    is_invalid = not is_missing and (
        np.isinf(value)
        or (value < 0 and role in (Role.weight, Role.frequency))
        or (value <= 0 and role == Role.exposure)
    )
    if (is_missing and missing == MissingPolicy.fail) or (
        is_invalid and missing != MissingPolicy.skip_invalid
    ):
        with pytest.raises(_core.InvalidCellError) as error:
            _core.run_pass([table], [], 1)
        assert_array_equal(error.value.args, [750, 2 + int(role), np.nan if is_missing else value])
    else:
        assert _core.run_pass([table], [], 1) == 1000 - int(is_missing or is_invalid)


def test_gather_rows_returns_raw_roles_and_encoded_response():
    rng = np.random.default_rng(0)
    X, roles, *_ = make_problem("binomial", FIT_ROLES, rng)
    is_event = rng.random(len(X)) < 0.5
    roles |= {Role.response: 3 + 4 * is_event, Role.second_group: np.arange(len(X))}
    table = make_table(X, roles, labels=(3, 7))
    rows = np.sort(rng.choice(len(X), 400, replace=False))
    x, actual = _core.gather_rows([table.slice_rows(0, 99), table.slice_rows(99, len(X))], rows, 2)
    assert_array_equal(x, X[rows])
    assert actual.keys() == roles.keys()
    for role, values in (roles | {Role.response: is_event}).items():
        assert_array_equal(actual[role], values[rows])


def test_run_subset_pass_applies_roles_to_each_subset():
    X, roles, model, weight, eta = make_problem("poisson", FIT_ROLES, np.random.default_rng(0))
    jobs = [(np.flatnonzero(X[:, 0] * sign > 0), [_core.DerivativeScan(model)]) for sign in (-1, 1)]
    _core.run_subset_pass(make_table(X, roles), jobs, 2)
    loss = weight * compute_reference("poisson", eta, roles[Role.response])[2]
    for offsets, (scan,) in jobs:
        assert_allclose(scan.loss, loss[offsets].sum())


def test_run_pass_rejects_tables_with_different_roles():
    tables = [make_table(np.ones(5), {role: np.ones(5)}) for role in (Role.weight, Role.offset)]
    with pytest.raises(ValueError, match="same roles"):
        _core.run_pass(tables, [], 1)


def test_merged_ranking_scans_select_highest_scores(simd_level):
    rng = np.random.default_rng(0)
    X, matrix = rng.standard_normal((9999, 5)), rng.standard_normal((3, 6))
    model = _core.Model(FamilySpec("gaussian"), np.zeros(5), np.zeros(6))
    score = _core.Score(model, RowFactor.one, matrix=matrix)
    scan = _core.RankingScan(score, EMPTY_INDICES, top_count=30)
    rows, scores = run_partitioned(scan, X, rng).get_top_rows()
    expected = ((add_intercept_column(X) @ matrix.T) ** 2).sum(axis=1)
    assert_array_equal(rows, np.argsort(-expected)[:30])
    assert_allclose(scores, expected[rows])


def test_merged_sign_pattern_scans_match_reference(simd_level):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((9999, 5))
    scan = run_partitioned(_core.SignPatternScan(X.min(axis=0), X.max(axis=0)), X, rng)
    assert_array_equal(scan.select_orthogonal_rows(20, 0, 2), selection.select_oss(X, 20))


def test_merge_rejects_scan_with_different_column_count():
    with pytest.raises(ValueError, match="same type and column count"):
        _core.MomentScan(2).merge(_core.MomentScan(3))
