"""Cross-validation on folds that each have the data's distribution."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import _safe_indexing

from iboss.api.split import split
from iboss.base.errors import ArgumentError
from iboss.base.types import IndexArray, TableInput
from iboss.base.validation import check_bool, check_integer
from iboss.sklearn.validation import RandomStateInput, convert_random_state
from iboss.tables import open_table


class EnergyKFold(BaseCrossValidator):
    """K-fold cross-validation whose folds are balanced in X and y, by `iboss.split`.

    Every row is in one test fold, and the folds have the sizes of scikit-learn's ``KFold``.

    Parameters
    ----------
    n_splits : int
        The number of folds, at least 2.
    stratify : bool
        Whether y holds classes, each of which is divided evenly among the folds. Otherwise a given
        y counts as one more column.
    random_state : int, RandomState or Generator, optional
        An int gives the same folds in every call of `split`.
    threads : int, optional
        The number of threads. The default is all that the process may use.

    Examples
    --------
    >>> import iboss
    >>> from sklearn.linear_model import Ridge
    >>> from sklearn.model_selection import cross_val_score
    >>> X, y = iboss.datasets.linear("normal", n=1000, p=3, seed=0)
    >>> cross_val_score(Ridge(), X, y, cv=iboss.sklearn.EnergyKFold(4, random_state=0)).shape
    (4,)
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        stratify: bool = False,
        random_state: RandomStateInput = None,
        threads: int | None = None,
    ) -> None:
        self.n_splits = check_integer("n_splits", n_splits, minimum=2)
        self.stratify = check_bool("stratify", stratify)
        self.random_state, self.threads = random_state, threads

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        """Return the number of folds. The arguments are ignored."""
        return self.n_splits

    def _iter_test_indices(
        self, X: TableInput, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[IndexArray]:
        """Split each fold from the rows that remain."""
        if groups is not None:
            raise ArgumentError("EnergyKFold cannot keep groups together; use GroupKFold")
        if self.stratify and y is None:
            raise ArgumentError("stratify=True needs y, got None")
        remaining = np.arange(open_table(X).count_rows())
        if self.n_splits > len(remaining):
            raise ArgumentError(
                f"n_splits must be at most the {len(remaining):,} rows, got {self.n_splits:,}"
            )
        rng = np.random.default_rng(convert_random_state(self.random_state))
        for fold_count in range(self.n_splits, 1, -1):
            labels = None if y is None else np.asarray(y)[remaining]
            train, test = split(
                _safe_indexing(X, remaining),
                -(-len(remaining) // fold_count),
                y=None if self.stratify else labels,
                by=labels if self.stratify else None,
                seed=rng,
                threads=self.threads,
            )
            yield remaining[test]
            remaining = remaining[train]
        yield remaining
