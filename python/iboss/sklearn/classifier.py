"""`SubdataClassifier`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from iboss.api.fit import fit
from iboss.api.prepare import prepare_fit_data
from iboss.api.select import select
from iboss.api.selection import compute_default_k
from iboss.base.context import ExecutionContext
from iboss.base.errors import DataError, SeparationError, emit_warning
from iboss.base.types import FloatArray, TableInput
from iboss.families import GAUSSIAN, Binomial, Family, Multinomial
from iboss.families.multinomial import check_class_arguments
from iboss.fitting.newton import solve_ridge
from iboss.fitting.problem import RegressionSpec
from iboss.methods.method import Method
from iboss.methods.registry import resolve_method
from iboss.results import Fit, Subdata
from iboss.schema.column_spec import ColumnSpec
from iboss.schema.model_schema import ModelSchema
from iboss.sklearn.linear_model import SelectionOptions, SubdataLinearModel
from iboss.sklearn.rare_classes import add_rare_classes
from iboss.sklearn.validation import (
    RandomStateInput,
    TargetArray,
    validate_features,
    validate_row_values,
    validate_target,
)
from iboss.sources import DataSource
from iboss.sources.prediction import open_new_data, predict_all_rows, predict_mean
from iboss.sources.predictor import Predictor


def _encode_classes(y: TargetArray) -> tuple[TargetArray, TargetArray]:
    """Return the (K,) sorted classes, and the (n,) index of each row's class."""
    # For a binary numeric target, counting avoids a sort, which would dominate the fit.
    if y.dtype.kind in "fiub" and len(y):
        classes = np.array([y.min(), y.max()])
        is_integral = np.isfinite(classes).all() and (classes % 1 == 0).all()
        if is_integral and sum(np.count_nonzero(y == label) for label in classes) == len(y):
            return classes, y == classes[1]
    check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) < 2:
        raise DataError(f"y must have at least 2 classes, but it has {len(classes)} class")
    return classes, y == classes[1] if len(classes) == 2 else np.searchsorted(classes, y)


class SubdataClassifier(ClassifierMixin, SubdataLinearModel):
    """Logistic regression on all rows or on k selected ones, with no penalty.

    More than two classes give the multinomial model. If the classes are separated, or the selected
    rows miss one, it warns and fits with a small ridge penalty.

    Parameters
    ----------
    k : int, optional
        The number of rows to select. With no `k`, `method` or `refine`, all rows are fitted.
    method : str or Method, optional
        A name from `iboss.methods.METHODS`, or an instance. With `k`, the default is ``"hybrid"``.
    refine : bool
        Whether to continue from the subdata fit to the full-data estimate, in a few more passes.
    check : bool
        Whether to compare the fit with the full data, and emit `iboss.MisfitWarning` on misfit.
    cov_type : str
        The covariance of ``result_``. The default is robust, or clustered if `fit` gets groups.
    fit_intercept : bool
        Whether the model has an intercept.
    random_state : int, RandomState or Generator, optional
        Seeds the random methods. The default is NumPy's global random state.
    threads : int, optional
        The number of threads. The default is all that the process may use.
    min_frequency : int or float, optional
        Levels of a factor with fewer rows than this count, or this fraction of all rows, are pooled
        into one level named ``infrequent``.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
    coef_ : ndarray of shape (1, p), or (K, p) for K > 2
    intercept_ : ndarray of shape (1,), or (K,) for K > 2
    subdata_ : iboss.Subdata or None
        The selected rows, if any.
    result_ : iboss.Fit or None
        The underlying fit, or None if the classes were separated.

    Examples
    --------
    >>> import iboss
    >>> from iboss.sklearn import SubdataClassifier
    >>> X, y = iboss.datasets.logistic("mznormal", n=50_000, p=2, seed=0)
    >>> SubdataClassifier(refine=True).fit(X, y).coef_.round(1)
    array([[0.5, 0.5]])
    """

    def __init__(
        self,
        k: int | None = None,
        method: str | Method | None = None,
        *,
        refine: bool = False,
        check: bool = True,
        cov_type: str = "robust",
        fit_intercept: bool = True,
        random_state: RandomStateInput = None,
        threads: int | None = None,
        min_frequency: float | None = None,
    ) -> None:
        self.k, self.method, self.refine, self.check = k, method, refine, check
        self.cov_type = cov_type
        self.fit_intercept, self.random_state, self.threads = fit_intercept, random_state, threads
        self.min_frequency = min_frequency

    @property
    def _family(self) -> Family:
        return Binomial() if len(self.classes_) == 2 else Multinomial()

    def fit(
        self,
        X: TableInput,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        offset: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array or data frame
        y : array of shape (n,)
        sample_weight, offset : array of shape (n,), optional
            Case weights; a term added to the linear predictor.
        groups : array of shape (n,) or (n, 2), optional
            Clusters for the standard errors of ``result_``.
        """
        y, X = validate_target(self, y), validate_features(self, X, is_fitting=True)
        self.classes_, codes = _encode_classes(y)
        options = self._make_options(len(y), sample_weight, offset)
        self.result_: Fit | None = None
        try:
            self.result_ = result = fit(
                X,
                codes,
                self.k,
                method=self.method,
                family=self._family,
                refine=self.refine,
                check=self.check,
                cov_type=self.cov_type,
                groups=validate_row_values("groups", groups, len(y)),
                **options,
            )
            self._store_coefficients(result.subdata, result._schema, result._get_full_params())
        except SeparationError as error:
            emit_warning(
                f"{str(error).partition(';')[0]}. A small ridge penalty is used.",
                ConvergenceWarning,
            )
            self._fit_ridge(X, codes, options)
        return self

    def _store_coefficients(
        self, subdata: Subdata | None, schema: ModelSchema, params: FloatArray
    ) -> None:
        """Set the fitted attributes from the flat coefficients of the classes after the first."""
        self._set_fitted_attributes(subdata, schema, params[0], params[1:])
        if (class_count := len(self.classes_)) > 2:
            self._predictor = Predictor(self._family, params, class_count=class_count)
            # Shape (p + 1, K). scikit-learn's coefficients sum to zero over the classes.
            columns = np.pad(params.reshape(class_count - 1, -1).T, ((0, 0), (1, 0)))
            self._params = columns - columns.mean(axis=1, keepdims=True)
            self.intercept_ = self._params[0].copy()

    def _fit_ridge(self, X: TableInput, codes: TargetArray, options: SelectionOptions) -> None:
        """Fit with a small ridge penalty, which has a finite optimum under separation."""
        spec = RegressionSpec(self._family, self.fit_intercept)
        column_spec = ColumnSpec(
            codes,
            intercept=self.fit_intercept,
            weights=options["weights"],
            offset=options["offset"],
            min_frequency=self.min_frequency,
        )
        prepared = prepare_fit_data(X, column_spec, spec.family, ExecutionContext(self.threads))
        source = prepared.open_source(has_response=True)
        rows: DataSource = source
        subdata = None
        if not self.refine and (self.k is not None or self.method is not None):
            # The hybrid method raises on separated data; OSMAC is the closest method that does not.
            method = resolve_method(self.method or "hybrid")
            method = resolve_method("osmac") if method.name == "hybrid" else method
            k = self.k or compute_default_k(source.covariate_count)
            subdata = select(X, k, method=method, y=codes, family=spec.family, **options)
            if spec.family.has_classes:
                subdata = add_rare_classes(subdata, codes)
            rows = source.fetch_rows(subdata.indices).with_weights(subdata.weights)
        params = solve_ridge(rows, spec, source.get_moments()).params
        self._store_coefficients(subdata, prepared.schema, params)

    @property
    def coef_(self) -> FloatArray:
        """One coefficient for each column of X, in one row, or with K > 2 classes in K rows."""
        coef = super().coef_  # raises for a factor of several indicators
        if (class_count := len(self.classes_)) == 2:
            return coef
        groups = (slopes.reshape(-1, class_count) for slopes in self._group_slopes())
        return np.column_stack([slopes.sum(axis=0) for slopes in groups])

    def decision_function(self, X: TableInput, *, offset: ArrayLike | None = None) -> FloatArray:
        """Return the log odds of the second class, or with K > 2 classes, (n, K) predictors."""
        check_is_fitted(self)
        if len(self.classes_) == 2:
            return self._predict_mean(X, GAUSSIAN, offset)
        check_class_arguments(self._family, offset=offset)
        X = validate_features(self, X, is_fitting=False)
        return np.column_stack(
            [
                predict_mean(self._schema, X, GAUSSIAN, params, self.threads, "raise")
                for params in self._params.T
            ]
        )

    def predict_log_proba(self, X: TableInput, *, offset: ArrayLike | None = None) -> FloatArray:
        """Return the logarithm of each class's probability."""
        predictors = self.decision_function(X, offset=offset)
        if predictors.ndim == 1:
            return -np.logaddexp(0, np.outer(predictors, [1.0, -1.0]))
        return np.asarray(log_softmax(predictors, axis=1))

    def predict_proba(self, X: TableInput, *, offset: ArrayLike | None = None) -> FloatArray:
        """Return each class's probability."""
        check_is_fitted(self)
        if len(self.classes_) == 2:
            return np.exp(self.predict_log_proba(X, offset=offset))
        check_class_arguments(self._family, offset=offset)
        X, context = validate_features(self, X, is_fitting=False), ExecutionContext(self.threads)
        return predict_all_rows(open_new_data(self._schema, X, context, "raise"), self._predictor)

    def predict(self, X: TableInput, *, offset: ArrayLike | None = None) -> TargetArray:
        """Return the most likely class."""
        check_is_fitted(self)
        if len(self.classes_) == 2:
            return self.classes_[(self.decision_function(X, offset=offset) > 0).astype(np.intp)]
        return self.classes_[self.predict_proba(X, offset=offset).argmax(axis=1)]
