"""Selection by leverage: the top rows, or a sample."""

from dataclasses import dataclass

from iboss import _core
from iboss.base.validation import check_range
from iboss.fitting.objective import factor_information
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.pilot import Pilot, check_pilot_size, make_linear_model, run_pilot
from iboss.methods.scores import (
    SizeMeasure,
    estimate_min_score,
    get_information_factor,
    sample_after_pilot,
    select_top_rows,
)


def _make_leverage_score(request: SelectionRequest, model: _core.Model) -> tuple[_core.Score, int]:
    """Return the leverage as a score, and its sum over all rows."""
    factor = factor_information(request.source, request.intercept, model)
    return _core.Score(model, get_information_factor(request), matrix=factor.matrix), factor.rank


@dataclass(frozen=True)
class TopLeverage(Method):
    """The rows of largest leverage in the full data (the core of LEVSS; Yu and Wang 2022).

    Examples
    --------
    >>> import iboss
    >>> X = [[0, 0], [1, 1], [2, 2], [3, 3], [2, 0]]
    >>> iboss.select(X, k=1, method="top-leverage").indices
    array([4])
    """

    @property
    def name(self) -> str:
        return "top-leverage"

    def _select_rows(self, request: SelectionRequest) -> Selection:
        request = request.with_linear_model()
        score, _ = _make_leverage_score(request, make_linear_model(request))
        if (preview := request.source.get_preview()) is None:
            return select_top_rows(request, score)
        row_count = request.source.count_usable_rows()
        min_score = estimate_min_score(preview.compute_scores(score), request.k, row_count)
        return select_top_rows(request, score, min_score)


@dataclass(frozen=True)
class Leverage(Method):
    """A sample without replacement in proportion to leverage, with inverse-probability weights.

    Parameters
    ----------
    shrinkage : float
        The fraction of probability, from 0 to 1, that is spread uniformly.
    pilot : int, optional
        For a GLM, the size of the pilot sample. The default is k / 4.

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("t2", n=10_000, p=3, seed=0)
    >>> iboss.select(X, k=100, method=iboss.methods.Leverage(shrinkage=0.1), seed=1)
    Subdata(100 of 10,000 rows, method='leverage', weighted, seed=1)
    """

    shrinkage: float = 0.0
    pilot: int | None = None

    is_weighted = uses_pilot = True

    def __post_init__(self) -> None:
        check_range("shrinkage", self.shrinkage, 0, 1, inclusive=True)
        check_pilot_size(self.pilot)

    @property
    def name(self) -> str:
        return "leverage"

    def _select_rows(self, request: SelectionRequest) -> Selection:
        if self.needs_pilot(request.family):
            pilot = run_pilot(request, self.pilot)
        else:
            pilot = Pilot(make_linear_model(request))
        score, total = _make_leverage_score(request, pilot.model)
        mean = total / request.count_candidate_rows()
        return sample_after_pilot(request, pilot, SizeMeasure(score, False, mean, self.shrinkage))
