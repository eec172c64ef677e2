"""A table as a model's numbers. Methods and solvers see only `DataSource`."""

from iboss.sources.chunked import ChunkedSource
from iboss.sources.source import DataSource, RowSample

__all__ = ["ChunkedSource", "DataSource", "RowSample"]
