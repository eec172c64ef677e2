"""The thread, memory and SIMD limits of the machine, the container and the environment."""

import functools
import itertools
import math
import os
import sys
from collections.abc import Iterator
lazy import resource

from iboss import _core
from iboss.base.errors import ArgumentError, TooLargeError
from iboss.base.validation import check_choice, check_integer

MAX_THREAD_COUNT = 256
_SIMD_LEVELS = ("baseline", "avx2", "avx512")
# The address space that a library takes with its dependencies, and more for each thread.
_LIBRARY_BYTES = {"pyarrow": 640 << 20, "formulaic": 640 << 20, "scipy": 160 << 20}
_LIBRARY_THREAD_BYTES = 48 << 20

_modules_before_fork: set[str] = set()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _modules_before_fork.update(sys.modules))


def was_imported_before_fork(module: str) -> bool:
    """Return whether this process is a forked child that inherited `module` from its parent."""
    return module in _modules_before_fork


def _read_tokens(path: str) -> list[str]:
    try:
        with open(path) as file:
            return file.read().split()
    except OSError, UnicodeError:
        return []


def _iter_cgroup_directories(controller: str, root: str) -> Iterator[str]:
    """Yield this process's cgroup and its ancestors, in version 2's layout and in version 1's."""
    paths = {line.split(":", 2)[-1] for line in _read_tokens(f"{root}/proc/self/cgroup")} | {"/"}
    for mount in (f"{root}/sys/fs/cgroup", f"{root}/sys/fs/cgroup/{controller}"):
        for path in paths:
            parts = path.rstrip("/").split("/")
            for depth in range(1, len(parts) + 1):
                yield mount + "/".join(parts[:depth])


@functools.cache
def get_cpu_quota(root: str = "") -> float:
    """Return the container's CPU quota, in cores."""
    quota = math.inf
    for directory in _iter_cgroup_directories("cpu", root):
        tokens = _read_tokens(f"{directory}/cpu.max") or (
            _read_tokens(f"{directory}/cpu.cfs_quota_us")
            + _read_tokens(f"{directory}/cpu.cfs_period_us")
        )
        if len(tokens) == 2 and tokens[0].isdigit():
            quota = min(quota, int(tokens[0]) / int(tokens[1]))
    return quota


@functools.cache
def get_memory_limit(root: str = "") -> float:
    """Return the bytes of memory that the machine and the container allow."""
    limit = math.inf
    if hasattr(os, "sysconf"):
        limit = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for directory in _iter_cgroup_directories("memory", root):
        tokens = _read_tokens(f"{directory}/memory.max") + _read_tokens(
            f"{directory}/memory.limit_in_bytes"
        )
        limit = min([limit, *(int(token) for token in tokens if token.isdigit())])
    return limit


def _get_process_limits() -> dict[str, int]:
    """Return the finite limits in bytes, by the field of /proc/self/status that they apply to."""
    if os.name != "posix":
        return {}
    kinds = {"VmSize:": resource.RLIMIT_AS, "VmData:": resource.RLIMIT_DATA}
    limits = {name: resource.getrlimit(kind)[0] for name, kind in kinds.items()}
    return {name: limit for name, limit in limits.items() if limit != resource.RLIM_INFINITY}


def _format_sizes(size: float, limit: float) -> tuple[str, str]:
    """Format a size and a smaller limit in GB, with enough decimals to differ."""
    digits = next((n for n in range(1, 9) if round(size / 1e9, n) != round(limit / 1e9, n)), 9)
    return f"{size / 1e9:,.{digits}f} GB", f"{limit / 1e9:,.{digits}f} GB"


@functools.cache
def check_library_memory(module: str) -> None:
    """Raise `TooLargeError` if the process limit leaves too little to start a native library.

    These libraries abort or hang when they cannot map their code, buffers or thread stacks.
    """
    if module not in _LIBRARY_BYTES or not (limits := _get_process_limits()):
        return
    if module == "pyarrow":  # its default allocator reserves 1 GB of address space at once
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    usage = dict(itertools.pairwise(_read_tokens("/proc/self/status")))
    size = _LIBRARY_BYTES[module] + _LIBRARY_THREAD_BYTES * resolve_thread_count(None)
    for name, limit in limits.items():
        if (required := 1024 * int(usage.get(name, 0)) + size) > limit:
            needed, allowed = _format_sizes(required, limit)
            raise TooLargeError(
                f"starting {module} needs a memory limit of about {needed}, "
                f"but this process is limited to {allowed}; raise it with ulimit"
            )


def check_memory(size: float, purpose: str) -> None:
    """Raise `TooLargeError` if `size` bytes exceed the memory limit of this process."""
    if size < 1 << 26:
        return
    limit = min([get_memory_limit(), *_get_process_limits().values()])
    if size > limit:
        needed, allowed = _format_sizes(size, limit)
        raise TooLargeError(
            f"{purpose} needs about {needed} of memory, but this process is limited to {allowed}"
        )


def resolve_thread_count(threads: int | None) -> int:
    if threads is not None:
        return min(check_integer("threads", threads), MAX_THREAD_COUNT)
    count = min(_core.get_openmp_thread_count(), MAX_THREAD_COUNT)
    # OpenMP does not see container quotas. An explicit OMP_NUM_THREADS overrides them.
    if get_cpu_quota() < count and "OMP_NUM_THREADS" not in os.environ:
        return math.ceil(get_cpu_quota())
    return count


def apply_simd_override() -> None:
    level = os.environ.get("IBOSS_SIMD", "").lower()
    if level and not _core.set_simd_level(check_choice("IBOSS_SIMD", level, _SIMD_LEVELS)):
        levels = ", ".join(_core.get_simd_levels())
        raise ArgumentError(f"IBOSS_SIMD is {level}, but this processor runs only {levels}")


def build_info() -> dict[str, object]:
    """Report how the core runs on this machine.

    Returns
    -------
    dict
        ``simd`` (the level in use), ``simd_levels`` (those that the processor can run),
        ``openmp`` (whether the build has threads) and ``threads`` (the default number).

    Examples
    --------
    >>> import iboss
    >>> "baseline" in iboss.build_info()["simd_levels"]
    True
    """
    return {
        "simd": _core.get_simd_level(),
        "simd_levels": _core.get_simd_levels(),
        "openmp": _core.has_openmp(),
        "threads": resolve_thread_count(None),
    }
