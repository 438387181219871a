"""`boardbench plan`, and where a study's config is."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from boardbench.cli.options import naming, text_option
from boardbench.cli.output import warn
from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_seconds

if TYPE_CHECKING:
    from boardbench.planning.plan import Plan
    from boardbench.running.inventory import Inventory

_SAMPLE_SECONDS = 1
DEFAULT_CONFIGS = (Path("config/config.yaml"), Path("config.yaml"))


ConfigFile = Annotated[
    Path | None, typer.Argument(help="Default: config/config.yaml or config.yaml.")
]


def default_config() -> Path:
    """The first of the usual places that has a file."""
    return next((path for path in DEFAULT_CONFIGS if path.exists()), DEFAULT_CONFIGS[0])


def plan(
    config: ConfigFile = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Estimate from a short sample. It stores no results.")
    ] = False,
    sample_time: Annotated[
        str | None,
        text_option("TIME", "How long to sample each solver on each set and size. Default: 1s."),
    ] = None,
) -> None:
    """Check a config, and show its jobs, its tables, and its worst and its likely CPU time."""
    from boardbench.config.source import read_source
    from boardbench.planning import costs
    from boardbench.running.choosing import plan_of_workflow
    from boardbench.running.inventory import Inventory
    from boardbench.store.layout import Layout

    with naming("--sample-time"):
        seconds = parse_seconds(sample_time or _SAMPLE_SECONDS)
    planned = plan_of_workflow(read_source([config or default_config()]))
    layout = Layout(Path(planned.results))
    for alert in planned.alerts:
        warn(alert)
    for experiment in planned.experiments:
        jobs = [
            planned.jobs[job_entry.job]
            for job_entry in planned.experiment_jobs
            if job_entry.experiment == experiment.name
        ]
        print(f"{experiment.name}: {len(jobs):,} jobs, {sum(job.rows for job in jobs):,} rows")
        print(f"  Solvers: {', '.join(experiment.labels)}")
        for omission in experiment.left_out:
            print(f"  {omission}")
    inventory = Inventory(planned, layout)
    print("", *planned.notes, *costs.summary(planned, inventory.waiting), sep="\n", flush=True)
    if inventory.waiting:
        is_sample = sample or sample_time is not None
        print(*_estimate(planned, inventory, seconds if is_sample else None), sep="\n")
    for table in planned.tables.values():
        try:
            table.check_fits()
        except InputError as error:
            warn(f"{error}, or run the study on a cluster")


def _estimate(planned: "Plan", inventory: "Inventory", sample_seconds: float | None) -> list[str]:
    """The lines of the estimate: from a sample if its time is given, and else from stored runs."""
    from rich.console import Console
    from rich.progress import track

    from boardbench.running.estimating.estimate import estimate_lines, estimate_runs
    from boardbench.running.estimating.evidence import waiting_groups
    from boardbench.running.estimating.sample import Sampler
    from boardbench.running.estimating.stored import stored_evidence
    from boardbench.store.layout import Layout

    groups = waiting_groups(planned, inventory)
    if sample_seconds is None:
        findings = stored_evidence(groups, Layout(Path(planned.results)), inventory)
    else:
        console = Console(stderr=True)
        # The bar has no thread of its own, since the workers are forks of this process.
        shown = track(
            groups,
            "Sampling",
            auto_refresh=False,
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        with TemporaryDirectory() as scratch:
            sampler = Sampler(planned, inventory, Path(scratch), sample_seconds)
            findings = [sampler.evidence(group) for group in shown]
    runs = estimate_runs(groups, findings)
    return estimate_lines(planned, inventory, runs, is_sample=sample_seconds is not None)
