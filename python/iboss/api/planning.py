"""`estimate_label_count`."""

import math
import numbers
import reprlib

import numpy as np

from iboss.base.errors import ArgumentError, ArgumentTypeError, format_list
from iboss.base.validation import check_range
from iboss.results import Fit


def estimate_label_count(fit: Fit, coefficient: str | int, *, stderr: float) -> int:
    """Estimate the number of labels that give a coefficient the standard error `stderr`.

    It assumes that later rounds sample as the earlier ones did, with the same predictions. It is
    only as precise as the variance from the labels so far.

    Parameters
    ----------
    fit : Fit
        A fit on the rows of `sample`.
    coefficient : str or int
        One of ``fit.names``, or an index into them.
    stderr : float
        The standard error to reach.

    Returns
    -------
    int
        The number of labels in all, those of `fit` included: the k of the next round, if every row
        gets a label. It is at least an eighth of the fit's.

    Raises
    ------
    ArgumentError
        If even a label on every row of the pool would leave a larger standard error.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("normal", n=1_000_000, p=3, seed=0)
    >>> rows = iboss.sample(X, 500, seed=1)
    >>> fit = iboss.fit(X, y[rows], subdata=rows)
    >>> round(iboss.estimate_label_count(fit, "x0", stderr=fit.stderr[1] / 2), -2)
    2000
    """
    if not isinstance(fit, Fit):
        raise ArgumentTypeError(f"fit must be a Fit, got {reprlib.repr(fit)}")
    if fit._variance_curve is None:
        rows = "all rows" if fit.subdata is None else f"rows of method {fit.subdata.method!r}"
        raise ArgumentError(f"fit must be a fit on the rows of iboss.sample, got one on {rows}")
    term = _resolve_term(fit, coefficient)
    stderr = check_range("stderr", stderr, 0, math.inf, inclusive=False)
    counts, variances = fit._variance_curve[:, 0], fit._variance_curve[:, 1 + term]
    if stderr < (minimum := math.sqrt(variances[-1])):
        raise ArgumentError(
            f"stderr must be at least {minimum:.3g}, the estimate for {fit.names[term]!r} with a "
            f"label on every row, got {stderr:g}"
        )
    # The variance is nearly linear in the reciprocal of the count.
    count = 1 / np.interp(stderr * stderr, variances[::-1], 1 / counts[::-1])
    return math.ceil(count - 1e-6)


def _resolve_term(fit: Fit, coefficient: str | int) -> int:
    if isinstance(coefficient, str) and coefficient in fit.names:
        term = fit.names.index(coefficient)
    elif isinstance(coefficient, numbers.Integral) and 0 <= int(coefficient) < len(fit.names):
        term = int(coefficient)
    else:
        raise ArgumentError(
            f"coefficient must be one of {format_list(map(repr, fit.names))} or an index from 0 to "
            f"{len(fit.names) - 1}, got {reprlib.repr(coefficient)}"
        )
    if math.isnan(fit.params[term]):
        raise ArgumentError(f"coefficient {fit.names[term]!r} is not estimable from the fit's rows")
    return term
