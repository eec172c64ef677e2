"""The result of a fit."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from iboss.base.context import ExecutionContext
from iboss.base.distributions import compute_critical_value, compute_two_sided_pvalue
from iboss.base.errors import ArgumentError, DataError
from iboss.base.optional import check_extra_installed
from iboss.base.types import ColumnInput, FloatArray, IndexArray, JsonValue, TableInput
from iboss.base.validation import check_choice, check_integer, check_range
from iboss.families import Family
from iboss.families.multinomial import check_class_arguments
from iboss.results.check import Check
from iboss.results.formatting import format_paragraphs, to_json_numbers
from iboss.results.intervals import build_interval
from iboss.results.savable import Savable
from iboss.results.subdata import Subdata
from iboss.results.summary import format_coefficients, format_role_notes
from iboss.results.wald import Hypothesis, WaldTest, run_wald_test
from iboss.schema.model_schema import ModelSchema
from iboss.sources.prediction import UnknownPolicyName, open_new_data, predict_all_rows
from iboss.sources.predictor import Predictor, check_exposure_link
from iboss.tables import Label

_STATISTICS = ("dispersion", "deviance", "log_likelihood", "aic", "bic", "r_squared")


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Savable):
    """A fitted regression.

    Attributes
    ----------
    params : ndarray
        The intercept, if there is one, and then the slopes. A column that depends on earlier ones
        has NaN, here and in `cov`.
    cov : ndarray
        The covariance of `params`.
    names : tuple of str
        The name of each of `params`.
    family : str
        The name of the family, such as ``"gaussian"``.
    sigma : float or None
        The residual standard deviation of a linear model.
    df : float
        The residual degrees of freedom; infinite if the dispersion is fixed.
    param_df : ndarray
        The degrees of freedom of the test and the interval of each of `params`. With robust errors
        they are few for a coefficient that depends on few rows.
    cov_type : str
        The type of `cov`, such as ``"robust"`` or ``"cluster"``.
    dispersion : float
        The scale of the variance function: ``sigma**2`` in a linear model, and 1 if it is fixed.
    deviance, null_deviance : float
        Of the fit, and of the model without covariates.
    log_likelihood : float
    observation_count : float
        The number of observations behind those statistics, counting `freq_weights`.
    are_statistics_estimated : bool
        Whether the deviances, `log_likelihood`, `aic`, `bic` and `r_squared` come from selected
        rows. A weighted sample estimates those of the full data; other rows give only their own.
    n_used : int
        The number of rows that were fitted.
    n_dropped : int
        The number of rows left out for a missing value.
    subdata : Subdata or None
        The chosen rows, or None for a fit of all rows.
    passes : int
        How many times the whole of the data was read.
    notes : tuple of str
        What `summary` says about how the fit was made.
    check : Check or None
        The comparison with the full data, if y was known on all rows and only some were fitted.
    converged : bool
        False only if refinement stopped short of the full-data fit.
    event : object
        For a binomial fit, the value of y whose probability is modelled.
    unused : tuple of str
        Columns that were left out because they look like ids or dates.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("normal", n=100_000, p=3, seed=0)
    >>> iboss.fit(X, y, k=1000, method="iboss").coef.round(1)
    array([1., 1., 1.])
    """

    _format_name = "iboss.Fit"

    params: FloatArray
    cov: FloatArray
    names: tuple[str, ...]
    family: str
    sigma: float | None
    df: float
    n_used: int
    n_dropped: int
    subdata: Subdata | None
    passes: int
    notes: tuple[str, ...]
    check: Check | None
    converged: bool
    event: object
    unused: tuple[str, ...]
    cov_type: str
    param_df: FloatArray
    dispersion: float
    deviance: float
    null_deviance: float
    log_likelihood: float
    observation_count: float
    are_statistics_estimated: bool
    _center: FloatArray
    _center_cov: FloatArray
    _family: Family
    _schema: ModelSchema
    # For planning: label counts in column 0, then the variance of each of `params` at that count.
    _variance_curve: FloatArray | None = None

    @property
    def coef(self) -> FloatArray:
        """The slopes. A multinomial fit has a row for each class after the first."""
        if self.classes:
            return self.params[self._slope_terms].reshape(len(self.classes) - 1, -1)
        if self._schema.is_intercept_only:
            return self.params[:0]
        return self.params[-len(self._schema.covariates.term_names) :]

    @property
    def _slope_terms(self) -> IndexArray:
        """The indices of the slopes in `params`."""
        terms = np.arange(len(self.params)).reshape(max(len(self._schema.classes) - 1, 1), -1)
        return terms[:, int(self._schema.intercept or self._schema.is_intercept_only) :].ravel()

    @property
    def classes(self) -> tuple[Label, ...] | None:
        """The labels of a multinomial fit, in the order of the columns of `predict`, or None.

        The first is the baseline, whose coefficients are zero and are not in `params`.
        """
        return self._schema.classes or None

    @property
    def intercept(self) -> float | FloatArray:
        """The intercept, or 0 without one. A multinomial fit has one for each row of `coef`."""
        if self.classes:
            blocks = self.params.reshape(len(self.classes) - 1, -1)
            return blocks[:, 0] if blocks.size > self.coef.size else np.zeros(len(blocks))
        return float(self.params[0]) if len(self.params) > len(self.coef) else 0.0

    @property
    def stderr(self) -> FloatArray:
        """The standard errors of `params`."""
        return np.sqrt(np.diag(self.cov))

    @property
    def tvalues(self) -> FloatArray:
        """`params` divided by their standard errors."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.params / self.stderr

    @property
    def pvalues(self) -> FloatArray:
        """Two-sided p-values for the hypotheses that each of `params` is zero."""
        return compute_two_sided_pvalue(self.tvalues, self.param_df)

    @property
    def alpha(self) -> float | None:
        """The overdispersion of a negative binomial fit, estimated or given; otherwise None."""
        return self._family.overdispersion

    @property
    def aic(self) -> float:
        """Akaike's criterion. It counts the coefficients and an estimated `alpha`."""
        return 2 * (self._rank + self._family.has_free_parameter) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, from the log-likelihood."""
        count = self._rank + self._family.has_free_parameter
        return math.log(self.observation_count) * count - 2 * self.log_likelihood

    @property
    def r_squared(self) -> float:
        """The fraction of the null deviance that the model explains: R-squared, if it is linear."""
        return 1 - self.deviance / self.null_deviance if self.null_deviance > 0 else math.nan

    @property
    def _rank(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.params)))

    def conf_int(self, alpha: float = 0.05) -> FloatArray:
        """Return confidence intervals for `params`.

        Parameters
        ----------
        alpha : float
            One minus the confidence level.

        Returns
        -------
        ndarray
            One row of lower and upper limit for each of `params`.

        Examples
        --------
        >>> import iboss
        >>> iboss.fit([0, 1, 2, 3], [0.1, 0.9, 2.1, 2.9], cov_type="nonrobust").conf_int().round(2)
        array([[-0.4 ,  0.52],
               [ 0.72,  1.2 ]])
        """
        alpha = check_range("alpha", alpha, 0, 1, inclusive=False)
        margin = compute_critical_value(alpha, self.param_df) * self.stderr
        return np.column_stack([self.params - margin, self.params + margin])

    def wald_test(self, hypothesis: Hypothesis, value: ArrayLike = 0.0) -> WaldTest:
        """Test linear restrictions on the coefficients jointly, with the fit's covariance.

        Parameters
        ----------
        hypothesis : str, list of str, or array
            Equations such as ``"age = 0, tenure = 2 * hours"``. A name alone is tested against 0,
            and a factor's name stands for all its levels. An array has a row for each restriction
            and a column for each of `params`.
        value : float or array
            For an array, what its product with `params` equals under the hypothesis.

        Returns
        -------
        WaldTest

        Examples
        --------
        >>> import iboss
        >>> X, y = iboss.datasets.linear("normal", n=1000, p=3, seed=0)
        >>> iboss.fit(X, y).wald_test("x0 = 0, x1 = 0").pvalue < 0.001
        True
        """
        return run_wald_test(hypothesis, value, self.names, self.params, self.cov, self.param_df)

    def predict(
        self,
        data: TableInput,
        *,
        offset: ColumnInput | None = None,
        exposure: ColumnInput | None = None,
        interval: Literal["confidence", "prediction"] | None = None,
        alpha: float = 0.05,
        unknown: UnknownPolicyName = "raise",
        threads: int | None = None,
    ) -> FloatArray:
        """Return the fitted mean response for each row.

        Parameters
        ----------
        data : array, data frame, file or Dask collection
            Laid out like the fitted data, or with the covariates alone. If both have named
            columns, they are matched by name.
        offset, exposure : number, column name or array, optional
            By default, those of the fit are read from the columns of the same names.
        interval : {"confidence", "prediction"}, optional
            Add limits for the mean or, in a linear model, for a new observation of weight 1 whose
            error is normal with standard deviation `sigma`.
        alpha : float
            One minus the level of the interval.
        unknown : {"raise", "nan"}
            Whether a level that the fit has not seen is an error, or gives NaN for its row.
        threads : int, optional
            The default follows ``OMP_NUM_THREADS``, threadpoolctl and the container's CPU quota.

        Returns
        -------
        ndarray
            Of shape (n,), or with `interval` (n, 3): the mean, the lower and the upper limit. A
            row with a missing covariate has NaN. A multinomial fit gives (n, K) probabilities.

        Examples
        --------
        >>> import iboss
        >>> iboss.fit_full([0, 1, 2], [1, 3, 5]).predict([10])
        array([21.])
        """
        check_exposure_link(self._family, exposure)
        predictor, context = self._make_predictor(interval, alpha), ExecutionContext(threads)
        new_data = open_new_data(self._schema, data, context, "drop", offset, exposure, unknown)
        return predict_all_rows(new_data, predictor)

    def _make_predictor(self, interval: str | None = None, alpha: float = 0.05) -> Predictor:
        predictor = Predictor(
            self._family, self._get_full_params(), class_count=len(self._schema.classes)
        )
        check_class_arguments(self._family, interval=interval)
        if interval is None:
            return predictor
        check_choice("interval", interval, ("confidence", "prediction"))
        alpha = check_range("alpha", alpha, 0, 1, inclusive=False)
        if interval == "prediction" and self.sigma is None:
            raise ArgumentError(
                f'interval="prediction" needs a linear model, got family {self.family!r}; '
                'interval="confidence" gives limits for the mean'
            )
        if not np.isfinite(self._center_cov).all():
            raise DataError("the fit has no residual degrees of freedom, and so no intervals")
        limits = build_interval(
            self._center,
            self._get_centered_cov(),
            self.param_df[-len(self._center) :],
            self.df,
            self.dispersion * (interval == "prediction"),
            alpha,
        )
        return predictor._replace(interval=limits)

    def _get_centered_cov(self) -> FloatArray:
        """Return the covariance of the coefficients of (1, x - center), with zero for NaN."""
        cov = np.zeros((len(self._center_cov),) * 2)
        cov[-len(self.cov) :, -len(self.cov) :] = np.nan_to_num(self.cov)
        cov[0] = cov[:, 0] = self._center_cov
        return cov

    def _get_full_params(self) -> FloatArray:
        """Return the coefficients of (1, x), with zero for any that the model lacks."""
        blocks = self.params.reshape(max(len(self._schema.classes) - 1, 1), -1)
        blocks = blocks if self._schema.intercept else np.pad(blocks, ((0, 0), (1, 0)))
        params: FloatArray = np.nan_to_num(blocks).ravel()
        return params

    def _format_title(self) -> str:
        title = f"{self._family.title} regression on "
        if self.subdata is None or self.n_used == self.subdata.n_rows - self.n_dropped:
            weights = None if self.subdata is None else self.subdata.weights
            if weights is not None and len(weights) == self.n_used and np.any(weights != 1):
                return f"{title}a weighted sample of {self.n_used:,} rows"
            return f"{title}all {self.n_used:,} rows"
        rows = f"{self.n_used:,} of {self.subdata.n_rows:,} rows"
        return f"{title}{rows} ({self.subdata.method})"

    def _make_table(self, alpha: float) -> FloatArray:
        columns = [self.params, self.stderr, self.tvalues, self.pvalues, self.conf_int(alpha)]
        return np.column_stack(columns)

    def to_frame(self, alpha: float = 0.05) -> pd.DataFrame:
        """Return a pandas frame with a row for each coefficient, indexed by its name.

        Parameters
        ----------
        alpha : float
            One minus the confidence level of the columns ``lower`` and ``upper``.

        Examples
        --------
        >>> import iboss
        >>> list(iboss.fit_full([0, 1, 2, 3], [0.1, 0.9, 2.1, 2.9]).to_frame().columns)
        ['estimate', 'stderr', 'statistic', 'pvalue', 'lower', 'upper']
        """
        check_extra_installed("pandas", "all", "to_frame")
        columns = ["estimate", "stderr", "statistic", "pvalue", "lower", "upper"]
        return pd.DataFrame(self._make_table(alpha), pd.Index(self.names, name="term"), columns)

    def summary(self, alpha: float = 0.05, max_rows: int | None = 60) -> str:
        """Return the coefficients as a table, with what a reader should know about them.

        Parameters
        ----------
        alpha : float
            One minus the confidence level of the intervals.
        max_rows : int or None
            A longer table is shortened, starting with its largest factors. None shows every row.

        Examples
        --------
        >>> import iboss
        >>> fit = iboss.fit([0, 1, 2, 3], [0.1, 0.9, 2.1, 2.9], cov_type="nonrobust")
        >>> print(fit.summary())
        Linear regression on all 4 rows
        <BLANKLINE>
                   estimate  std. error      t  p-value      2.5%    97.5%
        intercept      0.06     0.10583   0.57    0.628  -0.39535  0.51535
        x0             0.96    0.056569  16.97  0.00345   0.71661   1.2034
        <BLANKLINE>
        Standard errors: nonrobust.
        Residual standard deviation: 0.12649 on 2 degrees of freedom.
        R-squared 0.9931, log-likelihood 3.98087, AIC -3.96175, BIC -5.18916.
        """
        max_rows = None if max_rows is None else check_integer("max_rows", max_rows)
        statistic = "t" if np.isfinite(self.param_df).any() else "z"
        table = format_coefficients(self.names, self._make_table(alpha), statistic, alpha, max_rows)
        notes = [] if self.event is None else [f"The event is y = {self.event!r}."]
        if self.classes:
            notes.append(f"Coefficients are log odds against the class {self.classes[0]!r}.")
        notes += [*format_role_notes(self._schema), f"Standard errors: {self.cov_type}."]
        if self.sigma is not None:
            notes.append(
                f"Residual standard deviation: {self.sigma:.5g} "
                f"on {self.df:,.0f} degrees of freedom."
            )
        elif self._family.has_dispersion:
            notes.append(f"Pearson dispersion: {self.dispersion:.5g}.")
        notes += [self._format_statistics(), *self.notes]
        if self.n_dropped:
            notes.append(f"{self.n_dropped:,} rows with a missing value were left out.")
        if max_rows is not None and len(self.names) > max_rows:
            notes.append(f"to_frame() or to_dict() has all {len(self.names):,} coefficients.")
        if self.check is not None:
            notes.append(self.check.verdict())
        return "\n\n".join([self._format_title(), table, format_paragraphs(notes)])

    def _format_statistics(self) -> str:
        explained = "R-squared" if self.sigma is not None else "Deviance explained"
        text = (
            f"{explained} {self.r_squared:.4f}, log-likelihood {self.log_likelihood:.6g}, "
            f"AIC {self.aic:.6g}, BIC {self.bic:.6g}"
        )
        if not self.are_statistics_estimated:
            return f"{text}."
        if self.subdata is not None and self.subdata.weights is not None:
            return f"{text} (all estimated from the sample)."
        return f"{text} (all estimated on the chosen rows, and not those of the full data)."

    def to_dict(self) -> dict[str, JsonValue]:
        """Return the results as plain values that JSON can hold, with None in place of NaN.

        Examples
        --------
        >>> import iboss
        >>> iboss.fit_full([0, 1, 2], [1, 3, 5]).to_dict()["params"]
        [1.0, 2.0]
        """
        return {
            "family": self.family,
            "method": "full" if self.subdata is None else self.subdata.method,
            "seed": None if self.subdata is None else self.subdata.seed,
            "names": list(self.names),
            "params": to_json_numbers(self.params),
            "stderr": to_json_numbers(self.stderr),
            "pvalues": to_json_numbers(self.pvalues),
            "conf_int": to_json_numbers(self.conf_int()),
            "sigma": None if self.sigma is None else to_json_numbers(self.sigma),
            "df": to_json_numbers(self.df),
            **({} if self.alpha is None else {"alpha": self.alpha}),
            "cov_type": self.cov_type,
            "param_df": to_json_numbers(self.param_df),
            **{name: to_json_numbers(getattr(self, name)) for name in _STATISTICS},
            "are_statistics_estimated": self.are_statistics_estimated,
            "n_used": self.n_used,
            "n_dropped": self.n_dropped,
            "passes": self.passes,
            "converged": self.converged,
            "event": self.event if isinstance(self.event, int | float | None) else str(self.event),
            **({"classes": list(self.classes)} if self.classes else {}),
            "check": None if self.check is None else self.check.to_dict(),
            "unused": list(self.unused),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        params = np.array2string(self.params, precision=4, threshold=8, separator=", ")
        return f"Fit({self._format_title()}, params={params})"
