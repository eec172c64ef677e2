"""Matplotlib plots. Each function takes ``ax=`` and returns the axes that it drew on."""

from iboss.base.optional import check_extra_installed

check_extra_installed("matplotlib", "plot", "iboss.plot")

from iboss.plot.data import residuals, rows  # noqa: E402
from iboss.plot.distributions import marginals  # noqa: E402
from iboss.plot.results import coefficients, error_by_k, lasso_path  # noqa: E402
from iboss.plot.style import new_figure  # noqa: E402

__all__ = [
    "coefficients",
    "error_by_k",
    "lasso_path",
    "marginals",
    "new_figure",
    "residuals",
    "rows",
]
