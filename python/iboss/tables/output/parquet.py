"""The choice of encodings for a Parquet output."""

from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from iboss.tables.arrow import ArrowArray, ArrowTable

_SAMPLE_ROW_COUNT = 1 << 13
_MIN_DISTINCT_FRACTION = 0.95


def _has_distinct_numbers(column: ArrowArray) -> bool:
    if column.type not in (pa.float64(), pa.float32(), pa.int64()):
        return False
    sample = column[:_SAMPLE_ROW_COUNT].drop_null()
    return len(sample.unique()) > _MIN_DISTINCT_FRACTION * len(sample)


def open_parquet_writer(stream: IO[bytes], first_table: ArrowTable) -> Any:
    """Return a writer that builds no dictionary for columns of distinct numbers.

    pyarrow would try one in every row group, which doubles the time and enlarges the file.
    """
    pairs = zip(first_table.column_names, first_table.columns, strict=True)
    names = [name for name, column in pairs if not _has_distinct_numbers(column)]
    use_dictionary = len(names) == first_table.num_columns or names
    return pq.ParquetWriter(stream, first_table.schema, use_dictionary=use_dictionary)
