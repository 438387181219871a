"""An N-queens problem, perhaps with some queens already placed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from boardsearch.base.errors import InputError, unknown
from boardsearch.base.notation import Square, check_on_board, parse_size, parse_square
from boardsearch.core.displayed import Displayed

LARGEST_N = 10_000_000
TASKS = ("first", "all", "count")


@dataclass(frozen=True, slots=True, repr=False)
class Queens(Displayed):
    """A solution gives the queen's row in each column. `parse` makes a checked instance."""

    n: int
    task: str = "first"
    placed: tuple[Square, ...] = ()
    distinct: bool = False  # whether to count up to symmetry as well

    problem: ClassVar[str] = "queens"
    weighted: ClassVar[bool] = False

    @property
    def rows(self) -> int:
        """The same as `n`."""
        return self.n

    @property
    def cols(self) -> int:
        """The same as `n`."""
        return self.n

    @property
    def setting(self) -> tuple[int, str, bool]:
        """The size, the task, and whether any queen is placed."""
        return self.n, self.task, bool(self.placed)

    @property
    def world(self) -> tuple[object, ...]:
        """The setting, since the problem has no goal state."""
        return self.setting

    @property
    def identity(self) -> tuple[object, ...]:
        """A tuple that identifies this instance, for hashing and comparison."""
        return self.n, self.task, self.placed, self.distinct


def parse(
    n: int | str, task: str = "first", placed: str | Iterable[Square] = (), distinct: bool = False
) -> Queens:
    """A checked instance. `placed` is like "0,1 3,2", each a row and a column."""
    rows, cols = parse_size(n, 1, LARGEST_N)
    if rows != cols:
        raise InputError(f"a queens board is square, so {n} cannot be one")
    if task not in TASKS:
        raise unknown("task", task, TASKS)
    if not isinstance(placed, Iterable):
        raise InputError(f'placed lists squares, such as "0,1 3,2", not {placed!r}')
    written = _words(placed) if isinstance(placed, str) else placed
    squares = sorted(map(parse_square, written), key=lambda square: square[::-1])  # by column
    _check_placed(squares, rows)
    if distinct and task == "first":
        raise InputError("distinct counts solutions, so it needs the task count or all")
    if distinct and squares:
        raise InputError("distinct is for an empty board; placed queens break the symmetries")
    return Queens(rows, task, tuple(squares), distinct)


def _words(squares: str) -> list[str]:
    """Squares may also be in brackets, as in "(0, 1), (3, 2)", or set apart by semicolons."""
    spaced = re.sub(r"[)\]]\s*,?|[(\[;]", " ", squares)
    return re.sub(r"\s*,\s*", ",", spaced).split()


def up_to(largest: int) -> Callable[..., str | None]:
    """Make an `unsupported` check that refuses boards with n above `largest`."""

    def unsupported(queens: Queens, **params: object) -> str | None:
        return f"supports n up to {largest:,}" if queens.n > largest else None

    return unsupported


def _check_placed(squares: list[Square], n: int) -> None:
    """Refuse queens that are off the board, are given twice, or attack each other."""
    queen_on: dict[tuple[str, int, int], Square] = {}  # by a line's kind, direction and number
    for square in squares:
        check_on_board(square, n, n, "the queen at")
        row, col = square
        lines = (
            ("row", 0, row),
            ("column", 0, col),
            ("diagonal", 0, row + col),
            ("diagonal", 1, row - col),
        )
        for line in lines:
            if other := queen_on.get(line):
                if other == square:
                    raise InputError(f"the queen at {row},{col} is given twice")
                raise InputError(
                    f"the queens at {other[0]},{other[1]} and {row},{col} attack each other "
                    f"along a {line[0]}"
                )
            queen_on[line] = square
