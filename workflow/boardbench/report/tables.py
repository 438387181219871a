"""The tables that every experiment gets."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
import pandas as pd

from boardbench.analysis import comparison, curves, summary
from boardbench.analysis.metrics import COSTS, ITERATIONS, PAR2, TIME, Metric
from boardbench.presentation.section import Section
from boardbench.presentation.table import Column, Table, label, label_columns, number, percent
from boardsearch.outcome import ANSWERED

NOT_ENOUGH = "not enough data"
COMMON_SUBSET = (
    "Over the n instances that every solver answered. Where there are none, the weakest solvers "
    "are set aside (n = 0) until there are."
)
_MOST_GROUPS_TESTED = 100


def standard_tables(section: Section) -> Iterator[Table]:
    """In the order of the page."""
    yield coverage_table(section)
    if len(section.solvers) > 1:
        yield from _baseline_tables(section)
    for metric in section.metrics:
        yield _averages_table(section, metric)
    yield from _spread_table(section)
    yield _instances_table(section)


def coverage_table(section: Section) -> Table:
    """How many instances each solver answered."""
    data = summary.coverage(section.reduced(*section.by), section.by)
    failures = [status for status in summary.FAILURES if data[status].any()]
    # A solver that skips some of a group's instances is not measured on the same thing.
    rivals = data[data.instances == data.groupby("group").instances.transform("max")]
    best = {
        "coverage": summary.is_best(rivals, "coverage", False),
        "par2": summary.is_best(rivals, "par2"),
    }
    return Table(
        "coverage",
        "Coverage",
        "Distinct instances that were solved or shown unsolvable, and how the others ended. PAR2 "
        f"is the mean time, with twice the limit for each that was not. {section.conditions}",
        data,
        [
            *label_columns(*section.by, "solver"),
            Column("instances", "Instances"),
            Column("coverage", "Coverage", percent),
            Column("par2", PAR2.axis_label),
            *(
                Column(
                    status, status.replace("_", " ").capitalize(), lambda n: f"{n:,}" if n else ""
                )
                for status in failures
            ),
        ],
        {name: marks.reindex(data.index, fill_value=False) for name, marks in best.items()},
        prominent=True,
    )


def _averages_table(section: Section, metric: Metric) -> Table:
    reduced = section.reduced(*section.by)
    data = summary.averages(reduced, section.by, metric, reduced.common)
    headings = {"mean": "Mean", "median": "Median", "geomean": "Geometric mean"}
    return Table(
        metric.name.replace("_", "-"),
        metric.axis_label,
        f"{COMMON_SUBSET} {section.conditions}",
        data,
        [
            *label_columns(*section.by, "solver"),
            Column("n", "n"),
            *map(Column, headings, headings.values()),
        ],
        {name: summary.is_best(data, name, metric.less_is_better) for name in headings},
    )


def overview(section: Section) -> pd.DataFrame:
    """A section's rows of the study's summary: coverage and every average."""
    reduced, by = section.reduced(*section.by), section.by
    parts = [summary.coverage(reduced, by)]
    for metric in COSTS:
        averages = summary.averages(reduced, by, metric, reduced.common)
        parts.append(averages[["n", "mean", "median", "geomean"]].add_prefix(f"{metric.name}_"))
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
    medians = [Column(f"{metric.name}_median", metric.axis_label) for metric in COSTS]
    return Table(
        "summary",
        "Summary",
        f"Coverage and PAR2 are over all instances. The other columns are medians. {COMMON_SUBSET}",
        data,
        [
            *label_columns("experiment", "instances_with", "solver"),
            Column("coverage", "Coverage", percent),
            Column("par2", PAR2.axis_label),
            Column("time_n", "n"),
            *medians,
        ],
        {column.name: summary.is_best(data, column.name) for column in medians},
    )


def _baseline_tables(section: Section) -> Iterator[Table]:
    metrics, by = [*section.metrics, PAR2], section.by
    overall = comparison.against(section.reduced(), section.baseline, metrics, section.seed)
    reduced, parts = section.reduced(*by), [overall.assign(group=-1, **dict.fromkeys(by, "all"))]
    sizes = reduced.groupby("group").instance_key.nunique()
    if 1 < len(sizes) <= _MOST_GROUPS_TESTED and sizes.max() > 1:
        names = reduced.drop_duplicates("group").set_index("group")[by].astype(object).map(label)
        parts.append(
            comparison.against(reduced, section.baseline, metrics, section.seed).join(
                names, on="group"
            )
        )
    data = pd.concat(parts, ignore_index=True)
    data = data[["group", *by, *overall.columns[1:]]].assign(
        p_holm=data.groupby("metric").p.transform(comparison.holm)
    )
    data["interval"] = [
        NOT_ENOUGH if np.isnan(low) else f"{number(low)} to {number(high)}"
        for low, high in zip(data.low, data.high, strict=True)
    ]
    for metric in metrics:
        part = data[data.metric == metric.name].drop(columns="metric").reset_index(drop=True)
        if part.empty or (metric is not TIME and not part.pairs.any()):
            continue
        pairs = (
            "either answered, with twice the limit for a failure"
            if metric is PAR2
            else "both answered"
        )
        yield Table(
            f"baseline-{metric.name.replace('_', '-')}",
            f"{metric.title} relative to {section.baseline}",
            f"The geometric mean of solver ÷ baseline over the n instances that {pairs}; under 1 "
            "is better. The interval is a 95% bootstrap. p is from Wilcoxon's signed-rank test, "
            "with Holm's correction over this table. The last columns count instances that only "
            f"one of the two answered. {section.conditions}",
            part,
            [
                *label_columns(*by, "solver"),
                Column("pairs", "n"),
                Column("ratio", "Ratio"),
                Column("interval", "95% interval", str),
                Column("p_holm", "p", p_value),
                Column("only_solver", "Only solver"),
                Column("only_baseline", "Only baseline"),
            ],
            {"ratio": summary.is_best(part, "ratio") & (part.ratio < 1)},
        )


def p_value(p: float) -> str:
    """To three places."""
    return NOT_ENOUGH if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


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
            Column(metric.name, metric.title, lambda f: "–" if np.isnan(f) else f"× {f:.3f}")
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
            *(Column(metric.name, metric.axis_label) for metric in section.metrics),
        ],
        {
            name: summary.is_best(answered, name).reindex(data.index, fill_value=False)
            for name in metrics
        },
    )
