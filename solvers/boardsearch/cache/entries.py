"""An entry of the cache: bytes that can be made again, in a file named by a hash of their inputs.

Compiled code, tables, parsed sources and the parts of reports are all kept in this one form.
"""

import mmap
import os
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from boardsearch.base.machine import advise_huge_pages
from boardsearch.cache.folder import cache_folder, cache_part
from boardsearch.cache.storage import locked, remove_drafts, replacing

# The data's length and CRC-32, which is quick enough to check gigabytes in every job. They follow
# the data, so that the data starts on a page boundary.
_TRAILER = struct.Struct("<QI")


class CacheError(OSError):
    """The cache folder is full, or cannot be written."""


class CacheEntry:
    """The file of this name, in one part of the cache. It need not exist yet."""

    def __init__(self, part: str, name: str) -> None:
        self.path = cache_part(part) / name

    def read(self) -> memoryview | None:
        """The data, mapped read-only; or None if the entry is missing or damaged.

        The check reads every page, so no page fault is left for a timed search to pay.
        """
        try:
            with self.path.open("rb") as file:
                pages = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return None
        except ValueError:  # an empty file cannot be mapped
            return None
        advise_huge_pages(pages)
        data = memoryview(pages)[: -_TRAILER.size]
        if pages[-_TRAILER.size :] != _trailer_of(data):
            return None
        with suppress(OSError):  # the file system may be read-only
            os.utime(self.path)  # `boardbench clean` takes the date for that of the last use
        return data

    def write(self, data: bytes | memoryview) -> None:
        """Make the entry, or replace it. No reader sees a part of it."""
        with _explaining_failure(), replacing(self.path) as draft, draft.open("wb") as file:
            file.write(data)
            file.write(_trailer_of(data))

    @contextmanager
    def making(self) -> Iterator[None]:
        """Wait for any other process that is making the entry, and keep others waiting in turn.

        That process may have finished the entry, so call `read` again inside the block.
        """
        lock = self.path.with_suffix(".lock")
        with ExitStack() as held:
            with _explaining_failure():
                held.enter_context(locked(lock))
                remove_drafts(self.path)
            yield
            if self.path.exists():  # then no later process has a reason to take the lock
                lock.unlink(missing_ok=True)

    def read_or_make(self, make: Callable[[], bytes]) -> bytes:
        """The data of an entry that is quick to make, and so need not be kept if it cannot be."""
        stored = self.read()
        if stored is not None:
            return bytes(stored)
        data = make()
        with suppress(CacheError):
            self.write(data)
        return data


def _trailer_of(data: bytes | memoryview) -> bytes:
    return _TRAILER.pack(len(data), zlib.crc32(data))


@contextmanager
def _explaining_failure() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CacheError(
            f"cannot write to the cache {cache_folder()}: {error.strerror or error}; "
            "set BOARDBENCH_CACHE to a folder that can be written and has room"
        ) from error
