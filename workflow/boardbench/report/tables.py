"""The tables that every experiment gets."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce

import numpy as np
import pandas as pd

from boardbench.analysis import comparison, curves, machine, summary
from boardbench.analysis.inference import LEVEL, holm
from boardbench.analysis.reduction import FAILURES
from boardbench.metrics import (
    COSTS,
    GENERATED,
    ITERATIONS,
    PAR2,
    PATH_LENGTH,
    SUCCESS,
    TIME,
    Metric,
)
from boardbench.presentation.section import MOST_GROUPS_TESTED, Section
from boardbench.presentation.table import Column, Table, label_columns
from boardbench.presentation.wording import (
    MISSING,
    NOT_ENOUGH,
    amount,
    label,
    number,
    p_value,
    percent,
    seconds,
)
from boardsearch.outcome import ANSWERED

MEANS = (
    "Means are over the instances that the strongest solvers answered, of which a solver answered "
    "n. If it missed some, it has no mean, or a lower bound from what it had spent at its limit. "
)
MEDIANS = "Medians are over all instances, with an unanswered one as infinitely costly. "
_STATISTICS = {"mean": "Mean", "median": "Median", "geomean": "Geometric mean"}


def standard_tables(section: Section) -> Iterator[Table]:
    """In the order of the page."""
    yield coverage_table(section)
    yield _success_table(section)
    if len(section.solvers) > 1:
        yield from _baseline_tables(section)
    for metric in section.metrics:
        yield _averages_table(section, metric)
    yield from _machine_table(section)
    yield from _spread_table(section)
    yield _instances_table(section)


def marks(
    section: Section, data: pd.DataFrame, column: str, metric: Metric, by: Sequence[str]
) -> pd.Series:
    """Which rows to make bold: those of a group's winner, if it has the best value too."""
    return summary.is_best(data, column, section.winners(metric, *by), metric.less_is_better)


def value_column(name: str, heading: str, metric: Metric, bound: str | None = None) -> Column:
    """A column of a metric's values."""
    return Column(name, heading, partial(amount, metric=metric), bound)


def coverage_table(section: Section) -> Table:
    """How many instances each solver answered."""
    by = section.by
    data = summary.coverage(section.reduced(*by), by)
    return Table(
        "coverage",
        "Coverage",
        "Distinct instances that were solved or shown unsolvable, and how the others ended. "
        + "Each repetition counts for its share of an instance. "
        * (section.experiment.repetitions > 1)
        + "PAR2 is the mean time, with twice the limit for each failure. "
        + f"{section.pooling(*by)}{section.machine_note} {section.conditions}",
        data,
        [
            *label_columns(*by, "solver"),
            Column("instances", "Instances"),
            Column("coverage", "Coverage", percent),
            value_column("par2", PAR2.title, PAR2),
            *(
                Column(status, status.replace("_", " ").capitalize(), lambda n: number(n) * bool(n))
                for status in FAILURES
                if data[status].any()
            ),
        ],
        {
            "coverage": marks(section, data, "coverage", SUCCESS, by),
            "par2": marks(section, data, "par2", PAR2, by),
        },
        prominent=True,
    )


def _success_table(section: Section) -> Table:
    by, share = section.by, partial(percent, digits=1)
    costs = [metric for metric in (section.work, TIME) if metric and section.random]
    data = summary.success_rates(section.runs, by, section.random, costs)
    data["interval"] = [
        NOT_ENOUGH if np.isnan(low) else f"{share(low)} to {share(high)}"
        for low, high in zip(data.low, data.high, strict=True)
    ]
    return Table(
        "success",
        "Success rate",
        "The share of runs that gave an answer, with Clopper and Pearson's interval. "
        + "A random solver's expected cost of a first success is that of all runs ÷ the successes. "
        * bool(costs)
        + f"{section.pooling(*by)}{section.conditions}",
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


def _averages_table(section: Section, metric: Metric) -> Table:
    by = section.by
    reduced = section.reduced(*by)
    data = summary.averages(reduced, by, metric, reduced.common)
    return Table(
        metric.slug,
        metric.title if metric.resolution else metric.axis_label,
        f"{MEANS}{MEDIANS}{section.pooling(*by)}"
        + f"{section.machine_note} " * metric.timed
        + section.conditions,
        data,
        [
            *label_columns(*by, "solver"),
            Column("n", "n"),
            *(
                value_column(name, heading, metric, None if name == "median" else f"least_{name}")
                for name, heading in _STATISTICS.items()
            ),
        ],
        {name: marks(section, data, name, metric, by) for name in _STATISTICS},
    )


def overview(section: Section) -> pd.DataFrame:
    """A section's rows of the study's summary: coverage and every average."""
    reduced, by = section.reduced(*section.by), section.by
    parts = [summary.coverage(reduced, by)]
    for metric in COSTS:
        averages = summary.averages(reduced, by, metric, reduced.common)
        parts.append(averages[["n", *_STATISTICS]].add_prefix(f"{metric.name}_"))
        best = marks(section, averages, "median", metric, by)
        parts.append(best.rename(f"best_{metric.name}_median"))
    data = pd.concat(parts, axis=1)
    names = (
        reduce(
            lambda a, b: a + ", " + b,
            (f"{key} " + data[key].astype(object).map(label) for key in by),
        )
        if by
        else "all"
    )
    data = data.drop(columns=by)
    data.insert(0, "experiment", section.title)
    data.insert(1, "instances_with", names)
    return data


def summary_table(overviews: Sequence[pd.DataFrame]) -> Table:
    """All experiments in one table."""
    data = pd.concat(overviews, ignore_index=True)
    data["group"] = data.groupby(["experiment", "group"], sort=False).ngroup()
    best = {f"{m.name}_median": data.pop(f"best_{m.name}_median") for m in COSTS}
    return Table(
        "summary",
        "Summary",
        f"After PAR2 the columns are medians. {MEDIANS.strip()}",
        data,
        [
            *label_columns("experiment", "instances_with", "solver"),
            Column("instances", "n"),
            Column("coverage", "Coverage", percent),
            value_column("par2", PAR2.title, PAR2),
            *(
                value_column(f"{metric.name}_median", metric.title, metric)
                for metric in (ITERATIONS, GENERATED, PATH_LENGTH, TIME)
            ),
        ],
        best,
    )


def _baseline_tables(section: Section) -> Iterator[Table]:
    metrics, by = [*section.metrics, PAR2], section.by

    def ratios(*by: str) -> pd.DataFrame:
        groups = comparison.groups_of(section.reduced(*by), section.machine)
        table = comparison.against(groups, section.baseline, metrics)
        winners = {metric.name: section.winners(metric, *by) for metric in metrics}
        return table.assign(
            won=[winners[row.metric][row.group] == row.solver for row in table.itertuples()]
        )

    overall = ratios()
    reduced, parts = section.reduced(*by), [overall.assign(group=-1, **dict.fromkeys(by, "all"))]
    sizes = reduced.groupby("group").instance_key.nunique()
    if 1 < len(sizes) <= MOST_GROUPS_TESTED and sizes.max() > 1:
        names = reduced.drop_duplicates("group").set_index("group")[by].astype(object).map(label)
        parts.append(ratios(*by).join(names, on="group"))
    data = pd.concat(parts, ignore_index=True)
    data = data[["group", *by, *overall.columns[1:]]].assign(
        p_holm=data.groupby("metric").p.transform(holm)
    )
    data["interval"] = [
        NOT_ENOUGH if np.isnan(low) else f"{number(low)} to {number(high)}"
        for low, high in zip(data.low, data.high, strict=True)
    ]
    for metric in metrics:
        part = data[data.metric == metric.name].drop(columns="metric").reset_index(drop=True)
        if part.empty or (metric is not TIME and not part.pairs.any()):
            continue
        won = part.pop("won").astype(bool)
        pairs = (
            "either answered, with twice the limit for a failure"
            if metric is PAR2
            else "both answered"
        )
        allowance = (
            "Machine is that ratio for a fixed workload timed beside the runs. The interval and p "
            f"allow for it, and for the fixed cost of starting a search. {section.machine_note} "
        )
        yield Table(
            f"baseline-{metric.slug}",
            f"{metric.title} relative to {section.baseline}",
            f"The geometric mean of solver ÷ baseline over the n instances that {pairs}; under 1 "
            "is better. p is from Wilcoxon's signed-rank test, with Holm's correction over this "
            f"table. {allowance * metric.timed}The last columns count instances that only one of "
            f"the two answered. {section.pooling(*by)}{section.conditions}",
            part if metric.timed else part.drop(columns="machine"),
            [
                *label_columns(*by, "solver"),
                Column("pairs", "n"),
                Column("ratio", "Ratio"),
                *[Column("machine", "Machine")] * metric.timed,
                Column("interval", "95% interval", str),
                Column("p_holm", "p", p_value),
                Column("only_solver", "Only solver"),
                Column("only_baseline", "Only baseline"),
            ],
            {"ratio": won & (part.ratio < 1) & ~(part.p_holm >= LEVEL)},
        )


def _machine_table(section: Section) -> Iterator[Table]:
    if len(data := machine.speeds(section.runs)):
        yield Table(
            "machine",
            "The machine's speed",
            "The time of a fixed workload that each job runs between its searches: the geometric "
            "mean beside each solver's runs, that relative to all runs, and the extremes. "
            f"{section.machine_note}",
            data,
            [
                *label_columns("solver"),
                Column("reference", "Mean", seconds),
                Column("relative", "Relative", lambda ratio: f"{ratio:.2f}"),
                Column("least", "Least", seconds),
                Column("most", "Most", seconds),
            ],
        )


def growth_table(section: Section) -> Iterator[Table]:
    """How cost grows with the board, for a problem in which that is the main question."""
    reduced = section.reduced("size")
    sides = (
        np.sqrt(reduced.rows.astype(float) * reduced.cols)
        .groupby(reduced["size"].astype(str))
        .first()
    )
    steps, times = (
        curves.growth(summary.quartiles(reduced, ["size"], m), sides, m) for m in (ITERATIONS, TIME)
    )
    data = times.rename(columns={"factor": TIME.name}).merge(
        steps[["solver", "factor"]].rename(columns={"factor": ITERATIONS.name}), how="left"
    )
    if len(data):
        factors = [
            Column(metric.name, metric.title, lambda f: MISSING if np.isnan(f) else f"× {f:.3f}")
            for metric in (ITERATIONS, TIME)
        ]
        yield Table(
            "growth",
            "Growth per size step",
            "The factor by which the median cost grows when the side grows by 1: an exponential "
            "fitted to the sizes at which the solver answered every instance, if there are three. "
            "It says nothing of sizes beyond them, "
            "and solvers with different ranges are not comparable.",
            data,
            [*label_columns("solver", "smallest", "largest"), *factors],
        )


def _spread_table(section: Section) -> Iterator[Table]:
    if section.experiment.repetitions == 1:
        return
    data = curves.repetition_spread(section.runs, section.runs.status.isin(ANSWERED))
    if len(data):
        names = ["runs", "answered", "least", "median", "most"]
        yield Table(
            "spread",
            "Spread over repetitions",
            "For solvers whose runs differ: the least, "
            "median and most iterations over an instance's "
            "answered repetitions, each as a median over the instances.",
            data,
            [
                *label_columns("size", "solver"),
                *(Column(name, name.capitalize()) for name in names),
            ],
        )


def _instances_table(section: Section) -> Table:
    reduced = section.reduced()
    order = reduced.groupby(["set", "instance"], observed=True, sort=False).ngroup()
    data = reduced.assign(group=order).sort_values(["group", "solver"], ignore_index=True)
    names, metrics = (
        ["set", "instance", "size", "solver", "status"],
        [m.name for m in section.metrics],
    )
    answered = data[data.covered]
    return Table(
        "instances",
        "Each instance",
        "An instance that is repeated is listed once. "
        f"The costs of a run without an answer are those when it ended. {section.conditions}",
        data[["group", *names, *metrics]],
        [
            *label_columns(*names),
            *(value_column(metric.name, metric.title, metric) for metric in section.metrics),
        ],
        {
            # One measurement of time or memory tells nothing apart.
            m.name: (summary.is_best(answered, m.name) & (not m.resolution)).reindex(
                data.index, fill_value=False
            )
            for m in section.metrics
        },
    )
