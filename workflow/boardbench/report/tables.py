"""The kinds of table that every problem has. Each takes a section and a request."""

import statistics
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from boardbench.analysis import curves, machine, summary
from boardbench.analysis.reduction import FAILURES
from boardbench.config.model import TableRequest
from boardbench.metrics import (
    ITERATIONS,
    METRICS,
    PAR2,
    STATISTICS,
    SUCCESS,
    TIME,
    Metric,
)
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import Column, Table, label_columns
from boardbench.presentation.wording import (
    MISSING,
    NOT_ENOUGH,
    amount,
    integer,
    listed,
    number,
    percent,
    seconds,
)
from boardsearch.core.result import ANSWERED

MEANS = (
    "Means are over the instances that the strongest solvers answered. A solver that missed some "
    "has none, or a lower bound from what it had spent at its limit. "
)
MEDIANS = "Medians are over all instances, with an unanswered one as infinitely costly. "


def marks(
    section: Section, data: pd.DataFrame, column: str, metric: Metric, by: Sequence[str]
) -> pd.Series:
    """Which rows to make bold: each group's winner, if its row also has the group's best value."""
    return summary.is_best(data, column, section.winners(metric, *by), metric.less_is_better)


def value_column(name: str, heading: str, metric: Metric, bound: str | None = None) -> Column:
    """A column of a metric's values."""
    return Column(name, heading, partial(amount, metric=metric), bound)


def _grouping(section: Section, request: TableRequest) -> list[str]:
    return list(dict.fromkeys(request.group_by or section.by))


def metrics_table(section: Section, request: TableRequest) -> Table:
    """One statistic of several metrics: by default those that the finding rests on."""
    by = _grouping(section, request)
    statistic = request.statistic
    reduced = section.reduced(*by)
    usual = [SUCCESS, section.rank_by, section.work, TIME]
    if section.about.has_shortest:
        usual.append(section.quality)
    chosen = [METRICS[name] for name in request.metrics] if request.metrics else usual
    metrics = list(dict.fromkeys(filter(None, chosen)))
    covered = summary.coverage(reduced, by)
    data = covered[["group", *by, "solver", "instances"]].copy()
    columns = []
    for metric in metrics:
        bound = None
        if metric == SUCCESS:
            data[metric.name] = covered.coverage
        else:
            averages = section.averages(metric, *by)
            data[metric.name] = averages[statistic]
            if statistic != "median" and averages[f"least_{statistic}"].notna().any():
                bound = f"least_{metric.name}"
                data[bound] = averages[f"least_{statistic}"]
        columns.append(value_column(metric.name, metric.title, metric, bound))
    costs = [metric.noun for metric in metrics if metric != SUCCESS]
    caption = "n counts distinct instances. "
    if costs and covered.coverage.min() < 1:
        caption += MEDIANS if statistic == "median" else MEANS
    caption += section.pooling(*by)
    if TIME in metrics:
        caption += f"{section.machine_note} "
    return Table(
        f"{STATISTICS[statistic]} {listed(costs)}" if costs else SUCCESS.title,
        caption + section.conditions,
        data,
        [*label_columns(*by, "solver"), Column("instances", "n"), *columns],
        {metric.name: marks(section, data, metric.name, metric, by) for metric in metrics},
    )


def coverage_table(section: Section, request: TableRequest) -> Table:
    """How many instances each solver answered."""
    by = _grouping(section, request)
    data = summary.coverage(section.reduced(*by), by)
    caption = "Distinct instances that were solved or shown unsolvable, and how the others ended. "
    if section.experiment.repetitions > 1:
        caption += "Each repetition counts for its share of an instance. "
    caption += "PAR2 is the mean time, with twice the limit for each failure. "
    caption += f"{section.pooling(*by)}{section.machine_note} {section.conditions}"
    columns = [
        *label_columns(*by, "solver"),
        Column("instances", "Instances"),
        Column("coverage", "Coverage", percent),
        value_column("par2", PAR2.title, PAR2),
    ]
    for status in FAILURES:
        if data[status].any():
            heading = status.replace("_", " ").capitalize()
            columns.append(Column(status, heading, lambda count: number(count) if count else ""))
    return Table(
        "Coverage",
        caption,
        data,
        columns,
        {
            "coverage": marks(section, data, "coverage", SUCCESS, by),
            "par2": marks(section, data, "par2", PAR2, by),
        },
    )


def success_table(section: Section, request: TableRequest) -> Table:
    """Success rates with their intervals, and what a first success costs."""
    by = _grouping(section, request)
    share = partial(percent, digits=1)
    costs = [metric for metric in (section.work, TIME) if metric and section.random]
    data = summary.success_rates(section.runs, by, section.random, costs)
    data["interval"] = [
        NOT_ENOUGH if np.isnan(low) else f"{share(low)} to {share(high)}"
        for low, high in zip(data.low, data.high, strict=True)
    ]
    caption = "The share of runs that gave an answer, with Clopper and Pearson's interval. "
    if costs:
        caption += (
            "A random solver's expected cost of a first success is that of all runs "
            "÷ the successes. "
        )
    return Table(
        "Success rate",
        caption + section.pooling(*by) + section.conditions,
        data,
        [
            *label_columns(*by, "solver"),
            Column("runs", "Runs"),
            Column("success", "Success", share),
            Column("interval", "95% interval", str),
            *(value_column(f"expected_{m.name}", f"Expected {m.noun}", m) for m in costs),
        ],
        {"success": marks(section, data, "success", SUCCESS, by)},
    )


def averages_table(section: Section, request: TableRequest) -> Table:
    """Every statistic of one metric."""
    by = _grouping(section, request)
    metric = METRICS.get(request.metric or "", section.rank_by)
    metric = TIME if metric == SUCCESS else metric
    data = section.averages(metric, *by)
    caption = f"{MEANS}n is how many of them it answered. {MEDIANS}{section.pooling(*by)}"
    if metric.timed:
        caption += f"{section.machine_note} "
    columns = [*label_columns(*by, "solver"), Column("n", "n")]
    for name, heading in STATISTICS.items():
        bound = None if name == "median" else f"least_{name}"
        columns.append(value_column(name, heading, metric, bound))
    return Table(
        metric.axis_label,
        caption + section.conditions,
        data,
        columns,
        {name: marks(section, data, name, metric, by) for name in STATISTICS},
    )


def counts_table(section: Section, request: TableRequest) -> Table:
    """The answers of `task: count` and `all`. Solvers that disagree get a row each."""
    counts = ["solution_count", "distinct_count"]
    runs = section.counts
    if runs.empty:
        raise NothingToShowError("no run gave a count")
    facts = section.recorder.facts
    given = pd.DataFrame(section.instances(runs.instance_row, *facts), runs.index)
    varying = [name for name in facts if given[name].nunique() > 1]
    runs = runs.assign(**given[varying])
    keys = ["instance_row", "set", "instance", "size", *varying, *counts]
    grouped = runs.groupby(keys, observed=True, dropna=False)
    data = grouped.agg(solvers=("solver", "size"), verified=("verified", "max")).reset_index()
    data = data.drop(columns="instance_row")
    caption = (
        "The number of solutions, and how many solvers found it. A count is verified if a "
        "published total or an independent search confirms it."
    )
    labels = ["size", *varying]
    if data["set"].nunique() > 1:
        labels.insert(0, "set")
    columns = [*label_columns(*labels), Column("solution_count", "Solutions", integer)]
    if data.distinct_count.notna().any():
        caption += " Distinct is up to symmetry."
        columns.append(Column("distinct_count", "Distinct", integer))
    columns.append(Column("solvers", "Solvers"))
    columns.append(Column("verified", "Verified", lambda verified: "yes" if verified else "no"))
    return Table("Counts", caption, data, columns)


def machine_table(section: Section, request: TableRequest) -> Table:
    """The reference workload's time beside each solver."""
    data = machine.speeds(section.runs)
    if data.empty:
        raise NothingToShowError("these runs have no reference times")
    return Table(
        "The machine's speed",
        "The time of a fixed workload that each job runs between its searches: the geometric mean "
        "beside each solver's runs, that relative to all runs, and the extremes. "
        + section.machine_note,
        data,
        [
            *label_columns("solver"),
            Column("reference", "Mean", seconds),
            Column("relative", "Relative", lambda ratio: f"{ratio:.2f}"),
            Column("least", "Least", seconds),
            Column("most", "Most", seconds),
        ],
    )


def growth_table(section: Section, request: TableRequest) -> Table:
    """How cost grows with the board."""
    reduced = section.reduced("size")
    names = reduced["size"].cat.categories
    sides = pd.Series(
        [statistics.geometric_mean(map(int, name.split("x"))) for name in names], names
    )
    steps = curves.growth(summary.quartiles(reduced, ["size"], ITERATIONS), sides, ITERATIONS)
    times = curves.growth(summary.quartiles(reduced, ["size"], TIME), sides, TIME)
    if times.empty:
        raise NothingToShowError("no solver answered everything at three sizes")
    steps = steps[["solver", "factor"]].rename(columns={"factor": ITERATIONS.name})
    data = times.rename(columns={"factor": TIME.name}).merge(steps, how="left")
    factors = [
        Column(metric.name, metric.title, lambda f: MISSING if np.isnan(f) else f"× {f:.3f}")
        for metric in (ITERATIONS, TIME)
    ]
    return Table(
        "Growth per size step",
        "The factor by which the median cost grows when the side, or the size, grows by 1: an "
        "exponential fitted to the sizes at which the solver answered every instance, if there are "
        "three. The factor may not hold for larger sizes, and solvers with different ranges of "
        "sizes are not comparable.",
        data.astype({"solver": reduced.solver.dtype}),
        [*label_columns("solver", "smallest", "largest"), *factors],
    )


def spread_table(section: Section, request: TableRequest) -> Table:
    """How the repetitions of random solvers differ."""
    if section.experiment.repetitions == 1:
        raise NothingToShowError("there is only one repetition")
    data = curves.repetition_spread(section.runs, section.runs.status.isin(ANSWERED))
    if data.empty:
        raise NothingToShowError("every repetition ran alike")
    names = ["runs", "answered", "least", "median", "most"]
    return Table(
        "Spread over repetitions",
        "For solvers whose runs differ: the least, median and most iterations over an instance's "
        "answered repetitions, each as a median over the instances.",
        data,
        [*label_columns("size", "solver"), *(Column(name, name.capitalize()) for name in names)],
    )


def instances_table(section: Section, request: TableRequest) -> Table:
    """A row for each instance and solver."""
    names = ["instance_row", "covered", "set", "instance", "size", "solver", "status"]
    names += [metric.name for metric in section.metrics]
    columns = label_columns("set", "instance", "size", "solver")
    columns.append(Column("status", "Status", lambda status: status.replace("_", " ")))
    if section.experiment.repetitions > 1:
        names.append("success")
        columns.append(value_column("success", SUCCESS.title, SUCCESS))
    data = section.reduced()[names].rename(columns={"instance_row": "group"})
    data = data.sort_values(["group", "solver"], ignore_index=True)
    answered = data[data.pop("covered")]
    best = {}
    for metric in section.metrics:
        columns.append(value_column(metric.name, metric.title, metric))
        if metric.resolution:  # one measurement of time or memory is too noisy to mark as best
            best[metric.name] = pd.Series(False, data.index)
        else:
            is_best = summary.is_best(answered, metric.name)
            best[metric.name] = is_best.reindex(data.index, fill_value=False)
    return Table(
        "Each instance",
        "An instance that is repeated is listed once. "
        f"The costs of a run without an answer are those when it ended. {section.conditions}",
        data,
        columns,
        best,
    )
