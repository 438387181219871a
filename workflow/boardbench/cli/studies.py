"""`boardbench plan` and `boardbench init`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from boardbench.cli.output import warn
from boardsearch.base.errors import InputError

_STARTER = Path(__file__).parent.parent / "starter"
_OPTIONAL = (".gitignore", "README.md", "requirements.txt")  # a repository may have its own
_DEFAULT_CONFIGS = (Path("config/config.yaml"), Path("config.yaml"))


ConfigFile = Annotated[
    Path | None, typer.Argument(help="Default: config/config.yaml or config.yaml.")
]


def default_config() -> Path:
    """The first of the usual places that has a file."""
    return next((path for path in _DEFAULT_CONFIGS if path.exists()), _DEFAULT_CONFIGS[0])


def plan(config: ConfigFile = None) -> None:
    """Check a config, and show its jobs, rows, tables to build and worst-case CPU time."""
    from boardbench.config.source import read_source
    from boardbench.planning import costs
    from boardbench.running.choosing import plan_of_workflow
    from boardbench.running.inventory import Inventory
    from boardbench.store.layout import Layout

    planned = plan_of_workflow(read_source([config or default_config()]))
    layout = Layout(Path(planned.results))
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
    waiting = Inventory(planned, layout).waiting
    print("", *planned.notes, *costs.summary(planned, waiting), sep="\n")
    for table in planned.tables.values():
        try:
            table.check_fits()
        except InputError as error:
            warn(f"{error}, or run the study on a cluster")


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Start a study in a folder of its own. Nothing is overwritten."""
    from boardbench.cli.pinning import requirements
    from boardbench.study import shipped

    sources = {file.name: file for file in _STARTER.iterdir() if file.is_file()}
    # The file is shipped without its dot, or git would apply it to boardbench's own repository.
    sources[".gitignore"] = sources.pop("gitignore")
    for profile in shipped("profiles").glob("*/config.yaml"):
        sources[str(profile.relative_to(shipped("")))] = profile
    contents = {name: file.read_bytes() for name, file in sources.items()}
    contents["requirements.txt"] = requirements().encode()
    targets = {folder / name: content for name, content in sorted(contents.items())}
    kept = [folder / name for name in _OPTIONAL if os.path.lexists(folder / name)]
    in_the_way = [path for path in targets if os.path.lexists(path) and path not in kept]
    in_the_way += {parent for path in targets for parent in path.parents if parent.is_file()}
    if in_the_way:
        raise InputError(
            "nothing was written, because of what is there already: "
            f"{', '.join(map(str, in_the_way))}"
        )
    for path, content in targets.items():
        if path in kept:
            print(f"Kept your own {path}")
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
        print(f"Wrote {path}")
    print(f"\nNext, run `snakemake --cores 8` in {folder}, and open results/report/index.html.")
