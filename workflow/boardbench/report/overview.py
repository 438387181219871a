"""The tables that span all experiments."""

from collections.abc import Mapping, Sequence
from functools import reduce

import pandas as pd
import pyarrow.parquet as pq

from boardbench.analysis import summary
from boardbench.analysis.reduction import FAILURES
from boardbench.metrics import (
    GENERATED,
    ITERATIONS,
    PAR2,
    PATH_COST,
    PATH_LENGTH,
    STATISTICS,
    TIME,
)
from boardbench.presentation.section import Section
from boardbench.presentation.table import SOLVED, Column, Table, label_columns
from boardbench.presentation.wording import label
from boardbench.report.tables import MEDIANS, marks, value_column
from boardbench.store.faults import faulty_runs
from boardbench.store.plugin_files import PluginFile
from boardsearch.core.result import ANSWERED, Status


def summary_rows(section: Section) -> pd.DataFrame:
    """A section's rows of the study's summary: coverage and every average."""
    reduced = section.reduced(*section.by)
    by = section.by
    parts = [summary.coverage(reduced, by)]
    flags = {}
    for metric in section.costs:
        columns = pd.DataFrame({"n": 0}, parts[0].index)
        best = False
        if metric in section.metrics:
            columns = section.averages(metric, *by)
            best = marks(section, columns, "median", metric, by)
        names = ["n", *STATISTICS]
        if metric.spent:
            names += ["least_mean", "least_geomean"]
        parts.append(columns.reindex(columns=names).add_prefix(f"{metric.name}_"))
        flags[f"best_{metric.name}_median"] = best
    data = pd.concat([*parts, pd.DataFrame(flags, parts[0].index)], axis=1).copy()  # in one block
    phrases = [f"{key} " + data[key].astype(object).map(label) for key in by]
    group_names = reduce(lambda left, right: left + ", " + right, phrases) if by else "all"
    data = data.drop(columns=by).assign(name=data.solver.astype(object).map(section.names))
    data.insert(0, "experiment", section.title)
    data.insert(1, "instances_with", group_names)
    return data


def summary_table(rows: Sequence[pd.DataFrame]) -> Table:
    """All experiments in one table."""
    data = pd.concat(rows, ignore_index=True)
    data["group"] = data.groupby(["experiment", "group"], sort=False).ngroup()
    flags = [name for name in data if name.startswith("best_") and name[len("best_") :] in data]
    best = {name.removeprefix("best_"): data.pop(name).eq(True) for name in flags}
    names = data.pop("name")
    metrics = [ITERATIONS, GENERATED, PATH_LENGTH]
    if data.path_cost_median.notna().any():
        metrics.append(PATH_COST)
    metrics.append(TIME)
    return Table(
        "Summary",
        f"After PAR2 the columns are medians. {MEDIANS.strip()}",
        data,
        [
            *label_columns("experiment", "instances_with", "solver"),
            Column("instances", "n"),
            SOLVED,
            value_column("par2", PAR2.title, PAR2),
            *(value_column(f"{metric.name}_median", metric.title, metric) for metric in metrics),
        ],
        best,
        {"solver": names},
    )


def endings(section: Section) -> pd.DataFrame:
    """For each solver, by its name: how many of its runs ended with each status."""
    counts = section.runs.groupby(["solver", "status"], observed=True).size().unstack(fill_value=0)
    counts = counts.reindex(columns=list(map(str, Status)), fill_value=0)
    return counts.set_axis(counts.index.astype(object).map(section.names))


def endings_table(counts: Mapping[str, pd.DataFrame]) -> Table:
    """The table of the solvers that did not always answer, from each experiment's `endings`."""
    data = pd.concat(counts, names=["experiment", "solver"]).reset_index()
    failures = [status for status in FAILURES if data[status].any()]
    data["answered"] = data[list(map(str, ANSWERED))].sum(axis=1)
    columns = label_columns("experiment", "solver")
    for name in ("answered", *failures):
        heading = name.replace("_", " ").capitalize()
        columns.append(Column(name, heading, lambda count: f"{count:,}" if count else ""))
    return Table(
        "Runs without an answer",
        "How each solver's runs ended, where some gave no answer. An experiment's page has the "
        "reason for each run that it lists.",
        data[data[failures].any(axis=1)],
        columns,
    )


def faults_table(runs: pq.ParquetFile, names: Mapping[tuple[str, str], str]) -> Table:
    """The table of invalid and failed runs.

    `names` maps (experiment, label) to a display name. Runs that it does not cover are left out.
    """
    data = faulty_runs(runs).to_pandas()
    keys = zip(data.experiment, data.solver, strict=True)
    shown = pd.Series([names.get(key) for key in keys], dtype=object)
    return Table(
        "Invalid and failed runs",
        "Every run whose answer failed its check, or that raised an error or crashed.",
        data[shown.notna()],
        label_columns(*data.columns),
        shown={"solver": shown.dropna()},
    )


def plugins_table(plugins: Sequence[PluginFile]) -> Table:
    """The table of what became of each plug-in file."""
    columns = ["file", "status", "detail"]
    rows = [(plugin.file, str(plugin.status), plugin.detail) for plugin in plugins]
    caption = "Each file that the config names or matches, and why any of it was not run."
    return Table("Plug-ins", caption, pd.DataFrame(rows, columns=columns), label_columns(*columns))
