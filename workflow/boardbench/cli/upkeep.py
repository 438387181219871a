"""`boardbench redo` and `boardbench clean`, which look after the stored runs."""

import time
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from boardbench.cli.studies import ConfigFile, default_config
from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import format_bytes, format_count
from boardsearch.cache.folder import cache_folder

if TYPE_CHECKING:
    from boardbench.planning.plan import Plan

Names = list[str] | None


def _choice(*flag: str, help: str) -> Any:
    return typer.Option(*flag, metavar="NAME", help=help)


def _whole_plan(config: Path | None) -> "Plan":
    """The plan of every experiment, whatever `only` says. Its folder is safe to change."""
    from boardbench.config.source import read_source
    from boardbench.planning.planner import make_plan
    from boardbench.store.layout import Layout
    from boardbench.store.publishing import refuse_links

    plan = make_plan(read_source([config or default_config()], {"only": None}))
    refuse_links(Layout(Path(plan.results)))
    return plan


def redo(
    config: ConfigFile = None,
    experiment: Annotated[Names, _choice(help="Runs of this experiment.")] = None,
    instance_set: Annotated[Names, _choice("--set", help="On this instance set.")] = None,
    instance: Annotated[Names, _choice(help="On the instance with this id.")] = None,
    solver: Annotated[Names, _choice(help="By the solver with this label.")] = None,
    status: Annotated[Names, _choice(help="That ended so, such as time_limit.")] = None,
    host: Annotated[Names, _choice(help="That were made on this machine.")] = None,
) -> None:
    """Choose runs for the next workflow to measure again. Each option may be repeated."""
    import numpy as np
    import pyarrow.compute as pc

    from boardbench.store import format
    from boardbench.store.layout import Layout
    from boardbench.store.runs import KEY, BatchInfo, StoredRuns, keys_of, save_batch
    from boardsearch.core.result import Status

    given = {"experiment": experiment, "instance_set": instance_set, "instance": instance}
    given |= {"solver": solver, "status": status, "host": host}
    if not any(given.values()):
        raise InputError("choose runs with an option; for all of them, use `snakemake --forceall`")
    plan = _whole_plan(config)
    layout = Layout(Path(plan.results))
    if not layout.runs.exists():
        raise InputError(f"there is no {layout.runs} to choose from; let the workflow finish first")
    runs = chosen = format.read(layout.runs, [*given, *KEY])
    for column, names in given.items():
        known = list(Status) if column == "status" else runs[column].unique().to_pylist()
        if strays := set(names or ()).difference(known):
            raise unknown(column.replace("_", " "), min(strays), known)
        chosen = chosen.filter(pc.field(column).isin(names)) if names else chosen
    # Each folder of stored runs, under each set of limits, with the solvers that it serves.
    served = defaultdict(set)
    for entry in plan.experiment_jobs:
        job = plan.jobs[entry.job]
        served[job.runs_folder, job.all_limits].add((entry.experiment, entry.label))
    withdrawn = set()
    for (runs_folder, job_limits), pairs in served.items():
        own = pc.scalar(False)
        for name, label in pairs:
            own |= (pc.field("experiment") == name) & (pc.field("solver") == label)
        if rows := chosen.filter(own).select(KEY):
            stored = StoredRuns(layout, runs_folder)
            found = stored.find(keys_of(rows), job_limits)
            if len(here := np.flatnonzero(~found.missing)):
                request = BatchInfo(stored.later_than(time.time_ns()), job_limits, withdraws=True)
                save_batch(layout.stored_runs(runs_folder), rows.take(here), request)
                withdrawn |= {(found.files[found.file[at]], found.row[at]) for at in here}
    count = len(withdrawn)
    print(f"The next `snakemake` will measure {format_count(count, 'stored run')} again.")


def clean(
    config: ConfigFile = None,
    delete: Annotated[bool, typer.Option("--delete", help="Free what is shown.")] = False,
    days: Annotated[
        float, typer.Option(min=0, help="Cache entries count as old after so many days unused.")
    ] = 30,
) -> None:
    """Show the stored runs that a config no longer needs, and the old entries of the cache."""
    from boardbench.running import leftovers
    from boardbench.store.layout import Layout

    if delete and any(Path(".snakemake", "locks").glob("*")):
        raise InputError("a workflow is running here; if it was killed, run `snakemake --unlock`")
    places = {}
    tables = []
    if config or default_config().exists():
        plan = _whole_plan(config)
        tables = [table.path for table in plan.tables.values()]
        found = leftovers.in_results(plan, Layout(Path(plan.results)))
        places[
            f"In {plan.results}, needed by neither {config or default_config()} nor runs.parquet"
        ] = list(found)
    places[f"In {cache_folder()}, unused for {days:g} days"] = list(
        leftovers.in_cache(days, tables)
    )
    for place, old in places.items():
        print(f"{place}:" if old else f"{place}: nothing")
        for kind in dict.fromkeys(one.kind for one in old):
            print(f"  {kind}: {format_bytes(sum(one.size for one in old if one.kind == kind))}")
    everything = [one for old in places.values() for one in old]
    if delete:
        for one in everything:
            one.free()
    if everything:
        total = format_bytes(sum(one.size for one in everything))
        print(f"Freed {total}." if delete else f"Add --delete to free {total}.")
