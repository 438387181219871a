"""The tables and figures that need optimal costs. Tiles have them too."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from boardbench.analysis import ranking, summary
from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures import captions
from boardbench.figures.figure import Figure
from boardbench.figures.tradeoff import TradeOff
from boardbench.metrics import GENERATED
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import Column, Table, label_columns, solved_if_any_failed
from boardbench.presentation.wording import listed
from boardbench.problems.paths import drawing
from boardbench.problems.paths.analysis import (
    ACCURACY,
    BRANCHING,
    STRETCH,
    against_effort,
    with_quality,
)
from boardbench.report.tables import MEANS, add_average, marks
from boardsearch.base.notation import format_count
from boardsearch.core.result import Status

FEWEST_DEPTHS = 4
_MOST_SOLVERS_SIDE_BY_SIDE = 5
_HOLLOW = (
    "Hollow: the solver did not answer them all, so its nodes are a lower bound, and its paths are "
    "only those that it found."
)


def automatic(section: Section) -> Iterator[Request]:
    """The figures and tables to add to the usual ones, unless the config lists its own."""
    if "depth" in section.by and section.runs.depth.notna().any():
        metric = section.rank_by
        yield FigureRequest(name=f"{metric.slug}-by-depth", kind="line", x="depth", y=metric.name)
    yield TableRequest(name="quality", kind="quality")
    yield FigureRequest(name="quality-against-effort", kind="quality-against-effort")


def _require_optima(section: Section) -> None:
    if not (section.runs.optimal_cost > 0).any():
        raise NothingToShowError("no instance's optimum is known; add an optimal solver")


def _ratio(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:.3f}"


def _branching(section: Section, request: TableRequest) -> Table:
    _require_optima(section)
    if section.about.weighted:
        raise NothingToShowError("a branching factor by depth needs unit costs")
    by = ["size", "depth"]
    reduced = with_quality(section.reduced(*by).loc[lambda rows: rows.depth > 0])
    nodes = summary.averages(reduced, by, GENERATED)
    data = nodes[["group", *by, "solver", "instances", "solved", "runs"]].copy()
    data["n"] = data.instances
    factors = summary.averages(reduced, by, BRANCHING)
    columns = [
        *solved_if_any_failed(data),
        add_average(data, Column("generated", "Nodes"), nodes, "mean"),
        add_average(data, Column("branching", "b*", _ratio), factors, "mean"),
    ]
    best = {name: marks(section, data, name, GENERATED, by) for name in ("generated", "branching")}
    caption = (
        "Mean nodes generated, and the mean b* for which generated = 1 + b* + … + b*^depth, among "
        "runs that found a shortest path. "
    )
    if (data.solved < data.runs).any():
        caption += MEANS
    caption += _without_optimum(section)
    labels = label_columns(*by)
    if len(section.solvers) <= _MOST_SOLVERS_SIDE_BY_SIDE:
        data, columns, best = _side_by_side(data, columns, best, section.names)
    else:
        labels += label_columns("solver")
    return Table(
        "Cost and effective branching factor by depth",
        caption + section.conditions,
        data,
        [*labels, Column("n", "n"), *columns],
        best,
    )


def _without_optimum(section: Section) -> str:
    """A sentence on the instances that are left out for lack of an optimum; perhaps empty."""
    runs = section.runs
    unknown = runs.instance_key[runs.optimal_cost.isna() & (runs.status != Status.UNSOLVABLE)]
    if unknown.empty:
        return ""
    left_out = format_count(unknown.nunique(), "instance")
    return f"This leaves out {left_out} of unknown optimum, probably the hardest. "


def _side_by_side(
    data: pd.DataFrame,
    columns: Sequence[Column],
    best: dict[str, pd.Series],
    names: Mapping[str, str],
) -> tuple[pd.DataFrame, list[Column], dict[str, pd.Series]]:
    """Lay the table out as textbooks do: a row for each depth, and the solvers side by side."""
    wide = data.groupby("group").agg({"size": "first", "depth": "first", "n": "max"})
    wide_columns = []
    wide_best = {}
    for column in columns:
        own_n = column.counts[0] if column.counts else None
        rows = data.assign(best=best.get(column.name, False)).set_index("group")
        for solver, part in rows.groupby("solver", observed=True):
            sources = filter(None, (column.name, column.bound, column.total, own_n))
            keys = {source: f"{source} {solver}" for source in sources}
            for source, key in keys.items():
                wide[key] = part[source]
            if column.name in best:
                wide_best[keys[column.name]] = part.best.reindex(wide.index, fill_value=False)
            wide_column = replace(
                column,
                name=keys[column.name],
                heading=f"{column.heading}: {names[solver]}",
                bound=column.bound and keys[column.bound],
                total=column.total and keys[column.total],
                counts=(keys[own_n], "n") if own_n else None,
            )
            wide_columns.append(wide_column)
    return wide, wide_columns, wide_best


def _quality(section: Section, request: TableRequest) -> Table:
    _require_optima(section)
    by = section.by
    reduced = with_quality(section.reduced(*by))
    paths = summary.averages(reduced, by, STRETCH)
    data = paths[["group", *by, "solver", "instances", "solved", "runs", "n"]].copy()
    estimates = summary.averages(reduced, by, ACCURACY)
    columns = [
        add_average(data, Column(STRETCH.name, STRETCH.title, _ratio), paths, "mean"),
        add_average(data, Column(ACCURACY.name, ACCURACY.title, _ratio), estimates, "mean"),
    ]
    groups = section.groups(reduced.assign(accuracy_error=0.0))  # it is the same in each repetition
    contests = ranking.contests_of(groups, ACCURACY, section.failed_audit)
    most_accurate = {number: contest.best for number, contest in contests.items()}
    # An estimate above the optimum is a fault, not an achievement.
    sound = data.assign(accuracy=data.accuracy.where(data.accuracy <= 1))
    return Table(
        "Path quality and heuristic accuracy",
        "Means over the instances that a solver answered, where the optimum is known and is not 0. "
        f"{section.pooling(*by)}{section.conditions}",
        data,
        [
            *label_columns(*by, "solver"),
            Column("instances", "n"),
            *solved_if_any_failed(data),
            *columns,
        ],
        {
            STRETCH.name: marks(section, data, STRETCH.name, section.quality, by),
            ACCURACY.name: summary.is_best(
                sound, ACCURACY.name, most_accurate, less_is_better=False
            ),
        },
    )


def _effort(section: Section, request: FigureRequest) -> Figure:
    _require_optima(section)
    reduced = section.reduced()
    # Solvers with an invalid run are left out, since their longest paths would be missing.
    refuted = reduced.solver[reduced.status == Status.INVALID]
    data = against_effort(with_quality(reduced[~reduced.solver.isin(refuted)]))
    if len(data) < 2 or data.stretch.max() <= 1.01:
        raise NothingToShowError("no solver's paths are 1% longer than the shortest")
    missing = listed(name for key, name in section.names.items() if key not in set(data.solver))
    opening = (
        "Mean path quality against the geometric mean of nodes, over "
        f"{captions.sample_size(data.instances, 'instance')} of known optimum. "
        "Lower left is better."
    )
    closing = captions.caption(
        _HOLLOW if (data.n < data.instances).any() else "",
        _without_optimum(section),
        f"Not shown, since they have invalid answers or no counts: {missing}." if missing else "",
        section.pooling(),
        section.conditions,
    )
    plot = TradeOff(
        x=GENERATED.name,
        x_title=GENERATED.axis_label,
        y=STRETCH.name,
        y_title=f"{section.quality.title} ÷ optimum",
        best="optimal",
        answered="n",
        total="instances",
    )
    return plot.figure(section, data, "Path quality against effort", opening, closing)


def _estimates(section: Section, request: FigureRequest) -> Figure:
    reduced = section.reduced()
    known = reduced[(reduced.depth == reduced.optimal_cost) & reduced.initial_h.notna()]
    depths = known.groupby("size", observed=True).depth.nunique()
    if depths.empty or depths.max() < FEWEST_DEPTHS:
        raise NothingToShowError(f"no size has an initial h at {FEWEST_DEPTHS} known depths")
    known = known[known["size"] == depths.idxmax()]
    data = known.groupby(["solver", "depth"], observed=True).initial_h.agg(
        n="size", least="min", mean="mean", most="max"
    )
    # Solvers that share a heuristic would draw the same line.
    distinct = data["mean"].unstack().drop_duplicates().index
    data = data.reset_index().loc[lambda rows: rows.solver.isin(distinct)]
    has_twins = len(distinct) < known.solver.nunique()
    caption = captions.caption(
        f"Means over n = {known.instance_key.nunique():,} instances of known distance; a band "
        "spans the least to the greatest. An admissible heuristic is never above the diagonal.",
        captions.lone_solver(section, data),
        "Of solvers with the same values, the first is shown." if has_twins else "",
    )
    draw = partial(
        drawing.against_diagonal,
        columns=("solver", "depth", "mean"),
        titles=("True distance (moves)", "Initial h (moves)"),
        diagonal="h = distance",
    )
    return Figure(f"Heuristic against true distance on {depths.idxmax()}", caption, data, draw)


FIGURES = {"quality-against-effort": _effort, "h-against-distance": _estimates}
TABLES = {"branching": _branching, "quality": _quality}
