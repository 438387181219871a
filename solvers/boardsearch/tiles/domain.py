"""Sliding tiles as a domain for the generic algorithms.

A state is the board. A move is the cell that a tile leaves, plus 128 × the cell that it enters.
So the last move also says where the blank is.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from boardsearch.jit.compiling import Array, inlined, signed, unsigned
from boardsearch.jit.structs import struct
from boardsearch.search.domain import Cursor, Domain, Packing, Use
from boardsearch.search.state_table import StateTable, copy_key
from boardsearch.tiles.costs import tile_costs
from boardsearch.tiles.geometry import (
    Geometry,
    TileHeuristic,
    geometry_of,
    neighbours,
    next_move,
    same_board,
)
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.pruning import Pruner, new_pruner


@struct
class UnitCosts(NamedTuple):
    """Every move costs 1. With a separate type, that cost is a constant in the machine code."""

    unused: int = 0  # Numba cannot pass an empty struct

    def cost_at(self, board: Array, cell: int) -> float:
        return 1.0


@struct
class TileCosts(NamedTuple):
    by_tile: Array

    def cost_at(self, board: Array, cell: int) -> float:
        return float(self.by_tile[board[unsigned(cell)]])


@struct
class AllMoves(NamedTuple):
    """Lists every move except the one that undoes the last move."""

    onward: Array  # [last move]: the cells whose tiles can move next, packed as in a cursor

    def moves_at(self, depth: int, blank: int, previous: int) -> int:
        return signed(self.onward[unsigned(previous << 7 | blank)])


@struct
class TileRules(NamedTuple):
    """The `GraphRules` and `PositionRules` of sliding tiles, written out for speed.

    A cursor is a packed list of the cells whose tiles can move, and the blank's cell. Each byte of
    the list is a cell plus 128, so that no byte is 0.
    """

    geometry: Geometry
    onward: AllMoves | Pruner
    costs: UnitCosts | TileCosts

    def dummy_move(self, board: Array) -> int:
        blank = 0
        while board[blank]:
            blank += 1
        return blank << 7 | blank

    def forget_path(self) -> None:
        pass

    def successors(self, heuristic: Any, board: Array, depth: int, last: int, h: Any) -> Cursor:
        return self.moves_after(depth, last)

    def moves_after(self, depth: int, last: int) -> Cursor:
        blank, previous = _ends(last)
        return self.onward.moves_at(depth, blank, previous), blank

    def next_successor(self, board: Array, depth: int, cursor: Cursor) -> tuple[int, float, Cursor]:
        sources, blank = cursor
        source = sources & 127
        return blank << 7 | source, self.costs.cost_at(board, source), (sources >> 8, blank)

    def estimate_after(
        self, heuristic: TileHeuristic, board: Array, depth: int, h: int, move: int, cursor: Cursor
    ) -> int:
        return heuristic.update(board, depth, h, _ends(move))

    def apply(self, board: Array, depth: int, move: int) -> None:
        source, target = _ends(move)
        board[unsigned(target)] = board[unsigned(source)]
        board[unsigned(source)] = 0

    def undo(self, board: Array, depth: int, move: int) -> None:
        source, target = _ends(move)
        board[unsigned(source)] = board[unsigned(target)]
        board[unsigned(target)] = 0

    def list_children(
        self,
        table: StateTable,
        board: Array,
        key: Array,
        last: int,
        edges: Array,
        child_keys: Array,
    ) -> int:
        cursor = self.moves_after(0, last)
        count = 0
        while cursor[0]:
            edge = edges[unsigned(count)]
            child_key = child_keys[unsigned(count)]
            edge["move"], edge["cost"], cursor = self.next_successor(board, 0, cursor)
            copy_key(key, child_key)
            self.move_key(table.packing, board, edge["move"], child_key)
            table.prefetch_slot(child_key)
            self.look_ahead(table, board, edge["move"], child_key)
            count += 1
        return count

    def move_key(self, packing: Packing, board: Array, move: int, key: Array) -> None:
        """Turn the key of a board into the key of the board after a move."""
        source, target = _ends(move)
        packing.toggle_element(key, source, board[unsigned(source)])
        packing.toggle_element(key, target, board[unsigned(source)])

    def look_ahead(self, table: StateTable, board: Array, move: int, key: Array) -> None:
        """If the child with this key is likely to be expanded next, prefetch for its children."""
        blank, previous = _ends(move)
        promising = self.geometry.comes_nearer(board[unsigned(blank)], blank, previous)
        # Multiplying by False empties the list without a branch.
        sources = self.geometry.moves_from(blank, previous) * promising
        while sources:
            source, sources = next_move(sources)
            self.move_key(table.packing, board, blank << 7 | source, key)
            table.prefetch_slot(key)
            self.move_key(table.packing, board, blank << 7 | source, key)

    def heuristic_move(self, move: int) -> tuple[int, int]:
        return _ends(move)

    def at_goal(self, board: Array, goal: Array) -> bool:
        return same_board(board, goal)

    def solution_move(self, board: Array, move: int) -> int:
        return signed(board[_ends(move)[0]])


@inlined
def _ends(move: int) -> tuple[int, int]:
    """The cell that a move's tile leaves, and the cell that it enters."""
    return move & 127, move >> 7


@cache
def _onward(rows: int, cols: int) -> Array:
    """The table of `AllMoves`."""
    table = np.zeros(rows * cols << 7, np.uint32)
    for blank, cells in enumerate(neighbours(rows, cols)):
        for previous in (blank, *cells):
            sources = bytes(cell + 128 for cell in cells if cell != previous)
            table[previous << 7 | blank] = int.from_bytes(sources, "little")
    return table


def domain_of(puzzle: Puzzle, use: Use = Use.GRAPH) -> Domain:
    """The domain of a puzzle's shape, goal and cost."""
    geometry = geometry_of(*puzzle.shape_and_goal)
    costs = tile_costs(puzzle)
    shape = (puzzle.rows, puzzle.cols)
    rules = TileRules(
        geometry,
        new_pruner(*shape, added=128) if use is Use.PRUNED else AllMoves(_onward(*shape)),
        TileCosts(costs) if puzzle.weighted else UnitCosts(),
    )
    return Domain(
        rules,
        geometry.goal,
        largest=len(puzzle.goal) - 1,
        most_moves=4,
        least_cost=float(costs[1:].min()),
        integer_costs=bool((costs % 1 == 0).all()),
    )
