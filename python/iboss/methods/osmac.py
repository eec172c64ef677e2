"""Optimal subsampling motivated by the A-optimality criterion (Wang, Zhu and Ma 2018)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from iboss import _core
from iboss.base.types import EMPTY_INDICES
from iboss.base.validation import check_choice
from iboss.fitting.objective import factor_information
from iboss.fitting.problem import get_params, make_centered_model
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.pilot import check_pilot_size, resolve_pilot_size, run_pilot
from iboss.methods.scores import SizeMeasure, sample_after_pilot

_UNIFORM_FRACTION = 0.1


@dataclass(frozen=True)
class OSMAC(Method):
    """A weighted sample that favors rows with a large residual under the pilot fit.

    A tenth of the probability is spread uniformly, which bounds the weights.

    Parameters
    ----------
    criterion : {"mvc", "mmse"}
        Sample in proportion to ``|y - mean| * |z|`` (``"osmac"``), or to
        ``|y - mean| * |inv(H) z|`` for the pilot's Hessian H (``"osmac-mmse"``). As published,
        z = (1, x) is not standardized, so both depend on the columns' units.
    pilot : int, optional
        The size of the pilot sample. The default is k / 4.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.logistic("mznormal", n=10_000, p=3, seed=0)
    >>> iboss.select(X, k=400, method="osmac", y=y, family="binomial", seed=1)
    Subdata(400 of 10,000 rows, method='osmac', weighted, seed=1)
    """

    criterion: Literal["mvc", "mmse"] = "mvc"
    pilot: int | None = None

    is_weighted = reads_response = uses_pilot = True

    def __post_init__(self) -> None:
        check_choice("criterion", self.criterion, ("mvc", "mmse"))
        check_pilot_size(self.pilot)

    @property
    def name(self) -> str:
        return "osmac" if self.criterion == "mvc" else "osmac-mmse"

    def _select_rows(self, request: SelectionRequest) -> Selection:
        source = request.source
        if request.coef is None:
            pilot = run_pilot(request, self.pilot)
            sample = source.fetch_rows(pilot.indices)
            weights = 1 / pilot.get_inclusion_probabilities(sample.y)
        else:
            # With no pilot, a uniform sample gives the Hessian and the mean score.
            size = max(resolve_pilot_size(request, self.pilot), 20 * source.covariate_count)
            scan = _core.UniformSampleScan(size, request.derive_seed("typical"), EMPTY_INDICES)
            pilot = run_pilot(request, self.pilot, scan)
            sample = source.fetch_rows(scan.get_rows())
            weights = np.ones(sample.row_count)

        if self.criterion == "mvc":
            origin = np.zeros(source.covariate_count)
            family = request.family.with_parameter(pilot.model.family.parameter)
            model = make_centered_model(family, get_params(pilot.model), origin)
            scales = np.append(request.intercept, np.ones(source.covariate_count))
            score = _core.Score(model, _core.RowFactor.squared_score, scales=scales)
        else:
            factor = factor_information(
                sample.with_weights(weights), request.intercept, pilot.model
            )
            inverse = _core.multiply_matrices(
                factor.compute_uncentered_root().T, factor.matrix, source.thread_count
            )
            score = _core.Score(pilot.model, _core.RowFactor.squared_score, matrix=inverse)
        mean = float(np.average(np.sqrt(sample.compute_scores(score)), weights=weights))
        return sample_after_pilot(request, pilot, SizeMeasure(score, True, mean, _UNIFORM_FRACTION))
