"""Selection within strata."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np

from iboss.base.errors import ArgumentError
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.fitting.problem import get_params
from iboss.methods.allocation import allocate_equally, allocate_proportionally, measure_strata
from iboss.methods.method import Method, Selection, SelectionRequest, StratumShares
from iboss.methods.pilot import PilotSampler, compute_auxiliary_pilot_size
from iboss.sources import ChunkedSource
from iboss.sources.chunks import group_rows
from iboss.sources.pool import count_strata
from iboss.sources.strata import StratumSource, map_strata


def select_within_strata(
    method: Method, request: SelectionRequest, varying_columns: Sequence[int] | None
) -> Selection:
    """Any covariate outside `varying_columns` must be constant in each stratum."""
    source = request.source
    assert isinstance(source, ChunkedSource)
    sampler = None
    if request.coef is None and (method.reads_response or method.needs_pilot(request.family)):
        # One pilot serves all strata. It is not in the result, where it would violate the quotas.
        size = getattr(method, "pilot", None) or compute_auxiliary_pilot_size(
            source.covariate_count
        )
        sampler = PilotSampler(request, size, method.favors_rare_levels)
    scans = [sampler.scan] if sampler and sampler.response_source is source else []
    usable_counts, row_counts = count_strata(source, scans)
    if sum(row_counts.values()) <= request.k:
        return method.select_rows(request)

    if sampler is not None:
        if not scans:
            sampler.response_source.run_pass(sampler.scan)
        request = request._replace(coef=get_params(sampler.fit_pilot().model))
    shares = _divide_k(method, request, source, row_counts, varying_columns)
    if method.meets_quotas:
        quotas = dict(zip(row_counts, shares.quotas.tolist(), strict=True))
        return method.select_rows(request._replace(quotas=quotas))
    return method.select_in_all_strata(request, shares) or _select_separately(
        method, request, source, shares, usable_counts
    )


def _divide_k(
    method: Method,
    request: SelectionRequest,
    source: ChunkedSource,
    row_counts: Mapping[int, int],
    varying_columns: Sequence[int] | None,
) -> StratumShares:
    codes, upper = np.array([*row_counts]), np.array([*row_counts.values()])
    kept_codes = source.fetch_strata(request.keep)
    kept_counts = np.bincount(np.searchsorted(codes, kept_codes), minlength=len(codes))
    if request.allocation == "equal":
        sizes = allocate_equally(request.k, kept_counts, upper)
    else:
        lower = np.minimum(kept_counts + method.is_weighted, upper)  # weights need a drawn row
        lower = lower if lower.sum() <= request.k else kept_counts
        sizes = allocate_proportionally(request.k, lower, upper, measure_strata(source, row_counts))
    if method.is_weighted and not ((sizes > kept_counts) | (sizes == upper)).all():
        raise ArgumentError(
            f"k is too small: weights need a drawn row in each of the {len(sizes):,} strata"
        )
    return StratumShares(codes, sizes - kept_counts, upper, kept_codes, varying_columns)


def _select_separately(
    method: Method,
    request: SelectionRequest,
    source: ChunkedSource,
    shares: StratumShares,
    usable_counts: Mapping[int, int],
) -> Selection:
    """Run the method on each stratum as a source of its own."""
    kept_offsets = group_rows(shares.kept_codes).get_offsets()
    kept_rows = {code: request.keep[offsets] for code, offsets in kept_offsets.items()}
    sizes = {
        code: quota + len(kept_rows.get(code, ()))
        for code, quota in zip(shares.codes.tolist(), shares.quotas.tolist(), strict=True)
    }

    def select_in_stratum(stratum: StratumSource) -> Selection:
        stratum_request = request._replace(
            source=stratum,
            response_source=stratum if request.response_source is source else None,
            k=sizes[stratum.code],
            total_k=request.k,
            keep=kept_rows.get(stratum.code, EMPTY_INDICES),
        )
        return method.select_rows(stratum_request)

    sampled_strata = {code: usable_counts[code] for code, size in sizes.items() if size}
    selections = map_strata(
        select_in_stratum, source, sampled_strata, method.needs_moments(request.family)
    )
    indices = np.concatenate([EMPTY_INDICES, *(selection.indices for selection in selections)])
    weights = [selection.weights for selection in selections if selection.weights is not None]
    selection = Selection(indices, np.concatenate(weights) if method.is_weighted else None)
    if all(each.include_rows is None for each in selections):
        return selection
    by_stratum = dict(zip(sampled_strata, selections, strict=True))
    return selection._replace(
        include_rows=functools.partial(_include_rows, source, by_stratum),
        reserve_rows=np.concatenate([each.reserve_rows for each in selections]),
    )


def _include_rows(
    source: ChunkedSource, selections: Mapping[int, Selection], rows: IndexArray
) -> tuple[IndexArray, FloatArray | None] | None:
    """Include the ascending `rows` in the weighted selections of their strata."""
    strata, indices, weights = source.fetch_strata(rows), [], []
    for code, selection in selections.items():
        part: tuple[IndexArray, FloatArray | None] | None = selection[:2]
        if selection.include_rows is not None and (stratum_rows := rows[strata == code]).size:
            part = selection.include_rows(stratum_rows)
        if part is None or part[1] is None:
            return None
        indices.append(part[0])
        weights.append(part[1])
    return np.concatenate(indices), np.concatenate(weights)
