"""The cells of a block as they are written, for copying them to an output."""

import pyarrow as pa
lazy import pyarrow.compute as pc

from iboss.tables.arrow import ArrowArray, ArrowBatch, ArrowTable
from iboss.tables.columns import MISSING_LITERALS
from iboss.tables.csv.blocks import Block
from iboss.tables.csv.parser import CsvParser

_QUOTED_METADATA = {b"has_quoted_literals": b""}


def _has_literal(cells: ArrowArray) -> bool:
    return bool(pc.any(pc.is_in(cells, pa.array(MISSING_LITERALS - {""}))).as_py())


def parse_cells(parser: CsvParser, block: Block) -> ArrowBatch:
    """Return every cell as its unmodified string.

    NA is a missing value and "NA" is a label. In a column that has such a label in this block, the
    missing values are null instead, and `find_quoted_indices` has its index.
    """
    string_types = dict.fromkeys(range(len(parser.dialect.header_cells)), pa.string())
    batch = parser.parse_block(block, string_types, has_nulls=False)
    if b'"' not in block.data:
        return batch
    if indices := [index for index, cells in enumerate(batch.columns) if _has_literal(cells)]:
        nullable = parser.parse_block(block, dict.fromkeys(indices, pa.string()))
        for index, cells in zip(indices, nullable.columns, strict=True):
            if _has_literal(cells):
                field = batch.field(index).with_metadata(_QUOTED_METADATA)
                batch = batch.set_column(index, field, cells)
    return batch


def find_quoted_indices(table: ArrowTable) -> set[int]:
    """Return the columns of cells in which a literal such as NA is a label."""
    return {index for index, field in enumerate(table.schema) if field.metadata == _QUOTED_METADATA}
