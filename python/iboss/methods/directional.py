"""The directional-derivative method (Cheng, Wang and Yang)."""

from dataclasses import dataclass

import numpy as np

from iboss import _core
from iboss.base.linalg import multiply_vector
from iboss.base.types import EMPTY_INDICES
from iboss.families import Family
from iboss.families.multinomial import check_class_arguments
from iboss.fitting.intercept import OFFSET_ROLES
from iboss.fitting.whitening import check_matrix_size
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.pilot import check_pilot_size, fit_local_model
from iboss.methods.scores import get_information_factor, select_top_rows
from iboss.sources.source import make_constant_model

_OFFSET_SAMPLE_SIZE = 2000


@dataclass(frozen=True)
class DirectionalDerivative(Method):
    """The rows that would add most to the D-optimal design on the box of the columns' ranges.

    It suits bounded columns that fill their box. Otherwise it can be worse than uniform sampling.

    Parameters
    ----------
    pilot : int, optional
        For a GLM, the size of the pilot sample. The default is k / 4.

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("uniform", n=10_000, p=2, seed=0)
    >>> len(iboss.select(X, k=50, method="directional", family="binomial", coef=[-2, 1, 1]))
    50
    """

    pilot: int | None = None

    uses_pilot = True

    def __post_init__(self) -> None:
        check_pilot_size(self.pilot)

    @property
    def name(self) -> str:
        return "directional"

    def needs_moments(self, family: Family) -> bool:
        return True

    def _fit_model(self, request: SelectionRequest) -> tuple[SelectionRequest, _core.Model, float]:
        """Return what `fit_local_model` does, and the mean offset, at which the box is designed."""
        source = request.source
        if not self.needs_pilot(request.family) or source.options.roles.isdisjoint(OFFSET_ROLES):
            return *fit_local_model(request, self.pilot), 0.0
        seed = request.derive_seed("offset")
        scan = _core.UniformSampleScan(_OFFSET_SAMPLE_SIZE, seed, EMPTY_INDICES)
        request, model = fit_local_model(request, self.pilot, scan)
        sample = source.fetch_rows(scan.get_rows())
        offsets = sample.compute_row_derivatives(make_constant_model(model.center)).predictor
        return request, model, float(np.average(offsets, weights=sample.total_weights))

    def _select_rows(self, request: SelectionRequest) -> Selection:
        source = request.source
        check_matrix_size(source)
        check_class_arguments(request.family, **{f"method {self.name!r}": self})
        request, model, mean_offset = self._fit_model(request)
        moments = source.get_moments()
        low, high = moments.minimum[:-1], moments.maximum[:-1]

        # The box's coordinates are (x - middle) / half_range. Without an intercept the origin is
        # fixed, and the design is for the box made symmetric about it.
        if request.intercept:
            varying = np.flatnonzero(high > low)
            middle, half_range = (low + high) / 2, (high - low) / 2
        else:
            varying = np.flatnonzero((low != 0) | (high != 0))
            middle, half_range = np.zeros(source.covariate_count), np.maximum(-low, high)
        slopes = model.coefficients[1:]
        box_intercept = model.coefficients[0] + mean_offset + slopes @ (middle - model.center)
        box_matrix = _core.compute_box_design(
            model.family,
            np.append(box_intercept, (slopes * half_range)[varying]),
            request.intercept or not varying.size,
            source.thread_count,
        )
        matrix = np.zeros((len(box_matrix), source.covariate_count + 1))
        matrix[:, 1 + varying] = box_matrix[:, 1:] / half_range[varying]
        matrix[:, 0] = box_matrix[:, 0] + multiply_vector(matrix[:, 1:], model.center - middle)
        score = _core.Score(model, get_information_factor(request), matrix=matrix)
        return select_top_rows(request, score)
