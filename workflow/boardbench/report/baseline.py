"""`kind: baseline`: each solver's ratio to the baseline, with its interval and test."""

import numpy as np
import pandas as pd

from boardbench.analysis import comparison
from boardbench.analysis.inference import LEVEL, holm
from boardbench.config.model import TableRequest
from boardbench.metrics import METRICS, PAR2, SUCCESS, TIME, Metric
from boardbench.presentation.section import MOST_GROUPS_TESTED, NothingToShowError, Section
from boardbench.presentation.table import Column, Table, label_columns
from boardbench.presentation.wording import NOT_ENOUGH, label, number, p_value


def baseline_table(section: Section, request: TableRequest) -> Table:
    """The table of ratios to the baseline: over all instances, and then for each group."""
    metric = _metric_of(section, request)
    by = list(request.group_by or section.by)
    overall = _ratios(section, metric, [])
    reduced = section.reduced(*by)
    parts = [overall.assign(group=-1, **dict.fromkeys(by, "all"))]
    sizes = reduced.groupby("group").instance_key.nunique()
    if 1 < len(sizes) <= MOST_GROUPS_TESTED and sizes.max() > 1:
        names = reduced.drop_duplicates("group").set_index("group")[by].astype(object).map(label)
        parts.append(_ratios(section, metric, by).join(names, on="group"))
    data = pd.concat(parts, ignore_index=True)[["group", *by, *overall.columns[1:]]]
    if data.empty or (metric != TIME and not data.pairs.any()):
        raise NothingToShowError(
            f"no solver shares a search with the baseline that has {metric.name}"
        )
    won = data.pop("won").astype(bool)
    data["solver"] = data.solver.astype(reduced.solver.dtype)
    data["p_holm"] = holm(data.p)
    data["interval"] = [_interval(low, high) for low, high in zip(data.low, data.high, strict=True)]
    columns = [*label_columns(*by, "solver"), Column("pairs", "n"), Column("ratio", "Ratio")]
    if metric.timed:
        columns.append(Column("machine", "Machine"))
    columns += [
        Column("interval", "95% interval", str),
        Column("p_holm", "p", p_value),
        Column("only_solver", "Only solver"),
        Column("only_baseline", "Only baseline"),
    ]
    significant_or_untested = ~(data.p_holm >= LEVEL)
    return Table(
        f"{metric.heading} relative to {section.names[section.baseline]}",
        _caption(section, metric, by),
        data if metric.timed else data.drop(columns="machine"),
        columns,
        {"ratio": won & (data.ratio < 1) & significant_or_untested},
    )


def _metric_of(section: Section, request: TableRequest) -> Metric:
    """The metric requested, or else the ranking metric. Success has no ratio; time replaces it."""
    if request.metric == PAR2.name:
        return PAR2
    metric = METRICS.get(request.metric or "", section.rank_by)
    return TIME if metric == SUCCESS else metric


def _caption(section: Section, metric: Metric, by: list[str]) -> str:
    pairs = "both answered"
    if metric == PAR2:
        pairs = "either answered, with twice the limit for a failure"
    caption = (
        f"The geometric mean of solver ÷ baseline over the n instances that {pairs}; under 1 is "
        "better. p is from Wilcoxon's signed-rank test, with Holm's correction over this table. "
    )
    if metric.timed:
        caption += (
            "Machine is that ratio for a fixed workload timed beside the runs. The interval and p "
            f"allow for it, and for the fixed cost of starting a search. {section.machine_note} "
        )
    caption += "The last columns count instances that only one of the two answered. "
    return caption + section.pooling(*by) + section.conditions


def _interval(low: float, high: float) -> str:
    if low == high == 1:
        # "1 to 1" would mislead: equal pairs say nothing of how much a rare instance may differ.
        return "all equal"
    return NOT_ENOUGH if np.isnan(low) else f"{number(low)} to {number(high)}"


def _ratios(section: Section, metric: Metric, by: list[str]) -> pd.DataFrame:
    groups = comparison.groups_of(section.reduced(*by), section.machine)
    table = comparison.against(groups, section.baseline, [metric]).drop(columns="metric")
    return table.assign(won=table.solver == table.group.map(section.winners(metric, *by)))
