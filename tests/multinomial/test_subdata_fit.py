"""Multinomial selection, fits of selected rows, and the estimators."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from click.testing import CliRunner
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

import iboss
from iboss.base.errors import ArgumentError, SeparationError
from iboss.cli import main
from iboss.sklearn import OnSubdata, SubdataClassifier
from reference import multinomial as reference

X, Y = reference.make_data(40_000)
LABELS = np.array(["ant", "bee", "cat", "dog"])
RARE_Y = np.where(np.arange(len(Y)) % 2000 == 7, 4, Y)


def fit_rows(y=Y, x=X, **options):
    return iboss.fit(x, y, family="multinomial", **options)


@pytest.fixture(scope="module")
def full_fit():
    return fit_rows()


@pytest.mark.parametrize(
    "method",
    [
        "hybrid",
        "osmac",
        "osmac-mmse",
        "leverage",
        "spread",
        "uniform",
        "iboss",
        "iboss-t",
        "optimal",
    ],
)
def test_method_gives_an_estimate_near_the_full_fit(method, full_fit):
    fit = fit_rows(k=1500, method=method, seed=3)
    assert fit.n_used == 1500
    assert np.abs((fit.params - full_fit.params) / fit.stderr).max() < 4
    assert fit.check.ok
    assert np.abs((fit.check.full_params - full_fit.params) / full_fit.stderr).max() < 1


def test_coef_replaces_the_pilot(full_fit):
    rows = iboss.select(X, 50, method="iboss-t", family="multinomial", coef=full_fit.params)
    information = 1 - np.sum(full_fit.predict(X) ** 2, axis=1)
    traces = information * (1 + np.sum(X**2, axis=1))
    assert set(rows) == set(np.argsort(-traces)[:50])
    with pytest.raises(ArgumentError, match="coef must have 12 values"):
        iboss.select(X, 50, method="hybrid", y=Y, family="multinomial", coef=full_fit.params[:8])


def test_directional_method_is_refused_by_name():
    with pytest.raises(ArgumentError, match=r"'directional'.*'multinomial'"):
        fit_rows(k=500, method="directional")


def test_fit_of_given_rows_equals_mnlogit():
    rows = np.arange(0, len(Y), 40)
    fit = fit_rows(LABELS[Y[rows]], subdata=rows, cov_type="nonrobust")
    expected = sm.MNLogit(Y[rows], reference.add_intercept(X[rows])).fit(disp=0)
    assert_allclose(
        [fit.params, fit.stderr], [expected.params.T.ravel(), expected.bse.T.ravel()], 1e-6
    )


def test_weighted_sample_covariance_equals_numpy():
    fit = fit_rows(k=800, seed=1, cov_type="HC0")
    rows, weights = fit.subdata.indices, fit.subdata.weights
    scores = reference.compute_scores(X[rows], Y[rows], fit.params) * weights[:, None]
    influences = scores @ np.linalg.inv(reference.compute_hessian(X[rows], fit.params, weights))
    assert_allclose(influences.sum(axis=0), 0, atol=1e-9)
    assert_allclose(fit.cov, influences.T @ influences, rtol=1e-4, atol=1e-9)


@pytest.mark.parametrize("method", ["hybrid", "spread"])
@pytest.mark.parametrize("role", ["weights", "freq_weights", "groups", "by"])
def test_sample_fit_with_a_role_is_near_the_full_fit(method, role):
    values = np.arange(len(Y)) % (200 if role == "groups" else 3) + 1
    expected = fit_rows(**({} if role == "by" else {role: values}))
    fit = fit_rows(k=1500, method=method, seed=2, **{role: values})
    assert np.abs((fit.params - expected.params) / fit.stderr).max() < 4


def test_hybrid_has_less_excess_loss_than_uniform_and_covers():
    x, y = reference.make_data(40_000, 4, design="t2", seed=1)
    expected, excess, coverage = fit_rows(y, x).params, {}, {}
    for method in ("hybrid", "uniform"):
        fits = [fit_rows(y, x, k=2000, method=method, seed=seed, check=False) for seed in range(15)]
        losses = [reference.compute_loss(x, y, fit.params) for fit in fits]
        excess[method] = np.mean(losses) - reference.compute_loss(x, y, expected)
        coverage[method] = np.mean([np.abs(f.params - expected) < 1.96 * f.stderr for f in fits])
    assert excess["hybrid"] < 0.7 * excess["uniform"]
    assert coverage["hybrid"] > 0.92


def test_wrong_model_fails_the_check_and_the_lack_of_fit_test():
    rng = np.random.default_rng(0)
    y = np.where((np.abs(X[:, 0]) > 2) & (rng.random(len(Y)) < 0.7), 2, Y)
    with pytest.warns(iboss.MisfitWarning, match="Check failed"):
        rows = fit_rows(y, k=2000, method="iboss", seed=1).subdata
    with pytest.warns(iboss.MisfitWarning, match="lack-of-fit"):
        fit_rows(y[rows], subdata=rows)


@pytest.mark.parametrize("seed", range(3))
def test_hybrid_keeps_a_rare_class(seed):
    fit = fit_rows(RARE_Y, k=500, seed=seed, check=False)
    assert np.sum(RARE_Y[fit.subdata] == 4) >= 5
    assert 0.5 < fit.predict(X)[:, 4].sum() / 20 < 2


def test_rows_that_miss_a_class_raise():
    with pytest.raises(SeparationError, match="chosen rows are separated"):
        fit_rows(RARE_Y, subdata=np.arange(10, 1000))


def test_hybrid_handles_rare_levels():
    frame = pd.DataFrame(
        {"x": X[:, 0], "level": np.minimum(np.arange(len(Y)) % 200, 4).astype(str)}
    )
    fit, expected = fit_rows(x=frame, k=1000, seed=1), fit_rows(x=frame)
    assert np.abs((fit.params - expected.params) / fit.stderr).max() < 4


def test_two_rounds_of_labels_give_an_estimate_near_the_full_fit(full_fit):
    first = iboss.sample(X, 300, family="multinomial", seed=1)
    second = iboss.sample(X, 1200, keep=first, y=LABELS[Y[first]], family="multinomial", seed=2)
    fit = fit_rows(LABELS[Y[second]], subdata=second)
    assert np.abs((fit.params - full_fit.params) / fit.stderr).max() < 4
    assert iboss.estimate_label_count(fit, "x1[dog]", stderr=fit.stderr[10] / 2) > 4000


def test_separated_labels_give_a_shrunk_estimate():
    rows = iboss.sample(X, 60, seed=1)
    y = np.digitize(X[rows, 0], [-0.5, 0.5])
    with pytest.warns(iboss.ConvergenceWarning, match="shrunk"):
        fit = fit_rows(y, subdata=rows)
    assert np.isfinite(fit.stderr).all()
    assert np.mean(fit.predict(X[rows]).argmax(axis=1) == y) > 0.9


def test_label_sheets_take_word_labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(X[:5000], columns=["a", "b", "c"]).to_csv("pool.csv", index=False)

    def run_command(command):
        arguments = f"{command} --response kind --family multinomial"
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output

    for options, path in (("-k 200", "1.csv"), ("-k 600 --keep 1.csv", "2.csv")):
        run_command(f"sample pool.csv {options} --seed 1 -o {path}")
        sheet = pd.read_csv(path, dtype=str)
        sheet.assign(kind=LABELS[Y[sheet.iboss_row.astype(int)]]).to_csv(path, index=False)
    run_command("fit pool.csv --subdata 2.csv --save pool.json")
    run_command("fit 2.csv --save sheet.json")
    fit = iboss.load("pool.json")
    assert (fit.classes, fit.n_used) == (tuple(LABELS), 600)
    assert_allclose(iboss.load("sheet.json").params, fit.params)


def test_predictions_are_refused_by_name():
    with pytest.raises(ArgumentError, match=r"^predictions"):
        iboss.sample(X, 100, family="multinomial", predictions=Y)


def test_compare_reports_every_default_method():
    result = iboss.compare(
        X[:8000], LABELS[Y[:8000]], k=500, family="multinomial", repeats=2, seed=0
    )
    frame = result.to_frame()
    assert len(frame) == 6
    assert (frame.excess > 0).all()
    assert (frame.coverage > 0.6).all()


def test_classifier_equals_logistic_regression():
    model = SubdataClassifier().fit(X[:5000], LABELS[Y[:5000]])
    expected = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12)
    expected.fit(X[:5000], LABELS[Y[:5000]])
    assert_allclose(model.coef_, expected.coef_, atol=1e-6)
    assert_allclose(model.intercept_, expected.intercept_, atol=1e-6)
    for name in ("decision_function", "predict_proba", "predict_log_proba"):
        assert_allclose(getattr(model, name)(X), getattr(expected, name)(X), atol=1e-5)
    assert (model.predict(X[:100]) == expected.predict(X[:100])).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "model",
    [
        SubdataClassifier(300, check=False, random_state=0),
        SubdataClassifier(100, "uniform", check=False, random_state=0),
        OnSubdata(LogisticRegression(), 300, random_state=0),
    ],
)
def test_estimator_keeps_a_rare_class(model):
    model.fit(X, RARE_Y)
    assert np.sum(RARE_Y[model.subdata_] == 4) >= 5
    assert model.predict_proba(X[:2]).shape == (2, 5)
    assert model.subdata_.method == (model.method or "hybrid")
