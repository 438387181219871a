"""`kind: baseline`: each solver's ratio to the baseline, with its interval and test."""

import numpy as np
import pandas as pd

from boardbench.analysis import summary
from boardbench.config.model import TableRequest
from boardbench.metrics import PAR2, SUCCESS, TIME, Metric
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import Column, Table, label_columns, solved_if_any_failed
from boardbench.presentation.wording import NOT_ENOUGH, label, p_value, ratio

_COLUMNS = ["only_solver", "only_baseline", "pairs", "ratio", "low", "high", "p", "p_holm", "won"]


def baseline_table(section: Section, request: TableRequest) -> Table:
    """The table of ratios to the baseline: over all instances, and then for each group."""
    metric = _metric_of(section, request)
    by = list(request.group_by or section.by)
    overall = _ratios(section, metric, [])
    parts = [overall.assign(group=-1, **dict.fromkeys(by, "all"))]
    places = section.places(*by)
    if len(places) > 1:
        names = places.astype(object).map(label)
        parts.append(_ratios(section, metric, by).join(names, on="group"))
    data = pd.concat(parts, ignore_index=True)[["group", *by, *overall.columns[1:]]]
    if data.empty or (metric != TIME and not data.pairs.any()):
        raise NothingToShowError(
            f"no solver shares a search with the baseline that has {metric.name}"
        )
    won = data.pop("won").astype(bool)
    data["solver"] = data.solver.astype(section.runs.solver.dtype)
    data["interval"] = [_interval(low, high) for low, high in zip(data.low, data.high, strict=True)]
    columns = [
        *label_columns(*by, "solver"),
        *solved_if_any_failed(data),
        Column("pairs", "n"),
        Column("ratio", "Ratio", ratio),
        Column("interval", "95% interval", str),
        Column("p_holm", "p", p_value),
        Column("only_solver", "Only solver"),
        Column("only_baseline", "Only baseline"),
    ]
    return Table(
        f"{metric.heading} relative to {section.names[section.baseline]}",
        _caption(section, metric, by),
        data,
        columns,
        {"ratio": won},
    )


def _metric_of(section: Section, request: TableRequest) -> Metric:
    """The metric requested, or else the ranking metric. Success has no ratio; time replaces it."""
    metric = section.metric(request.metric) if request.metric else section.rank_by
    return section.time if metric == SUCCESS else metric


def _caption(section: Section, metric: Metric, by: list[str]) -> str:
    pairs = "both answered"
    if metric == PAR2:
        pairs = "either answered, with twice the limit for a failure"
    caption = (
        f"The geometric mean of solver ÷ baseline over the n instances that {pairs}; under 1 is "
        "better. The interval and p allow for the number of groups and solvers. "
    )
    if metric.timed:
        caption += f"{section.timing_note} "
    caption += "The last columns count instances that only one of the two answered. "
    caption += section.pooling(*by)
    if section.repeated_random:
        return f"{caption}A random solver has its expected cost. {section.limits_note}"
    return caption + section.conditions


def _interval(low: float, high: float) -> str:
    if low == high:
        # "1 to 1" would mislead: equal pairs say nothing of how much a rare instance may differ.
        return "all equal" if low == 1 else "one instance"
    return NOT_ENOUGH if np.isnan(low) else f"{ratio(low)} to {ratio(high)}"


def _ratios(section: Section, metric: Metric, by: list[str]) -> pd.DataFrame:
    """A row for each group and each solver but the baseline. Groups with no search are left out."""
    baseline = section.baseline
    reduced = section.reduced(*by)
    is_unsearched = reduced.groupby("group").trivial.all()
    rows = []
    for number, contest in section.contests(metric, *by).items():
        if baseline not in contest.solvers or is_unsearched[number]:
            continue
        for solver in contest.solvers:
            if solver == baseline:
                continue
            duel = contest.duel(solver, baseline)
            counts = duel.only_solver, duel.only_other, duel.estimate.pairs
            tests = *duel.interval, duel.estimate.p, duel.p
            won = solver == contest.best and duel.is_clearly_better
            rows.append((number, solver, *counts, duel.ratio, *tests, won))
    table = pd.DataFrame(rows, columns=["group", "solver", *_COLUMNS])
    counted = summary.coverage(reduced, by).set_index(["group", "solver"])[["solved", "runs"]]
    return table.join(counted, on=["group", "solver"])
