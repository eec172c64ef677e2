"""The selection of a fit's rows, and the estimate from them."""

from iboss import _core
from iboss.api.chosen_rows import add_fingerprint
from iboss.api.fit_result import FitInput, build_fit
from iboss.api.labeled_fit import check_model_assumption
from iboss.api.prepare import PreparedData
from iboss.api.selection import (
    build_subdata,
    compute_default_k,
    fetch_selection,
    make_fit_request,
    open_selection_source,
    repair_selection,
    run_method,
)
from iboss.base.types import Seed
from iboss.base.validation import check_integer
from iboss.families import Family
from iboss.fitting.covariance import estimate_covariance
from iboss.fitting.expansion import LossExpansion
from iboss.fitting.inference import Inference
from iboss.fitting.intercept import (
    adjust_linear_intercept,
    adjust_weighted_intercept,
    has_linear_intercept,
    make_residual_scan,
)
from iboss.fitting.misfit import measure_misfit
from iboss.fitting.problem import Estimate, RegressionSpec
from iboss.fitting.sample_covariance import estimate_sandwich_covariance
from iboss.fitting.solvers import fit_sample
from iboss.fitting.whitening import check_matrix_size
from iboss.methods.method import Method
from iboss.methods.rare_levels import find_rare_indicators, find_rare_levels
from iboss.methods.registry import METHODS
from iboss.results import Fit
from iboss.sources import RowSample

# A closer start saves refinement a pass, which costs more than fitting these rows does.
_MIN_K_FOR_REFINEMENT = 10_000


def open_fit_input(prepared: PreparedData, family: Family, collect_moments: bool) -> FitInput:
    source = prepared.open_source(has_response=True, collect_moments=collect_moments)
    check_matrix_size(source)
    return FitInput(prepared, RegressionSpec(family, prepared.schema.intercept), source)


def select_sample(
    prepared: PreparedData,
    family: Family,
    k: int | None,
    method: Method,
    seed: Seed,
    refine: bool,
    check: bool,
    allocation: str,
) -> FitInput:
    schema, fit_input = prepared.schema, open_fit_input(prepared, family, collect_moments=True)
    source = fit_input.source
    if k is None:
        k = max(compute_default_k(source.covariate_count), _MIN_K_FOR_REFINEMENT * refine)
    k = check_integer("k", k)
    favors_levels = method.favors_rare_levels and family.can_separate
    has_other_columns = schema.selection_covariates is not None
    if favors_levels and has_other_columns and find_rare_indicators(source.get_moments(), k).any():
        # Rows that are selected on other columns would miss the model's rare levels.
        schema = schema._replace(selection_covariates=None)
        prepared = prepared._replace(schema=schema)
    selection_source = open_selection_source(prepared, source, method, family)
    request = make_fit_request(schema, selection_source, k, method, family, seed)
    request, residual_scan = request._replace(is_warm_start=refine, allocation=allocation), None
    if has_linear_intercept(fit_input.spec) and not (method.is_weighted or refine):
        residual_scan = make_residual_scan(source)
        request = request._replace(shared_scan=(source, residual_scan))
    if check and family.is_quadratic and not refine:
        request = request._replace(expansion=LossExpansion(source, fit_input.spec))
    selection = run_method(method, request, schema)
    is_complete = selection_source.count_usable_rows() == selection_source.count_rows()
    if selection.include_rows is not None and schema.selection_covariates is None and is_complete:
        # It has the same rows and columns, and its moments are known, which saves a pass.
        fit_input = fit_input._replace(source=(source := selection_source))
    if residual_scan is not None and not residual_scan.row_count and selection.weights is None:
        source.run_pass(residual_scan)  # with the moments, if they are unknown
    source.get_moments()  # before the fetch, so that a small file is in memory for it
    selection, estimate = repair_selection(selection, request._replace(source=source))
    return fit_input._replace(
        subdata=add_fingerprint(build_subdata(selection, method, request, schema), prepared),
        sample=fetch_selection(source, selection),
        estimate=estimate,
        residual_scan=residual_scan,
        expansion=request.expansion,
    )


def _estimate_sample_covariance(estimate: Estimate, sample: RowSample, cov_type: str) -> Inference:
    if sample.sampling_weights is not None:
        # No model-based covariance holds for rows that were drawn by their response.
        cov_type = "robust" if cov_type == "nonrobust" else cov_type
        return estimate_sandwich_covariance(estimate, sample, cov_type, uses_groups=True)
    if cov_type == "robust" and _core.Role.frequency in sample.options.roles:
        return estimate_sandwich_covariance(estimate, sample, uses_groups=True)
    return estimate_covariance(estimate, sample, cov_type)


def _has_rare_levels(fit_input: FitInput, sample: RowSample) -> bool:
    """Return whether the rows were drawn to favor rare levels of a GLM."""
    if sample.options.predictor_count > 1:
        return False  # the adjustment is of a single intercept
    method = fit_input.subdata and METHODS.get(fit_input.subdata.method)
    if not (method and method.favors_rare_levels and fit_input.spec.family.can_separate):
        return False
    return find_rare_levels(fit_input.source.get_moments(), sample, sample.row_count) is not None


def fit_subdata(fit_input: FitInput, sample: RowSample, check: bool) -> Fit:
    source, spec = fit_input.source, fit_input.spec
    is_fully_labeled = fit_input.unlabeled_count is None
    estimate = fit_input.estimate or fit_sample(source, spec, sample, is_fully_labeled)
    notes, misfit, warm_start, needs_check = [], None, None, check and is_fully_labeled
    reported = robust = _estimate_sample_covariance(estimate, sample, fit_input.cov_type)
    is_weighted = sample.sampling_weights is not None
    if needs_check and not (is_weighted and reported.cov_type == "robust"):
        robust = estimate_sandwich_covariance(estimate, sample)
    if is_weighted:
        notes.append("Rows are weighted, with sandwich standard errors.")
    if is_fully_labeled and spec.intercept:
        if not is_weighted and has_linear_intercept(spec):
            scan = fit_input.residual_scan or make_residual_scan(source)
            reported, robust = adjust_linear_intercept(source, estimate, scan, reported, robust)
            notes.append("The intercept is adjusted to the means of all rows.")
        elif is_weighted and spec.family.has_canonical_link and _has_rare_levels(fit_input, sample):
            (reported, robust), warm_start = adjust_weighted_intercept(
                source, sample, estimate, reported, robust
            )
            notes.append("The intercept is adjusted to the total response of all rows.")
    if sample.sampling_weights is None and not is_fully_labeled:
        notes += check_model_assumption(fit_input, sample, estimate, check)
    if needs_check:
        misfit = measure_misfit(
            source, spec, sample, estimate, reported, robust, warm_start, fit_input.expansion
        )
    return build_fit(fit_input.with_family(estimate.family), reported, notes, misfit=misfit)
