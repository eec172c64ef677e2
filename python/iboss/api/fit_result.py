"""Construction of a `Fit`, with the warnings that go with it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.api.prepare import PreparedData
from iboss.base.errors import (
    CollinearityWarning,
    ConvergenceWarning,
    MisfitWarning,
    MissingValueWarning,
    emit_warning,
    format_list,
)
from iboss.base.types import FloatArray
from iboss.families import Family
from iboss.fitting.inference import Inference
from iboss.fitting.misfit import Misfit
from iboss.fitting.problem import Estimate, RegressionSpec
from iboss.fitting.sample_covariance import GROUP_ROLES
from iboss.fitting.statistics import FitStatistics, estimate_statistics
from iboss.results import Check, Fit, Subdata
from iboss.schema.model_schema import ModelSchema
from iboss.sources import ChunkedSource, RowSample
from iboss.sources.source import warn_dropped_rows


class FitInput(NamedTuple):
    """The data of a fit, and the rows that were selected from them, if any."""

    prepared: PreparedData
    spec: RegressionSpec
    source: ChunkedSource
    subdata: Subdata | None = None
    sample: RowSample | None = None
    estimate: Estimate | None = None  # of the sample, if selection has had to compute it
    # The rows of the subdata without a response. None if `source` has one on every usable row.
    unlabeled_count: int | None = None
    cov_type: str = "robust"

    def with_family(self, family: Family) -> FitInput:
        """Return the input with a fitted family, which has the estimate of any free parameter."""
        return self._replace(spec=self.spec._replace(family=family))

    residual_scan: _core.UniformSampleScan | None = None  # of `make_residual_scan`


def format_unused_notes(schema: ModelSchema) -> list[str]:
    reasons = [f"{name!r} ({reason})" for name, reason in schema.unused_columns.items()]
    return [f"Unused columns: {format_list(reasons, 50)}."] if reasons else []


def _format_cluster_notes(schema: ModelSchema, cluster_counts: Sequence[int]) -> list[str]:
    parts = [
        f"{count:,} in {schema.role_encoders[role].term_names[0]!r}"
        for role, count in zip(GROUP_ROLES, cluster_counts, strict=False)
    ]
    return [f"Clusters: {' and '.join(parts)}."] if parts else []


def build_fit(
    fit_input: FitInput,
    inference: Inference,
    notes: Sequence[str] = (),
    *,
    statistics: FitStatistics | None = None,
    misfit: Misfit | None = None,
    has_converged: bool = True,
    usable_row_count: int | None = None,
) -> Fit:
    """Return the result.

    Without `statistics`, they are estimated from the selected rows. `usable_row_count` is for a
    fit that made no pass over its source.
    """
    schema, source, family = fit_input.prepared.schema, fit_input.source, fit_input.spec.family
    assert schema.response is not None
    names, is_estimable = schema.param_names, np.zeros(len(inference.params), bool)
    # Each linear predictor has a term for the intercept, even if the model has none.
    is_reported = ~is_estimable
    is_reported[:: source.covariate_count + 1] = schema.intercept
    is_estimable[inference.estimable_terms] = True
    is_full_rank = len(inference.estimable_terms) == len(is_estimable)

    def mask_terms(values: FloatArray) -> FloatArray:
        return (values if is_full_rank else np.where(is_estimable, values, np.nan))[is_reported]

    check = None
    if misfit is not None:
        terms = (is_reported[:term].sum() for term in misfit.rejected_terms if is_reported[term])
        check = Check(
            misfit.excess,
            tuple(names[term] for term in terms),
            mask_terms(misfit.full_params),
            mask_terms(misfit.distances),
        )
    dropped_count = _warn_missing_values(fit_input, usable_row_count)
    dependent_names = [names[term] for term in (~is_estimable[is_reported]).nonzero()[0].tolist()]
    notes = [
        *family.format_notes(),
        *notes,
        *_warn_estimation_problems(dependent_names, has_converged),
    ]
    if check is not None and not check.ok:
        is_weighted = fit_input.subdata is not None and fit_input.subdata.weights is not None
        suggestion = "a larger k" if is_weighted else 'method="hybrid"'
        emit_warning(f"{check.verdict()} Use {suggestion}, or refine=True.", MisfitWarning)
    cov = inference.cov  # with many levels, a copy takes as long as a pass
    if dependent_names:
        cov = np.where(is_estimable & is_estimable[:, None], cov, np.nan)
    param_df = inference.param_df
    param_df = np.full(len(is_estimable), float(inference.df)) if param_df is None else param_df
    if statistics is None:
        assert fit_input.sample is not None
        statistics = estimate_statistics(fit_input.sample, fit_input.spec, inference.params)
    has_sigma = family.has_identity_link and family.has_dispersion
    return Fit(
        params=mask_terms(inference.params),
        cov=cov if schema.intercept else cov[np.ix_(is_reported, is_reported)],
        names=names,
        family=family.name,
        sigma=math.sqrt(inference.dispersion) if has_sigma else None,
        df=inference.df,
        n_used=inference.row_count,
        n_dropped=dropped_count,
        subdata=fit_input.subdata,
        passes=source.pass_counter.count,
        notes=(
            *_format_cluster_notes(schema, inference.cluster_counts),
            *notes,
            *format_unused_notes(schema),
        ),
        check=check,
        converged=has_converged,
        event=schema.response.event,
        unused=tuple(schema.unused_columns),
        cov_type=inference.cov_type,
        param_df=mask_terms(param_df),
        dispersion=inference.dispersion,
        deviance=statistics.deviance,
        null_deviance=statistics.null_deviance,
        log_likelihood=statistics.compute_log_likelihood(family, inference.dispersion),
        observation_count=statistics.observation_count,
        are_statistics_estimated=statistics.is_estimated,
        _center=inference.center,
        _center_cov=inference.center_cov,
        _family=family,
        _schema=schema._replace(selection_covariates=None, strata=None),
    )


def _warn_missing_values(fit_input: FitInput, usable_row_count: int | None) -> int:
    """Warn of the rows that were dropped for a missing value, and return their number."""
    if (count := fit_input.unlabeled_count) is not None:
        if count:
            message = f"{count:,} rows of the subdata have no response and were left out"
            emit_warning(message, MissingValueWarning)
        return count
    row_count = fit_input.source.count_rows()
    count = row_count - (usable_row_count or fit_input.source.count_usable_rows())
    warn_dropped_rows(count, fit_input.source)
    return count


def _warn_estimation_problems(dependent_names: Sequence[str], has_converged: bool) -> list[str]:
    """Emit a warning for each problem, and return them as notes for the summary."""
    notes = []
    if dependent_names:
        names = format_list(map(repr, dependent_names))
        notes.append(f"Left out, as constant or dependent on earlier columns: {names}.")
        emit_warning(f"{notes[-1]} Their coefficients are NaN.", CollinearityWarning)
    if not has_converged:
        notes.append("Refinement did not converge, so this is not the full-data fit; use fit_full.")
        emit_warning(notes[-1], ConvergenceWarning)
    return notes
