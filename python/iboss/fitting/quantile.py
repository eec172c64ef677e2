"""Exact quantile regression, on about n^(2/3) fetched rows (Portnoy and Koenker 1997).

The fit of a pilot sample gives a band of rows that may lie on either side of the solution. The
rows below the band are summed into one, and so are those above it. The loss of that small program
is a lower bound of the true loss, so its solution is exact if a pass finds the two to be equal.
"""

import math
from collections.abc import Generator, Sequence
from typing import NamedTuple, cast

import numpy as np

from iboss import _core
from iboss.base.errors import ConvergenceError
from iboss.families import Quantile
from iboss.fitting.objective import factor_information
from iboss.fitting.problem import Estimate, RegressionSpec, get_params
from iboss.fitting.quantile_density import ResidualDensity
from iboss.fitting.quantile_program import (
    Band,
    QuantilePilot,
    compute_weighted_quantiles,
    get_tail_sign,
    make_pilot_scan,
)
from iboss.fitting.whitening import InformationFactor, estimate_center
from iboss.sources import DataSource

_BAND_STANDARD_ERRORS = 4.0
_MIN_TAIL_ROWS_PER_TERM = 10
_MIN_REDUCED_ROW_COUNT = 5000
_LOSS_TOLERANCE = 1e-12
_MAX_FULL_SOLVES = 3
_TIE_TOLERANCE = 1e-8

# Yields the scans of each pass that it needs, so that several solvers can share their passes.
type PassGenerator[T] = Generator[Sequence[_core.Scan], None, T]


class QuantileEstimate(Estimate):
    """An estimate whose interpolated rows have the larger score, whatever their rounding error.

    At an extreme quantile they are a large part of the tail, which has most of the variance.
    """

    __slots__ = ()

    @property
    def model(self) -> _core.Model:
        model = super().model
        coefficients = model.coefficients.copy()
        coefficients[0] -= get_tail_sign(model.family.parameter) * _TIE_TOLERANCE * self.sparsity
        return _core.Model(model.family, model.center, coefficients)


class QuantileSolution(NamedTuple):
    model: _core.Model
    loss: float
    density: ResidualDensity | None

    def build_estimate(self, source: DataSource, family: Quantile) -> Estimate:
        assert self.density is not None
        factor, sparsity = self.density.factor_information(source)
        params, row_count = get_params(self.model), source.count_usable_rows()
        return QuantileEstimate(family, params, factor, 2 * self.loss, row_count, sparsity=sparsity)


def get_quantile_family(spec: RegressionSpec) -> Quantile:
    assert not spec.family.is_smooth
    return cast("Quantile", spec.family)


def _plan_sizes(row_count: int, rank: int, quantile: float) -> tuple[float, float]:
    """Return the numbers of rows of the pilot, which is infinite for all, and of the band."""
    rank, variance = max(rank, 1), quantile * (1 - quantile)
    pilot_size = max(
        math.sqrt(rank) * row_count ** (2 / 3), _MIN_TAIL_ROWS_PER_TERM * rank / variance
    )
    band_size = 2 * _BAND_STANDARD_ERRORS * math.sqrt(variance * rank / pilot_size) * row_count
    is_reduced = row_count >= _MIN_REDUCED_ROW_COUNT and pilot_size + band_size < 0.7 * row_count
    return (pilot_size if is_reduced else math.inf), band_size


def _make_start(pilot: QuantilePilot, family: Quantile) -> _core.Model:
    """Return the model with zero slopes whose intercept, if any, is the pilot's quantile."""
    center = pilot.factor.center
    coefficients = np.zeros(len(center) + 1)
    if 0 in pilot.factor.estimable_terms:
        y = pilot.rows.compute_residuals(_core.Model(family.kernel_spec, center, coefficients))
        counts = pilot.weights / pilot.weights.mean()
        coefficients[0] = compute_weighted_quantiles(y, counts, [family.quantile])[0]
    return _core.Model(family.kernel_spec, center, coefficients)


def _evaluate_model(
    pilot: QuantilePilot, model: _core.Model, needs_density: bool
) -> PassGenerator[QuantileSolution]:
    scan = _core.DerivativeScan(model)
    density = ResidualDensity(pilot, model) if needs_density else None
    yield [scan] if density is None else [scan, density.scan]
    return QuantileSolution(model, scan.loss, density)


def _solve_all_rows(
    pilot: QuantilePilot, model: _core.Model, needs_density: bool
) -> PassGenerator[QuantileSolution]:
    """Solve a pilot that has every row. The solver's tolerance is relative to the initial loss."""
    for _ in range(_MAX_FULL_SOLVES):
        initial_loss = np.sum(pilot.weights * np.abs(pilot.rows.compute_residuals(model)))
        model = pilot.fit_model(model)
        loss = np.sum(pilot.weights * np.abs(pilot.rows.compute_residuals(model)))
        if loss >= 1e-4 * initial_loss:
            break
    return (yield from _evaluate_model(pilot, model, needs_density))


def iter_solver_passes(
    source: DataSource, family: Quantile, factor: InformationFactor, needs_density: bool = True
) -> PassGenerator[QuantileSolution]:
    """Minimize the weighted loss over the estimable terms of `factor`, that of the design.

    It stops when the loss is within 1e-12 of its lower bound, or within rounding error. Otherwise
    the band is centered on a corrected fit, and from the third attempt on it doubles.
    """
    quantile, row_count = family.quantile, source.count_usable_rows()
    pilot_size, band_size = _plan_sizes(row_count, factor.rank, quantile)
    yield [pilot_scan := make_pilot_scan(factor, pilot_size)]
    pilot = QuantilePilot(source, factor, pilot_scan, quantile)
    model = _make_start(pilot, family)
    if math.isinf(pilot_size):
        return (yield from _solve_all_rows(pilot, model, needs_density))
    model = pilot.fit_model(model)
    if pilot.set_jitter(model):
        model = pilot.fit_model(model, is_perturbed=True)

    growth = 1
    while band_size < 0.7 * row_count:
        yield [scan := pilot.make_band_scan(model, band_size)]
        band = Band.fetch_rows(source, factor, scan)
        program = band.make_program(model)
        try:
            step = band.solve(program, quantile, source.thread_count)
            candidate = pilot.apply_step(model, step)
            if not pilot.has_sign_change(model, band, candidate):
                solution = yield from _evaluate_model(pilot, candidate, needs_density)
                tolerance = pilot.estimate_rounding_error(candidate) * factor.information_weight_sum
                tolerance += _LOSS_TOLERANCE * solution.loss
                if solution.loss <= program.compute_loss(quantile, step) + tolerance:
                    return solution
            model, _ = pilot.correct_model(model, band)
        except ConvergenceError:
            growth = 2  # a wider band gives a better conditioned program
        band_size, growth = growth * band_size, 2
    yield [pilot_scan := make_pilot_scan(factor, math.inf)]
    pilot = QuantilePilot(source, factor, pilot_scan, quantile)
    return (yield from _solve_all_rows(pilot, model, needs_density))


def run_solvers[T](source: DataSource, *solvers: PassGenerator[T]) -> list[T]:
    """Run the solvers in shared passes, and return their results."""
    results: dict[int, T] = {}
    while True:
        scans: list[_core.Scan] = []
        for index, solver in enumerate(solvers):
            try:
                scans += [] if index in results else next(solver)
            except StopIteration as stop:
                results[index] = stop.value
        if not scans:
            return [results[index] for index in range(len(solvers))]
        source.run_pass(*scans)


def solve_quantile(source: DataSource, spec: RegressionSpec) -> Estimate:
    family, factor = get_quantile_family(spec), factor_information(source, spec.intercept)
    (solution,) = run_solvers(source, iter_solver_passes(source, family, factor))
    return solution.build_estimate(source, family)


def iter_null_passes(
    source: DataSource, spec: RegressionSpec, factor: InformationFactor
) -> PassGenerator[QuantileSolution]:
    """Solve the model without covariates. `factor` is that of the design with them."""
    matrix = np.zeros((1, len(factor.center) + 1))
    matrix[0, 0] = 1 / math.sqrt(factor.information_weight_sum)
    family = get_quantile_family(spec)
    if spec.intercept:
        factor = factor.with_matrix(matrix, estimable_terms=[0])
        return (yield from iter_solver_passes(source, family, factor, needs_density=False))
    model = _core.Model(family.kernel_spec, estimate_center(source, False), 0 * matrix[0])
    yield [scan := _core.DerivativeScan(model)]
    return QuantileSolution(model, scan.loss, None)


def compute_null_loss(source: DataSource, spec: RegressionSpec) -> float:
    factor = factor_information(source, spec.intercept)
    return run_solvers(source, iter_null_passes(source, spec, factor))[0].loss
