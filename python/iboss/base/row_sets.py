"""Sets of row indices as sorted arrays. NumPy's set functions hash, which is much slower."""

import numpy as np

from iboss.base.types import EMPTY_INDICES, BoolArray, IndexArray


def merge_indices(*index_arrays: IndexArray) -> IndexArray:
    """Return the sorted union."""
    ordered = np.sort(np.concatenate([EMPTY_INDICES, *index_arrays]))
    return ordered[np.append(True, ordered[1:] != ordered[:-1])] if ordered.size else ordered


def is_member(indices: IndexArray, members: IndexArray) -> BoolArray:
    """Return, for each of `indices`, whether it is in `members`. Neither need be sorted."""
    ordered = np.append(np.sort(members), -1)
    return ordered[np.searchsorted(ordered[:-1], indices)] == indices  # type: ignore[no-any-return]


def subtract_indices(indices: IndexArray, removed: IndexArray) -> IndexArray:
    """Return the sorted set difference."""
    return merge_indices(indices[~is_member(indices, removed)])
