"""The machine's CPUs and memory, and how much memory this process is using."""

import mmap
import os
import resource
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil

_PAGE = os.sysconf("SC_PAGE_SIZE")
_USUAL_STACK = 2**23
_LARGEST_STACK = 120 * 2**20  # Linux keeps at least 128 MiB of addresses free for the stack


def usable_cpus() -> int:
    """The CPUs that this process may run on, within a container's quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    cpus = len(affinity(0)) if affinity else (os.cpu_count() or 1)
    return max(1, min([cpus, *_quotas().cpus]))


def usable_memory() -> int:
    """The bytes of memory that this process may use, within a container's quota."""
    return min([psutil.virtual_memory().total, *_quotas().memory])


class Quotas(NamedTuple):
    """The limits of a process's control groups, and of the groups above them."""

    cpus: list[int]
    memory: list[int]


@cache
def _quotas(root: Path = Path("/")) -> Quotas:
    found = Quotas([], [])
    top = root / "sys/fs/cgroup"
    for line in ["0::/", *_text(root / "proc/self/cgroup").splitlines()]:
        _, controllers, group = line.split(":", 2)  # version 2 names no controllers
        for level in (Path(group), *Path(group).parents):
            folder = top / controllers / level.relative_to("/")
            found.memory.extend(_numbers(folder, "memory.max", "memory.limit_in_bytes"))
            match _numbers(folder, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
                case [quota, period]:
                    found.cpus.append(quota // period)
    return found


def _numbers(folder: Path, *names: str) -> list[int]:
    """The numbers in the named files. Missing files are skipped, as are max and -1 (no limit)."""
    numbers: list[int] = []
    for name in names:
        words = _text(folder / name).split()
        numbers += [int(word) for word in words if word.isdigit()]
    return numbers


def _text(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""


def private_memory(process: psutil.Process | None = None) -> int:
    """The resident bytes of a process (default: this one), not counting memory-mapped files."""
    statm = _own_statm(os.getpid()) if process is None else None
    if statm is not None:
        _, resident, shared, _ = os.pread(statm, 128, 0).split(maxsplit=3)
        return (int(resident) - int(shared)) * _PAGE
    memory = (process or psutil.Process()).memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))


@cache
def _own_statm(pid: int) -> int | None:
    """A descriptor of this process's memory statistics, or None if the system has no such file.

    The file is kept open because psutil takes ten times as long, which would show on tiny runs.
    """
    try:
        return os.open(f"/proc/{pid}/statm", os.O_RDONLY)
    except OSError:
        return None


def advise_huge_pages(pages: mmap.mmap) -> None:
    """Ask for large pages, where the system has them: they make scattered reads much cheaper."""
    with suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)


def stack_bytes() -> int:
    """The size to which this thread's stack can grow."""
    limit, _ = resource.getrlimit(resource.RLIMIT_STACK)
    most = _LARGEST_STACK if _stack_can_grow() else _USUAL_STACK
    return most if limit == resource.RLIM_INFINITY else min(limit, most)


def enlarge_stack() -> None:
    """Let this thread's stack grow further than usual, where the system allows that."""
    _, hard_limit = resource.getrlimit(resource.RLIMIT_STACK)
    is_allowed = hard_limit == resource.RLIM_INFINITY or hard_limit >= _LARGEST_STACK
    if _stack_can_grow() and is_allowed and stack_bytes() < _LARGEST_STACK:
        resource.setrlimit(resource.RLIMIT_STACK, (_LARGEST_STACK, hard_limit))


def _stack_can_grow() -> bool:
    """Only the first thread of a Linux process follows a limit that is raised while it runs."""
    return psutil.LINUX and threading.get_native_id() == os.getpid()
