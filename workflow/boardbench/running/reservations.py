"""Which runs a job is to do, and how its journal becomes a batch of stored runs.

Beside a job's journal is its reservation: a file that lists the runs that the job will do. Two sets
may share an instance. If their jobs run side by side, the job that reserved a run first does it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from boardbench.planning.plan import RunJob
from boardbench.provenance import RUNNING, circumstances, versions
from boardbench.running.journal import read_journal
from boardbench.running.used_files import read_log
from boardbench.store.key_index import KeyIndex
from boardbench.store.layout import Layout
from boardbench.store.runs import BatchInfo, StoredRuns, save_batch
from boardbench.supervision.output import start_of
from boardsearch.cache.storage import is_locked, locked, replacing
from boardsearch.jit.compiling import Array


@dataclass(frozen=True)
class _Reservation:
    info: BatchInfo
    keys: list[int]


@contextmanager
def reserving(job: RunJob, keys: Array, layout: Layout, since: int) -> Iterator[list[int]]:
    """Reserve the job's missing runs, and store its journal when the block ends.

    Yields the indices of those runs in `keys`. Stored runs count only from `since` on.
    """
    journal = layout.journal(job.runs_folder, job.id)
    installed = versions(RUNNING)  # read before the lock, for which other jobs wait
    # The job's lock makes us wait for any worker left over from a workflow that was just killed.
    # It is a file of its own, since SMB refuses writes to a file that is locked another way.
    with locked(layout.lock(job.id)):
        with locked(layout.lock(job.runs_folder)):
            _store_journal(layout, journal)
            running = _store_abandoned(layout, job.runs_folder)
            index = KeyIndex(layout.stored_runs(job.runs_folder))
            stored = StoredRuns(layout, job.runs_folder, index.batches_with(keys))
            wanted = stored.find(keys, job.all_limits, since).missing
            for other in running:
                if other.info.all_limits == job.all_limits:
                    wanted &= ~np.isin(keys, other.keys)
            firsts = np.unique(keys, return_index=True)[1]  # a set may contain a board twice
            runs = np.sort(firsts[wanted[firsts]])
            made = max(time.time_ns(), since, index.latest + 1)  # another clock may have run fast
            info = BatchInfo(made, job.all_limits, circumstances(), versions=installed)
            with replacing(journal.with_suffix(".reserved")) as draft:
                draft.write_bytes(msgspec.json.encode(_Reservation(info, keys[runs].tolist())))
        yield runs.tolist()
        with locked(layout.lock(job.runs_folder)):
            _store_journal(layout, journal)


def store_abandoned(layout: Layout, runs_folder: str) -> None:
    """Store the runs of a folder's interrupted jobs."""
    if any(layout.stored_runs(runs_folder).glob("*.reserved")):
        with locked(layout.lock(runs_folder)):
            _store_abandoned(layout, runs_folder)


def _store_abandoned(layout: Layout, runs_folder: str) -> list[_Reservation]:
    """Store the journals of interrupted jobs, and return the reservations of running jobs."""
    live = []
    for path in layout.stored_runs(runs_folder).glob("*.reserved"):
        if is_locked(layout.lock(path.stem)):
            live.append(_read_reservation(path))
        else:
            _store_journal(layout, layout.journal(runs_folder, path.stem))
    return list(filter(None, live))


def _read_reservation(path: Path) -> _Reservation | None:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=_Reservation)
    return None


def _store_journal(layout: Layout, journal: Path) -> None:
    reservation_file = journal.with_suffix(".reserved")
    log = journal.with_suffix(".used")
    with suppress(pa.ArrowInvalid):  # the runs of a damaged journal are done again
        reservation = _read_reservation(reservation_file)
        table = read_journal(journal) if reservation else None
        if reservation and table:
            printed = start_of(layout.log(journal.stem))
            info = replace(reservation.info, helpers=read_log(log), printed=printed)
            save_batch(journal.parent, table, info)
    for file in (journal, log, reservation_file):
        file.unlink(missing_ok=True)
