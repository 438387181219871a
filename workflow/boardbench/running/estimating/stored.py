"""Finds the stored runs that resemble those that a plan still has to do."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from boardbench.running.estimating.evidence import (
    COLUMNS,
    Evidence,
    Group,
    evidence_of,
    missing_runs,
    with_cut_short,
)
from boardbench.running.inventory import Inventory
from boardbench.running.shards import read_keys
from boardbench.store import format
from boardbench.store.layout import Layout
from boardbench.store.runs import Locations
from boardsearch.base.errors import InputError
from boardsearch.runtime.run import Limits

_NAMES = ["instance_set", "problem", "algorithm", "heuristic", "params"]
_SIZE = ["rows", "cols", "size"]
# By the `_NAMES` and the size: each experiment's runs, with the limits that they were made under.
_Published = dict[tuple[str | None, ...], list[tuple[pd.DataFrame, Limits]]]


def stored_evidence(
    groups: Sequence[Group], layout: Layout, inventory: Inventory
) -> list[Evidence | str]:
    """For each group, the stored runs of its solver, set and size; or why there are none.

    The runs in runs.parquet count even if the solver's code, the limits or the set have changed.
    An interrupted workflow leaves no such file, but its finished runs are in `work/`.
    """
    published: _Published = {}
    with suppress(InputError):  # the file is missing or damaged, and the workflow will make it
        published = _published_runs(layout)
    found: list[Evidence | str] = []
    for group in groups:
        solver = group.job.solver
        params = json.dumps(solver.params, sort_keys=True)
        key = group.instance_set, solver.problem, solver.algorithm, solver.heuristic, params
        parts = [
            with_cut_short(runs, limits, group.job.limits)
            for runs, limits in published.get((*key, group.job.size), ())
        ]
        parts = parts or _finished_runs(group, inventory)
        if parts:
            found.append(_narrowed(evidence_of(pd.concat(parts)), group, layout, inventory))
        else:
            found.append("none of its runs is stored")
    return found


def _published_runs(layout: Layout) -> _Published:
    keys = ["experiment", *_NAMES, *_SIZE]
    file = format.open_results(layout.runs, [*keys, *COLUMNS])
    limits = {one.name: one.limits for one in format.facts_of(file).experiments}
    runs = format.read(layout.runs, [*keys, *COLUMNS], ["experiment", *_NAMES]).to_pandas()
    found: _Published = defaultdict(list)
    for values, own in runs.groupby(keys, observed=True, dropna=False):
        experiment, *names, rows, cols, size = (None if pd.isna(one) else one for one in values)
        size_name = f"{rows:.0f}x{cols:.0f}" if rows else f"{size:.0f}"
        if made_under := limits.get(str(experiment)):  # the oldest format does not have them
            found[*names, size_name].append((own[COLUMNS], made_under))
    return found


def _finished_runs(group: Group, inventory: Inventory) -> list[pd.DataFrame]:
    """The runs in `work/` that the group's jobs will reuse."""
    parts = []
    for job in group.jobs:
        where = inventory.locations.get(job.id)
        if where and not where.missing.all():
            stored = Locations(where.files, where.file[~where.missing], where.row[~where.missing])
            parts.append(stored.table(COLUMNS).to_pandas().assign(cut_short=False))
    return parts


def _narrowed(evidence: Evidence, group: Group, layout: Layout, inventory: Inventory) -> Evidence:
    """Keep to the runs on the instances that are to be run, if all of those were run before.

    After a limit is raised, those are the hardest instances, and the others would mislead.
    """
    if any(job.shard not in inventory.shards for job in group.jobs):
        return evidence
    wanted = np.concatenate(
        [
            read_keys(layout.shard(job.shard))[missing_runs(job, inventory) // len(job.repetitions)]
            for job in group.jobs
        ]
    )
    runs = evidence.runs
    if not np.isin(wanted, runs.instance_key).all():
        return evidence
    return evidence._replace(runs=runs[runs.instance_key.isin(wanted)])
