import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectFromModel
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge
from sklearn.model_selection import GridSearchCV, KFold, TimeSeriesSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import iboss
from iboss.sklearn import OnSubdata, SubdataClassifier, SubdataLasso, SubdataRegressor

X, y = iboss.datasets.linear("normal", 6000, 3, seed=0)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        SubdataRegressor(),
        SubdataRegressor(family="poisson"),
        SubdataClassifier(),
        SubdataLasso(),
        OnSubdata(LinearRegression()),
        OnSubdata(LogisticRegression()),
        OnSubdata(PoissonRegressor()),
    ],
    ids=repr,
)
def test_estimator_passes_scikit_learn_checks(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert len(results) > 40
    assert not [
        (result["check_name"], result["exception"])
        for result in results
        if result["status"] == "failed"
    ]


def test_estimators_match_api_functions():
    assert_array_equal(
        SubdataRegressor(300, random_state=1).fit(X, y).coef_, iboss.fit(X, y, 300, seed=1).coef
    )
    assert_array_equal(
        SubdataLasso(300, random_state=1).fit(X, y).coef_, iboss.fit_lasso(X, y, 300, seed=1).coef
    )
    model = SubdataClassifier(300, random_state=1).fit(X, np.where(y > 0, "up", "down"))
    fit = iboss.fit(X, y > 0, 300, family="binomial", seed=1)
    assert_allclose(model.predict_proba(X)[:, 1], fit.predict(X))


def test_grid_search_over_pipeline_runs_in_worker_processes():
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    pipeline = make_pipeline(StandardScaler(), SubdataRegressor(random_state=0)).set_output(
        transform="pandas"
    )
    search = GridSearchCV(pipeline, {"subdataregressor__k": [10, 2000]}, cv=2, n_jobs=2).fit(
        frame, y
    )
    assert search.best_params_ == {"subdataregressor__k": 2000}
    assert search.best_estimator_[-1].feature_names_in_.tolist() == ["a", "b", "c"]
    assert search.best_estimator_[-1].result_.names == ("intercept", "a", "b", "c")


@pytest.mark.parametrize("method", ["hybrid", "iboss"])
def test_classifier_warns_and_fits_ridge_on_separated_classes(method):
    with pytest.warns(ConvergenceWarning, match="separated.*ridge"):
        model = SubdataClassifier(500, method, random_state=0).fit(X, X[:, 0] > 0)
    assert model.score(X, X[:, 0] > 0) > 0.97


@pytest.mark.parametrize("is_routing_enabled", [False, True])
def test_on_subdata_passes_weights_to_last_pipeline_step(is_routing_enabled):
    model = OnSubdata(make_pipeline(StandardScaler(), LinearRegression()), 300, random_state=1)
    with config_context(enable_metadata_routing=is_routing_enabled):
        model.fit(X, y)
    assert_allclose(model.predict(X), iboss.fit(X, y, 300, seed=1).predict(X))


def test_on_subdata_never_discards_weights():
    assert OnSubdata(KNeighborsRegressor(), 300).fit(X, y).subdata_.weights is None
    with pytest.raises(ValueError, match="gives weights"):
        OnSubdata(KNeighborsRegressor(), 300, "leverage").fit(X, y)


@pytest.mark.parametrize(
    "estimator", [SubdataRegressor(random_state=0), SubdataLasso(), OnSubdata(LinearRegression())]
)
def test_fit_does_not_copy_x(estimator):
    large_x, response = iboss.datasets.linear("normal", 300_000, 20, seed=0)
    for data in (large_x.astype(np.float32), pd.DataFrame(large_x)):
        tracemalloc.start()
        estimator.fit(data, response)
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak_bytes < large_x.nbytes / 8


def test_set_params_does_not_affect_fitted_model():
    model = SubdataRegressor(300, family="poisson", random_state=0).fit(X, np.abs(y).round())
    expected = model.predict(X)
    assert_array_equal(model.set_params(family="gaussian").predict(X), expected)


def test_on_subdata_scores_wrapped_grid_search():
    search = GridSearchCV(LinearRegression(), {"fit_intercept": [False, True]}, cv=2)
    model = OnSubdata(search, 300, random_state=0).fit(X, y)
    assert model.score(X, y) == model.estimator_.score(X, y)


def test_estimator_without_k_gives_full_data_fit():
    weights = np.arange(len(y)) % 4
    model = SubdataRegressor().fit(X, y, sample_weight=weights)
    assert_allclose(model.coef_, LinearRegression().fit(X, y, sample_weight=weights).coef_)


def test_regressor_passes_exposure_and_groups_by_position():
    counts, exposure = np.abs(y).round(), pd.Series(1.0 + np.arange(len(y)) % 3)[::-1]
    model = SubdataRegressor(family="poisson")
    model.fit(pd.DataFrame(X), counts, exposure=exposure, groups=np.arange(len(y)) // 10)
    values = exposure.to_numpy()
    reference = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-10)
    reference.fit(X, counts / values, sample_weight=values)
    predictions = model.predict(pd.DataFrame(X), exposure=exposure)
    assert_allclose(predictions, reference.predict(X) * values, rtol=1e-3)
    assert model.result_.cov_type == "cluster"


@pytest.mark.parametrize("estimator", [SubdataRegressor(), SubdataLasso(random_state=0)])
@pytest.mark.parametrize("columns", [["time", "signal", "noise"], ["group", "noise", "signal"]])
def test_select_from_model_finds_signal_beside_unused_and_text_columns(estimator, columns):
    frame = pd.DataFrame({"signal": X[:, 0], "noise": X[:, 1], "group": ["a", "b", "c"] * 2000})
    frame = frame.assign(time=pd.date_range("2020", periods=len(X), freq="h"))[columns]
    selector = SelectFromModel(estimator, threshold=1).fit(frame, 5 * frame.signal + X[:, 2] / 9)
    assert selector.get_feature_names_out().tolist() == ["signal"]


@pytest.mark.parametrize("method", [None, "iboss"])
def test_on_subdata_keeps_rare_class(method):
    labels = (y > 0).astype(int)
    labels[:3] = 2
    model = OnSubdata(LogisticRegression(), 300, method, random_state=0).fit(X, labels)
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.subdata_.weights[:3].tolist() == [1, 1, 1]


def test_on_subdata_keeps_penalty_as_on_all_rows():
    model = OnSubdata(Ridge(3000), 1000, "uniform", random_state=0).fit(X, 9 * X[:, 0])
    assert_allclose(model.estimator_.coef_, Ridge(3000).fit(X, 9 * X[:, 0]).coef_, atol=0.3)


def test_on_subdata_passes_nan_to_imputing_pipeline():
    features = np.where(np.arange(X.size).reshape(X.shape) % 50 == 1, np.nan, X)
    model = OnSubdata(make_pipeline(SimpleImputer(), Ridge()), 500, random_state=0)
    assert model.fit(features, X[:, 0]).score(features, X[:, 0]) > 0.9


def test_lasso_takes_splits_as_folds():
    model = SubdataLasso(500, cv=KFold(3), random_state=0).fit(X, y)
    expected = iboss.fit_lasso(X, y, 500, cv=np.arange(len(X)) // 2000, seed=0)
    assert_array_equal(model.result_.cv_error, expected.cv_error)
    with pytest.raises(iboss.ArgumentError, match="must use all"):
        SubdataLasso(cv=TimeSeriesSplit()).fit(X, y)
