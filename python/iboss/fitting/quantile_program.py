"""The linear programs of quantile regression, on a few fetched rows that stand for all rows."""

import contextlib
import math
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import ConvergenceError
from iboss.base.linalg import multiply_vector
from iboss.base.resources import check_memory
from iboss.base.row_sets import is_member
from iboss.base.types import BoolArray, FloatArray, IndexArray
from iboss.fitting.problem import apply_step
from iboss.fitting.whitening import InformationFactor
from iboss.sources import DataSource, RowSample

_SAMPLE_SEED, _JITTER_SEED = 0x7175616E74, 0x6A6974746572
# Relative to the typical residual. It decides only which rows are fetched, never the solution.
_RELATIVE_JITTER = 1e-4
_ROUNDING_ERROR = 1e-15
_SOLVER_VECTOR_COUNT = 16
_MIN_NARROWED_ROW_COUNT, _NARROW_FRACTION = 5000, 0.2


def compute_scores(residuals: FloatArray, quantile: float) -> FloatArray:
    return quantile - (residuals < 0).astype(float)


def get_tail_sign(level: float) -> int:
    """Return the sign of the residuals on the side of the fit that has fewer rows."""
    return -1 if level < 0.5 else 1


def compute_weighted_quantiles(
    values: FloatArray, counts: FloatArray, levels: list[float]
) -> FloatArray:
    """Return `np.quantile` of the values, each repeated `counts` times."""
    order = np.argsort(values)
    cumulative = np.cumsum(counts[order])
    positions = np.array(levels) * (cumulative[-1] - 1)
    floors = np.floor(positions)
    offsets = np.searchsorted(cumulative, np.stack([floors, floors + 1]) + 0.5)
    lower, upper = values[order[np.minimum(offsets, len(order) - 1)]]
    quantiles: FloatArray = lower + (positions - floors) * (upper - lower)
    return quantiles


class Program(NamedTuple):
    """Minimize the loss of `residuals` - `design` @ step. Both include the rows' weights."""

    design: FloatArray  # (m, rank), whitened
    residuals: FloatArray  # (m,)

    def append_rows(self, other: Program) -> Program:
        design = np.concatenate([self.design.T, other.design.T], axis=1).T
        return Program(design, np.append(self.residuals, other.residuals))

    def compute_loss(self, quantile: float, step: FloatArray | None = None) -> float:
        residuals = self.residuals - (0 if step is None else multiply_vector(self.design, step))
        return float(np.sum(residuals * compute_scores(residuals, quantile)))

    def solve(self, quantile: float, thread_count: int) -> FloatArray:
        """Return the (rank,) step."""
        solution = _core.solve_quantile_program(self.design, self.residuals, quantile, thread_count)
        if not solution.has_converged:
            raise ConvergenceError(
                f"the interior-point solver did not converge after {solution.iteration_count} "
                f"iterations at quantile={quantile:g}; check for outliers or collinear columns"
            )
        return solution.coefficients


class WhitenedRows:
    """Fetched rows with the weights at which they stand for the source's."""

    def __init__(
        self, source: DataSource, factor: InformationFactor, indices: IndexArray, values: FloatArray
    ) -> None:
        """`values` are those that a scan collected with `indices`. Both are stored sorted."""
        size = 8 * len(indices) * (source.covariate_count + 3 * factor.rank + _SOLVER_VECTOR_COUNT)
        check_memory(size, f"quantile regression with a linear program of {len(indices):,} rows")
        order = np.argsort(indices, kind="stable")
        self.indices, self.values = indices[order], values[order]
        self.sample: RowSample = source.fetch_rows(self.indices)
        self.weights = self.sample.total_weights
        self.design = factor.whiten_rows(self.sample)

    def compute_residuals(self, model: _core.Model) -> FloatArray:
        return self.sample.y - self.sample.compute_row_derivatives(model).predictor

    def make_program(self, residuals: FloatArray, weights: FloatArray) -> Program:
        return Program(self.design * weights[:, None], residuals * weights)


class Band(NamedTuple):
    """The rows near a fit, and two rows that are the sums of those below them and above them."""

    rows: WhitenedRows | None  # its values are the perturbed residuals
    sums: Program

    @classmethod
    def fetch_rows(
        cls, source: DataSource, factor: InformationFactor, scan: _core.QuantileBandScan
    ) -> Band:
        indices, residuals = scan.get_rows()
        rows = WhitenedRows(source, factor, indices, residuals) if indices.size else None
        design = _core.multiply_matrices(scan.sums[:-1].T, factor.matrix.T, 1)
        return cls(rows, Program(design, scan.sums[-1].copy()))

    def make_program(self, model: _core.Model) -> Program:
        """Return a lower bound of the loss, which is exact while no summed row changes sign."""
        if (rows := self.rows) is None:
            return self.sums
        return rows.make_program(rows.compute_residuals(model), rows.weights).append_rows(self.sums)

    def solve(self, program: Program, quantile: float, thread_count: int) -> FloatArray:
        """Solve the band's `program`, on a narrower band around a Newton step if that is exact."""
        if self.rows is not None and len(self.rows.indices) >= _MIN_NARROWED_ROW_COUNT:
            narrow = self._narrow_program(self.rows, program, quantile)
            with contextlib.suppress(ConvergenceError):
                step = narrow.solve(quantile, thread_count)
                lower_bound = narrow.compute_loss(quantile, step)
                if program.compute_loss(quantile, step) <= (1 + 1e-13) * lower_bound:
                    return step
        return program.solve(quantile, thread_count)

    def _narrow_program(self, rows: WhitenedRows, program: Program, quantile: float) -> Program:
        norms = np.sqrt(np.einsum("ij,ij->i", rows.design, rows.design))
        half_width = np.max(np.abs(rows.values) / norms)
        # The band is a uniform kernel, with a bandwidth for each row.
        roots = np.sqrt(rows.weights / (2 * half_width * norms))
        hessian = _core.compute_gram(rows.design * roots[:, None], rows.sample.thread_count)
        scores = np.append(compute_scores(rows.values, quantile), [quantile - 1, quantile])
        gradient = multiply_vector(program.design.T, scores)
        step = multiply_vector(np.linalg.pinv(hessian, hermitian=True), gradient)
        distances = (rows.values - multiply_vector(rows.design, step)) / (half_width * norms)
        distances = np.append(distances, [-np.inf, np.inf])
        is_outside = np.stack([distances < -_NARROW_FRACTION, distances > _NARROW_FRACTION])
        kept, sides = np.flatnonzero(~is_outside.any(axis=0)), is_outside.astype(float)
        sums = Program(
            _core.multiply_matrices(sides, program.design, 1),
            multiply_vector(sides, program.residuals),
        )
        return Program(program.design[kept], program.residuals[kept]).append_rows(sums)


def make_pilot_scan(factor: InformationFactor, size: float) -> _core.LeverageSampleScan:
    """Return the scan of at most about `size` rows: half by weight, and half by leverage."""
    rates = size / 2 / factor.information_weight_sum, size / 2 / max(factor.rank, 1)
    if math.isinf(size):
        rates = 1e300, 0.0  # finite, so that a weight of 0 gives a probability of 0
    return _core.LeverageSampleScan(factor.center, factor.matrix, *rates, _SAMPLE_SEED)


class QuantilePilot:
    """A probability sample of the source, which locates the fit of all rows."""

    def __init__(
        self,
        source: DataSource,
        factor: InformationFactor,
        scan: _core.LeverageSampleScan,
        quantile: float,
    ) -> None:
        self.factor, self.quantile, self.thread_count = factor, quantile, source.thread_count
        self.rows = WhitenedRows(source, factor, *scan.get_rows())
        self.sampling_weights = 1 / self.rows.values
        self.weights = self.rows.weights * self.sampling_weights
        self.jitter = 0.0

    def apply_step(self, model: _core.Model, step: FloatArray) -> _core.Model:
        return apply_step(model, multiply_vector(self.factor.matrix.T, step))

    def estimate_rounding_error(self, model: _core.Model) -> float:
        """Return the mean rounding error of a residual."""
        sample = self.rows.sample
        magnitudes = multiply_vector(
            np.abs(sample.x - model.center), np.abs(model.coefficients[1:])
        )
        magnitudes += np.abs(sample.compute_row_derivatives(model).predictor)
        magnitudes += abs(model.coefficients[0])
        return _ROUNDING_ERROR * float(np.average(magnitudes, weights=self.weights))

    def fit_model(self, model: _core.Model, is_perturbed: bool = False) -> _core.Model:
        """Return the fit of these rows, by a step from `model`."""
        residuals = (
            self._perturb_residuals(model) if is_perturbed else self.rows.compute_residuals(model)
        )
        program = self.rows.make_program(residuals, self.weights)
        return self.apply_step(model, program.solve(self.quantile, self.thread_count))

    def set_jitter(self, model: _core.Model) -> bool:
        """Scale the jitter to the residuals, and return whether many are tied with each other."""
        magnitudes = np.abs(self.rows.compute_residuals(model))
        rounding_error = self.estimate_rounding_error(model)
        threshold = max(1e-8 * float(np.quantile(magnitudes, 0.99)), 100 * rounding_error)
        untied = magnitudes[magnitudes > threshold]
        scale = float(np.median(untied)) if untied.size else 1e4 * rounding_error or 1.0
        self.jitter = max(_RELATIVE_JITTER * scale, 1e4 * rounding_error)
        tied_count = np.count_nonzero(magnitudes < self.jitter)
        return bool(tied_count > 2 * self.factor.rank + 0.002 * len(magnitudes))

    def _perturb_residuals(self, model: _core.Model) -> FloatArray:
        uniforms = _core.generate_uniforms(_JITTER_SEED, self.rows.indices)
        return self.rows.compute_residuals(model) + self.jitter * (uniforms - 0.5)

    def make_band_scan(self, model: _core.Model, size: float) -> _core.QuantileBandScan:
        """Return the scan of a band of about `size` rows around `model`."""
        half_width = 0.0
        if size > 0:
            norms = np.sqrt(np.einsum("ij,ij->i", self.rows.design, self.rows.design))
            distances = np.abs(self._perturb_residuals(model)) / np.maximum(norms, 1e-100)
            level = min(size / self.sampling_weights.sum(), 1)
            half_width = compute_weighted_quantiles(distances, self.sampling_weights, [level])[0]
        return _core.QuantileBandScan(
            model, self.factor.matrix, half_width, self.jitter, _JITTER_SEED
        )

    def _find_summed_rows(self, band: Band) -> BoolArray:
        if band.rows is None:
            return np.ones(len(self.weights), bool)
        return ~is_member(self.rows.indices, band.rows.indices)

    def has_sign_change(self, model: _core.Model, band: Band, solution: _core.Model) -> bool:
        """Return whether a row outside the band at `model` is on its other side at `solution`."""
        margins = np.sign(self._perturb_residuals(model)) * self.rows.compute_residuals(solution)
        return bool(np.any(margins[self._find_summed_rows(band)] < -self.jitter))

    def correct_model(self, model: _core.Model, band: Band) -> tuple[_core.Model, float]:
        """Return a closer fit than `model`, and the estimated decrease of the loss.

        The program has the band's rows, the exact gradient of the summed rows, and the pilot's
        estimate of what their sign changes add to the loss.
        """
        quantile, residuals = self.quantile, self._perturb_residuals(model)
        program = self.rows.make_program(residuals, self.weights * self._find_summed_rows(band))
        gradient = multiply_vector(band.sums.design.T, np.array([quantile - 1, quantile]))
        gradient -= multiply_vector(program.design.T, compute_scores(residuals, quantile))
        if (rows := band.rows) is not None:
            program = program.append_rows(rows.make_program(rows.values, rows.weights))
        # A row far above the fit adds a linear term, and keeps the program bounded.
        distance = program.compute_loss(quantile) / quantile
        program = program.append_rows(Program(gradient[None] / quantile, np.array([distance])))
        step = program.solve(quantile, self.thread_count)
        decrease = program.compute_loss(quantile) - program.compute_loss(quantile, step)
        return self.apply_step(model, step), decrease
