"""The result of `fit_lasso`."""

from dataclasses import dataclass

import numpy as np

from iboss.base.context import ExecutionContext
from iboss.base.types import ColumnInput, FloatArray, TableInput
from iboss.families import GAUSSIAN, Family
from iboss.results.formatting import format_paragraphs, format_table
from iboss.results.savable import Savable
from iboss.results.subdata import Subdata
from iboss.schema.model_schema import ModelSchema
from iboss.sources.prediction import UnknownPolicyName, open_new_data, predict_all_rows
from iboss.sources.predictor import Predictor


@dataclass(frozen=True, eq=False, repr=False)
class LassoFit(Savable):
    """A lasso fitted on subdata.

    Attributes
    ----------
    coef : ndarray
        The slopes, in the columns' own units.
    intercept : float
    alpha : float
        The penalty, in scikit-learn's scaling, on columns divided by their standard deviations.
    l1_ratio : float
        The share of the L1 norm in the penalty.
    names : tuple of str
        The name of each slope.
    alphas : ndarray
        The penalties of the path, descending.
    coef_path : ndarray
        One row of slopes for each of `alphas`.
    cv_error, cv_stderr : ndarray or None
        For each of `alphas`, the cross-validated mean deviance and its standard error. They are
        None if alpha was given.
    subdata : Subdata
        The chosen rows.
    notes : tuple of str
        What `summary` says about how the fit was made.

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("independent-t2", n=50_000, p=5, seed=0)
    >>> iboss.fit_lasso(X, 2 * X[:, 1], method="iboss").coef.round(2)
    array([0., 2., 0., 0., 0.])
    """

    _format_name = "iboss.LassoFit"

    coef: FloatArray
    intercept: float
    alpha: float
    names: tuple[str, ...]
    alphas: FloatArray
    coef_path: FloatArray
    cv_error: FloatArray | None
    cv_stderr: FloatArray | None
    subdata: Subdata
    notes: tuple[str, ...]
    _schema: ModelSchema
    l1_ratio: float = 1.0
    _family: Family = GAUSSIAN

    @property
    def family(self) -> str:
        """The name of the family."""
        return self._family.name

    @property
    def event(self) -> object:
        """For a binary response, the value of y whose probability is modelled."""
        return self._schema.response and self._schema.response.event

    def predict(
        self,
        data: TableInput,
        *,
        offset: ColumnInput | None = None,
        exposure: ColumnInput | None = None,
        unknown: UnknownPolicyName = "raise",
        threads: int | None = None,
    ) -> FloatArray:
        """Return the fitted mean for each row, as `Fit.predict` does.

        `offset` is a number, a column's name or values. By default, the fit's is read from the
        column of the same name, and so is `exposure`. With ``unknown="nan"``, a row with an unseen
        level has NaN.

        Examples
        --------
        >>> import iboss
        >>> iboss.fit_lasso([0, 1, 2], [1, 3, 5], alpha=1e-6).predict([10]).round(3)
        array([21.])
        """
        context = ExecutionContext(threads)
        new_data = open_new_data(
            self._schema, data, context, offset=offset, exposure=exposure, unknown=unknown
        )
        return predict_all_rows(new_data, self._make_predictor())

    def _make_predictor(self) -> Predictor:
        return Predictor(self._family, np.append(self.intercept, self.coef))

    def _format_title(self) -> str:
        subdata = self.subdata
        kind = "Lasso" if self.l1_ratio == 1 else "Elastic net"
        if not self._family.is_quadratic:
            kind = f"{self._family.title} {kind.lower()}"
        return f"{kind} on {len(subdata):,} of {subdata.n_rows:,} rows ({subdata.method})"

    def summary(self) -> str:
        """Return the slopes that are not zero as a table, with how alpha was set.

        Examples
        --------
        >>> import iboss
        >>> print(iboss.fit_lasso([-1, 1], [1, 5], alpha=0.5).summary())
        Lasso on 2 of 2 rows (hybrid)
        <BLANKLINE>
                   estimate
        intercept         3
        x0              1.5
        <BLANKLINE>
        alpha = 0.5, as given. 1 of 1 slopes are not zero.
        """
        rows = [["", "estimate"], ["intercept", f"{self.intercept:.6g}"]]
        rows += [[self.names[j], f"{self.coef[j]:.6g}"] for j in np.flatnonzero(self.coef)]
        origin = "as given" if self.cv_error is None else "by cross-validation"
        penalty = f"alpha = {self.alpha:.4g}, {origin}. "
        penalty += f"{len(rows) - 2:,} of {len(self.coef):,} slopes are not zero."
        return "\n\n".join(
            [self._format_title(), format_table(rows), format_paragraphs([penalty, *self.notes])]
        )

    def __repr__(self) -> str:
        nonzero = np.count_nonzero(self.coef)
        return f"LassoFit({self._format_title()}, alpha={self.alpha:.4g}, nonzero={nonzero})"
