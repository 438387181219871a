"""Look-up tables that are built once, kept on disk and shared between processes."""

import mmap
import os
import shutil
import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boardsearch.base.errors import InputError
from boardsearch.base.machine import advise_huge_pages, usable_cpus, usable_memory
from boardsearch.base.notation import format_bytes
from boardsearch.cache.fingerprint import code_digest, digest
from boardsearch.cache.storage import cache_part, locked, remove_drafts, replacing, writing_cache

Progress = Callable[[float], None]

# A callback that gets a table's title and the fraction built so far. A front end sets it to show a
# progress bar.
while_building: ContextVar[Callable[[str, float], None]] = ContextVar(
    "while_building", default=lambda title, fraction: None
)

# The data's length and CRC-32. They are stored after the data, so that it starts on a page
# boundary.
_TRAILER = struct.Struct("<QI")


@dataclass(frozen=True)
class LookupTable:
    """A table of bytes, made by `build(*arguments, progress, threads)`."""

    title: str
    build: Callable[..., NDArray[Any]]
    arguments: tuple[object, ...]
    size: int  # bytes on disk, at most
    build_memory: int  # bytes needed while building, at most

    @property
    def name(self) -> str:
        """The table's file name: a hash of the builder's code and arguments is part of it."""
        kind = self.build.__module__
        return f"{kind.rpartition('.')[2]}-{digest(self.arguments, code_digest(kind))}"

    @property
    def path(self) -> Path:
        """Where the table is kept."""
        return cache_part("tables") / f"{self.name}.bin"

    def check_fits(self) -> None:
        """Refuse a table that is missing and that this machine cannot build."""
        if self.path.exists():
            return
        about = f"{self.title} takes {format_bytes(self.size)}"
        if self.build_memory > (memory := usable_memory()):
            raise InputError(
                f"{about}, and {format_bytes(self.build_memory)} of memory to build; "
                f"this machine has {format_bytes(memory)}. Use a smaller partition"
            )
        folder = next(parent for parent in self.path.parents if parent.exists())
        if self.size > (free := shutil.disk_usage(folder).free):
            raise InputError(
                f"{about}, but {folder} has {format_bytes(free)} free; "
                "set BOARDBENCH_CACHE to a folder with more room"
            )

    def load(self, threads: int | None = None) -> NDArray[Any]:
        """The table, mapped read-only. It is built first if it is missing or damaged."""
        if (table := self._map()) is not None:
            with suppress(OSError):  # the file system may be read-only
                os.utime(self.path)  # the date says when it was last used
            return table
        with writing_cache(), locked(self.path.with_suffix(".lock")):
            if (table := self._map()) is None:
                self._write(threads or usable_cpus())
                table = self._map()
        if table is None:
            raise OSError(f"{self.path} is damaged as soon as it is written; check the disk")
        return table

    def _write(self, threads: int) -> None:
        self.path.unlink(missing_ok=True)
        remove_drafts(self.path)
        self.check_fits()
        report = while_building.get()
        report(self.title, 0.0)
        built = self.build(*self.arguments, lambda done: report(self.title, done * 0.99), threads)
        data = built.reshape(-1).view(np.uint8).data
        with replacing(self.path) as draft, draft.open("wb") as file:
            file.write(data)
            file.write(_TRAILER.pack(len(data), zlib.crc32(data)))
        report(self.title, 1.0)

    def _map(self) -> NDArray[Any] | None:
        try:
            with self.path.open("rb") as file:
                pages = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        advise_huge_pages(pages)
        # The checksum reads every page, so page faults are not charged to a timed search.
        table = np.frombuffer(pages, np.uint8)[: -_TRAILER.size]
        expected = _TRAILER.pack(len(table), zlib.crc32(table.data))
        return table if pages[-_TRAILER.size :] == expected else None
