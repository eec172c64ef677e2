"""T-optimal IBOSS (Wang, Yang and Stufken 2019)."""

from dataclasses import dataclass

import numpy as np

from iboss import _core
from iboss.base.validation import check_bool
from iboss.families import Family
from iboss.fitting.problem import get_params, make_centered_model
from iboss.fitting.whitening import compute_standard_scales, get_center
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.pilot import check_pilot_size, fit_local_model
from iboss.methods.scores import get_information_factor, select_top_rows
from iboss.sources.source import make_constant_model


@dataclass(frozen=True)
class TraceIBOSS(Method):
    """The rows of largest squared length, which maximise the trace of the information matrix.

    For a GLM, the length includes the intercept and is multiplied by its information weight.

    Parameters
    ----------
    standardize : bool
        Whether each column is first centered and scaled.
    pilot : int, optional
        For a GLM, the size of the pilot sample. The default is k / 4.

    Examples
    --------
    >>> import iboss
    >>> iboss.select([[0, 0], [3, 1], [1, 1], [1, 9]], k=2, method="iboss-t").indices
    array([1, 3])
    """

    standardize: bool = True
    pilot: int | None = None

    uses_pilot = True

    def __post_init__(self) -> None:
        check_bool("standardize", self.standardize)
        check_pilot_size(self.pilot)

    @property
    def name(self) -> str:
        return "iboss-t"

    def needs_moments(self, family: Family) -> bool:
        return True

    def _select_rows(self, request: SelectionRequest) -> Selection:
        source, is_linear = request.source, request.family.has_constant_information
        if self.standardize and is_linear:
            model = make_constant_model(get_center(source, request.intercept))
        else:
            request, model = fit_local_model(request, self.pilot)
        if self.standardize:
            scales = compute_standard_scales(source.get_moments(), request.intercept)
        else:
            scales = np.append(request.intercept, np.ones(source.covariate_count))
            origin = np.zeros(source.covariate_count)
            model = make_centered_model(request.family, get_params(model), origin)
        if is_linear and not source.has_prior_weights:
            scales[0] = 0  # adding a constant would only round small lengths away
        score = _core.Score(model, get_information_factor(request), scales=scales)
        selection = select_top_rows(request, score)
        source.get_moments()  # raises for values whose squares overflow
        return selection
