"""`SubdataRegressor` and `SubdataLasso`."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from iboss.api.fit import fit
from iboss.api.lasso import fit_lasso
from iboss.base.types import FloatArray, TableInput
from iboss.families import GAUSSIAN, FamilyInput, resolve_family
from iboss.families.multinomial import check_class_arguments
from iboss.families.registry import find_family
from iboss.methods.method import Method
from iboss.sklearn.linear_model import SubdataLinearModel
from iboss.sklearn.validation import (
    RandomStateInput,
    Splits,
    convert_splits,
    validate_features,
    validate_row_values,
    validate_target,
)


class SubdataRegressor(RegressorMixin, SubdataLinearModel):
    """Linear or log-linear regression on all rows or on k selected ones.

    Parameters
    ----------
    k : int, optional
        The number of rows to select. With no `k`, `method` or `refine`, all rows are fitted.
    method : str or Method, optional
        A name from `iboss.methods.METHODS`, or an instance. With `k`, the default is ``"hybrid"``.
    family : str or Family
        ``"gaussian"``, ``"poisson"``, ``"gamma"``, ``"negative_binomial"`` or an object of
        `iboss.families`.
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
    coef_ : ndarray of shape (p,)
    intercept_ : float
    subdata_ : iboss.Subdata or None
        The selected rows, if any.
    result_ : iboss.Fit
        The underlying fit, with its intervals, check and summary.

    Examples
    --------
    >>> import iboss
    >>> from iboss.sklearn import SubdataRegressor
    >>> X, y = iboss.datasets.linear("t2", n=50_000, p=3, seed=0)
    >>> SubdataRegressor(method="iboss").fit(X, y).coef_.round(1)
    array([1., 1., 1.])
    """

    def __init__(
        self,
        k: int | None = None,
        method: str | Method | None = None,
        *,
        family: FamilyInput = "gaussian",
        refine: bool = False,
        check: bool = True,
        cov_type: str = "robust",
        fit_intercept: bool = True,
        random_state: RandomStateInput = None,
        threads: int | None = None,
        min_frequency: float | None = None,
    ) -> None:
        self.k, self.method, self.family, self.refine, self.check = k, method, family, refine, check
        self.cov_type = cov_type
        self.fit_intercept, self.random_state, self.threads = fit_intercept, random_state, threads
        self.min_frequency = min_frequency

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        family = find_family(self.family)
        tags.target_tags.positive_only = family is not None and family.has_bounded_support
        return tags

    def fit(
        self,
        X: TableInput,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        offset: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array or data frame
        y : array of shape (n,)
        sample_weight, offset, exposure : array of shape (n,), optional
            Case weights; a term added to the linear predictor; values whose logarithm is added.
        groups : array of shape (n,) or (n, 2), optional
            Clusters for the standard errors of ``result_``.
        """
        check_class_arguments(resolve_family(self.family), SubdataRegressor=True)
        y, X = validate_target(self, y), validate_features(self, X, is_fitting=True)
        self.result_ = result = fit(
            X,
            y,
            self.k,
            method=self.method,
            family=self.family,
            refine=self.refine,
            check=self.check,
            cov_type=self.cov_type,
            groups=validate_row_values("groups", groups, len(y)),
            exposure=validate_row_values("exposure", exposure, len(y)),
            **self._make_options(len(y), sample_weight, offset),
        )
        return self._set_fitted_attributes(
            result.subdata, result._schema, float(result.intercept), result.coef
        )

    def predict(
        self, X: TableInput, *, offset: ArrayLike | None = None, exposure: ArrayLike | None = None
    ) -> FloatArray:
        """Return the fitted mean of each row. A fit with an offset or exposure needs it here."""
        check_is_fitted(self)
        return self._predict_mean(X, self.result_._family, offset, exposure)

    def score(
        self,
        X: TableInput,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        offset: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
    ) -> float:
        """Return the R-squared of `predict`, which takes `offset` and `exposure`."""
        predictions = self.predict(X, offset=offset, exposure=exposure)
        return float(r2_score(y, predictions, sample_weight=sample_weight))


class SubdataLasso(RegressorMixin, SubdataLinearModel):
    """A lasso on k selected rows.

    Parameters
    ----------
    k : int, optional
        The number of rows to select. The default is max(1000, 20 (p + 1)).
    method : str or Method
        The selection method: a name from `iboss.methods.METHODS`, or an instance.
    screen : float or int, optional
        Select rows on only this fraction, or this number, of the columns: those most correlated
        with y. All columns are fitted.
    alpha : float, optional
        The penalty, on columns divided by their standard deviations over all rows. The default
        minimizes the cross-validated error.
    l1_ratio : float
        The share of the L1 norm in the penalty. Below 1, this is an elastic net.
    cv : int, splitter or iterable of splits
        The number of random folds, or splits whose test sets partition the rows.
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
    coef_ : ndarray of shape (p,)
    intercept_ : float
    alpha_ : float
        The penalty that was used.
    subdata_ : iboss.Subdata
        The selected rows.
    result_ : iboss.LassoFit

    Examples
    --------
    >>> import iboss
    >>> from iboss.sklearn import SubdataLasso
    >>> X = iboss.datasets.covariates("independent-t2", n=50_000, p=20, seed=0)
    >>> SubdataLasso(method="iboss").fit(X, X[:, 4]).coef_.nonzero()
    (array([4]),)
    """

    def __init__(
        self,
        k: int | None = None,
        method: str | Method = "hybrid",
        *,
        screen: float | None = None,
        alpha: float | None = None,
        l1_ratio: float = 1.0,
        cv: int | Splits = 10,
        fit_intercept: bool = True,
        random_state: RandomStateInput = None,
        threads: int | None = None,
        min_frequency: float | None = None,
    ) -> None:
        self.k, self.method, self.screen, self.alpha, self.cv = k, method, screen, alpha, cv
        self.l1_ratio = l1_ratio
        self.fit_intercept, self.random_state, self.threads = fit_intercept, random_state, threads
        self.min_frequency = min_frequency

    def fit(
        self,
        X: TableInput,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        offset: ArrayLike | None = None,
    ) -> Self:
        """Select k rows of X and fit the lasso on them, with any case weights and offset."""
        y, X = validate_target(self, y), validate_features(self, X, is_fitting=True)
        self.result_ = result = fit_lasso(
            X,
            y,
            self.k,
            method=self.method,
            screen=self.screen,
            alpha=self.alpha,
            l1_ratio=self.l1_ratio,
            cv=convert_splits(self.cv, X, y),
            **self._make_options(len(y), sample_weight, offset),
        )
        self.alpha_ = result.alpha
        return self._set_fitted_attributes(
            result.subdata, result._schema, result.intercept, result.coef
        )

    def predict(self, X: TableInput, *, offset: ArrayLike | None = None) -> FloatArray:
        """Return the fitted mean of each row."""
        return self._predict_mean(X, GAUSSIAN, offset)

    def score(
        self,
        X: TableInput,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        offset: ArrayLike | None = None,
    ) -> float:
        """Return the R-squared of `predict`, which takes `offset`."""
        return float(r2_score(y, self.predict(X, offset=offset), sample_weight=sample_weight))
