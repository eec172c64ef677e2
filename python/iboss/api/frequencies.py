"""Hides the frequencies from an unweighted selection, since they can depend on the response.

In a table of counts for each outcome, the frequent rows are those of the likely outcome. A method
that favors them selects on y, and without sampling weights its fit is biased.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iboss import _core
from iboss.api.prepare import PreparedData
from iboss.methods.distribution import DistributionMethod
from iboss.methods.method import Method
from iboss.methods.uniform import Uniform
from iboss.schema.encoders import ColumnEncoder
from iboss.tables import ColumnBatch, ColumnRequest, NumericColumns


@dataclass(frozen=True)
class _PresenceEncoder(ColumnEncoder):
    """1 for a positive frequency. Zero, missing and invalid values pass through."""

    encoder: ColumnEncoder

    @property
    def term_names(self) -> tuple[str, ...]:
        return self.encoder.term_names

    @property
    def required_columns(self) -> Sequence[ColumnRequest]:
        return self.encoder.required_columns

    @property
    def bytes_per_row(self) -> int:
        return 8 + self.encoder.bytes_per_row

    def encode_batch(self, batch: ColumnBatch) -> list[NumericColumns]:
        values = self.encoder.encode_dense_batch(batch)[0].to_floats()
        return [NumericColumns(np.where((values > 0) & (values < np.inf), 1.0, values))]


def hide_frequencies(prepared: PreparedData, method: Method) -> PreparedData:
    """Return the data that `method` selects from, given a response. It may be `prepared`."""
    encoders, role = prepared.schema.role_encoders, _core.Role.frequency
    if (
        role not in encoders
        or method.is_weighted
        or isinstance(method, Uniform | DistributionMethod)
    ):
        return prepared
    encoders = {**encoders, role: _PresenceEncoder(encoders[role])}
    return prepared._replace(schema=prepared.schema._replace(role_encoders=encoders))
