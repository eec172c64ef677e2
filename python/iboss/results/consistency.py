"""Checks that the fields of a loaded result agree with each other. Each raises `ValueError`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from iboss.results.fit import Fit
from iboss.results.lasso import LassoFit
from iboss.results.subdata import Subdata
from iboss.schema.encoders import IndicatorEncoder
from iboss.schema.model_schema import ModelSchema


def _check_condition(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def _check_shapes(shape: tuple[int, ...], **arrays: NDArray[Any] | None) -> None:
    for name, array in arrays.items():
        if array is not None and array.shape != shape:
            raise ValueError(f"{name} has shape {array.shape}, expected {shape}")


def _check_indices(name: str, indices: NDArray[np.int64], row_count: int) -> None:
    _check_shapes((indices.size,), **{name: indices})
    _check_condition(
        np.all((indices >= 0) & (indices < row_count)) and np.all(np.diff(indices) >= 0),
        f"{name} must be ascending, from 0 and below n_rows={row_count}",
    )


def check_subdata(subdata: Subdata) -> None:
    _check_condition(
        0 <= subdata.n_dropped <= subdata.n_rows < 2**63, "n_rows or n_dropped is invalid"
    )
    _check_indices("indices", subdata.indices, subdata.n_rows)
    _check_condition(
        np.isin(subdata.new_indices, subdata.indices).all(), "new_indices are not in indices"
    )
    _check_indices("new_indices", subdata.new_indices, subdata.n_rows)
    _check_shapes(subdata.indices.shape, weights=subdata.weights)
    if (weights := subdata.weights) is not None:
        _check_condition(
            np.all(np.isfinite(weights) & (weights >= 0)), "weights must be finite and >= 0"
        )
    for name, values in subdata._design.items():
        _check_shapes(subdata.indices.shape, **{f"design {name!r}": values})
    if (fingerprint := subdata._fingerprint) is not None and fingerprint.names:
        _check_indices("fingerprint.rows", fingerprint.rows, subdata.n_rows)
        shape = (len(fingerprint.rows), len(fingerprint.names))
        _check_shapes(shape, **{"fingerprint.values": fingerprint.values})


def _check_schema(schema: ModelSchema) -> None:
    _check_condition(schema.covariates.term_names, "the schema has no covariates")
    _check_condition(schema.response is not None, "the schema has no response")
    for role, encoder in schema.role_encoders.items():
        _check_condition(len(encoder.term_names) == 1, f"the {role.name} must be one column")
    if isinstance(encoder := schema.covariates, IndicatorEncoder):
        for name, levels in encoder.levels.items():
            is_valid = name in encoder.columns and 0 < len(set(levels)) == len(levels)
            _check_condition(
                is_valid, f"the levels of {name!r} must be distinct, and of a covariate"
            )


def check_fit(fit: Fit) -> None:
    _check_schema(schema := fit._schema)
    term_names = schema.covariates.term_names
    classes = schema.classes
    is_valid = len(set(classes)) == len(classes) > 1 if fit._family.has_classes else not classes
    _check_condition(
        is_valid, "classes must be 2 or more distinct labels, and of a multinomial fit"
    )
    _check_condition(
        fit.names == schema.param_names, "names are not those of the schema's covariates"
    )
    _check_condition(len({fit.family, fit._family.name}) == 1, "family and family_spec differ")
    count = len(fit.names)
    _check_shapes((count,), params=fit.params, param_df=fit.param_df)
    _check_shapes((count, count), cov=fit.cov)
    _check_shapes((len(term_names),), center=fit._center)
    _check_shapes(((len(term_names) + 1) * max(len(classes) - 1, 1),), center_cov=fit._center_cov)
    _check_condition(not np.isinf(fit.params).any(), "params has an infinite value")
    _check_condition(fit.observation_count > 0, "observation_count must be positive")
    if fit.check is not None:
        _check_shapes((count,), full_params=fit.check.full_params, distances=fit.check.distances)
    if (curve := fit._variance_curve) is not None:
        _check_shapes((max(curve.size // (count + 1), 1), count + 1), variance_curve=curve)
    if fit.subdata is not None:
        check_subdata(fit.subdata)


def check_lasso_fit(fit: LassoFit) -> None:
    _check_schema(fit._schema)
    term_names = fit._schema.covariates.term_names
    _check_condition(fit.names == term_names, "names are not those of the schema's covariates")
    _check_shapes((len(fit.names),), coef=fit.coef)
    _check_condition(
        np.isfinite([fit.intercept, *fit.coef]).all(), "coef and intercept must be finite"
    )
    path_length = fit.alphas.size
    _check_shapes((path_length,), alphas=fit.alphas, cv_error=fit.cv_error, cv_stderr=fit.cv_stderr)
    _check_shapes((path_length, len(fit.names)), coef_path=fit.coef_path)
    check_subdata(fit.subdata)
