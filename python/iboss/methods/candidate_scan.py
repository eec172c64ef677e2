"""The pass that finds the candidates among the rows of one update."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.progress import open_progress_bar
from iboss.base.row_sets import merge_indices
from iboss.base.types import EMPTY_INDICES, IndexArray
from iboss.methods.candidates import (
    Candidates,
    Ranking,
    concatenate_candidates,
    find_level_candidates,
    prune_candidates,
)
from iboss.schema.column_summary import COMPLETE_PATTERN, ColumnSummary, FactorCodes, Pattern
from iboss.sources.locator import CellLocator
from iboss.tables import ColumnBatch, ColumnRequest, NumericColumns, TableReader

# Candidates are pruned when their number has grown by this factor, which amortizes the cost.
GROWTH_FACTOR = 4
_HEAD_ROW_COUNT = 256


@dataclass
class CandidateScan:
    """`scans` carries the thresholds of earlier updates. It affects only speed, and is modified."""

    ranking: Ranking
    summary: ColumnSummary
    missing: _core.MissingPolicy
    context: ExecutionContext
    scans: dict[Pattern, _core.Scan]
    first_row: int
    row_count: int = 0
    usable_counts: Counter[Pattern] = field(default_factory=Counter)
    _parts: list[Candidates] = field(default_factory=list)
    _pruned_count: int = 0

    def find_candidates(self, reader: TableReader) -> Candidates | None:
        """Scan every row of `reader`. Return None if it has no batch."""
        try:
            for batch, columns in self._iter_batches(reader):
                self._add_batch(batch, columns)
        except _core.InvalidCellError as error:
            row, *details = error.args
            error.args = (row - self.first_row, *details)
            locator = CellLocator(self.summary.numeric_names, reader.format_location, None)
            raise locator.make_error(error) from None
        if len(self._parts) > 1:
            self._prune_parts()
        return self._parts[0] if self._parts else None

    def _iter_batches(
        self, reader: TableReader
    ) -> Iterator[tuple[ColumnBatch, Sequence[NumericColumns]]]:
        names, matrix = self.summary.numeric_names, reader.get_numeric_matrix()
        if matrix is not None and matrix[0] == self.summary.covariates == names:
            yield ColumnBatch(0, matrix[1].row_count, {}), [matrix[1]]
            return
        requests = [ColumnRequest(name) for name in names]
        requests += [ColumnRequest(name, True) for name in self.summary.factors]
        requests = requests or [ColumnRequest(self.summary.covariates[0], True)]
        with open_progress_bar("Reading", self.context.progress) as report_progress:
            for batch in reader.iter_batches(requests):
                columns = [batch.get_numeric(name) for name in names]
                # The core needs a column, and IBOSS ignores a constant one.
                yield batch, columns or [NumericColumns(np.broadcast_to(0.0, batch.row_count))]
                report_progress(batch.fraction_read)

    def _add_batch(self, batch: ColumnBatch, columns: Sequence[NumericColumns]) -> None:
        start, thread_count = self.first_row + batch.first_row, self.context.thread_count
        self.row_count += batch.row_count
        table = _core.TableView(columns, {}, None, self.missing, start)
        codes = {
            name: factor.encode_column(batch.get_categorical(name))
            for name, factor in self.summary.factors.items()
        }
        if codes:
            positions = self._scan_groups(table, columns, codes)
        else:
            positions = merge_indices(self._scan_table(table, COMPLETE_PATTERN))
        values = _core.gather_rows([table], positions, thread_count)[0]
        codes = {name: column[positions - start] for name, column in codes.items()}
        keys = self.ranking.compute_keys(positions)
        self._parts.append(Candidates(positions, keys, np.ascontiguousarray(values.T), codes))
        count = sum(len(part.positions) for part in self._parts)
        self._pruned_count = self._pruned_count or count
        if count > GROWTH_FACTOR * self._pruned_count:
            self._prune_parts()

    def _scan_table(self, table: _core.TableView, pattern: Pattern) -> IndexArray:
        if pattern not in self.scans:
            has_factors = bool(self.summary.factors)
            head_count = 0 if has_factors else min(table.row_count, _HEAD_ROW_COUNT)
            head = _core.gather_rows([table], table.first_row + np.arange(head_count), 1)[0]
            depths = self.ranking.compute_depths(head[np.isfinite(head).all(axis=1)].T, has_factors)
            self.scans[pattern] = self.ranking.make_scan(depths)
        scan = self.scans[pattern]
        self.usable_counts[pattern] += _core.run_pass([table], [scan], self.context.thread_count)
        return scan.get_candidate_rows(table.first_row)

    def _scan_groups(
        self, table: _core.TableView, columns: Sequence[NumericColumns], codes: FactorCodes
    ) -> IndexArray:
        offsets = np.arange(table.row_count)
        if _core.run_pass([table], [], self.context.thread_count) < table.row_count:
            offsets = offsets[~np.logical_or.reduce([each.find_missing() for each in columns])]
        found = [EMPTY_INDICES]
        for pattern, rows in self.summary.group_rows(codes, offsets).items():
            subset = table if len(rows) == table.row_count else table.with_subset(rows)
            found.append(self._scan_table(subset, pattern))
            if not self.ranking.is_uniform:
                keys = self.ranking.compute_keys(rows + table.first_row)
                by_factor = find_level_candidates(codes.values(), rows, keys, self.ranking.k)
                found += [each + table.first_row for each in by_factor]
        return merge_indices(*found)

    def _prune_parts(self) -> None:
        candidates = concatenate_candidates(self._parts, self.summary.factors)
        offsets, _ = prune_candidates(candidates, self.summary, self.ranking)
        self._parts, self._pruned_count = [candidates.select_rows(offsets)], len(offsets)
