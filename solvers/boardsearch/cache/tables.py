"""Look-up tables that are built once, kept on disk and shared between processes."""

import io
import shutil
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boardsearch.base.errors import InputError
from boardsearch.base.machine import usable_cpus, usable_memory
from boardsearch.base.notation import format_bytes
from boardsearch.cache.entries import CacheEntry
from boardsearch.cache.fingerprint import code_digest
from boardsearch.cache.hashing import digest

Progress = Callable[[float], None]

# A callback that gets a table's title and the fraction built so far. A front end sets it to show a
# progress bar.
while_building: ContextVar[Callable[[str, float], None]] = ContextVar(
    "while_building", default=lambda title, fraction: None
)


@dataclass(frozen=True)
class LookupTable:
    """A table of bytes, made by `build(*arguments, progress, threads)`."""

    title: str
    build: Callable[..., NDArray[Any]]
    arguments: tuple[object, ...]
    size: int  # bytes on disk; 0 if that is not known until the table is built
    build_memory: int  # bytes needed while building, at most
    # What decides the contents beside the builder's code, if the arguments do not tell that.
    key: object = None
    plugins: tuple[str, ...] = ()  # the files that another process must load to build it
    setup_time: float | None = None  # the wall seconds that building a plug-in's table may take

    @property
    def name(self) -> str:
        """The table's file name: a hash of the builder's code and arguments is part of it."""
        kind = self.build.__module__
        return f"{kind.rpartition('.')[2]}-{digest(self.key or self.arguments, code_digest(kind))}"

    @property
    def about(self) -> str:
        """The title, and the size if it is known."""
        return f"{self.title}, {format_bytes(self.size)}" if self.size else self.title

    @property
    def path(self) -> Path:
        """Where the table is kept."""
        return self._entry.path

    @property
    def _entry(self) -> CacheEntry:
        return CacheEntry("tables", f"{self.name}.bin")

    def check_fits(self) -> None:
        """Refuse a table that is missing and that this machine cannot build."""
        if self.path.exists():
            return
        about = f"{self.title} takes {format_bytes(self.size)}"
        if self.build_memory > (memory := usable_memory()):
            needs = f"{about}, and" if self.size else f"{self.title} takes"
            raise InputError(
                f"{needs} {format_bytes(self.build_memory)} of memory to build; "
                f"this machine has {format_bytes(memory)}. Use a smaller partition or pattern"
            )
        folder = next(parent for parent in self.path.parents if parent.exists())
        if self.size > (free := shutil.disk_usage(folder).free):
            raise InputError(
                f"{about}, but {folder} has {format_bytes(free)} free; "
                "set BOARDBENCH_CACHE to a folder with more room"
            )

    def load(self, threads: int | None = None, keep: bool = True) -> NDArray[Any]:
        """The table, mapped read-only. It is built first if it is missing or damaged.

        Unless `keep` is set, a missing table is built in memory alone. That suits a table for one
        instance's start, since such tables would fill the cache.
        """
        entry = self._entry
        data = entry.read()
        if data is None and not keep:
            self.check_fits()
            built = self.build(*self.arguments, lambda done: None, threads or usable_cpus())
            return built.reshape(-1).view(np.uint8)
        if data is None:
            with entry.making():
                data = entry.read()
                if data is None:
                    self._build_into(entry, threads or usable_cpus())
                    data = entry.read()
        if data is None:
            raise OSError(f"{self.path} is damaged as soon as it is written; check the disk")
        return np.frombuffer(data, np.uint8)

    def _build_into(self, entry: CacheEntry, threads: int) -> None:
        entry.path.unlink(missing_ok=True)
        self.check_fits()
        report = while_building.get()
        report(self.title, 0.0)
        built = self.build(*self.arguments, lambda done: report(self.title, done * 0.99), threads)
        entry.write(built.reshape(-1).view(np.uint8).data)
        report(self.title, 1.0)


def with_header(array: NDArray[Any]) -> NDArray[Any]:
    """The bytes of an array after a header with its type and shape, as in a .npy file."""
    file = io.BytesIO()
    np.lib.format.write_array(file, np.ascontiguousarray(array), (1, 0), allow_pickle=False)
    return np.frombuffer(file.getbuffer(), np.uint8)


def from_header(data: NDArray[Any]) -> NDArray[Any]:
    """The array that `with_header` was given, as a read-only view of these bytes."""
    file = io.BytesIO(data[: 2**16 + 10].tobytes())  # no header is longer
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    array = data[file.tell() :].view(dtype).reshape(shape)
    array.flags.writeable = False
    return array
