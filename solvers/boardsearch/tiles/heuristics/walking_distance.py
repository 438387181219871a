"""Walking distance (Ken'ichiro Takahashi).

Forget the columns: a state says only how many tiles of each goal row are in each row, and a move
takes any tile from a row beside the blank's. Those states are few enough to solve them all. The
columns are treated likewise, and as no move is both vertical and horizontal, the two add up.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.cache.tables import LookupTable, Progress
from boardsearch.core.registry import heuristic
from boardsearch.jit.compiling import Array, signed
from boardsearch.jit.structs import struct
from boardsearch.search.domain import USUAL_DEPTH
from boardsearch.tiles.instance import Puzzle

_LONGEST_SIDE = 4
_MOST_STATES = 24_964  # the number of states on 4x4

# Columns of a table, which has a row for each state, sorted by code. From _NEXT on come the state's
# successors, by the goal line of the tile that slides: first for a slide back one line, and then
# for a slide forward.
_CODE, _DISTANCE, _NEXT = range(3)
_COLUMNS = _NEXT + 2 * _LONGEST_SIDE


@struct
class Walks(NamedTuple):
    """The rows' or the columns' half of the heuristic."""

    table: Array
    code: Array  # [tile, cell]: what the tile in that cell adds to a state's code
    line: Array  # [cell]: its row, or its column
    goal_line: Array  # [tile]: the line of its goal cell
    memo: Array  # the state at each depth

    def locate(self, board: Array) -> int:
        """Find a board's state by binary search, record it at depth 0, and return its distance."""
        code = 0
        for cell in range(len(board)):
            code += self.code[board[cell], cell]
        low = 0
        high = len(self.table) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.table[middle, _CODE] < code else (low, middle)
        self.memo[0] = low
        return signed(self.table[low, _DISTANCE])

    def slide(self, depth: int, tile: int, source: int, target: int) -> int:
        """Record the state after a move at `depth + 1`, and return its distance."""
        state = self.memo[depth]
        if self.line[source] != self.line[target]:
            forward = self.line[target] > self.line[source]
            state = self.table[state, _NEXT + forward * _LONGEST_SIDE + self.goal_line[tile]]
        self.memo[depth + 1] = state
        return signed(self.table[state, _DISTANCE])


@struct
class WalkingDistance(NamedTuple):
    """The sum of both halves."""

    vertical: Walks
    horizontal: Walks

    def initial(self, board: Array) -> int:
        return self.vertical.locate(board) + self.horizontal.locate(board)

    def update(self, board: Array, depth: int, h: int, move: tuple[int, int]) -> int:
        source, target = move
        vertical = self.vertical.slide(depth, board[source], source, target)
        return vertical + self.horizontal.slide(depth, board[source], source, target)


def _digit(line: int, goal_line: int, lines: int) -> int:
    """What one tile adds to a code. The last line follows from the others, so it adds nothing."""
    return 0 if line == lines - 1 else int((_LONGEST_SIDE + 1) ** (line * lines + goal_line))


def _build(lines: int, length: int, blank_line: int, progress: Progress, threads: int) -> Array:
    """Breadth-first search over the states: `counts[line, goal_line]` and the blank's line."""
    pairs = [(line, goal_line) for line in range(lines) for goal_line in range(lines)]
    goal = dict.fromkeys(pairs, 0)
    for line in range(lines):
        goal[line, line] = length - 1 if line == blank_line else length
    goal_code = sum(count * _digit(*pair, lines) for pair, count in goal.items())
    rows = {goal_code: [goal_code, 0] + [goal_code] * (_COLUMNS - _NEXT)}
    queue = [(goal_code, goal, blank_line)]
    for code, counts, blank in queue:
        for line, home in pairs:
            if abs(line - blank) != 1 or not counts[line, home]:
                continue
            child = code + _digit(blank, home, lines) - _digit(line, home, lines)
            first_column = _NEXT + _LONGEST_SIDE if blank > line else _NEXT
            rows[code][first_column + home] = child
            if child not in rows:
                rows[child] = [child, rows[code][_DISTANCE] + 1] + [child] * (_COLUMNS - _NEXT)
                moved = {
                    (line, home): counts[line, home] - 1,
                    (blank, home): counts[blank, home] + 1,
                }
                queue.append((child, counts | moved, line))
    table = np.array(sorted(rows.values()), np.int32)
    table[:, _NEXT:] = np.searchsorted(table[:, _CODE], table[:, _NEXT:])
    return table


def _tables(puzzle: Puzzle) -> list[LookupTable]:
    row, col = divmod(puzzle.goal.index(0), puzzle.cols)
    size = 4 * _COLUMNS * _MOST_STATES
    title = f"walking distances of {puzzle.rows}x{puzzle.cols}"
    halves = ((puzzle.rows, puzzle.cols, row), (puzzle.cols, puzzle.rows, col))
    return [LookupTable(title, _build, half, size, 50 * size) for half in halves]


def _unsupported(puzzle: Puzzle) -> str | None:
    return "supports boards up to 4x4" if max(puzzle.rows, puzzle.cols) > _LONGEST_SIDE else None


@heuristic(
    title="walking distance",
    admissible=True,
    consistent=True,
    any_cost=False,
    tables=_tables,
    unsupported=_unsupported,
)
def walking_distance(puzzle: Puzzle) -> WalkingDistance:
    """The moves needed to sort the tiles into their rows, plus those for columns; up to 4x4."""
    halves = []
    cell_lines = np.divmod(np.arange(len(puzzle.goal)), puzzle.cols)
    for table, line in zip(_tables(puzzle), cell_lines, strict=True):
        goal_line = line[np.argsort(puzzle.goal)]
        lines = line.max() + 1
        code = np.array([[_digit(at, home, lines) for at in line] for home in goal_line])
        code[0] = 0
        states = table.load().view(np.int32).reshape(-1, _COLUMNS)
        halves.append(Walks(states, code, line, goal_line, np.zeros(USUAL_DEPTH + 2, np.int32)))
    return WalkingDistance(*halves)
