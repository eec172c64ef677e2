"""Rows that are provably near the best possible."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from iboss.base.validation import check_choice, check_range
from iboss.families import Family
from iboss.fitting.whitening import check_matrix_size
from iboss.methods.design_search import DesignSearch
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.pilot import check_pilot_size, fit_local_model
from iboss.methods.uniform import Uniform
from iboss.methods.whitening_sample import estimate_whitening


@dataclass(frozen=True)
class Optimal(Method):
    """An exact design of k distinct rows, with a proof of how near it is to the best.

    `Subdata.certificate` is a lower bound on efficiency against the best k rows that include any
    kept or pilot rows and meet the quotas of any strata.
    For a GLM it holds at the pilot estimate, or at ``coef=``.

    Parameters
    ----------
    criterion : {"D", "A", "I"}
        Maximise the determinant of the information, minimise the summed variance of the slopes of
        standardised columns, or minimise the mean variance of prediction over all rows.
    tolerance : float
        Stop once the certificate reaches ``1 - tolerance``. When k is close to the number of
        coefficients it may not, and then it reports what is proven.
    pilot : int, optional
        For a GLM, the size of the pilot sample. The default is k / 4.

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("normal", n=10_000, p=4, seed=0)
    >>> iboss.select(X, k=100, method=iboss.methods.Optimal("A")).certificate >= 0.995
    True
    """

    criterion: Literal["D", "A", "I"] = "D"
    tolerance: float = 0.005
    pilot: int | None = None

    uses_pilot = fetches_rows = is_certified = meets_quotas = True

    def __post_init__(self) -> None:
        check_choice("criterion", self.criterion, ("D", "A", "I"))
        check_range("tolerance", self.tolerance, 0, 1, inclusive=False)
        check_pilot_size(self.pilot)

    @property
    def name(self) -> str:
        return "optimal"

    def needs_moments(self, family: Family) -> bool:
        return self.criterion == "A" or super().needs_moments(family)

    def _select_rows(self, request: SelectionRequest) -> Selection:
        check_matrix_size(request.source)
        request, model = fit_local_model(request, self.pilot)
        # The I criterion is defined by the information of all rows.
        is_exact = self.criterion == "I" or request.quotas is not None
        whitening = None if is_exact else estimate_whitening(request, model)
        search = DesignSearch(request, model, self.criterion, whitening)
        if search.sample is None:  # otherwise the first pass is still to come, and checks this
            request.check_more_rows_than_k()
        request.check_k_covers_rank(search.factor.rank, self.name)
        if request.remaining_count == 0 or search.factor.rank == 0:
            # There is no row left to select, or nothing to estimate.
            return Uniform().select_rows(request)._replace(certificate=1.0)
        indices, certificate = search.find_best_rows(self.tolerance)
        return Selection(np.concatenate([request.keep, indices]), certificate=certificate)
