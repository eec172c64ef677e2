"""Runs an accumulator on the partitions of a Dask collection, and merges the results in a tree."""

import contextlib
import itertools
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import dask
import dask.base
import numpy as np
lazy import distributed
lazy from dask.diagnostics.progress import ProgressBar
lazy from distributed.diagnostics.progressbar import TextProgressBar

from iboss.base.errors import TooLargeError
from iboss.base.progress import PROGRESS_DELAY_SECONDS, is_progress_shown
from iboss.tables.appended import AppendedColumnReader, SingleColumnReader
from iboss.tables.arrays import convert_array_column
from iboss.tables.reader import Accumulator, ColumnBatch, ColumnRequest, TableReader

# Dask's collections are untyped here.
type Delayed = Any
# A partition's first row, its block, and the block of each appended column by name.
type DelayedPartition = tuple[int, Delayed, dict[str, Delayed]]
type TableOpener = Callable[[object], TableReader]

_MERGE_FAN_IN = 8
# The last merge holds its inputs, their serialized states and its output at once.
_MERGE_MEMORY_FACTOR = 4


class PartitionDecoder(NamedTuple):
    """Converts a computed partition, whose columns are `column_names`, to batches."""

    open_block: TableOpener
    column_names: Sequence[str]
    requests: Sequence[ColumnRequest]

    def iter_batches(
        self, first_row: int, block: object, appended_blocks: dict[str, object]
    ) -> Iterator[ColumnBatch]:
        reader = self.open_block(block).with_column_names(self.column_names)
        reader.row_offset = first_row
        for name, values in appended_blocks.items():
            appended = SingleColumnReader(name, convert_array_column(name, values))
            reader = AppendedColumnReader(reader, appended)
        for batch in reader.iter_batches(self.requests):
            yield batch._replace(first_row=first_row + batch.first_row)


# Tasks exchange pickled accumulators, so that a retried task finds its inputs unmodified.
def _accumulate_partition(
    initial_state: bytes, first_row: int, block: object, appended_blocks: dict[str, object]
) -> bytes:
    decoder, accumulator = pickle.loads(initial_state)
    for batch in decoder.iter_batches(first_row, block, appended_blocks):
        accumulator.add(batch)
    return pickle.dumps(accumulator)


def _merge_states(*states: bytes) -> bytes:
    merged, *others = map(pickle.loads, states)
    for other in others:
        merged.merge(other)
    return pickle.dumps(merged)


def reduce_partitions[Reduction: Accumulator[ColumnBatch]](
    decoder: PartitionDecoder,
    partitions: Sequence[DelayedPartition],
    accumulator: Reduction,
    progress: bool | None,
) -> Reduction:
    """Return a copy of the empty `accumulator` to which every partition was added, in order."""
    if not partitions:
        return accumulator
    initial_state = dask.delayed(pickle.dumps((decoder, accumulator)), traverse=False)
    states = [
        dask.delayed(_accumulate_partition)(initial_state, *partition) for partition in partitions
    ]
    while len(states) > 1:
        groups = itertools.batched(states, _MERGE_FAN_IN, strict=False)
        states = [dask.delayed(_merge_states)(*group) for group in groups]
    result: Reduction = pickle.loads(_compute_with_progress(states[0], progress))
    return result


def _get_active_client() -> Any:
    """Return the distributed client that is the current scheduler, if any.

    A client may be open while another scheduler is configured.
    """
    owner = getattr(dask.base.get_scheduler(), "__self__", None)
    return owner if hasattr(owner, "scheduler_info") else None


def _compute_with_progress(task: Delayed, progress: bool | None) -> Any:
    if not is_progress_shown(progress):
        return task.compute()
    if client := _get_active_client():
        future = client.compute(task)
        try:
            distributed.wait(future, PROGRESS_DELAY_SECONDS)
        except TimeoutError:
            with contextlib.redirect_stdout(sys.stderr):
                TextProgressBar([future])
        return future.result()
    with ProgressBar(minimum=PROGRESS_DELAY_SECONDS, out=sys.stderr):
        return task.compute()


def check_merge_memory(size: float, purpose: str) -> None:
    """Raise `TooLargeError` if some worker cannot merge an accumulator of `size` bytes."""
    client = _get_active_client()
    workers = client.scheduler_info(n_workers=-1)["workers"].values() if client else ()
    limit = min((worker["memory_limit"] or np.inf for worker in workers), default=np.inf)
    required = _MERGE_MEMORY_FACTOR * size
    if required > limit:
        raise TooLargeError(
            f"{purpose} needs about {required / 1e9:,.1f} GB of memory on one worker, "
            f"but the smallest worker memory limit is {limit / 1e9:,.1f} GB"
        )
