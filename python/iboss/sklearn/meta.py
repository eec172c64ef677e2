"""`OnSubdata`."""

import contextlib
import copy
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, assert_all_finite, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, has_fit_parameter

from iboss.api.select import select
from iboss.api.selection import compute_default_k
from iboss.base.errors import ArgumentError, DataError
from iboss.base.types import TableInput
from iboss.base.validation import resolve_seed
from iboss.families.multinomial import MAX_CLASS_COUNT
from iboss.methods.method import Method
from iboss.methods.registry import resolve_method
from iboss.methods.uniform import Uniform
from iboss.results import Subdata
from iboss.sklearn.rare_classes import add_rare_classes, get_row_weights
from iboss.sklearn.validation import (
    RandomStateInput,
    TargetArray,
    convert_random_state,
    validate_features,
    validate_sample_weight,
    validate_target,
)
from iboss.tables import take_rows

# The pilot of a larger multinomial model would cost more than most estimators.
_MAX_COEFFICIENT_COUNT = 1000


def _find_weight_parameter(estimator: BaseEstimator) -> str | None:
    """Return the keyword under which `estimator.fit` accepts sample weights, if any."""
    if isinstance(estimator, Pipeline):
        step, final_estimator = estimator.steps[-1]
        return (keyword := _find_weight_parameter(final_estimator)) and f"{step}__{keyword}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _make_delegate(name: str) -> Callable[..., Any]:
    """Return a method that forwards to the estimator's method `name`, and exists if that does."""

    def call_estimator(
        self: OnSubdata, X: TableInput, *arguments: object, **options: object
    ) -> Any:
        X = validate_features(self, X, is_fitting=False)
        return getattr(self.estimator_, name)(X, *arguments, **options)

    call_estimator.__name__, call_estimator.__doc__ = name, f"Call the fitted estimator's `{name}`."

    def has_method(self: OnSubdata) -> bool:
        return hasattr(getattr(self, "estimator_", self.estimator), name)

    return available_if(has_method)(call_estimator)  # type: ignore[no-any-return]


class OnSubdata(MetaEstimatorMixin, BaseEstimator):
    """Any regressor or classifier, fitted on k selected rows with their weights.

    Parameters
    ----------
    estimator : estimator
        The estimator to clone and fit. In a pipeline, the last step receives the weights.
    k : int, optional
        The number of rows to select. The default is max(1000, 20 (p + 1)). A class with fewer
        than five of them gets more, beyond k.
    method : str or Method, optional
        The default is ``"hybrid"``, or ``"uniform"`` if the estimator takes no sample weights or
        a linear model cannot be fitted, as with missing values or separated classes.
    random_state : int, RandomState or Generator, optional
        Seeds the random methods. The default is NumPy's global random state.
    threads : int, optional
        The number of threads. The default is all that the process may use.

    Attributes
    ----------
    estimator_ : estimator
        The fitted clone.
    subdata_ : iboss.Subdata
        The selected rows.

    Examples
    --------
    >>> import iboss
    >>> from iboss.sklearn import OnSubdata
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X, y = iboss.datasets.linear("normal", n=50_000, p=3, seed=0)
    >>> OnSubdata(DecisionTreeRegressor(), k=500, random_state=0).fit(X, y).subdata_
    Subdata(500 of 50,000 rows, method='hybrid', weighted, seed=0)
    """

    def __init__(
        self,
        estimator: BaseEstimator,
        k: int | None = None,
        method: str | Method | None = None,
        *,
        random_state: RandomStateInput = None,
        threads: int | None = None,
    ) -> None:
        self.estimator, self.k, self.method = estimator, k, method
        self.random_state, self.threads = random_state, threads

    def __sklearn_tags__(self) -> Tags:
        tags, inner_tags = super().__sklearn_tags__(), copy.deepcopy(get_tags(self.estimator))
        tags.estimator_type, tags.target_tags.required = inner_tags.estimator_type, True
        tags.classifier_tags, tags.regressor_tags = (
            inner_tags.classifier_tags,
            inner_tags.regressor_tags,
        )
        tags.target_tags.positive_only = inner_tags.target_tags.positive_only
        tags.input_tags.allow_nan = inner_tags.input_tags.allow_nan and self.method is None
        tags.input_tags.sparse = inner_tags.input_tags.sparse
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = False
        return tags

    def _select_rows(
        self, X: TableInput, y: TargetArray, weights: TargetArray | None, accepts_weights: bool
    ) -> Subdata:
        k = compute_default_k(self.n_features_in_) if self.k is None else self.k
        seed = resolve_seed(convert_random_state(self.random_state), is_required=True)
        run_select = partial(
            select, k=k, weights=weights, missing="raise", seed=seed, threads=self.threads
        )
        select_for_model, has_linear_model = run_select, True
        if not is_classifier(self.estimator):
            select_for_model = partial(run_select, y=y)
        elif len(classes := np.unique(y)) == 2:
            select_for_model = partial(run_select, y=y == classes[1], family="binomial")
        elif (
            2 < len(classes) <= MAX_CLASS_COUNT
            and (len(classes) - 1) * (self.n_features_in_ + 1) <= _MAX_COEFFICIENT_COUNT
        ):
            codes = np.searchsorted(classes, y)
            select_for_model = partial(run_select, y=codes, family="multinomial")
        else:
            has_linear_model = False
        if self.method is None and accepts_weights and has_linear_model:
            # The estimator may fit data that a linear model cannot: separated, or with NaN.
            with contextlib.suppress(DataError):
                return select_for_model(X, method="hybrid")
        if self.method is None or isinstance(resolve_method(self.method), Uniform):
            # A uniform sample depends on the number of rows alone.
            return run_select(np.broadcast_to(0.0, len(y)), method="uniform")
        try:
            return select_for_model(X, method=self.method)
        except DataError as error:
            if 'missing="drop"' not in str(error):
                raise
            raise DataError(
                f"{str(error).partition(';')[0]}; impute it before OnSubdata, or use method=None"
            ) from None

    def fit(self, X: TableInput, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Select k rows of X, and fit a clone of the estimator on them with their weights."""
        y, X = validate_target(self, y), validate_features(self, X, is_fitting=True)
        check_consistent_length(X, y)
        assert_all_finite(y, input_name="y")
        if is_classifier(self.estimator):
            check_classification_targets(y)
        case_weights = validate_sample_weight(sample_weight, len(y))
        weight_parameter = _find_weight_parameter(self.estimator)
        if not weight_parameter:
            self._check_needs_no_weights(case_weights)
        subdata = self._select_rows(X, y, case_weights, weight_parameter is not None)
        if is_classifier(self.estimator):
            subdata = add_rare_classes(subdata, y)
        indices, weights = subdata.indices, get_row_weights(subdata)
        fit_options = {}
        if weight_parameter and (case_weights is not None or (weights != 1).any()):
            fit_options[weight_parameter] = weights * (
                1 if case_weights is None else case_weights[indices]
            )
        self.subdata_ = subdata
        # A pipeline accepts step__sample_weight only while metadata routing is disabled.
        uses_step_prefix = bool(fit_options) and isinstance(self.estimator, Pipeline)
        with config_context(enable_metadata_routing=False if uses_step_prefix else None):
            self.estimator_ = clone(self.estimator).fit(
                take_rows(X, indices, len(y)), y[indices], **fit_options
            )
        return self

    def _check_needs_no_weights(self, case_weights: TargetArray | None) -> None:
        name = type(self.estimator).__name__
        if case_weights is not None:
            raise ArgumentError(f"sample_weight was given, but {name} does not take it")
        if self.method is not None and resolve_method(self.method).is_weighted:
            raise ArgumentError(
                f"method {self.method!r} gives weights, which {name} does not take; "
                "use a method without weights"
            )

    @property
    def classes_(self) -> Any:
        """The fitted classifier's classes."""
        return self.estimator_.classes_

    predict = _make_delegate("predict")
    predict_proba = _make_delegate("predict_proba")
    predict_log_proba = _make_delegate("predict_log_proba")
    decision_function = _make_delegate("decision_function")

    def score(self, X: TableInput, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Any:
        """Call the fitted estimator's `score`."""
        X = validate_features(self, X, is_fitting=False)
        # GridSearchCV.score rejects sample_weight, even if it is None.
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return self.estimator_.score(X, y, **weights)
