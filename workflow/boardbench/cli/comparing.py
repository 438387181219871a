"""`boardbench compare`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from boardbench.cli.options import AsJson
from boardsearch.base.errors import InputError

_MOST_LISTED = 50


def compare(
    old: Annotated[Path, typer.Argument(metavar="OLD_RESULTS_DIR")],
    new: Annotated[Path, typer.Argument(metavar="NEW_RESULTS_DIR")],
    as_json: AsJson = False,
) -> None:
    """List what changed between two results folders. Exits 1 if an answer got worse."""
    from boardbench.analysis.changes import changes_between
    from boardbench.analysis.ratios import DRIFT

    found = changes_between(_read(old), _read(new))
    if not found.paired:
        raise InputError(f"{old} and {new} have no run of the same solver on the same instance")
    changes = found.changes.to_dict("records")
    worse = int(found.changes.worse.sum())
    times = found.times.astype(object).where(found.times.notna(), None).to_dict("records")
    if as_json:
        record = {
            "paired": found.paired,
            "only_old": found.only_old,
            "only_new": found.only_new,
            "worse": worse,
            "same_cpu": found.same_cpu,
            "changes": changes,
            "times": times,
        }
        print(json.dumps(record))
        raise typer.Exit(bool(worse))
    print(
        f"Runs in both: {found.paired:,}. Only in the old: {found.only_old:,}. Only in the new: "
        f"{found.only_new:,}."
    )
    print(f"\nChanges: {len(changes):,}, of which worse: {worse:,}")
    line = "{experiment}, {instance_set} {instance}, {solver}: {column} {old} -> {new}"
    for change in changes[:_MOST_LISTED]:
        mark = "WORSE " if change["worse"] else ""
        print(f"  {mark}{line.format(**change)}")
    if len(changes) > _MOST_LISTED:
        print(f"  and {len(changes) - _MOST_LISTED:,} more; --json lists all")
    print("\nTime, new ÷ old, on the instances that both answered (geometric mean, 95% interval)")
    for row in times:
        if row["low"] is None:
            interval = "not enough data for an interval"
        else:
            interval = f"{row['low']:.2f} to {row['high']:.2f}"
        print(f"  {row['solver']}: {row['ratio']:.2f} ({interval}; n = {row['pairs']:,})")
    print(
        f"  These times were not taken in turns, so the intervals allow a factor of {DRIFT:g} for "
        "the machine.\n  For a finer verdict, put both versions in one experiment."
    )
    if not found.same_cpu:
        print("  These times come from different CPUs.")
    raise typer.Exit(bool(worse))


def _read(folder: Path) -> Any:
    from boardbench.analysis.changes import COLUMNS
    from boardbench.store import format
    from boardbench.store.layout import Layout

    path = folder if folder.is_file() else Layout(folder).runs
    counters = format.counter_columns(format.open_results(path, COLUMNS))
    return format.read(path, [*COLUMNS, *counters]).to_pandas()
