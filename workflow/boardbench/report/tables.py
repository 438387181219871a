"""The kinds of table that every problem has. Each takes a section and a request."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from boardbench.analysis import curves, summary, turns
from boardbench.analysis.reduction import FAILURES
from boardbench.config.model import TableRequest
from boardbench.metrics import (
    ITERATIONS,
    PAR2,
    STATISTICS,
    SUCCESS,
    TIME,
    Metric,
)
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import (
    SOLVED,
    Column,
    Table,
    label_columns,
    solved_if_any_failed,
)
from boardbench.presentation.wording import (
    MISSING,
    NOT_ENOUGH,
    amount,
    integer,
    listed,
    number,
    percent,
)
from boardsearch.core.result import ANSWERED

MEANS = (
    "Where runs failed, a mean of an effort is a lower bound from what they had spent, and any "
    "other mean is over the n instances that were answered. "
)
MEDIANS = "Medians are over all instances, with an unanswered one as infinitely costly. "


def marks(
    section: Section, data: pd.DataFrame, column: str, metric: Metric, by: Sequence[str]
) -> pd.Series:
    """Which rows to make bold: each group's winner, if its row also has the group's best value."""
    trusted = data.assign(**{column: data[column].mask(data.solver.isin(section.failed_audit))})
    return summary.is_best(trusted, column, section.winners(metric, *by), metric.less_is_better)


def value_column(name: str, heading: str, metric: Metric) -> Column:
    """A column of a metric's values."""
    return Column(name, heading, partial(amount, metric=metric))


def add_average(
    data: pd.DataFrame, column: Column, averages: pd.DataFrame, statistic: str
) -> Column:
    """Copy a statistic from `summary.averages` to a column of `data`, which has the same rows.

    Returns the column, made to show a lower bound or its own n wherever runs failed.
    """
    data[column.name] = averages[statistic]
    if statistic == "median":
        return column
    if averages[f"least_{statistic}"].notna().any():
        column = replace(column, bound=f"least_{column.name}")
        data[column.bound] = averages[f"least_{statistic}"]
    if (averages[statistic].notna() & (averages.n < averages.instances)).any():
        data[f"n_{column.name}"] = averages.n
        column = replace(column, counts=(f"n_{column.name}", "instances"))
    return column


def _grouping(section: Section, request: TableRequest) -> list[str]:
    return list(dict.fromkeys(request.group_by or section.by))


def metrics_table(section: Section, request: TableRequest) -> Table:
    """One statistic of several metrics: by default those that the finding rests on."""
    by = _grouping(section, request)
    statistic = request.statistic
    reduced = section.reduced(*by)
    usual = [SUCCESS, section.rank_by, section.work, section.time]
    if section.about.has_shortest:
        usual.append(section.quality)
    chosen = list(map(section.metric, request.metrics)) if request.metrics else usual
    metrics = list(dict.fromkeys(filter(None, chosen)))
    covered = summary.coverage(reduced, by)
    data = covered[["group", *by, "solver", "instances", "solved", "runs"]].copy()
    columns = solved_if_any_failed(data)
    for metric in metrics:
        column = value_column(metric.name, metric.title, metric)
        if metric == SUCCESS:
            data[metric.name] = covered.coverage
        else:
            column = add_average(data, column, section.averages(metric, *by), statistic)
        columns.append(column)
    costs = [metric.noun for metric in metrics if metric != SUCCESS]
    caption = "n counts distinct instances. "
    if costs and covered.coverage.min() < 1:
        caption += MEDIANS if statistic == "median" else MEANS
    caption += section.pooling(*by)
    if TIME in metrics:
        caption += f"{section.timing_note} "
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
    caption = (
        "The runs that found a solution or showed that there is none, and how the others ended. "
    )
    caption += "PAR2 is the mean time, with twice the limit for each failure. "
    caption += f"{section.pooling(*by)}{section.timing_note} {section.limits_note}"
    columns = [
        *label_columns(*by, "solver"),
        Column("instances", "Instances"),
        SOLVED,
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
        caption + section.pooling(*by) + section.limits_note,
        data,
        [
            *label_columns(*by, "solver"),
            SOLVED,
            Column("success", "Success", share),
            Column("interval", "95% interval", str),
            *(value_column(f"expected_{m.name}", f"Expected {m.noun}", m) for m in costs),
        ],
        {"success": marks(section, data, "success", SUCCESS, by)},
    )


def averages_table(section: Section, request: TableRequest) -> Table:
    """Every statistic of one metric."""
    by = _grouping(section, request)
    metric = section.metric(request.metric) if request.metric else section.rank_by
    metric = section.time if metric == SUCCESS else metric
    data = section.averages(metric, *by)
    caption = "n counts distinct instances. "
    if (data.solved < data.runs).any():
        caption += MEANS + MEDIANS
    caption += section.pooling(*by)
    if metric.timed:
        caption += f"{section.timing_note} "
    columns = [*label_columns(*by, "solver"), Column("instances", "n"), *solved_if_any_failed(data)]
    for name, heading in STATISTICS.items():
        column = value_column(name, heading, metric)
        if name != "median":
            column = replace(column, bound=f"least_{name}", counts=("n", "instances"))
        columns.append(column)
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
    """How the machine's speed drifted while the solvers were timed in turns."""
    if section.turns is None or section.turns.rounds < 2:
        raise NothingToShowError("its solvers were not timed in turns")
    return Table(
        "The machine's speed",
        "For each round of timing in turns: how long its runs took, relative to the same runs in "
        "all rounds. This is the drift that taking turns removes from the ratios.",
        turns.speed_by_round(section.turns.rows),
        [
            Column("round", "Round"),
            Column("runs", "Runs"),
            Column("relative", "Relative time", lambda ratio: f"{ratio:.3f}"),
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
    names = ["least", "median", "most"]
    return Table(
        "Spread over repetitions",
        "For solvers whose runs differ: the least, median and most iterations over an instance's "
        "answered repetitions, each as a median over the instances.",
        data,
        [
            *label_columns("size", "solver"),
            Column("answered", "Solved", total="runs"),
            *(Column(name, name.capitalize()) for name in names),
        ],
    )


def instances_table(section: Section, request: TableRequest) -> Table:
    """A row for each instance and solver."""
    names = ["instance_row", "covered", "set", "instance", "size", "solver", "status"]
    names += [metric.name for metric in section.metrics]
    columns = label_columns("set", "instance", "size", "solver")
    columns.append(Column("status", "Status", lambda status: status.replace("_", " ")))
    if section.experiment.repetitions > 1:
        names += ["solved", "runs", "success"]
        columns.append(SOLVED)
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
        bold_means="A value is bold if it is the best on its instance.",
    )
