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
    import pyarrow as pa

    from boardbench.planning.plan import Plan
    from boardbench.store.layout import Layout

Names = list[str] | None


def _choice(*flag: str, help: str) -> Any:
    return typer.Option(*flag, metavar="NAME", help=help)


def _whole_plan(config: Path | None) -> "Plan":
    """The plan of every experiment, whatever `only` says.

    A results folder with symbolic links is refused, since the caller may write or delete there.
    """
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
    status: Annotated[Names, _choice(help="With this status, such as time_limit.")] = None,
    host: Annotated[Names, _choice(help="That were made on this machine.")] = None,
) -> None:
    """Choose runs for the next workflow to measure again. Each option may be repeated."""
    from boardbench.store.layout import Layout

    given = {
        "experiment": experiment,
        "instance_set": instance_set,
        "instance": instance,
        "solver": solver,
        "status": status,
        "host": host,
    }
    if not any(given.values()):
        raise InputError("choose runs with an option; for all of them, use `snakemake --forceall`")
    plan = _whole_plan(config)
    layout = Layout(Path(plan.results))
    if not layout.runs.exists():
        raise InputError(f"there is no {layout.runs} to choose from; let the workflow finish first")
    count = _withdraw(_matching_runs(layout, given), plan, layout)
    print(f"The next `snakemake` will measure {format_count(count, 'stored run')} again.")


def _matching_runs(layout: "Layout", given: dict[str, Names]) -> "pa.Table":
    """The rows of runs.parquet that have one of the given names in each column that has any."""
    import pyarrow.compute as pc

    from boardbench.store import format
    from boardbench.store.runs import KEY
    from boardsearch.core.result import Status

    runs = format.read(layout.runs, [*given, *KEY])
    chosen = runs
    for column, names in given.items():
        if not names:
            continue
        known = list(Status) if column == "status" else runs[column].unique().to_pylist()
        if unknown_names := set(names).difference(known):
            raise unknown(column.replace("_", " "), min(unknown_names), known)
        chosen = chosen.filter(pc.field(column).isin(names))
    return chosen


def _withdraw(chosen: "pa.Table", plan: "Plan", layout: "Layout") -> int:
    """Withdraw the stored runs behind some rows of runs.parquet, and return how many they are."""
    import numpy as np
    import pyarrow.compute as pc

    from boardbench.store.runs import KEY, BatchInfo, StoredRuns, keys_of, save_batch

    # For each folder of stored runs and set of limits: the (experiment, label) pairs that use it.
    served = defaultdict(set)
    for entry in plan.experiment_jobs:
        job = plan.jobs[entry.job]
        served[job.runs_folder, job.all_limits].add((entry.experiment, entry.label))
    withdrawn = set()
    for (runs_folder, job_limits), pairs in served.items():
        is_served = pc.scalar(False)
        for name, label in pairs:
            is_served |= (pc.field("experiment") == name) & (pc.field("solver") == label)
        rows = chosen.filter(is_served).select(KEY)
        if not rows:
            continue
        stored = StoredRuns(layout, runs_folder)
        found = stored.find(keys_of(rows), job_limits)
        present = np.flatnonzero(~found.missing)
        if not len(present):
            continue
        request = BatchInfo(stored.later_than(time.time_ns()), job_limits, withdraws=True)
        save_batch(layout.stored_runs(runs_folder), rows.take(present), request)
        withdrawn |= {(found.files[found.file[index]], found.row[index]) for index in present}
    return len(withdrawn)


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
        config_file = config or default_config()
        results_place = f"In {plan.results}, needed by neither {config_file} nor runs.parquet"
        places[results_place] = list(leftovers.in_results(plan, Layout(Path(plan.results))))
    cache_place = f"In {cache_folder()}, unused for {days:g} days"
    places[cache_place] = list(leftovers.in_cache(days, tables))
    for place, found in places.items():
        print(f"{place}:" if found else f"{place}: nothing")
        for kind in dict.fromkeys(leftover.kind for leftover in found):
            size = sum(leftover.size for leftover in found if leftover.kind == kind)
            print(f"  {kind}: {format_bytes(size)}")
    everything = [leftover for found in places.values() for leftover in found]
    if delete:
        for leftover in everything:
            leftover.free()
    if everything:
        total = format_bytes(sum(leftover.size for leftover in everything))
        print(f"Freed {total}." if delete else f"Add --delete to free {total}.")
