"""The steps of selection that `select`, `fit` and `fit_lasso` share."""

import numpy as np

from iboss.api.frequencies import hide_frequencies
from iboss.api.prepare import PreparedData
from iboss.base.row_sets import is_member, subtract_indices
from iboss.base.types import EMPTY_INDICES, IndexArray, Seed
from iboss.base.validation import resolve_seed
from iboss.families import Family
from iboss.fitting.problem import Estimate
from iboss.fitting.solvers import fit_with_repair
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.uniform import Uniform, WeightedUniform
from iboss.results import Subdata
from iboss.schema.model_schema import ModelSchema
from iboss.sources import ChunkedSource, DataSource, RowSample
lazy from iboss.methods.strata import select_within_strata


def compute_default_k(covariate_count: int) -> int:
    return max(1000, 20 * (covariate_count + 1))


def open_selection_source(
    prepared: PreparedData,
    source: ChunkedSource,
    method: Method,
    family: Family,
    collect_moments: bool = False,
) -> ChunkedSource:
    """Return the source that a fit's rows are selected from, which is usually its own `source`."""
    selection_data = hide_frequencies(prepared, method)
    if selection_data is prepared and not prepared.schema.has_selection_encoder:
        return source
    collect_moments = collect_moments or method.needs_moments(family)
    return selection_data.open_source(
        has_response=True, for_selection=True, collect_moments=collect_moments
    )


def make_fit_request(
    schema: ModelSchema, source: DataSource, k: int, method: Method, family: Family, seed: Seed
) -> SelectionRequest:
    """Return the request for k rows of a source that has a response on every usable row."""
    seed = resolve_seed(seed, is_required=method.is_random or method.needs_pilot(family))
    return SelectionRequest(
        source, k, intercept=schema.intercept, seed=seed, family=family, response_source=source
    )


def run_method(method: Method, request: SelectionRequest, schema: ModelSchema) -> Selection:
    if schema.strata and type(method) is Uniform:
        method = WeightedUniform()
    if request.keep.size and request.source.has_prior_weights:
        is_zero = request.source.fetch_rows(request.keep).total_weights == 0
        if is_zero.any():
            return _run_beside_zero_weight_rows(method, request, schema, request.keep[is_zero])
    if schema.strata:
        return select_within_strata(method, request, schema.find_varying_terms())
    return method.select_rows(request)


def _run_beside_zero_weight_rows(
    method: Method, request: SelectionRequest, schema: ModelSchema, rows: IndexArray
) -> Selection:
    """Select without the kept `rows` of zero weight, which no scan sees, and then add them."""
    selection = Selection(EMPTY_INDICES, np.empty(0) if method.is_weighted else None)
    if k := request.k - len(rows):
        inner_request = request._replace(k=k, keep=subtract_indices(request.keep, rows))
        selection = repair_selection(run_method(method, inner_request, schema), inner_request)[0]
    # If rows of positive weight ran out, the selection may have some of `rows` already.
    rows = subtract_indices(rows, selection.indices)
    ones = np.ones(len(rows))
    return selection._replace(
        indices=np.append(selection.indices, rows),
        weights=None if selection.weights is None else np.append(selection.weights, ones),
        design={name: np.append(values, ones) for name, values in selection.design.items()},
    )


def repair_selection(
    selection: Selection, request: SelectionRequest
) -> tuple[Selection, Estimate | None]:
    """If the method allows it, add rows until they have an estimate, and return that too."""
    if selection.include_rows is None:
        return selection, None
    sample, estimate = fit_with_repair(
        request.source, request.spec, selection.include_rows, selection.reserve_rows
    )
    return Selection(sample.indices, sample.sampling_weights), estimate


def fetch_selection(source: DataSource, selection: Selection) -> RowSample:
    return source.fetch_rows(selection.indices).with_weights(selection.weights)


def build_subdata(
    selection: Selection, method: Method, request: SelectionRequest, schema: ModelSchema
) -> Subdata:
    order, row_count = selection.indices.argsort(), request.source.count_rows()
    indices = selection.indices[order]
    return Subdata(
        indices,
        None if selection.weights is None else selection.weights[order],
        method.name,
        request.seed,
        row_count,
        row_count - request.source.count_usable_rows(),
        selection.certificate,
        tuple(schema.unused_columns),
        indices[~is_member(indices, request.keep)] if request.keep.size else indices,
        {name: values[order] for name, values in selection.design.items()},
    )
