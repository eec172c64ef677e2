"""An ordered parallel map with bounded memory, for decoding blocks and files."""

import itertools
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor

# Each thread holds a decoded batch, so this bounds the memory of a pass.
_MAX_THREAD_COUNT = 8


def map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], thread_count: int
) -> Generator[Result]:
    """Yield `function(item)` in order, computing at most one result per thread ahead."""
    iterator = iter(items)
    first_items = list(itertools.islice(iterator, 2))
    is_serial = thread_count == 1 or len(first_items) < 2
    items = itertools.chain(first_items, iterator)
    if is_serial:
        yield from map(function, items)
        return
    thread_count = min(thread_count, _MAX_THREAD_COUNT)
    with ThreadPoolExecutor(thread_count, "iboss-decoder") as executor:
        yield from executor.map(function, items, buffersize=thread_count)
