"""Multinomial fits of all rows, against statsmodels, scikit-learn and NumPy."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from click.testing import CliRunner
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

import iboss
from iboss import _core
from iboss.base.errors import ArgumentError, DataError, SeparationError, TooLargeError
from iboss.cli import main
from iboss.fitting.multinomial import sandwich
from iboss.sklearn import SubdataRegressor
from reference import multinomial as reference

X, Y = reference.make_data(3000)
LABELS = np.array(["ant", "bee", "cat", "dog"])
FRAME = pd.DataFrame(X, columns=["a", "b", "c"]).assign(kind=LABELS[Y])


def fit_full(data=X, y=Y, **options):
    return iboss.fit_full(data, y, family="multinomial", **options)


@pytest.mark.parametrize("class_count", [2, 3, 7])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("cov_type", ["nonrobust", "HC0"])
def test_fit_full_equals_mnlogit(class_count, intercept, cov_type):
    x, y = reference.make_data(1500, class_count=class_count)
    x += 2
    design = reference.add_intercept(x) if intercept else x
    expected = sm.MNLogit(y, design).fit(disp=0, cov_type=cov_type)
    fit = fit_full(x, y, intercept=intercept, cov_type=cov_type)
    assert_allclose(fit.params, expected.params.T.ravel(), rtol=1e-7, atol=1e-9)
    assert_allclose(fit.stderr, expected.bse.T.ravel(), rtol=1e-5)
    assert_allclose(fit.predict(x), expected.predict(design), rtol=1e-7)
    assert_allclose(
        [fit.log_likelihood, fit.aic], [expected.llf, 2 * fit.params.size - 2 * expected.llf]
    )
    assert fit.coef.shape == (class_count - 1, 3)
    assert_allclose(fit.intercept, expected.params[0] * intercept, atol=1e-7)
    if intercept:
        assert_allclose(fit.r_squared, expected.prsquared, rtol=1e-5)


def test_weighted_fit_equals_scikit_learn():
    weights = np.random.default_rng(1).integers(0, 4, len(Y)) / 2
    expected = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(X, Y, weights)
    assert_allclose(fit_full(weights=weights).predict(X), expected.predict_proba(X), atol=1e-7)


@pytest.mark.parametrize("cov_type", ["nonrobust", "robust", "HC1", "HC3"])
def test_frequencies_equal_repeated_rows(cov_type):
    counts = np.random.default_rng(1).integers(0, 4, len(Y))
    fit = fit_full(freq_weights=counts, cov_type=cov_type)
    expected = fit_full(X.repeat(counts, axis=0), Y.repeat(counts), cov_type=cov_type)
    assert_allclose(fit.params, expected.params)
    assert_allclose(fit.stderr, expected.stderr, rtol=1e-5)
    assert_allclose([fit.bic, fit.null_deviance], [expected.bic, expected.null_deviance])


@pytest.mark.parametrize(("cov_type", "exponent"), [("HC0", 0), ("HC2", 1), ("HC3", 2)])
def test_named_covariance_equals_numpy(cov_type, exponent):
    x, y, weights = X[:200], Y[:200], np.random.default_rng(2).uniform(0.5, 2, 200)
    fit, z = fit_full(x, y, weights=weights, cov_type=cov_type), reference.add_intercept(x)
    information = weights * (1 - np.sum(fit.predict(x) ** 2, axis=1))
    leverages = information * np.sum(z @ np.linalg.inv(z.T * information @ z) * z, axis=1)
    scores = reference.compute_scores(x, y, fit.params) * weights[:, None]
    influences = scores @ np.linalg.inv(reference.compute_hessian(x, fit.params, weights))
    expected = influences.T / (1 - leverages) ** exponent @ influences
    assert_allclose(fit.cov, expected, rtol=1e-4, atol=1e-8)


@pytest.mark.parametrize("is_two_way", [False, True])
@pytest.mark.parametrize("max_bytes", [1 << 30, 1])
def test_clustered_covariance_equals_numpy(is_two_way, max_bytes, monkeypatch):
    monkeypatch.setattr(sandwich, "MAX_SUM_BYTES", max_bytes)
    x, y = reference.make_data(60_000)
    first, second = np.random.default_rng(3).integers([[40], [3]], size=(2, len(y)))
    second = first // 2 * 3 + second
    fit = fit_full(x, y, groups=(first, second) if is_two_way else first, cov_type="cluster")
    scores = reference.compute_scores(x, y, fit.params)
    influences = scores @ np.linalg.inv(reference.compute_hessian(x, fit.params))

    def compute_covariance(groups):
        sums = pd.DataFrame(influences).groupby(groups).sum().to_numpy()
        return sums.T @ sums * len(sums) / (len(sums) - 1) * (len(y) - 1) / (len(y) - 12)

    expected = compute_covariance(first)
    if is_two_way:
        expected += compute_covariance(second) - compute_covariance(first * 100 + second)
    assert_allclose(fit.stderr**2, expected.diagonal(), rtol=1e-4)


def test_default_clustered_errors_have_fewer_degrees_of_freedom_than_clusters():
    fit = fit_full(groups=np.arange(len(Y)) % 12)
    assert fit.cov_type == "cluster"
    assert np.all((fit.param_df >= 1) & (fit.param_df <= 11))


@pytest.mark.parametrize("column_count", [3, 12])
@pytest.mark.parametrize("options", [{}, {"refine": True, "seed": 1}])
def test_approximate_fit_is_within_a_tenth_of_a_standard_error(column_count, options):
    x, y = reference.make_data(200_000, column_count, design="t2")
    fit, expected = iboss.fit(x, y, family="multinomial", **options), fit_full(x, y)
    assert np.abs((fit.params - expected.params) / expected.stderr).max() < 0.1
    assert_allclose(fit.stderr, expected.stderr, rtol=0.02)
    assert_allclose(fit.deviance, 2 * reference.compute_loss(x, y, expected.params), rtol=1e-6)


def test_dependent_column_is_dropped_in_every_class():
    with pytest.warns(iboss.CollinearityWarning, match=r"x3\[1\]"):
        fit = fit_full(np.column_stack([X, X[:, 0] - X[:, 1]]))
    assert np.isnan(fit.coef[:, 3]).all()
    assert_allclose(fit.stderr[~np.isnan(fit.params)], fit_full().stderr, rtol=1e-5)


def test_nearly_collinear_columns_keep_their_precision():
    fit, expected = fit_full(np.column_stack([X[:, :2], X[:, 0] + 1e-7 * X[:, 2]])), fit_full()
    assert_allclose(fit.tvalues[3::4], expected.tvalues[3::4], rtol=1e-4)


@pytest.mark.parametrize("row_count", [300, 30_000])
@pytest.mark.parametrize("case", ["complete", "one class", "level", "level lacks a class"])
def test_separated_data_raise(case, row_count):
    x, y = reference.make_data(row_count)
    if case == "complete":
        y = np.digitize(x[:, 1], [-0.5, 0.5])
    elif case == "one class":
        y = np.where(x[:, 1] > 1, 4, y)
    else:
        is_eligible = y == 0 if case == "level" else y != 2
        x[:, 1] = is_eligible & (np.arange(row_count) % 5 == 0)
    with pytest.raises(SeparationError, match="separated by 'x1'"):
        fit_full(x, y)


def test_names_summary_frame_and_wald_test_use_the_labels():
    fit = fit_full(FRAME, "kind")
    assert fit.classes == tuple(LABELS)
    assert list(fit.to_frame().index[3:5]) == ["c[bee]", "intercept[cat]"]
    assert "against the class 'ant'" in fit.summary()
    slopes, cov = fit.params[1::4], fit.cov[1::4, 1::4]
    assert_allclose(fit.wald_test("a").statistic, slopes @ np.linalg.solve(cov, slopes))
    assert fit.wald_test("a[bee] = a[cat]").df == 1


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (Y * 2.5 - 1, (-1, 1.5, 4, 6.5)),
        (np.array(["2", "9", "10", "11"])[Y], ("2", "9", "10", "11")),
        (pd.Categorical.from_codes(Y, ["z", "y", "x", "w", "unused"], True), ("z", "y", "x", "w")),
    ],
)
def test_classes_follow_the_natural_or_declared_order(y, classes):
    fit = fit_full(X, y)
    assert fit.classes == classes
    assert_allclose(fit.params, fit_full().params)


@pytest.mark.parametrize("source", ["polars", "dask", "csv", "parquet", "formula"])
def test_every_source_gives_the_same_fit(source, tmp_path):
    data, options = FRAME, {"y": "kind"}
    if source == "formula":
        options = {"y": None, "formula": "kind ~ a + b + c"}
    elif source in ("csv", "parquet"):
        getattr(FRAME, f"to_{source}")(data := tmp_path / f"data.{source}", index=False)
    else:
        data = pl.from_pandas(FRAME) if source == "polars" else dd.from_pandas(FRAME, npartitions=3)
    fit, expected = fit_full(data, **options), fit_full()
    assert_allclose([fit.params, fit.stderr], [expected.params, expected.stderr], rtol=1e-6)
    assert_allclose(fit.predict(data), expected.predict(X), rtol=1e-6)


def test_missing_values_are_dropped_and_predicted_as_nan():
    frame = FRAME.copy()
    frame.loc[0, "kind"], frame.loc[1, "a"] = None, np.nan
    with pytest.warns(iboss.MissingValueWarning):
        fit = fit_full(frame, "kind")
    assert_allclose(fit.params, fit_full(X[2:], Y[2:]).params)
    assert np.isnan(fit.predict(frame[:3])).tolist() == [[False] * 4, [True] * 4, [False] * 4]


def test_intercept_only_fit_gives_the_class_frequencies():
    fit = fit_full(FRAME, None, formula="kind ~ 1")
    assert_allclose(fit.predict(FRAME[:1])[0], np.bincount(Y) / len(Y))
    assert fit.coef.shape == (3, 0)


def test_saved_fit_predicts_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("data.csv", index=False)
    for command in (
        "fit data.csv --response kind --family multinomial --save model.json",
        "predict model.json data.csv -o scored.csv",
    ):
        assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
    fit = iboss.load("model.json")
    assert fit.classes == tuple(LABELS)
    scored = pd.read_csv("scored.csv")[[f"prediction_{label}" for label in LABELS]]
    assert_allclose(scored, fit_full().predict(X), rtol=1e-6)


@pytest.mark.parametrize(
    "options", [{"offset": X[:, 0]}, {"exposure": np.ones(len(Y))}, {"event": 1}]
)
def test_unsupported_argument_is_refused_by_name(options):
    with pytest.raises(ArgumentError, match=f"^{next(iter(options))} .*'multinomial'"):
        fit_full(**options)


@pytest.mark.parametrize("options", [{"offset": 1.0}, {"interval": "confidence"}])
def test_unsupported_prediction_argument_is_refused_by_name(options):
    with pytest.raises(ArgumentError, match=f"^{next(iter(options))} .*'multinomial'"):
        fit_full().predict(X, **options)


def test_blocks_average_their_fits():
    fit, parts = fit_full(blocks=2), [fit_full(X[:1500], Y[:1500]), fit_full(X[1500:], Y[1500:])]
    assert_allclose(fit.params, (parts[0].params + parts[1].params) / 2)
    assert_allclose(fit.cov, (parts[0].cov + parts[1].cov) / 4, rtol=1e-4, atol=1e-8)
    assert_allclose(fit.null_deviance, fit_full().null_deviance)
    with pytest.raises(ArgumentError, match=r"^groups with blocks"):
        fit_full(blocks=2, groups=np.arange(len(Y)) % 10)


def test_lasso_and_regressor_refuse_the_family():
    with pytest.raises(ArgumentError, match=r"^fit_lasso"):
        iboss.fit_lasso(X, Y, 500, family="multinomial")
    with pytest.raises(ArgumentError, match=r"^SubdataRegressor"):
        SubdataRegressor(family="multinomial").fit(X, Y)


def test_invalid_class_count_raises():
    with pytest.raises(DataError, match="at least 2 classes"):
        fit_full(X, np.ones(len(Y)))
    with pytest.raises(TooLargeError, match="more than 100 distinct values"):
        fit_full(X, X[:, 0])


@pytest.mark.parametrize(("column_count", "class_count"), [(1, 3), (13, 7)])
def test_pickled_scan_equals_numpy(column_count, class_count):
    x, y = reference.make_data(1111, column_count, class_count)
    params = np.random.default_rng(4).normal(size=(class_count - 1) * (column_count + 1))
    model = _core.Model(_core.FamilySpec("binomial"), np.zeros(column_count), params)
    scan = _core.MultinomialScan(model, with_hessian=True)
    _core.run_pass([_core.TableView([(x, None)], {_core.Role.response: (y, None)})], [scan], 2)
    scan = pickle.loads(pickle.dumps(scan))
    assert_allclose(scan.loss, reference.compute_loss(x, y, params))
    assert_allclose(scan.negative_gradient, reference.compute_scores(x, y, params).sum(axis=0))
    assert_allclose(scan.get_hessian(), reference.compute_hessian(x, params), atol=1e-9)


def test_default_errors_do_not_depend_on_units_of_weights():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(500, 3)), rng.uniform(1, 3, 500)
    y = (X + rng.gumbel(size=X.shape)).argmax(axis=1)
    first, second = (
        iboss.fit_full(X, y, family="multinomial", weights=scale * weights) for scale in (1, 1e-8)
    )
    np.testing.assert_allclose(first.stderr, second.stderr, rtol=1e-4)
