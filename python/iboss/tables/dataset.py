"""The reader for a pyarrow dataset of files, which is scanned again on every pass."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow.dataset as ds
import pyarrow.fs

from iboss.base.errors import DataError
from iboss.base.types import IndexArray
from iboss.tables.arrow import ArrowBatch
from iboss.tables.files.columnar import ColumnarReader
from iboss.tables.files.options import Files
from iboss.tables.files.paths import read_file_version
from iboss.tables.files.reader import translate_read_errors
from iboss.tables.reader import TableReader
from iboss.tables.streams.producers import compute_batch_row_count


class DatasetReader(ColumnarReader):
    def __init__(self, dataset: Any, thread_count: int) -> None:
        super().__init__(Path("<dataset>"), Files("<dataset>"), thread_count)
        self._dataset, self._schema = dataset, dataset.schema
        self.column_names = tuple(self._schema.names)
        if isinstance(dataset.filesystem, pyarrow.fs.LocalFileSystem):
            self.paths = list(map(Path, dataset.files))
        self._versions = list(map(read_file_version, self.paths))
        with translate_read_errors(self.path):
            self.row_count = dataset.count_rows()

    def format_location(self, row: int, description: str) -> str:
        return TableReader.format_location(self, row, description)

    @functools.cached_property
    def _scan_options(self) -> Any:
        """By default, the scanner holds whole Parquet files in memory."""
        if not isinstance(self._dataset.format, ds.ParquetFileFormat):
            return None
        options = self._dataset.format.default_fragment_scan_options
        if options != ds.ParquetFragmentScanOptions():
            return None  # the user's own, such as decryption keys
        return ds.ParquetFragmentScanOptions(pre_buffer=False, use_buffered_stream=True)

    def _check_unchanged(self) -> None:
        for path, version in zip(self.paths, self._versions, strict=True):
            if read_file_version(path) != version:
                raise DataError(
                    f"the data changed while they were being read: {str(path)!r} was modified, "
                    "replaced or deleted; run again when nothing is writing to it"
                )

    def _iter_record_batches(
        self, names: Sequence[str], rows: IndexArray | None, batch_row_count: int | None = None
    ) -> Iterator[tuple[int, ArrowBatch]]:
        self._check_unchanged()
        first_row = 0
        with translate_read_errors(self.path):
            for batch in self._dataset.to_batches(
                columns=list(names),
                batch_size=batch_row_count or compute_batch_row_count(len(names)),
                batch_readahead=2,
                fragment_readahead=2,
                fragment_scan_options=self._scan_options,
                use_threads=self._use_threads,
            ):
                if batch.num_rows:
                    yield first_row, batch
                first_row += batch.num_rows
        self._check_unchanged()
        if first_row != self.row_count:
            raise DataError(
                f"the data changed while they were being read: the dataset had "
                f"{self.row_count:,} rows, and a scan returned {first_row:,}"
            )
