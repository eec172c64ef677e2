"""The scans for the covariance and the statistics, which share the passes of a solver."""

from iboss import _core
from iboss.fitting.covariance import Sandwich, estimate_covariance, make_sandwich
from iboss.fitting.dispersion import make_pearson_scan
from iboss.fitting.inference import Inference
from iboss.fitting.problem import Estimate, RegressionSpec
from iboss.fitting.statistics import FitStatistics, make_null_solver
from iboss.fitting.whitening import InformationFactor
from iboss.sources import DataSource


class ExtraScans:
    """A solver adds `make_scans` to each pass. What they leave undone takes a pass at the end.

    Unless `is_exact`, the fit may stop within 0.05 standard errors, and deviances have six digits.
    """

    def __init__(
        self, source: DataSource, spec: RegressionSpec, cov_type: str, is_exact: bool = True
    ) -> None:
        self.source, self.cov_type, self.is_exact = source, cov_type, is_exact
        self.null_solver = make_null_solver(source, spec, 1e-9 if is_exact else 1e-6)
        self._sandwich: Sandwich | None = None
        self._family, self._pearson_scans = spec.family, list[_core.ResidualScan]()

    def make_scans(
        self, model: _core.Model, factor: InformationFactor | None = None
    ) -> list[_core.Scan]:
        """Return the scans for a pass at `model`. Give a `factor` if the pass may be the last."""
        self._sandwich = None
        if factor is not None:
            self._sandwich = make_sandwich(self.source, model, factor, self.cov_type)
        sandwich_scans = self._sandwich.scans if self._sandwich else ()
        needs_pearson = self._sandwich is not None and self._family.uses_pearson_dispersion
        self._pearson_scans = [make_pearson_scan(self._family, model)] if needs_pearson else []
        # The null model depends on the free parameter, which is final only in the last pass.
        is_deferred = (
            self._family.has_free_parameter and factor is None and not self.null_solver.has_offset
        )
        null_scans = [] if is_deferred else self.null_solver.make_scans(model)
        return [*null_scans, *sandwich_scans, *self._pearson_scans]

    def is_covariance_ready(self, factor: InformationFactor) -> bool:
        """Return whether the last pass, which gave `factor`, has all that the covariance needs."""
        if self._sandwich is None:
            return self.cov_type == "nonrobust"
        return self._sandwich.is_valid_for(factor)

    def summarize_fit(self, estimate: Estimate) -> tuple[Inference, FitStatistics]:
        model, count = estimate.model, estimate.factor.observation_count
        if self._sandwich is not None and self._sandwich.is_valid_for(estimate.factor):
            for scan in self._pearson_scans:
                estimate = estimate._replace(pearson_sum=scan.pearson_sum)
            inference = self._sandwich.build_inference(estimate)
        else:
            scans = self.null_solver.make_scans(model)
            inference = estimate_covariance(estimate, self.source, self.cov_type, scans)
        return inference, self.null_solver.build_statistics(model, estimate.deviance, count)
