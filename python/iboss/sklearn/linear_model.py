"""The base class of the estimators that have coefficients."""

from typing import Self, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from iboss.base.types import FloatArray, MissingPolicyName, Seed, TableInput
from iboss.families import Family
from iboss.results import Subdata
from iboss.schema.encoders import IndicatorEncoder
from iboss.schema.model_schema import ModelSchema
from iboss.sklearn.validation import (
    RandomStateInput,
    TargetArray,
    convert_random_state,
    validate_features,
    validate_row_values,
    validate_sample_weight,
)
from iboss.sources.prediction import predict_mean
from iboss.sources.predictor import check_exposure_link


class SelectionOptions(TypedDict):
    """The arguments that `select`, `fit` and `fit_lasso` share, except k and method."""

    weights: TargetArray | None
    offset: TargetArray | None
    min_frequency: float | None
    intercept: bool
    missing: MissingPolicyName
    seed: Seed
    threads: int | None


class SubdataLinearModel(BaseEstimator):
    """Translates estimator parameters to `iboss` arguments, and results to fitted attributes."""

    k: int | None
    fit_intercept: bool
    random_state: RandomStateInput
    threads: int | None
    min_frequency: float | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _make_options(
        self, row_count: int, sample_weight: ArrayLike | None, offset: ArrayLike | None
    ) -> SelectionOptions:
        return {
            "weights": validate_sample_weight(sample_weight, row_count),
            "offset": validate_row_values("offset", offset, row_count),
            "min_frequency": self.min_frequency,
            "intercept": self.fit_intercept,
            "missing": "raise",
            "seed": convert_random_state(self.random_state),
            "threads": self.threads,
        }

    def _set_fitted_attributes(
        self, subdata: Subdata | None, schema: ModelSchema, intercept: float, slopes: FloatArray
    ) -> Self:
        self.subdata_, self._schema = subdata, schema
        self.intercept_ = np.array([intercept]) if is_classifier(self) else intercept
        # scikit-learn expects zero, not NaN, as the coefficient of a dropped column.
        self._params = np.nan_to_num(np.append(intercept, slopes))
        return self

    def _group_slopes(self) -> list[FloatArray]:
        """Return the slopes of each input column: none if it is unused, several for a factor."""
        check_is_fitted(self)
        encoder = self._schema.covariates
        assert isinstance(encoder, IndicatorEncoder)
        counts = {
            name: len(encoder.levels[name]) - encoder._count_baseline_levels(name)
            if name in encoder.levels
            else 1
            for name in encoder.columns
        }
        slopes = dict(
            zip(counts, np.split(self._params[1:], np.cumsum([*counts.values()])), strict=False)
        )
        return [slopes.get(name, np.empty(0)) for name in self._schema.column_names]

    @property
    def coef_(self) -> FloatArray:
        """One coefficient for each column of X, which is 0 for an unused column."""
        groups = self._group_slopes()
        if any(len(slopes) > 1 for slopes in groups):
            raise AttributeError(
                "coef_ has one value for each column of X, so it does not exist with a factor of "
                "several indicators; use result_.coef with result_.names, or feature_importances_"
            )
        coef = np.array([slopes.sum() for slopes in groups])
        return coef[None] if is_classifier(self) else coef

    @property
    def feature_importances_(self) -> FloatArray:
        """The largest absolute coefficient of each column of X, over the levels of a factor."""
        return np.array([np.abs(slopes).max(initial=0) for slopes in self._group_slopes()])

    def _predict_mean(
        self,
        X: TableInput,
        family: Family,
        offset: ArrayLike | None,
        exposure: ArrayLike | None = None,
    ) -> FloatArray:
        """Return the inverse link of `family` applied to the linear predictor, shape (n,)."""
        check_exposure_link(family, exposure)
        X = validate_features(self, X, is_fitting=False)
        row_count = np.shape(cast(ArrayLike, X))[0]
        return predict_mean(
            self._schema,
            X,
            family,
            self._params,
            self.threads,
            "raise",
            validate_row_values("offset", offset, row_count),
            validate_row_values("exposure", exposure, row_count),
        )
