"""Uniform sampling."""

from dataclasses import dataclass

import numpy as np

from iboss import _core
from iboss.base.types import IndexArray
from iboss.methods.method import Method, Selection, SelectionRequest


@dataclass(frozen=True)
class Uniform(Method):
    """A simple random sample without replacement.

    With strata, or with weighted rows as ``keep=``, the result has weights.

    Examples
    --------
    >>> import iboss
    >>> X, _ = iboss.datasets.linear("normal", n=1000, p=3, seed=0)
    >>> len(iboss.select(X, k=10, method=iboss.methods.Uniform(), seed=1))
    10
    """

    @property
    def is_random(self) -> bool:
        return True

    @property
    def name(self) -> str:
        return "uniform"

    def is_single_pass(self, request: SelectionRequest) -> bool:
        return True

    def _select_rows(self, request: SelectionRequest) -> Selection:
        seed = request.derive_seed("uniform")
        scan = _core.UniformSampleScan(request.remaining_count, seed, request.keep)
        request.run_pass(scan)
        return Selection(np.concatenate([request.keep, scan.get_rows()]))


@dataclass(frozen=True)
class WeightedUniform(Uniform):
    """A simple random sample with its weights, for strata or kept rows that make them unequal."""

    is_weighted = True

    def _select_rows(self, request: SelectionRequest) -> Selection:
        indices = super()._select_rows(request).indices
        return make_uniform_selection(request, request.keep, indices[len(request.keep) :])


def make_uniform_selection(
    request: SelectionRequest, certain_rows: IndexArray, drawn_rows: IndexArray
) -> Selection:
    """Weight `certain_rows` by 1, and `drawn_rows` as a uniform sample of all the others."""
    weight = (request.count_candidate_rows() - len(certain_rows)) / max(len(drawn_rows), 1)
    return Selection(
        np.concatenate([certain_rows, drawn_rows]),
        np.repeat([1, weight], [len(certain_rows), len(drawn_rows)]),
    )
