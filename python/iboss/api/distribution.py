"""The data of a call that has no model, where y counts as one more column."""

from iboss.api.prepare import PreparedData
from iboss.base.context import ExecutionContext
from iboss.base.types import TableInput
from iboss.families import GAUSSIAN, Family, resolve_family
from iboss.schema.column_spec import ColumnSpec, assign_roles
from iboss.schema.inference import infer_schema
from iboss.sources.source import resolve_missing_policy
from iboss.tables import ColumnType, TableReader, open_table


def prepare_distribution_data(
    data: TableInput | TableReader, column_spec: ColumnSpec, context: ExecutionContext
) -> PreparedData:
    """Open `data` with a numeric y as the response, and a y of labels as one more factor."""
    missing = resolve_missing_policy(column_spec.missing)
    roles = assign_roles(open_table(data, context.thread_count), column_spec._replace(event=None))
    family: Family | None = (
        GAUSSIAN if roles.response is not None or roles.formula_response else None
    )
    if (
        roles.response is not None
        and roles.reader.get_column_type(roles.response) != ColumnType.numeric
    ):
        if column_spec.formula is None:
            roles = roles._replace(covariates=(*roles.covariates, roles.response), response=None)
            family = None
        else:
            family = resolve_family("binomial")
    return PreparedData(roles.reader, infer_schema(roles, family, context), context, missing)
