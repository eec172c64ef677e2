"""The one route from a call's arguments to its sources."""

from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError, DataError
from iboss.base.types import TableInput
from iboss.families import Family
from iboss.schema.column_spec import ColumnSpec, assign_roles
from iboss.schema.inference import RequiredRoles, infer_schema
from iboss.schema.model_schema import ModelSchema
from iboss.sources import ChunkedSource, RowSample
from iboss.sources.factory import open_source
from iboss.sources.locator import describe_column
from iboss.sources.source import SourceOptions, resolve_missing_policy
from iboss.tables import TableReader, open_table, replace_labels
from iboss.tables.sheets import WEIGHT_COLUMN
from iboss.tables.sheets.views import restore_column_name


class PreparedData(NamedTuple):
    """The data of one call, with their schema. Each source is a view of them."""

    reader: TableReader
    schema: ModelSchema
    context: ExecutionContext
    missing: _core.MissingPolicy
    data_reader: TableReader | None = None  # without the columns that were passed as values

    def open_source(
        self,
        *,
        has_response: bool = False,
        for_selection: bool = False,
        collect_moments: bool = False,
        cache_candidates: bool = True,
    ) -> ChunkedSource:
        options = SourceOptions(self.context, self.missing, collect_moments, cache_candidates)
        return open_source(
            self.reader,
            self.schema,
            options,
            has_response=has_response,
            for_selection=for_selection,
        )

    def with_missing_dropped(self) -> PreparedData:
        """Return the data for a response that may be missing, whatever ``missing=`` says."""
        return self._replace(missing=_core.MissingPolicy.drop)


def prepare_data(
    data: TableInput | TableReader,
    column_spec: ColumnSpec,
    family: Family | None,
    context: ExecutionContext,
    required_roles: RequiredRoles = RequiredRoles.covariates,
    needs_whole_rows: bool = True,
) -> PreparedData:
    """Open `data` and infer its schema. `family` is None if the call does not read the response."""
    missing = resolve_missing_policy(column_spec.missing)
    roles = assign_roles(open_table(data, context.thread_count), column_spec)
    if not needs_whole_rows:
        roles.data_reader.limit_columns(roles.list_columns())
    if missing != _core.MissingPolicy.drop:
        required_roles = RequiredRoles.none
    schema = infer_schema(roles, family, context, required_roles)
    reader = replace_labels(roles.reader, schema.label_replacements)
    return PreparedData(reader, schema, context, missing, roles.data_reader)


def claims_sampling_weights(column_spec: ColumnSpec) -> bool:
    """Return whether ``weights=`` or ``freq_weights=`` names the column of sampling weights."""
    roles = (column_spec.weights, column_spec.freq_weights)
    return any(
        isinstance(role, str) and restore_column_name(role) == WEIGHT_COLUMN for role in roles
    )


def check_no_sampling_weights(reader: TableReader, column_spec: ColumnSpec) -> None:
    """Raise if the data have a column of sampling weights that the call would ignore."""
    names = map(restore_column_name, reader.column_names if reader.has_column_names else ())
    if WEIGHT_COLUMN in names and not claims_sampling_weights(column_spec):
        raise ArgumentError(
            f"data is a weighted sample, with a column {WEIGHT_COLUMN}; use fit with the sample "
            f"alone, or pass weights={WEIGHT_COLUMN!r}"
        )


def prepare_fit_data(
    data: TableInput | TableReader,
    column_spec: ColumnSpec,
    family: Family,
    context: ExecutionContext,
    is_sheet: bool = False,
    needs_whole_rows: bool = True,
) -> PreparedData:
    """Call `prepare_data`, and require a response. With `is_sheet`, the caller uses its weights."""
    reader = open_table(data, context.thread_count)
    if not is_sheet:
        check_no_sampling_weights(reader, column_spec)
    prepared = prepare_data(
        reader, column_spec, family, context, RequiredRoles.all, needs_whole_rows
    )
    if prepared.schema.response is None:
        raise ArgumentError(
            "y is needed for a fit: pass its values or its column's name, or put it in the formula"
        )
    return prepared


def check_rows_usable(argument: str, sample: RowSample, allow_missing_y: bool = False) -> None:
    """Raise if a row that `argument` names has a missing value."""
    masks = sample.values.find_missing_cells()
    if allow_missing_y:
        masks.pop(sample.covariate_count + _core.Role.response.value, None)
    if masks:
        offset, column = min((int(np.argmax(mask)), column) for column, mask in masks.items())
        raise DataError(
            f"{argument} has row {sample.indices[offset]}, "
            f"where {describe_column(sample.covariate_names, column)} is missing"
        )
