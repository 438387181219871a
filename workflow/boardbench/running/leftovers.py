"""Finds the files in a results folder and in the cache that are no longer needed."""

import re
import shutil
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from boardbench.planning.handover import FOLDER
from boardbench.planning.plan import Plan
from boardbench.running.inventory import Inventory
from boardbench.store import format
from boardbench.store.backups import backups_in
from boardbench.store.layout import Layout
from boardbench.store.runs import MEASUREMENT, StoredRuns, batch_info, measurements_of, save_batch
from boardbench.store.timings import timings_behind
from boardsearch.base.errors import InputError
from boardsearch.cache.folder import cache_folder
from boardsearch.jit.compiling import Array

_OUR_NAME = re.compile(r"(.*-)?[0-9a-f]{16}(-\d+)?(\.\w+)?")  # any other file is the user's


@dataclass(frozen=True)
class Leftover:
    """A file or a folder; or a batch of runs, of which some rows are still needed."""

    kind: str
    path: Path
    size: int
    needed_rows: Array | None = None

    def free(self) -> None:
        """Delete the file or folder. A batch's needed rows are first saved as a new batch."""
        if self.needed_rows is not None:
            needed = format.read(self.path).take(self.needed_rows)
            save_batch(self.path.parent, needed, batch_info(self.path))
        if self.path.is_dir():
            shutil.rmtree(self.path)
        self.path.unlink(missing_ok=True)


def in_results(plan: Plan, layout: Layout) -> Iterator[Leftover]:
    """The files and stored runs that neither this plan nor the present runs.parquet uses."""
    inventory = Inventory(plan, layout)
    needed = _needed_rows(plan, layout, inventory)
    runs_folders = {job.runs_folder for job in plan.jobs.values()}
    runs_folders |= {batch.parent.name for batch in needed}
    yield from _unneeded_runs(layout, runs_folders, needed)
    yield from _whole("solutions", _unneeded_solutions(layout, needed))
    timings = {*timings_behind(layout), *(path for _, path in inventory.timings.values())}
    yield from _whole("timings", set(layout.stored_timings.glob("*")) - timings)
    ids = {*plan.shards, *plan.tables, *plan.audits, *plan.jobs, *plan.timings}
    ids |= {*runs_folders, plan.id, *(identity.key for identity, _ in inventory.timings.values())}
    files: list[Path] = []
    for path_of in (layout.shard, layout.audit, layout.receipt, layout.lock, layout.log):
        folder = path_of("any").parent
        files += folder.glob("*")
    files += FOLDER.glob("*.sqlite")
    unneeded = [file for file in files if file.stem not in ids]
    yield from _whole("instances, audits and logs", unneeded)


def _unneeded_runs(
    layout: Layout, runs_folders: Collection[str], needed: Mapping[Path, Array]
) -> Iterator[Leftover]:
    """The folders other than `runs_folders`, and the batches with rows that are not needed."""
    for folder in layout.stored_runs("").glob("*"):
        if folder.name not in runs_folders:
            yield from _whole("runs", [folder])
            continue
        for batch in folder.glob("*.parquet"):
            if batch not in needed:
                yield from _whole("runs", [batch])
                continue
            needed_share = len(needed[batch]) / format.open_file(batch).metadata.num_rows
            if needed_share < 1:
                freed = int(_size(batch) * (1 - needed_share))
                yield Leftover("runs", batch, freed, needed[batch])


def _unneeded_solutions(layout: Layout, needed: Mapping[Path, Array]) -> set[Path]:
    """The files of solutions that no needed run, no runs.parquet and no backup refers to."""
    batches = [(batch, rows) for batch, rows in needed.items() if not batch_info(batch).withdraws]
    results = [(folder.runs, None) for folder in (layout, *backups_in(layout))]
    referenced = set()
    for path, rows in (*batches, *results):
        with suppress(InputError):
            column = format.read(path, ["solutions_file"])[0]
            if rows is not None:
                column = column.take(rows)
            referenced |= {layout.root / name for name in column.drop_null().to_pylist()}
    return set(layout.solutions_folder.glob("*")) - referenced


def _needed_rows(plan: Plan, layout: Layout, inventory: Inventory) -> dict[Path, Array]:
    """For each batch, the numbers of its rows that the plan or runs.parquet uses."""
    parts = defaultdict(list)
    for locations in inventory.locations.values():
        for index in np.unique(locations.file[~locations.missing]):
            parts[locations.files[index]].append(locations.row[locations.file == index])
    # Until a job's instances are generated, any run in its folder may be one of its own.
    unsure = {job.runs_folder for job in plan.jobs.values() if job.id not in inventory.locations}
    for batch in inventory.batches:
        if batch.parent.name in unsure:
            parts[batch].append(np.arange(format.open_file(batch).metadata.num_rows))
    for batch, rows in _rows_behind_the_results(layout):
        parts[batch].append(rows)
    return {batch: np.unique(np.concatenate(rows)) for batch, rows in parts.items()}


def _rows_behind_the_results(layout: Layout) -> Iterator[tuple[Path, Array]]:
    """The stored runs that runs.parquet was made from, whichever config asked for them.

    Where `boardbench redo` has withdrawn one, the batch that withdraws it is needed too. Without
    that, the run would count as finished again.
    """
    if not layout.runs.exists():
        return
    format.open_results(layout.runs, MEASUREMENT)
    reported = measurements_of(format.read(layout.runs, MEASUREMENT))
    for folder in layout.stored_runs("").glob("*"):
        stored = StoredRuns(layout, folder.name)
        kept_keys = np.empty(0, np.int64)
        for batch in sorted(stored.infos, key=lambda path: stored.infos[path].made):
            if stored.infos[batch].withdraws:
                needed = np.isin(stored.keys[batch], kept_keys)
            else:
                needed = np.isin(measurements_of(format.read(batch, MEASUREMENT)), reported)
                kept_keys = np.append(kept_keys, stored.keys[batch][needed])
            if needed.any():
                yield batch, np.flatnonzero(needed)


def in_cache(days: float, needed_tables: Collection[Path]) -> Iterator[Leftover]:
    """The cache entries that no study or command has used for this many days."""

    def unused(pattern: str) -> Iterator[Path]:
        for path in cache_folder().glob(pattern):
            last_used = max(one.stat().st_mtime for one in (path, *path.glob("*")))
            if time.time() - last_used >= days * 86400 and path not in needed_tables:
                yield path

    yield from _whole("cached tables", unused("tables/*.bin"))
    yield from _whole("cached parts of reports", unused("report/*"))
    for folder in ("compiled", "sources"):
        yield from _whole("cached code", unused(f"{folder}/*"))


def _whole(kind: str, paths: Iterable[Path]) -> Iterator[Leftover]:
    """Those of these paths that boardbench named, as leftovers to be deleted entirely."""
    return (Leftover(kind, path, _size(path)) for path in paths if _OUR_NAME.fullmatch(path.name))


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
