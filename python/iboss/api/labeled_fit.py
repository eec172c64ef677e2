"""Fits of rows that were chosen to be labeled: by `sample`, or by `select` for a true model."""

import dataclasses

import numpy as np

from iboss.api.fit_result import FitInput, build_fit
from iboss.api.sample_inputs import (
    check_predictions_complete,
    get_probability_weights,
    with_predictions,
)
from iboss.base.errors import (
    ArgumentError,
    ConvergenceWarning,
    IbossWarning,
    MisfitWarning,
    emit_warning,
)
from iboss.base.types import ColumnInput, FloatArray
from iboss.fitting.degeneracy import make_separation_error
from iboss.fitting.design_covariance import (
    CONTROL,
    CONTROL_COLUMNS,
    EXCLUDED,
    UNSPREAD,
    fit_design,
    make_labeled_design,
)
from iboss.fitting.lack_of_fit import compute_lack_of_fit_pvalue
from iboss.fitting.misfit import measure_misfit
from iboss.fitting.multinomial.lack_of_fit import compute_class_lack_of_fit_pvalue
from iboss.fitting.predictions import compute_pool_controls, hash_columns
from iboss.fitting.problem import Estimate
from iboss.fitting.sample_covariance import estimate_sandwich_covariance
from iboss.results import Fit, Subdata
from iboss.sources import RowSample

_LACK_OF_FIT_LEVEL = 0.01
# Their unweighted rows have the distribution of the data, so their fits do not assume the model.
_REPRESENTATIVE_METHODS = ("uniform", "energy", "twinning")


def needs_design_fit(fit_input: FitInput, predictions: ColumnInput | None, refine: bool) -> bool:
    """Return whether the rows are a sample with a design or predictions, and not a whole pool."""
    subdata = fit_input.subdata
    if subdata is None or (predictions is None and UNSPREAD not in subdata._design):
        return False
    if refine and (predictions is not None or _is_pool_absent(fit_input, subdata)):
        raise ArgumentError(
            "refine=True needs y on all rows of the pool, and cannot be combined with predictions"
        )
    is_census = len(subdata) == subdata.n_rows - subdata.n_dropped and not _is_pool_absent(
        fit_input, subdata
    )
    is_complete = fit_input.unlabeled_count is None and EXCLUDED not in subdata._design
    return not refine and not (is_census and is_complete)


def _is_pool_absent(fit_input: FitInput, subdata: Subdata) -> bool:
    """Return whether the data are the sampled rows alone, as those of a label sheet are."""
    has_weights = subdata.weights is not None and bool(np.any(subdata.weights != 1))
    is_sheet = fit_input.source.count_rows() != subdata.n_rows
    return is_sheet or (has_weights and len(subdata) == subdata.n_rows)


def fit_probability_sample(
    fit_input: FitInput, predictions: ColumnInput | None, check: bool
) -> Fit:
    """Fit the labeled rows of a subdata for which `needs_design_fit` holds."""
    source, spec, subdata = fit_input.source, fit_input.spec, fit_input.subdata
    assert subdata is not None
    assert fit_input.sample is not None
    if (weights := get_probability_weights(subdata, source)) is None:
        raise ArgumentError(
            "predictions need a subdata with known probabilities, such as that of iboss.sample; "
            f"got unweighted rows of method {subdata.method!r}"
        )
    controls = _resolve_controls(fit_input, subdata, predictions)
    labeled = np.searchsorted(subdata.indices, fit_input.sample.indices)
    design = make_labeled_design(weights, subdata._design, controls, labeled)
    sample = fit_input.sample.with_weights(design.adjusted_weights)
    result = fit_design(sample, spec, design)

    inference = result.inference
    notes = ["Rows are a weighted sample, so the intervals do not assume that the model is true."]
    if fit_input.cov_type not in ("robust", "nonrobust") or source.has_groups:
        inference = estimate_sandwich_covariance(
            result.estimate, sample, fit_input.cov_type, uses_groups=True
        )
        notes = ["Rows are weighted, with sandwich standard errors."]
    if fit_input.unlabeled_count:
        notes.append("Labels are assumed to be missing at random, within any strata.")
    if result.control_multiplier:
        notes.append(f"Predictions are used, with a multiplier of {result.control_multiplier:.3g}.")
    elif controls is not None:
        notes.append("The predictions do not reduce the variance, and are not used.")
    if result.separation is not None:
        suggestion = "the estimate is shrunk to be finite, and more labels may resolve this"
        subject = f"The {sample.row_count:,} labeled rows"
        notes.append(f"{make_separation_error(result.separation, sample, subject, suggestion)}.")
        emit_warning(notes[-1], ConvergenceWarning)

    misfit = None
    has_target = EXCLUDED not in subdata._design and not _is_pool_absent(fit_input, subdata)
    if check and has_target and fit_input.unlabeled_count is None:
        misfit = measure_misfit(source, spec, sample, result.estimate, inference, result.inference)
    fit = build_fit(fit_input.with_family(result.estimate.family), inference, notes, misfit=misfit)
    terms = np.arange(len(inference.params)).reshape(-1, source.covariate_count + 1)
    columns = np.append(0, 1 + terms[:, 0 if spec.intercept else 1 :])
    return dataclasses.replace(fit, _variance_curve=result.variance_curve[:, columns])


def _resolve_controls(
    fit_input: FitInput, subdata: Subdata, predictions: ColumnInput | None
) -> FloatArray | None:
    """Return the controls of the subdata's rows: from the pool if possible, and else as stored."""
    design, prepared = subdata._design, fit_input.prepared
    if (
        predictions is not None
        and EXCLUDED not in design
        and not _is_pool_absent(fit_input, subdata)
    ):
        source = with_predictions(prepared, predictions).open_source(has_response=True)
        controls = compute_pool_controls(source, fit_input.spec.family, subdata.indices)
        check_predictions_complete(source, prepared.open_source())
        # The controls must sum to zero over the rows that were sampled from.
        if subdata.n_dropped in (0, subdata.n_rows - source.count_usable_rows()):
            return controls
    checksum = hash_columns(fit_input.source.covariate_names)
    if CONTROL in design and np.all(design.get(CONTROL_COLUMNS) == checksum):
        return design[CONTROL]
    if CONTROL in design:
        emit_warning(
            "the predictions are not used, since the rows were sampled on other columns than the "
            "fit's; pass predictions to fit with the whole pool, or sample on the fit's columns",
            IbossWarning,
        )
    elif predictions is not None:
        emit_warning(
            "the predictions are not used, since data has other usable rows than were sampled "
            "from, as with exclude= or a label sheet; pass predictions to sample",
            IbossWarning,
        )
    return None


def check_model_assumption(
    fit_input: FitInput, sample: RowSample, estimate: Estimate, check: bool
) -> list[str]:
    """Return the notes on an unweighted fit whose other rows have no labels, and warn of misfit."""
    subdata = fit_input.subdata
    if subdata is None or subdata.method in _REPRESENTATIVE_METHODS:
        return []
    if len(subdata) == subdata.n_rows - subdata.n_dropped:
        return []
    notes = [
        "Unless these rows are a uniform sample, the intervals assume that the model is true for "
        "all rows. Those of iboss.sample do not."
    ]
    if not check:
        return notes
    if estimate.model.predictor_count > 1:
        pvalue = compute_class_lack_of_fit_pvalue(sample, fit_input.spec)
    else:
        pvalue = compute_lack_of_fit_pvalue(sample, estimate)
    if pvalue < _LACK_OF_FIT_LEVEL:
        level = "< 1e-16" if pvalue < 1e-16 else f"= {pvalue:.2g}"
        notes.append(
            f"The model does not fit the labeled rows (lack-of-fit test, p {level}), so these "
            "coefficients may be far from those of all rows."
        )
        emit_warning(f"{notes[-1]} Choose the rows to label with iboss.sample.", MisfitWarning)
    return notes
