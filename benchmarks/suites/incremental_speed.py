"""The time of 100 updates of an `IncrementalSelector` at k = 1000, and of its selection."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import iboss
from harness import Measurement, Scale, format_shape, measure_reads


def _select_incrementally(batches: list[np.ndarray], method: str) -> iboss.Subdata:
    selector = iboss.IncrementalSelector(1000, method, seed=0)
    for batch in batches:
        selector.update(batch)
    return selector.get_subdata()


def run_suite(scale: Scale) -> Iterator[Measurement]:
    X = iboss.datasets.covariates("normal", scale.limit_rows(1e7), scale.limit_columns(20), seed=0)
    batches = np.split(X, 100)
    for method in ("iboss", "uniform"):
        case = f"{method}, 100 updates of {format_shape(batches[0])}"
        yield measure_reads(case, X, partial(_select_incrementally, batches, method), at_most=3)
