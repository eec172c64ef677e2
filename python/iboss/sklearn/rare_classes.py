"""Additional rows for the classes that a selection misses."""

import numpy as np

from iboss.base.row_sets import subtract_indices
from iboss.base.types import FloatArray
from iboss.results import Subdata
from iboss.sklearn.validation import TargetArray

# Enough for an estimator that makes five stratified folds of its own.
_MIN_CLASS_SIZE = 5


def get_row_weights(subdata: Subdata) -> FloatArray:
    """Return weights that sum to about n, which keeps a penalty as strong as on all rows."""
    if subdata.weights is not None:
        return subdata.weights
    return np.full(len(subdata), subdata.n_rows / len(subdata))


def add_rare_classes(subdata: Subdata, y: TargetArray) -> Subdata:
    """Add random rows of each class that has too few, and weight that class by its true size."""
    indices, weights = subdata.indices, get_row_weights(subdata)
    classes, class_counts = np.unique(y, return_counts=True)
    selected_counts = np.bincount(np.searchsorted(classes, y[indices]), minlength=len(classes))
    required_counts = np.minimum(class_counts, _MIN_CLASS_SIZE)
    rng = np.random.default_rng(subdata.seed)
    for code in np.flatnonzero(selected_counts < required_counts):
        candidates = subtract_indices(np.flatnonzero(y == classes[code]), indices)
        added = rng.choice(candidates, required_counts[code] - selected_counts[code], replace=False)
        indices, weights = np.append(indices, added), np.append(weights, np.ones(len(added)))
        weights[y[indices] == classes[code]] = class_counts[code] / required_counts[code]
    if len(indices) == len(subdata):
        return subdata
    order = np.argsort(indices)
    indices, weights = indices[order], weights[order]
    return Subdata(indices, weights, subdata.method, subdata.seed, len(y), 0, new_indices=indices)
