"""Selection from embeddings: hundreds of float32 columns, against NumPy's Gram matrix."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import iboss
from harness import Measurement, Scale, format_shape
from timing import measure_seconds

MAX_GRAM_RATIOS = {"top-leverage": 2.5, "optimal": 6, "leverage": None}


def run_suite(scale: Scale) -> Iterator[Measurement]:
    n, p = scale.limit_rows(2e5), scale.limit_columns(768)
    for design in ("normal", "t2"):
        X = iboss.datasets.covariates(design, n, p, seed=0).astype(np.float32)
        gram_seconds = measure_seconds(partial(np.matmul, X.T, X))
        for method, target in MAX_GRAM_RATIOS.items():
            seconds = measure_seconds(partial(iboss.select, X, 2000, method=method, seed=1))
            yield Measurement(
                f'{format_shape(X)} float32, {design}, k = 2000, "{method}" over X.T @ X',
                seconds / gram_seconds,
                "x",
                at_most=target if design == "normal" else None,
            )
