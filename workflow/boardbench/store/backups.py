"""Copies of the result files, made before they are replaced if `work/` cannot make them again."""

import json
import shutil
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from boardbench.store import format
from boardbench.store.layout import Layout
from boardbench.store.runs import MEASUREMENT, StoredRuns, is_intact, measurements_of
from boardbench.store.timings import timings_behind
from boardsearch.base.errors import InputError
from boardsearch.cache.hashing import checksum
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import make_solver
from boardsearch.jit.compiling import Array

_SOLVER = ["problem", "algorithm", "heuristic", "params", "code_version"]


def can_be_made_again(layout: Layout, since: int = 0) -> bool:
    """Whether `work/` has every row of the result files, made by the present code.

    Runs from before `since` do not count, as they are about to be measured again.
    """
    try:
        has_the_timings = all(map(is_intact, timings_behind(layout)))
        return has_the_timings and _has_the_runs(layout, since) and _has_the_instances(layout)
    except InputError:  # a file that cannot be read, or a solver that is no longer known
        return False


def _has_the_runs(layout: Layout, since: int) -> bool:
    if not layout.runs.exists():
        return True
    rows = _read(layout.runs, [*_SOLVER, *MEASUREMENT])
    solvers = rows.group_by(_SOLVER).aggregate([]).to_pylist()
    if not all(map(_has_the_same_code, solvers)):
        return False
    folders = layout.stored_runs("").glob("*")
    stored = (StoredRuns(layout, folder.name).current_measurements(since) for folder in folders)
    return _are_all_among(measurements_of(rows), stored)


def _has_the_instances(layout: Layout) -> bool:
    if not layout.instances.exists():
        return True
    stored = map(_instance_keys, layout.shards.glob("*.parquet"))
    return _are_all_among(_instance_keys(layout.instances), stored)


def _instance_keys(path: Path) -> Array:
    return format.to_numpy(_read(path, ["instance_key"])[0])


def _read(path: Path, columns: list[str]) -> pa.Table:
    format.open_results(path, columns)
    try:
        return format.read(path, columns)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path} is damaged") from error


def _are_all_among(wanted: Array, groups: Iterable[Array]) -> bool:
    for group in groups:
        wanted = wanted[~np.isin(wanted, group)]
        if not len(wanted):
            break
    return not len(wanted)


def _has_the_same_code(row: dict[str, str]) -> bool:
    problem = find_problem(row["problem"])
    solver = make_solver(problem, row["algorithm"], row["heuristic"], json.loads(row["params"]))
    return solver.code == row["code_version"]


def back_up(layout: Layout) -> Path | None:
    """Copy the result files to a new folder, and return it. None if there is nothing to copy.

    If a backup has identical files already, its folder is returned instead.
    """
    checksums = _checksums(layout)
    if not checksums:
        return None
    for backup in backups_in(layout):
        if _checksums(backup) == checksums:
            return backup.root
    layout.backups.mkdir(exist_ok=True)
    today = time.strftime("%Y-%m-%d-%H%M%S-")
    folder = Path(tempfile.mkdtemp(prefix=today, dir=layout.backups))  # a name that is not taken
    shutil.copymode(layout.backups, folder)
    for name in checksums:
        shutil.copy2(layout.root / name, folder)
    return folder


def backups_in(layout: Layout) -> list[Layout]:
    """Each backup, as a results folder of its own. The oldest comes first."""
    return [Layout(folder) for folder in sorted(layout.backups.glob("*"))]


def _checksums(layout: Layout) -> dict[str, str]:
    return {file.name: checksum(file) for file in layout.result_files if file.is_file()}
