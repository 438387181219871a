"""The tables and figures that only tile experiments have."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from boardbench.config.model import FigureRequest, Request, TableRequest
from boardbench.figures.figure import Figure
from boardbench.figures.labels import size_name
from boardbench.figures.styles import ordered_style
from boardbench.metrics import GENERATED, TIME
from boardbench.presentation.section import NothingToShowError, Section
from boardbench.problems.paths import outputs
from boardbench.problems.paths.drawing import against_diagonal
from boardbench.problems.tiles import drawing
from boardsearch.core.result import Status
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.text import boards_along

_BOARDS_A_DEPTH = 3  # on average; with fewer, a figure by depth is noise
_LONGEST_PATH_DRAWN = 31
_PATHS_READ_FIRST = 10  # each further read takes ten times as many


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
        has_enough = (depths >= outputs.FEWEST_DEPTHS) & (boards >= _BOARDS_A_DEPTH * depths)
        sizes = depths[has_enough].nlargest(1).index
        metrics = [GENERATED]
    for size in sizes:
        for metric in metrics:
            name = f"{metric.slug}-by-depth-{size}"
            yield FigureRequest(name=name, kind="line", x="depth", y=metric.name, size=size)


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
        "walks; a band or bar spans the least to the greatest. "
    )
    if unknown:
        caption += f"Another {unknown:,}, probably the deepest, have no known optimum. "
        caption += section.limits_note
    data = data.reset_index()
    sizes = list(data.dropna()["size"].unique())
    styles = {
        size: ordered_style(size_name(size), place, len(sizes), place)
        for place, size in enumerate(sizes)
    }
    draw = partial(
        against_diagonal,
        columns=("size", "steps", "median"),
        titles=("Walk length (steps)", "True depth (moves)"),
        diagonal="depth = length",
    )
    on_size = f" on {sizes[0]}" if len(sizes) == 1 else ""
    title = f"Walk length against true depth{on_size}"
    return Figure(title, caption.strip(), data, draw, styles=styles)


def _first_stored_path(section: Section, rows: list[int]) -> tuple[int, list[int]]:
    """The first of these runs that has a path and not only a cost, with that path's moves."""
    count = _PATHS_READ_FIRST
    while rows:
        some = rows[:count]
        rows = rows[count:]
        count *= 10
        for row, stored in zip(some, section.stored(some, "solution"), strict=True):
            if stored["solution"] is not None:
                return row, stored["solution"]
    raise NothingToShowError(f"no path has 1 to {_LONGEST_PATH_DRAWN} moves, on up to 25 cells")


def _path(section: Section, request: FigureRequest) -> Figure:
    runs = section.runs
    solved = runs[
        (runs.status == Status.SOLVED)
        & runs.path_length.between(1, _LONGEST_PATH_DRAWN)
        & (runs.rows * runs.cols <= 25)
    ]
    # Prefer a path of about 14 moves on a small board.
    unsuitability = (solved.path_length - 14).abs() + solved.rows * solved.cols
    row, moves = _first_stored_path(section, list(unsuitability.sort_values(kind="stable").index))
    run = runs.loc[row]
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
        f"{run.instance} of {run['set']}. The tile just moved is dark.",
        data.assign(rows=run.rows, cols=run.cols),
        drawing.path,
        wide=True,
        aspect=drawing.path_aspect(len(data), run.rows, run.cols),
    )


FIGURES = outputs.FIGURES | {"walk-against-depth": _walks, "path": _path}
TABLES = outputs.TABLES
