"""What this machine has, and what this process is using of it."""

import mmap
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

_PAGE = os.sysconf("SC_PAGE_SIZE")


def usable_cpus() -> int:
    """The CPUs that this process may run on, within a container's quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    cpus = len(affinity(0)) if affinity else os.cpu_count() or 1
    match _cgroup_numbers("cpu.max"):
        case [quota, period]:
            return max(1, min(cpus, quota // period))
        case _:
            return cpus


def usable_memory() -> int:
    """The bytes of memory that this process may use, within a container's quota."""
    return min([psutil.virtual_memory().total, *_cgroup_numbers("memory.max")])


def _cgroup_numbers(name: str) -> list[int]:
    try:
        words = Path("/sys/fs/cgroup", name).read_text().split()
    except OSError:
        return []
    return [int(word) for word in words if word.isdigit()]


def private_memory(process: psutil.Process | None = None) -> int:
    """The resident bytes of a process (default: this one), not counting memory-mapped files."""
    if process is None and (statm := _own_statm(os.getpid())) is not None:
        _, resident, shared, _ = os.pread(statm, 128, 0).split(maxsplit=3)
        return (int(resident) - int(shared)) * _PAGE
    memory = (process or psutil.Process()).memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))


@cache
def _own_statm(pid: int) -> int | None:
    # Kept open because psutil takes ten times as long, which would show on tiny runs.
    try:
        return os.open(f"/proc/{pid}/statm", os.O_RDONLY)
    except OSError:
        return None


def advise_huge_pages(pages: mmap.mmap) -> None:
    """Ask for large pages, where the system has them: they make scattered reads much cheaper."""
    with suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
