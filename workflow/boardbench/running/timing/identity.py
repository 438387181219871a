"""Names a timing by the runs that it repeats."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from boardbench.planning.plan import Contestant, TimingJob
from boardbench.store.format import FORMAT_VERSION
from boardbench.store.runs import Locations
from boardsearch.cache.hashing import checksum, digest


class Identity(NamedTuple):
    """A timing's key, and its solvers in the order in which its stored rows number them.

    Neither depends on the names, the order or the shards in a config.
    """

    key: str
    contestants: list[Contestant]


def identify(job: TimingJob, locations: Mapping[str, Locations]) -> Identity:
    """The identity of a timing. `locations` must have every run of each of its jobs."""
    hashes = [_hash_of_runs(contestant, locations) for contestant in job.contestants]
    order = sorted(range(len(hashes)), key=hashes.__getitem__)
    key = digest(FORMAT_VERSION, job.budget, sorted(hashes))
    return Identity(key, [job.contestants[index] for index in order])


def _hash_of_runs(contestant: Contestant, locations: Mapping[str, Locations]) -> str:
    measurements = [locations[job.id].measurements() for job in contestant.jobs]
    folders = sorted({job.runs_folder for job in contestant.jobs})
    return digest(folders, checksum(np.unique(np.concatenate(measurements)).tobytes()))
