"""A sliding-tile puzzle, and how its board and goal are written."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import ClassVar

from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import format_count, parse_size
from boardsearch.core.displayed import Displayed

Board = tuple[int, ...]
Shape = tuple[int, int]

SMALLEST_SIDE = 2
LARGEST_SIDE = 10
GOALS = ("blank_last", "blank_first", "snail")
COSTS = ("unit", "heavy", "inverse", "sqrt")

_WORD = re.compile(r"""[^\s,;|/()\[\]{}"'“”‘’]+""")  # noqa: RUF001
_ROW_BREAK = re.compile(r"/|\n|[\])]\s*[,;]?\s*[\[(]")
_TILE = re.compile(r"([0-9]{1,18})(?:\.0*)?|[_xX*.-]|-1(?:\.0*)?")
_RUN_OF_TILES = re.compile(r"[0-9_xX*-]{2,10}")


@dataclass(frozen=True, slots=True, repr=False)
class Puzzle(Displayed):
    """Boards are row-major, and 0 is the blank. `parse` makes a checked one."""

    rows: int
    cols: int
    board: Board
    goal: Board
    cost: str = "unit"  # one of COSTS: moving tile t costs 1, t, 1/t or √t

    problem: ClassVar[str] = "tiles"
    task: ClassVar[None] = None

    @property
    def shape_and_goal(self) -> tuple[int, int, Board]:
        """The rows, columns and goal, which decide the solvable boards and their distances."""
        return self.rows, self.cols, self.goal

    @property
    def world(self) -> tuple[int, int, str]:
        """The shape and the cost."""
        return self.rows, self.cols, self.cost

    @property
    def setting(self) -> tuple[object, ...]:
        """The shape, the goal, and the cost unless it is `unit`."""
        if self.weighted:
            return *self.shape_and_goal, self.cost
        return self.shape_and_goal

    @property
    def weighted(self) -> bool:
        """Whether moves have costs other than 1."""
        return self.cost != "unit"

    def unweighted(self) -> "Puzzle":
        """The same puzzle, with every move at a cost of 1."""
        return replace(self, cost="unit")

    @property
    def start(self) -> Board:
        """The board, by the name that every domain has for it."""
        return self.board

    def reversed(self) -> "Puzzle":
        """The same puzzle, with the board and the goal swapped."""
        return replace(self, board=self.goal, goal=self.board)

    @property
    def identity(self) -> tuple[object, ...]:
        """A tuple that identifies this instance, for hashing and comparison."""
        if self.weighted:
            return self.rows, self.cols, self.board, self.goal, self.cost
        return self.rows, self.cols, self.board, self.goal


def parse(
    board: str | Sequence[int],
    size: object = None,
    goal: str | Sequence[int] | None = None,
    cost: str = "unit",
) -> Puzzle:
    """A puzzle from its tiles. It is square unless `size` or rows split by `/` say otherwise."""
    tiles, laid_out = parse_tiles(board)
    shape = parse_shape(size) if size is not None else laid_out
    if shape and laid_out and shape != laid_out:
        raise InputError("the board is laid out as {}x{}, not {}x{}".format(*laid_out, *shape))
    return replace(make_puzzle(tiles, shape, goal), cost=parse_cost(cost))


def parse_cost(cost: object) -> str:
    """Check that a cost is one of COSTS, and return its name."""
    if cost not in COSTS:
        raise unknown("cost", cost, COSTS)
    return str(cost)


def make_puzzle(tiles: Board, shape: Shape | None, goal: str | Sequence[int] | None) -> Puzzle:
    """A checked puzzle; square if no shape is given."""
    rows, cols = shape or _square_shape(len(tiles))
    check_board(tiles, rows, cols, "the board")
    if not isinstance(goal, Iterable | None):
        raise InputError(f"a goal is a board or one of {', '.join(GOALS)}, not {goal!r}")
    written = goal if isinstance(goal, str | None) else tuple(goal)
    return Puzzle(rows, cols, tiles, make_goal(written, rows, cols))


def parse_shape(size: object) -> Shape:
    """Rows and columns from `N`, `RxC` or a pair."""
    written = "x".join(map(str, size)) if isinstance(size, tuple) else size
    return parse_size(written, SMALLEST_SIDE, LARGEST_SIDE)


def words_of(text: str) -> list[str]:
    """A text split at white space, commas, semicolons, brackets and quotes."""
    return _WORD.findall(text)


def tile_of(word: str) -> int | None:
    """The tile that a word denotes, or None. `_`, `x`, `-`, `*`, `.` and -1 are the blank."""
    match = _TILE.fullmatch(word)
    return int(match[1] or 0) if match else None


def spread(word: str) -> list[str]:
    """The tiles of a word such as 236150478, which has a character for each."""
    is_run = _RUN_OF_TILES.fullmatch(word) and sum(not one.isdigit() for one in word) <= 1
    return list(word) if is_run else [word]


def parse_tiles(board: str | Sequence[int]) -> tuple[Board, Shape | None]:
    """The tiles, and the shape if they are written in rows."""
    if not isinstance(board, Iterable):
        raise InputError(f'a board is text or a list, such as "1 2 3 0", not {board!r}')
    text = board if isinstance(board, str) else " ".join(map(str, board))
    rows = [words_of(part) for part in _ROW_BREAK.split(text)]
    rows = [row for row in rows if row]
    if all(len(row) == 1 for row in rows):  # no board is one cell wide
        rows = [spread(word) for [word] in rows]
    tiles = []
    for word in chain.from_iterable(rows):
        tile = tile_of(word)
        if tile is None:
            raise InputError(f"{word[:40]!r} is not a tile; use numbers, with 0 for the blank")
        tiles.append(tile)
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"the rows differ in length: {', '.join(str(len(r)) for r in rows)} tiles")
    shape = parse_shape((len(rows), len(rows[0]))) if len(rows) > 1 else None
    return tuple(tiles), shape


def _square_shape(cells: int) -> Shape:
    side = math.isqrt(cells)
    if side * side == cells and cells > 1:
        return parse_shape(side)
    sides = range(SMALLEST_SIDE, LARGEST_SIDE + 1)
    shapes = [f"{rows}x{cols}" for rows in sides for cols in sides if rows * cols == cells]
    hint = f"; if it is {' or '.join(shapes)}, give its size" if shapes else ""
    raise InputError(
        f"the board has {format_count(cells, 'number')}, "
        f"the wrong length for a square board (4, 9, 16, 25…){hint}"
    )


def check_board(tiles: Board, rows: int, cols: int, role: str) -> None:
    """Refuse tiles that are not a permutation of 0 to rows × cols - 1, and list the faults."""
    cells = rows * cols
    if len(tiles) != cells:
        raise InputError(
            f"{role} has the wrong length: {len(tiles)} numbers, where {rows}x{cols} needs {cells}"
        )
    if len(set(tiles)) == cells and max(tiles) < cells:
        return
    seen = Counter(tiles)
    faults = [] if 0 in seen else ["there is no blank (0)"]
    for tile, times in sorted(seen.items()):
        if tile >= cells:
            faults.append(f"tile {tile} is too large for {rows}x{cols}")
        elif times > 1:
            faults.append(f"tile {tile} is repeated" if tile else "the blank (0) is repeated")
    faults += [f"tile {tile} is missing" for tile in range(1, cells) if tile not in seen]
    listed = ", ".join(faults[:6])
    if len(faults) > 6:
        listed += ", …"
    raise InputError(f"in {role}, {listed}")


@cache
def make_goal(goal: str | Board | None, rows: int, cols: int) -> Board:
    """A goal from its name or its tiles; `blank_last` by default."""
    cells = rows * cols
    if goal in (None, "blank_last"):
        return (*range(1, cells), 0)
    if goal == "blank_first":
        return tuple(range(cells))
    if goal == "snail":
        return _snail(rows, cols)
    if isinstance(goal, str) and not any(letter.isdigit() for letter in goal):
        raise unknown("goal", goal, GOALS)
    tiles, shape = parse_tiles(goal or ())
    check_same_shape(shape, (rows, cols))
    check_board(tiles, rows, cols, "the goal")
    return tiles


def check_same_shape(goal: Shape | None, board: Shape | None) -> None:
    """Refuse a goal whose rows show another shape than the board's."""
    if goal and board and goal != board:
        raise InputError(
            "the shapes differ: the goal is {}x{}, and the board {}x{}".format(*goal, *board)
        )


def goal_name(puzzle: Puzzle) -> str:
    """The name of a puzzle's goal, or else its tiles."""
    for name in GOALS:
        if make_goal(name, puzzle.rows, puzzle.cols) == puzzle.goal:
            return name
    return " ".join(map(str, puzzle.goal))


def _snail(rows: int, cols: int) -> Board:
    """Tiles in a clockwise spiral from the top left, the blank last."""
    grid = [list(range(row * cols, (row + 1) * cols)) for row in range(rows)]
    spiral: list[int] = []
    while grid:
        # Take the top row, and turn the rest of the grid anticlockwise.
        spiral += grid[0]
        grid = [list(column) for column in zip(*grid[1:], strict=True)][::-1]
    return tuple((spiral.index(cell) + 1) % (rows * cols) for cell in range(rows * cols))
