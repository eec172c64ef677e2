"""The predictions of a fitted model for encoded rows."""

from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.base.types import FloatArray
from iboss.families import GAUSSIAN, Family
from iboss.sources.source import make_constant_model


def check_exposure_link(family: Family, exposure: object) -> None:
    """Raise if there is an exposure, whose logarithm an identity link would add to the mean."""
    if exposure is not None and family.has_identity_link:
        raise ArgumentError(
            f"exposure cannot be used with family {family.name!r}, whose link is the identity; "
            'use offset= to add a term to the mean, or family="poisson" for rates'
        )


class Interval(NamedTuple):
    """Limits with the half-width t sqrt(v), for v = |root z|^2 + variance and z = (1, x - center).

    `critical_values` has t at equally spaced values of |df_root z|^2 / v, from 0 to 1.
    """

    center: FloatArray  # (p,)
    root: FloatArray  # (p + 1, p + 1)
    variance: float
    critical_values: FloatArray
    df_root: FloatArray  # (m, p + 1), where m is 0 if all rows have the same degrees of freedom


def compute_covariance_root(cov: FloatArray) -> FloatArray:
    """Return a square R with R'R = `cov`, which may be singular and badly scaled."""
    stderr = np.sqrt(np.diag(cov))
    scales = np.where(stderr > 0, stderr, 1)
    variances, axes = np.linalg.eigh(cov / np.outer(scales, scales))
    root: FloatArray = np.sqrt(np.maximum(variances, 0))[:, None] * axes.T * stderr
    return root


def _apply_inverse_link(family: Family, predictors: FloatArray, thread_count: int) -> FloatArray:
    """Return the means for linear predictors of any shape. NaN stays NaN."""
    table = _core.TableView([(predictors.reshape(-1), None)])
    model = _core.Model(family.kernel_spec, np.zeros(1), np.array([0.0, 1.0]))
    return model.predict_mean(table, thread_count).reshape(predictors.shape)


class Predictor(NamedTuple):
    """`params` has shape (p + 1,), with the intercept first."""

    family: Family
    params: FloatArray
    interval: Interval | None = None
    class_count: int = 0  # if positive, `params` has that many blocks minus 1

    @property
    def row_shape(self) -> tuple[int, ...]:
        """The shape of one row's prediction: a mean, one with two limits, or probabilities."""
        if self.class_count:
            return (self.class_count,)
        return () if self.interval is None else (3,)

    def add_offset(self, offset: float) -> Predictor:
        return self._replace(params=np.append(self.params[0] + offset, self.params[1:]))

    def predict_rows(self, table: _core.TableView, thread_count: int) -> FloatArray:
        """Return shape (n, *row_shape), with NaN where a covariate is missing."""
        if self.class_count:
            origin = np.zeros(len(self.params) // (self.class_count - 1) - 1)
            model = _core.Model(self.family.kernel_spec, origin, self.params)
            return _core.predict_probabilities(model, table, thread_count)
        family = self.family if self.interval is None else GAUSSIAN
        model = _core.Model(family.kernel_spec, np.zeros(len(self.params) - 1), self.params)
        values = model.predict_mean(table, thread_count)[:, 0]
        if self.interval is None:
            return values
        center, root, variance, critical_values, df_root = self.interval

        def compute_squared_norms(matrix: FloatArray) -> FloatArray:
            score = _core.Score(make_constant_model(center), _core.RowFactor.one, matrix=matrix)
            return score.evaluate(table, thread_count)[:, 0]

        variances, shares = compute_squared_norms(root) + variance, np.zeros(1)
        if len(df_root):
            shares = compute_squared_norms(df_root) / np.maximum(variances, np.finfo(float).tiny)
        grid = np.linspace(0, 1, len(critical_values))
        margin = np.interp(shares, grid, critical_values) * np.sqrt(variances)
        limits = np.column_stack([values, values - margin, values + margin])
        return _apply_inverse_link(self.family, limits, thread_count)
