"""Every finished run, kept by its solver, instance and repetition, whichever job made it.

One solver's runs on one size share a folder. Each file in it is a batch: runs that were made
together under the same limits. A batch is named by its checksum and never changes, so damage shows,
and the folders of two machines merge by copying. Where several runs fit, the newest counts.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from boardbench.store import format
from boardbench.store.dependencies import Helpers, changed_files
from boardbench.store.layout import Layout
from boardbench.store.limits import JobLimits, unaffected
from boardsearch.cache.hashing import checksum
from boardsearch.cache.storage import replacing
from boardsearch.jit.compiling import Array

KEY = ["instance_key", "repetition"]
MEASUREMENT = [*KEY, "wall_seconds", "cpu_seconds"]


@dataclass(frozen=True)
class BatchInfo:
    """What is true of a whole batch."""

    made: int  # nanoseconds since 1970
    all_limits: JobLimits
    machine: dict[str, Any] | None = None
    helpers: Helpers = ()
    # `boardbench redo` writes batches that have only the key columns. They withdraw every older
    # run that has one of those keys and that could be reused under these limits.
    withdraws: bool = False
    versions: dict[str, str] = field(default_factory=dict)  # of Python and of packages
    printed: str = ""  # the start of the output of the job that made the runs


@dataclass(frozen=True)
class Locations:
    """Where some runs are stored: for each, an index into `files` and a row, or -1 for both."""

    files: Sequence[Path]
    file: Array
    row: Array

    @property
    def missing(self) -> Array:
        """Which runs are not stored."""
        return self.row < 0

    @property
    def used(self) -> list[Path]:
        """The stored files that contain at least one of these runs."""
        return [self.files[index] for index in np.unique(self.file[~self.missing])]

    def measurements(self) -> Array:
        """The `measurements_of` the runs, in any order. All of them must be stored."""
        parts = []
        for index in np.unique(self.file):
            of_file = measurements_of(_read(self.files[index], tuple(MEASUREMENT)))
            parts.append(of_file[self.row[self.file == index]])
        return np.concatenate(parts)

    def table(self, columns: Sequence[str] | None = None) -> pa.Table:
        """Read the runs, in the order of their locations. All of them must be stored."""
        names = columns and tuple(columns)
        parts = [
            _read(self.files[index], names).take(self.row[self.file == index])
            for index in np.unique(self.file)
        ]
        # The parts are grouped by file. The inverse of that permutation restores the order.
        order_by_file = self.file.argsort(kind="stable")
        return pa.concat_tables(parts).take(order_by_file.argsort())


@lru_cache(maxsize=4)
def _read(path: Path, columns: tuple[str, ...] | None) -> pa.Table:
    return format.read(path, list(columns) if columns else None)


def run_keys(instance_keys: Array, repetitions: range) -> Array:
    """An integer key for each run of these instances, in the order in which a job makes them."""
    return np.ravel(instance_keys[:, None] ^ np.array(repetitions))


def keys_of(table: pa.Table) -> Array:
    """The key of each row's run, as `run_keys` computes it."""
    instance, repetition = (format.to_numpy(table[name]) for name in KEY)
    keys: Array = instance ^ repetition
    return keys


def measurements_of(table: pa.Table) -> Array:
    """A number for each row that is the same in a batch and in runs.parquet.

    It is made from the run's times, so two measurements of one run have different numbers.
    """
    wall, cpu = (
        format.to_numpy(table[name]).view(np.int64) for name in ("wall_seconds", "cpu_seconds")
    )
    numbers: Array = keys_of(table) ^ (3 * wall + cpu)
    return numbers


def save_batch(folder: Path, table: pa.Table, info: BatchInfo) -> Path:
    """Add a batch to a solver's folder."""
    buffer = pa.BufferOutputStream()
    format.write_to(buffer, table, info=msgspec.to_builtins(info))
    data = buffer.getvalue()
    path = folder / f"{checksum(data)}.parquet"
    with replacing(path) as draft:
        draft.write_bytes(data)
    return path


@cache
def batch_info(batch: Path) -> BatchInfo:
    """The facts of a stored batch."""
    return msgspec.convert(format.fact(format.open_file(batch), "info"), BatchInfo)


def is_intact(path: Path) -> bool:
    """Whether a batch, a timing or a file of solutions has the checksum that ends its name."""
    return path.is_file() and path.stem.endswith(checksum(path))


class StoredRuns:
    """The runs in one folder, or in some of its batches."""

    def __init__(self, layout: Layout, name: str, batches: Iterable[Path] | None = None) -> None:
        self._layout = layout
        self.damaged: list[Path] = []
        self.infos: dict[Path, BatchInfo] = {}
        self.keys: dict[Path, Array] = {}
        if batches is None:
            batches = layout.stored_runs(name).glob("*.parquet")
        for path in sorted(batches):
            if not is_intact(path):
                self.damaged.append(path)
                continue
            self.infos[path] = batch_info(path)
            self.keys[path] = keys_of(format.read(path, KEY))
        self._newest_first = sorted(self.infos, key=lambda path: -self.infos[path].made)
        self._index = cache(self._build_index)

    def later_than(self, time: int) -> int:
        """A time for a new batch that makes it the newest, even if another clock ran fast."""
        return max([time, *(info.made + 1 for info in self.infos.values())])

    def find(self, keys: Array, job_limits: JobLimits, since: int = 0) -> Locations:
        """For each key, the newest run from `since` on that can be reused under these limits."""
        known, file, row = self._index(job_limits, since)
        place = known.searchsorted(keys)
        place[known[place] != keys] = -1
        return Locations(self._newest_first, file[place], row[place])

    def current_measurements(self, since: int = 0) -> Array:
        """The `measurements_of` the runs that have been neither replaced nor withdrawn."""
        found = [np.empty(0, np.int64)]
        for job_limits in {info.all_limits for info in self.infos.values()}:
            _, file, row = self._index(job_limits, since)
            if len(row) > 1:  # the last entry is only the sentinel
                runs = Locations(self._newest_first, file[:-1], row[:-1])
                found.append(measurements_of(runs.table(MEASUREMENT)))
        return np.concatenate(found)

    def _build_index(self, job_limits: JobLimits, since: int) -> tuple[Array, Array, Array]:
        """The sorted keys of the reusable runs, with the file and row of each key's newest run.

        The last entry is a sentinel with file and row -1, which `find` gives for a missing run.
        """
        entries = [np.array([[np.iinfo(np.int64).max], [-1], [-1]])]
        withdrawals = []
        for index, path in enumerate(self._newest_first):
            info = self.infos[path]
            keys = self.keys[path]
            if info.withdraws:
                withdrawals.append((keys, info.all_limits))
            elif info.made >= since and not changed_files(info.helpers):
                column = _columns(path)
                fits = np.full(len(keys), unaffected(column, info.all_limits, job_limits))
                if info.all_limits.max_solutions is not None:
                    fits &= self._have_solutions(column("solutions_file"))
                for withdrawn_keys, withdrawn_limits in withdrawals:
                    is_named = np.isin(keys, withdrawn_keys)
                    fits &= ~(is_named & unaffected(column, info.all_limits, withdrawn_limits))
                entry = np.array([keys, np.full(len(keys), index), np.arange(len(keys))])
                entries.append(entry[:, fits])
        joined = np.hstack(entries)
        newest = np.unique(joined[0], return_index=True)[1]  # the first entry with each key
        known, file, row = joined[:, newest]
        return known, file, row

    def _have_solutions(self, names: Iterable[str | None]) -> Array:
        return np.array([not name or is_intact(self._layout.root / name) for name in names])


def _columns(path: Path) -> Callable[[str], Array]:
    """A function that reads a batch's columns on demand. Most often, no column is needed."""
    return cache(lambda name: format.to_numpy(format.read(path, [name])[0]))
