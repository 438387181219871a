"""The tables and figures that only tile experiments have."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from boardbench.analysis import ranking, summary
from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures.figure import Figure
from boardbench.metrics import GENERATED, TIME
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.presentation.table import Column, Table, label_columns, solved_if_any_failed
from boardbench.presentation.wording import listed
from boardbench.problems.paths.analysis import (
    ACCURACY,
    BRANCHING,
    STRETCH,
    against_effort,
    with_quality,
)
from boardbench.problems.tiles import drawing
from boardbench.report.tables import MEANS, add_average, marks
from boardsearch.base.notation import format_count
from boardsearch.core.result import Status
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.text import boards_along

_FEWEST_DEPTHS = 4
_BOARDS_A_DEPTH = 3  # on average; with fewer, a figure by depth is noise
_LONGEST_PATH_DRAWN = 31
_MOST_SOLVERS_SIDE_BY_SIDE = 5


def automatic(section: Section) -> Iterator[Request]:
    """The figures and tables to add to the usual ones, unless the config lists its own."""
    if (section.runs.depth > 0).any():
        yield from _figures_by_depth(section)
    yield from (TableRequest(name=kind, kind=kind) for kind in TABLES)
    yield from (FigureRequest(name=kind, kind=kind) for kind in FIGURES)


def _figures_by_depth(section: Section) -> Iterator[FigureRequest]:
    """Request line figures against the solution depth.

    If the experiment is grouped by depth, every size with a known depth gets figures. Otherwise
    only one size does: of those with enough boards, the one with the most depths.
    """
    by_size = section.reduced().groupby("size", observed=True)
    depths = by_size.depth.nunique()
    if "depth" in section.by:
        sizes = depths.index[depths > 0]
        metrics = [GENERATED, TIME, section.rank_by]
    else:
        boards = by_size.instance_key.nunique()
        has_enough = (depths >= _FEWEST_DEPTHS) & (boards >= _BOARDS_A_DEPTH * depths)
        sizes = depths[has_enough].nlargest(1).index
        metrics = [GENERATED]
    for size in sizes:
        for metric in metrics:
            name = f"{metric.slug}-by-depth-{size}"
            yield FigureRequest(name=name, kind="line", x="depth", y=metric.name, size=size)


def _require_optima(section: Section) -> None:
    if not (section.runs.optimal_cost > 0).any():
        raise NothingToShowError("no board's optimum is known; add an optimal solver")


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
    """A sentence on the boards that are left out as their optimum is not known; perhaps empty."""
    runs = section.runs
    unknown = runs.instance_key[runs.optimal_cost.isna() & (runs.status != Status.UNSOLVABLE)]
    if unknown.empty:
        return ""
    boards = format_count(unknown.nunique(), "board")
    return f"This leaves out {boards} of unknown optimum, probably the hardest. "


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
    caption = (
        f"Mean {section.quality.noun} ÷ optimum against the geometric mean of nodes generated, "
        f"over the n = {data.instances.max():,} instances whose optimum is known. "
        "Lower left is better. "
    )
    if (data.n < data.instances).any():
        caption += (
            "A marker is hollow if its solver did not answer them all. Its nodes are then a lower "
            "bound, and its paths are only those that it found. "
        )
    caption += _without_optimum(section)
    if missing:
        caption += f"Not shown, since they have invalid answers or no counts: {missing}. "
    return Figure(
        "Path quality against effort",
        caption + section.pooling() + section.conditions,
        data,
        partial(drawing.quality_against_effort, quality=section.quality.title),
        joined=False,
    )


def _estimates(section: Section, request: FigureRequest) -> Figure:
    reduced = section.reduced()
    known = reduced[(reduced.depth == reduced.optimal_cost) & reduced.initial_h.notna()]
    depths = known.groupby("size", observed=True).depth.nunique()
    if depths.empty or depths.max() < _FEWEST_DEPTHS:
        raise NothingToShowError(f"no size has an initial h at {_FEWEST_DEPTHS} known depths")
    known = known[known["size"] == depths.idxmax()]
    data = known.groupby(["solver", "depth"], observed=True).initial_h.agg(
        n="size", least="min", mean="mean", most="max"
    )
    # Solvers that share a heuristic would draw the same line.
    distinct = data["mean"].unstack().drop_duplicates().index
    return Figure(
        f"Heuristic against true distance on {depths.idxmax()}",
        f"The mean initial h over n = {known.instance_key.nunique():,} boards of known distance; "
        "a band spans the least to the greatest. An admissible heuristic stays under the "
        f"diagonal. Of solvers with the same values, the first is shown. {section.conditions}",
        data.reset_index().loc[lambda rows: rows.solver.isin(distinct)],
        drawing.estimates,
    )


def _walks(section: Section, request: FigureRequest) -> Figure:
    walks = section.runs[section.runs.steps.notna()].drop_duplicates(["set", "instance"])
    if walks.steps.nunique() < 2 or walks.depth.isna().all():
        raise NothingToShowError("it needs walks of two lengths whose optima are known")
    data = walks.groupby(["size", "steps"], observed=True).depth.agg(
        n="count", least="min", median="median", most="max"
    )
    unknown = int(walks.depth.isna().sum())
    caption = (
        f"The median distance from the goal after a random walk, over n = {len(walks) - unknown:,} "
        "walks; a band spans the least to the greatest. "
    )
    if unknown:
        caption += f"Another {unknown:,}, probably the deepest, have no known optimum. "
    return Figure(
        "Walk length against true depth",
        caption + section.conditions,
        data.reset_index(),
        drawing.walks,
        legend=False,
    )


def _path(section: Section, request: FigureRequest) -> Figure:
    runs = section.runs
    solved = runs[
        (runs.status == Status.SOLVED)
        & runs.path_length.between(1, _LONGEST_PATH_DRAWN)
        & (runs.rows * runs.cols <= 25)
    ]
    if solved.empty:
        raise NothingToShowError(f"no path has 1 to {_LONGEST_PATH_DRAWN} moves, on up to 25 cells")
    # Prefer a path of about 14 moves on a small board.
    row = ((solved.path_length - 14).abs() + solved.rows * solved.cols).idxmin()
    run = runs.loc[row]
    moves = section.stored([row], "solution")[0]["solution"]
    board = tuple(section.instances([run.instance_row], "board")[0]["board"])
    boards = boards_along(Puzzle(int(run.rows), int(run.cols), board, board), moves)
    data = pd.DataFrame(
        {
            "move": range(len(moves) + 1),
            "tile_moved": [0, *moves],
            "board": [" ".join(map(str, b)) for b in boards],
        }
    )
    return Figure(
        "A solved board",
        f"The {len(moves)} moves that {section.names[run.solver]} found for instance "
        f"{run.instance} of {run['set']}, from left to right. The tile just moved is dark.",
        data.assign(rows=run.rows, cols=run.cols),
        drawing.path,
        legend=False,
        aspect=drawing.path_aspect(len(data), run.rows, run.cols),
    )


FIGURES = {
    "quality-against-effort": _effort,
    "h-against-distance": _estimates,
    "walk-against-depth": _walks,
    "path": _path,
}
TABLES = {"branching": _branching, "quality": _quality}
