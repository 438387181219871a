"""The tables and figures that only tile experiments have."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from boardbench.analysis import ranking, summary
from boardbench.analysis.comparison import groups_of
from boardbench.figures.cost import cost_figure
from boardbench.figures.figure import Figure
from boardbench.metrics import GENERATED, TIME, Metric
from boardbench.presentation.section import MOST_GROUPS_TESTED, Section
from boardbench.presentation.table import Column, Table, label_columns
from boardbench.problems.tiles import drawing
from boardbench.problems.tiles.analysis import (
    ACCURACY,
    BRANCHING,
    STRETCH,
    against_effort,
    with_quality,
)
from boardbench.report.tables import MEANS, marks
from boardsearch.outcome import Status
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.text import boards_along

_FEWEST_DEPTHS = 4
_BOARDS_A_DEPTH = 3  # on average; with fewer, a figure by depth is noise
_LONGEST_PATH_DRAWN = 31
_MOST_SOLVERS_ABREAST = 5


def exhibits(section: Section) -> Iterator[Table | Figure]:
    """Those that the data allow."""
    if (section.runs.depth > 0).any():
        yield from _by_depth(section)
        yield from _quality(section)
        yield from _estimates(section)
        yield from _walks(section)
    yield from _path(section)


def _ratio(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:.3f}"


def _by_depth(section: Section) -> Iterator[Table | Figure]:
    by, grouped_by_depth = ["size", "depth"], "depth" in section.by
    reduced = section.reduced(*by)
    depths = reduced.groupby("size", observed=True).depth.nunique()
    boards = reduced.groupby("size", observed=True).instance_key.nunique()
    populous = depths[(depths >= _FEWEST_DEPTHS) & (boards >= _BOARDS_A_DEPTH * depths)]
    sizes = depths.index[depths > 0] if grouped_by_depth else populous.nlargest(1).index
    for size in sizes:
        for metric in (GENERATED, TIME) if grouped_by_depth else (GENERATED,):
            yield from cost_figure(section, reduced[reduced["size"] == size], "depth", metric, size)
    reduced = with_quality(reduced[reduced.depth > 0])
    nodes, factors = (
        summary.averages(reduced, by, metric, reduced.common) for metric in (GENERATED, BRANCHING)
    )
    data = nodes[["group", *by, "solver", "n"]].assign(
        generated=nodes["mean"], branching=factors["mean"]
    )
    columns = [
        Column("n", "n"),
        Column("generated", "Generated"),
        Column("branching", "b*", _ratio),
    ]
    best = {name: marks(section, data, name, GENERATED, by) for name in ("generated", "branching")}
    if len(section.solvers) <= _MOST_SOLVERS_ABREAST:
        data, columns, best = _abreast(data, best)
    else:
        columns = [*label_columns("solver"), *columns]
    yield Table(
        "branching",
        "Cost and effective branching factor by depth",
        "Mean nodes generated, and the mean b* for which generated = 1 + b* + … + b*^depth, among "
        f"runs that found a shortest path. {MEANS}{section.conditions}",
        data,
        [*label_columns(*by), *columns],
        best,
        prominent=grouped_by_depth,
    )


def _abreast(
    data: pd.DataFrame, best: dict[str, pd.Series]
) -> tuple[pd.DataFrame, list[Column], dict[str, pd.Series]]:
    """As textbooks print it: a row for each depth, and the solvers side by side."""
    wide = data.groupby("group").agg({"size": "first", "depth": "first", "n": "max"})
    columns, marks = [Column("n", "n")], {}
    for name, heading in (("generated", "nodes"), ("branching", "b*")):
        for solver, part in (
            data.assign(best=best[name]).set_index("group").groupby("solver", observed=True)
        ):
            key = f"{name} {solver}"
            wide[key], marks[key] = part[name], part.best.reindex(wide.index, fill_value=False)
            columns.append(
                Column(key, f"{solver} {heading}", _ratio)
                if name == "branching"
                else Column(key, f"{solver} {heading}")
            )
    return wide, columns, marks


def _quality_marks(
    section: Section, reduced: pd.DataFrame, data: pd.DataFrame, metric: Metric
) -> pd.Series:
    testable = reduced.group.nunique() <= MOST_GROUPS_TESTED
    groups = groups_of(reduced, section.machine) if testable else {}
    winners = {number: ranking.verdict(group, metric).winner for number, group in groups.items()}
    return summary.is_best(data, metric.name, winners, metric.less_is_better)


def _quality(section: Section) -> Iterator[Table | Figure]:
    reduced = with_quality(section.reduced(*section.by))
    paths, estimates = (
        summary.averages(reduced, section.by, m, reduced.common) for m in (STRETCH, ACCURACY)
    )
    data = paths[["group", *section.by, "solver", "n"]].assign(
        stretch=paths["mean"], accuracy=estimates["mean"]
    )
    # An estimate above the optimum is a fault, not an achievement.
    sound = data.assign(accuracy=data.accuracy.where(data.accuracy <= 1))
    yield Table(
        "quality",
        "Path quality and heuristic accuracy",
        f"Means, where the optimum is known and is not 0. {MEANS}"
        f"{section.pooling(*section.by)}{section.conditions}",
        data,
        [
            *label_columns(*section.by, "solver"),
            Column("n", "n"),
            *(Column(m.name, m.title, _ratio) for m in (STRETCH, ACCURACY)),
        ],
        {m.name: _quality_marks(section, reduced, sound, m) for m in (STRETCH, ACCURACY)},
    )
    reduced = with_quality(section.reduced())
    data = against_effort(reduced)
    if len(data) > 1 and data.stretch.max() > 1.01:
        missing = [solver for solver in section.solvers if solver not in set(data.solver)]
        yield Figure(
            "quality-against-effort",
            "Path quality against effort",
            "Mean path length ÷ optimum against the geometric mean of nodes generated, over the "
            f"n = {data.instances.max():,} instances whose optimum is known. Lower left is better. "
            + "A hollow marker is over only those that its solver answered, which flatters it. "
            * bool((data.n < data.instances.max()).any())
            + section.pooling()
            + (
                f"Not shown, for want of such runs or counts: {', '.join(missing)}. "
                if missing
                else ""
            )
            + section.conditions,
            data,
            drawing.quality_against_effort,
        )


def _estimates(section: Section) -> Iterator[Figure]:
    reduced = section.reduced()
    known = reduced[reduced.depth.notna() & reduced.initial_h.notna()]
    depths = known.groupby("size", observed=True).depth.nunique()
    if depths.empty or depths.max() < _FEWEST_DEPTHS:
        return
    known = known[known["size"] == depths.idxmax()]
    data = known.groupby(["solver", "depth"], observed=True).initial_h.agg(
        n="size", least="min", mean="mean", most="max"
    )
    # Solvers that share a heuristic would draw the same line.
    distinct = data["mean"].unstack().drop_duplicates().index
    yield Figure(
        "h-against-distance",
        f"Heuristic against true distance on {depths.idxmax()}",
        f"The mean initial h over n = {known.instance_key.nunique():,} boards of known distance; "
        "a band spans the least to the greatest. An admissible heuristic stays under the "
        f"diagonal. Of solvers with the same values, the first is shown. {section.conditions}",
        data.reset_index().loc[lambda rows: rows.solver.isin(distinct)],
        drawing.estimates,
    )


def _walks(section: Section) -> Iterator[Figure]:
    walks = section.runs[section.runs.steps.notna()].drop_duplicates(["set", "instance"])
    if walks.steps.nunique() < 2 or walks.depth.isna().all():
        return
    data = walks.groupby(["size", "steps"], observed=True).depth.agg(
        n="count", least="min", median="median", most="max"
    )
    unknown = int(walks.depth.isna().sum())
    yield Figure(
        "walk-against-depth",
        "Walk length against true depth",
        f"The median distance from the goal after a random walk, over n = {len(walks) - unknown:,} "
        "walks; a band spans the least to the greatest. "
        + (f"Another {unknown:,}, probably the deepest, have no known optimum. " if unknown else "")
        + section.conditions,
        data.reset_index(),
        drawing.walks,
        legend=False,
    )


def _path(section: Section) -> Iterator[Figure]:
    runs = section.runs
    solved = runs[
        (runs.status == Status.SOLVED)
        & runs.path_length.between(1, _LONGEST_PATH_DRAWN)
        & (runs.rows * runs.cols <= 25)
    ]
    if solved.empty:
        return
    row = ((solved.path_length - 14).abs() + solved.rows * solved.cols).idxmin()
    run, board = runs.loc[row], tuple(section.instance_value(row, "board"))
    moves = section.solution(row) or []
    boards = boards_along(Puzzle(int(run.rows), int(run.cols), board, board), moves)
    data = pd.DataFrame(
        {
            "move": range(len(moves) + 1),
            "tile_moved": [0, *moves],
            "board": [" ".join(map(str, b)) for b in boards],
        }
    )
    yield Figure(
        "path",
        "A solved board",
        f"The {len(moves)} moves that {run.solver} found for instance {run.instance} of "
        f"{run['set']}, from left to right. The tile that has just moved is dark.",
        data.assign(rows=run.rows, cols=run.cols),
        drawing.path,
        legend=False,
        aspect=drawing.path_aspect(len(data), run.rows, run.cols),
    )
