"""scikit-learn's input validation and `random_state`, without a copy of X or a pass over it."""

import numbers
from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.model_selection import BaseCrossValidator, check_cv
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from iboss.base.errors import ArgumentError
from iboss.base.types import IndexArray, Seed, TableInput

type RandomStateInput = Seed | np.random.RandomState
type Splits = BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]]
type TargetArray = NDArray[Any]  # scikit-learn accepts labels of any dtype


def convert_random_state(random_state: RandomStateInput) -> Seed:
    """Return a `seed` argument. None draws it from NumPy's global state, as scikit-learn does."""
    if isinstance(random_state, (int, numbers.Integral, np.random.Generator)):
        return random_state
    return int(check_random_state(random_state).randint(2**31 - 1))


def convert_splits(cv: int | Splits, X: TableInput, y: TargetArray) -> int | IndexArray:
    """Return a number of folds unchanged, and splits as the fold of each row."""
    if isinstance(cv, (int, numbers.Real)):
        return cast(int, cv)  # `fit_lasso` rejects other numbers
    folds, test_count = np.full(len(y), -1), 0
    for fold, (train, test) in enumerate(check_cv(cv).split(X, y)):
        folds[test], test_count = fold, test_count + len(test)
        if len(train) + len(test) != len(y):
            raise ArgumentError(
                f"each split of cv must use all {len(y):,} rows, unlike split {fold}"
            )
    if test_count != len(y) or folds.min() < 0:
        raise ArgumentError("the test sets of cv must have each row exactly once")
    return folds


def _is_frame(X: TableInput) -> bool:
    return hasattr(X, "columns") and hasattr(X, "shape")


def validate_features(estimator: BaseEstimator, X: TableInput, *, is_fitting: bool) -> TableInput:
    """Record or check the feature names and count, and return X.

    A data frame is not converted. Non-finite values are rejected later, by the first pass.
    """
    if not is_fitting:
        check_is_fitted(estimator)
    features: TableInput = validate_data(
        estimator,
        X,
        reset=is_fitting,
        accept_sparse=("csr", "csc", "coo"),
        skip_check_array=_is_frame(X),
        ensure_all_finite=False,
    )
    return features


def validate_row_values(name: str, values: ArrayLike | None, row_count: int) -> TargetArray | None:
    """Return per-row values as an array, so that they pair with X by position. A number repeats."""
    if values is None:
        return None
    array = np.asarray(values)
    array = np.broadcast_to(array, row_count) if array.ndim == 0 else array
    if len(array) != row_count or (array.ndim != 1 and name != "groups"):
        raise ArgumentError(f"{name} must have shape ({row_count},), got {array.shape}")
    return array


def validate_sample_weight(sample_weight: ArrayLike | None, row_count: int) -> TargetArray | None:
    weights = validate_row_values("sample_weight", sample_weight, row_count)
    if weights is not None and not weights.any():
        raise ArgumentError("sample_weight must have at least one non-zero weight, got all zeros")
    return weights


def validate_target(estimator: BaseEstimator, y: ArrayLike | None) -> TargetArray:
    """Return y with shape (n,)."""
    if y is None:
        raise ValueError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is None"
        )
    return np.asarray(column_or_1d(y, warn=True))
