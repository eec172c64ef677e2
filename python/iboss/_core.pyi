"""The C++ core. The headers in cpp/ document each class."""

import enum
from collections.abc import Mapping, Sequence
from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

type _FloatArray = NDArray[np.float64]
type _IndexArray = NDArray[np.int64]
type _MaskedArray = tuple[NDArray[Any], NDArray[np.bool_] | None]

class InvalidCellError(Exception):
    """`args` is (row, column, value). A role's column is the covariate count + int(role)."""

def has_openmp() -> bool: ...
def get_openmp_thread_count() -> int: ...
def get_simd_levels() -> list[str]: ...
def get_simd_level() -> str: ...
def set_simd_level(name: str) -> bool: ...

class MissingPolicy(enum.Enum):
    drop = 0
    fail = 1
    skip_invalid = 2

class Role(enum.Enum):
    response = 0
    weight = 1
    frequency = 2
    offset = 3
    exposure = 4
    first_group = 5
    second_group = 6
    def __int__(self) -> int: ...

class Scan:
    def clone_empty(self) -> Self: ...
    def merge(self, other: Self) -> None: ...
    def get_candidate_rows(self, from_row: int = 0) -> _IndexArray: ...

class TableView:
    def __init__(
        self,
        covariates: Sequence[_MaskedArray],
        roles: Mapping[Role, _MaskedArray] = ...,
        labels: tuple[float, float] | None = None,
        missing: MissingPolicy = ...,
        first_row: int = 0,
    ) -> None: ...
    @property
    def row_count(self) -> int: ...
    @property
    def first_row(self) -> int: ...
    def with_subset(self, offsets: _IndexArray) -> TableView: ...
    def with_columns(self, columns: Sequence[int]) -> TableView: ...
    def slice_rows(self, begin: int, end: int) -> TableView: ...

def gather_rows(
    tables: Sequence[TableView], rows: _IndexArray, thread_count: int
) -> tuple[_FloatArray, dict[Role, _FloatArray]]: ...
def run_pass(tables: Sequence[TableView], scans: Sequence[Scan], thread_count: int) -> int: ...
def run_subset_pass(
    table: TableView, jobs: Sequence[tuple[_IndexArray, Sequence[Scan]]], thread_count: int
) -> None: ...

class FamilySpec:
    def __init__(self, name: str, parameter: float = 0.0) -> None: ...
    @property
    def name(self) -> str: ...
    @property
    def parameter(self) -> float: ...

class Model:
    def __init__(
        self, family: FamilySpec, center: _FloatArray, coefficients: _FloatArray
    ) -> None: ...
    @property
    def family(self) -> FamilySpec: ...
    @property
    def center(self) -> _FloatArray: ...
    @property
    def coefficients(self) -> _FloatArray: ...
    def compute_row_derivatives(self, table: TableView, thread_count: int) -> _FloatArray: ...
    def compute_variance(self, table: TableView, thread_count: int) -> _FloatArray: ...
    def predict_mean(self, table: TableView, thread_count: int) -> _FloatArray: ...

def project_rows(
    table: TableView, center: _FloatArray, matrix: _FloatArray, thread_count: int
) -> _FloatArray: ...

class RowFactor(enum.Enum):
    one = 0
    information_weight = 1
    squared_score = 2
    separation_violation = 3

class Score:
    def __init__(
        self,
        model: Model,
        factor: RowFactor,
        *,
        matrix: _FloatArray | None = None,
        scales: _FloatArray | None = None,
        score_floor: float = 0.0,
    ) -> None: ...
    def evaluate(self, table: TableView, thread_count: int) -> _FloatArray: ...

class MomentScan(Scan):
    def __init__(self, column_count: int) -> None: ...
    @property
    def weight_sum(self) -> float: ...
    @property
    def row_count(self) -> float: ...
    @property
    def mean(self) -> _FloatArray: ...
    @property
    def variance(self) -> _FloatArray: ...
    @property
    def minimum(self) -> _FloatArray: ...
    @property
    def maximum(self) -> _FloatArray: ...

class HessianForm(enum.Enum):
    gram = 0
    qr = 1

class DerivativeScan(Scan):
    def __init__(
        self,
        model: Model,
        hessian_form: HessianForm | None = None,
        subsampling_scales: _FloatArray | None = None,
        seed: int = 0,
    ) -> None: ...
    @property
    def loss(self) -> float: ...
    @property
    def observation_count(self) -> float: ...
    @property
    def negative_gradient(self) -> _FloatArray: ...
    def get_hessian(self) -> _FloatArray: ...

class MeatScan(Scan):
    @overload
    def __init__(self, model: Model, form: HessianForm) -> None: ...
    @overload
    def __init__(
        self, model: Model, form: HessianForm, whitening: _FloatArray, exponent: int
    ) -> None: ...
    @overload
    def __init__(
        self,
        model: Model,
        form: HessianForm,
        whitening: _FloatArray,
        threshold: float,
        bound_scales: _FloatArray,
        influence: _FloatArray,
        single_scales: _FloatArray | None = None,
    ) -> None: ...
    def get_meat(self) -> _FloatArray: ...
    def get_model_meat(self) -> _FloatArray | None: ...
    @property
    def corrected_count(self) -> int: ...
    @property
    def influence_sums(self) -> _FloatArray: ...

class Clustering(enum.Enum):
    first = 0
    second = 1
    intersection = 2

class ClusterScan(Scan):
    def __init__(
        self,
        model: Model,
        clustering: Clustering,
        first_key: int,
        max_count: int,
        max_detailed_count: int,
    ) -> None: ...
    @property
    def cluster_count(self) -> int: ...
    @property
    def last_key(self) -> int: ...
    @property
    def is_detailed(self) -> bool: ...
    @property
    def squared_score_sum(self) -> float: ...
    def get_sizes(self) -> _FloatArray: ...
    def get_score_sums(self, begin: int, end: int) -> _FloatArray: ...
    def get_information_sums(self) -> _FloatArray: ...
    def transform_score_sums(self, matrix: _FloatArray, thread_count: int) -> None: ...

class NullSums:
    @property
    def loss(self) -> float: ...
    @property
    def score(self) -> float: ...
    @property
    def information(self) -> float: ...
    @property
    def weight(self) -> float: ...
    @property
    def response(self) -> float: ...
    @property
    def saturated_log_likelihood(self) -> float: ...

class NullModelScan(Scan):
    def __init__(self, family: FamilySpec, intercept: float) -> None: ...
    @property
    def intercept(self) -> float: ...
    @property
    def sums(self) -> NullSums: ...
    def compute_minimum_loss(self) -> float: ...

class ExactResidualScan(Scan):
    def __init__(self, params: _FloatArray) -> None: ...
    @property
    def sum_of_squares(self) -> float: ...
    def get_negative_gradient(self, center: _FloatArray) -> _FloatArray: ...

class Factorization:
    @property
    def estimable_terms(self) -> list[int]: ...
    @property
    def inverse_factor(self) -> _FloatArray: ...
    @property
    def max_variance_inflation(self) -> float: ...

def multiply_matrices(left: _FloatArray, right: _FloatArray, thread_count: int) -> _FloatArray: ...
def compute_gram(root: _FloatArray, thread_count: int) -> _FloatArray: ...
def factor_gram(
    gram: _FloatArray, intercept: bool, inflation_limit: float, thread_count: int
) -> Factorization | None: ...
def factor_qr(
    r_factor: _FloatArray, center: _FloatArray, intercept: bool, row_count: float
) -> Factorization: ...

class TailTransform:
    def __init__(self, model: Model, band: tuple[float, float] | None = None) -> None: ...

class ExtremeRowsScan(Scan):
    def __init__(
        self,
        depths: Sequence[int],
        seed: int,
        ties_by_position: bool,
        excluded: _IndexArray,
        transform: TailTransform | None = None,
    ) -> None: ...
    def initialize_thresholds(self, sample_scan: ExtremeRowsScan, ranks: Sequence[int]) -> None: ...
    def compute_tail_overlap(self) -> list[float]: ...
    def get_varying_columns(self) -> list[int] | None: ...
    def select_rows(self, quotas: Sequence[int], exclusive: bool) -> tuple[_IndexArray, int]: ...

class UniformSampleScan(Scan):
    def __init__(
        self, size: int, seed: int, excluded: _IndexArray, by_class: bool = False
    ) -> None: ...
    def get_rows(self, include_zero_weights: bool = False) -> _IndexArray: ...
    def get_class_rows(self, nonzero: bool) -> _IndexArray: ...
    @property
    def row_count(self) -> int: ...
    @property
    def nonzero_count(self) -> int: ...

def generate_uniforms(seed: int, rows: _IndexArray) -> _FloatArray: ...

class PrioritySampling:
    def __init__(
        self,
        count: int,
        seed: int,
        use_square_root: bool = False,
        slope: float = 1.0,
        offset: float = 0.0,
    ) -> None: ...

class RankingScan(Scan):
    def __init__(
        self,
        score: Score,
        excluded: _IndexArray,
        *,
        top_count: int = 0,
        tie_seed: int = 0,
        sampling: PrioritySampling | None = None,
    ) -> None: ...
    def get_top_rows(self) -> tuple[_IndexArray, _FloatArray]: ...
    def get_sampled_rows(self) -> tuple[_IndexArray, _FloatArray]: ...

class SignPatternScan(Scan):
    def __init__(self, minimum: _FloatArray, maximum: _FloatArray) -> None: ...
    def select_orthogonal_rows(self, k: int, tie_seed: int, thread_count: int) -> _IndexArray: ...

class RelaxedDesign:
    @property
    def weights(self) -> _FloatArray: ...
    @property
    def scores(self) -> _FloatArray: ...
    @property
    def value(self) -> float: ...
    def get_score_matrix(self) -> _FloatArray: ...

class DesignCriterion:
    def __init__(self, contrast: _FloatArray | None = None) -> None: ...
    def compute_value(self, points: _FloatArray, thread_count: int) -> float: ...
    def solve_relaxation(
        self,
        points: _FloatArray,
        fixed_count: int,
        weights: _FloatArray,
        tolerance: float,
        strata: _IndexArray,
        thread_count: int,
    ) -> RelaxedDesign | None: ...
    def exchange_rows(
        self,
        points: _FloatArray,
        fixed_count: int,
        size: int,
        use_best_swap: bool,
        max_pass_count: int,
        strata: _IndexArray,
        thread_count: int,
    ) -> _IndexArray: ...

def compute_box_design(
    family: FamilySpec, coefficients: _FloatArray, intercept: bool, thread_count: int
) -> _FloatArray: ...

class ResidualScan(Scan):
    def __init__(self, model: Model) -> None: ...
    @property
    def score_sum(self) -> float: ...
    @property
    def information_sum(self) -> float: ...
    @property
    def pearson_sum(self) -> float: ...

class ShapeScan(Scan):
    def __init__(self, exponent: float) -> None: ...
    @property
    def log_shapes(self) -> _FloatArray: ...
    @property
    def counts(self) -> _FloatArray: ...

class LassoLoss:
    def __init__(
        self, family: FamilySpec, offset: _FloatArray, initial_intercept: float
    ) -> None: ...

class LassoPath:
    @property
    def slopes(self) -> _FloatArray: ...
    @property
    def intercepts(self) -> _FloatArray: ...
    @property
    def errors(self) -> _FloatArray: ...
    @property
    def converged(self) -> bool: ...

def solve_lasso_path(
    x: _FloatArray,
    y: _FloatArray,
    weights: _FloatArray,
    intercept: bool,
    alphas: _FloatArray,
    folds: _IndexArray,
    thread_count: int,
    l1_ratio: float = ...,
    loss: LassoLoss | None = ...,
) -> LassoPath: ...
def sample_pivotal_tree(
    coordinates: NDArray[np.float32], probabilities: _FloatArray, surpluses: _FloatArray, seed: int
) -> _IndexArray: ...
def select_energy_points(
    columns: Sequence[_FloatArray],
    scales: _FloatArray,
    weights: _FloatArray,
    fixed_count: int,
    k: int,
    max_block_size: int,
    pool_ratio: int,
    cell_ratio: int,
    exchange_pass_count: int,
    thread_count: int,
) -> _IndexArray: ...
def select_twin_points(
    points: _FloatArray, starts: _IndexArray, group_sizes: _IndexArray, thread_count: int
) -> _IndexArray: ...
def sum_distances(
    points: _FloatArray, references: _FloatArray, weights: _FloatArray, thread_count: int
) -> _FloatArray: ...

class ProjectionHistogramScan(Scan):
    def __init__(
        self, center: _FloatArray, directions: _FloatArray, octave_count: int, resolution_bits: int
    ) -> None: ...
    @property
    def weights(self) -> _FloatArray: ...
    def compute_knots(self) -> _FloatArray: ...

class LeverageSampleScan(Scan):
    def __init__(
        self,
        center: _FloatArray,
        whitening: _FloatArray,
        uniform_rate: float,
        leverage_rate: float,
        seed: int,
    ) -> None: ...
    def get_rows(self) -> tuple[_IndexArray, _FloatArray]: ...

class QuantileBandScan(Scan):
    sums: _FloatArray
    def __init__(
        self, model: Model, whitening: _FloatArray, half_width: float, jitter: float, seed: int
    ) -> None: ...
    def get_rows(self) -> tuple[_IndexArray, _FloatArray]: ...

class QuantileDensityScan(Scan):
    matrix: _FloatArray
    density_sum: float
    def __init__(
        self,
        model: Model,
        whitening: _FloatArray,
        bandwidth: float,
        pooled_density: float,
        min_leverage: float,
        max_leverage: float,
    ) -> None: ...

class QuantileSolution:
    coefficients: _FloatArray
    iteration_count: int
    has_converged: bool

def solve_quantile_program(
    design: _FloatArray, response: _FloatArray, quantile: float, thread_count: int
) -> QuantileSolution: ...
