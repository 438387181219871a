"""A user's moves as the `Rules` of a domain.

One call of the user's functions lists all the successors of a state, as rows of a table. The rules
then only read those rows, so the algorithms are compiled once for all users' problems.
"""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from boardsearch.jit.compiling import Array, inlined, signed
from boardsearch.jit.objects import Fixed, Object, in_python
from boardsearch.plugins.callbacks import RANKS, Call, Callback
from boardsearch.search.domain import COST_STEP, DEEPEST, MOVED_AWAY, Cursor, Packing

MOST_MOVES = 4096  # from one state
LEAST_COST = 1e-6
MOST_COST = 1e6
# The columns of a successor's row: the move, its cost in units of COST_STEP, and then the state.
_MOVE, _COST, _STATE = range(3)
_BAD_MOVE = f"a move must be a whole number under 2**31, and a state may have {MOST_MOVES:,} moves"
_BAD_COST = f"a move must cost from {LEAST_COST:g} to {MOST_COST:g}"
_BAD_STATE = (
    "a move left a number in the state that is negative, or more than the problem's `largest`"
)


class UserRules(Object):
    """The `Rules` of a user's problem. A cursor is (rows left, index of the next row)."""

    lister: Fixed[Callback]  # its message is a state, and then room for the rows
    goal_test: Fixed[Callback]
    rows: Array  # the successors of each state on a position's path, one state's after another's
    first_row: Fixed[Array]  # [depth]: where the successors of the state at that depth start
    earlier: Fixed[Array]  # [depth]: the state at that depth, which `undo` restores
    chosen: int  # the row that `next_successor` gave last

    def __init__(self, lister: Callback, goal_test: Callback) -> None:
        length = len(goal_test.message)
        super().__init__(
            lister=lister,
            goal_test=goal_test,
            rows=np.zeros((256, _STATE + length), np.int64),
            first_row=np.zeros(DEEPEST + 2, np.int64),
            earlier=np.zeros((DEEPEST + 1, length), np.int64),
            chosen=0,
        )

    def dummy_move(self, state: Array) -> int:
        return 0

    def successors(self, state: Array, depth: int, last: int) -> Cursor:
        message = self.lister.message
        length = len(state)
        _copy(state, message)
        listed = self.lister.ask()
        first = self.first_row[depth]
        while first + listed > len(self.rows):
            self.grow()
        end = first
        for index in range(listed):
            width = _STATE + length
            row = message[length + index * width :][:width]
            _copy(row, self.rows[end])
            # A move back to the previous state is not kept: the next row overwrites it.
            is_kept = depth == 0 or not _same(row[_STATE:], self.earlier[depth - 1])
            end += is_kept
        self.first_row[depth + 1] = end
        return end - first, first

    def next_successor(self, state: Array, depth: int, cursor: Cursor) -> tuple[int, float, Cursor]:
        left, self.chosen = cursor
        if not self.first_row[depth] <= self.chosen < self.first_row[depth + 1]:
            self.refuse_cursor()
        row = self.rows[self.chosen]
        return signed(row[_MOVE]), float(row[_COST] * COST_STEP), (left - 1, self.chosen + 1)

    def apply(self, state: Array, depth: int, move: int) -> None:
        _copy(state, self.earlier[depth])
        _copy(self.rows[self.chosen, _STATE:], state)

    def undo(self, state: Array, depth: int, move: int) -> None:
        _copy(self.earlier[depth], state)

    def move_key(self, packing: Packing, state: Array, move: int, key: Array) -> None:
        packing.pack_state(self.rows[self.chosen, _STATE:], key)

    def look_ahead(self, table: Any, state: Array, move: int, key: Array) -> None:
        pass

    def estimate_after(self, heuristic: Any, state: Array, depth: int, h: Any, move: int) -> Any:
        return heuristic.initial(self.rows[self.chosen, _STATE:])

    def at_goal(self, state: Array) -> bool:
        _copy(state, self.goal_test.message)
        return bool(self.goal_test.ask())

    def solution_move(self, state: Array, move: int) -> int:
        return move

    @in_python
    def refuse_cursor(self) -> NoReturn:
        raise ValueError(MOVED_AWAY)

    @in_python
    def grow(self) -> None:
        self.rows = np.concatenate([self.rows, self.rows])


@inlined
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inlined
def _same(state: Array, other: Array) -> bool:
    same = True
    for index in range(len(state)):
        same &= state[index] == other[index]
    return same


def user_rules(
    moves: Callable[..., Any],
    apply: Callable[..., Any],
    cost: Callable[..., Any],
    is_goal: Callable[..., Any],
    goal: Array,
    largest: int,
) -> UserRules:
    """Compile the user's functions for one goal."""
    length = len(goal)

    def situation(message: Array) -> str:
        return f"on the state {' '.join(map(str, message[:length]))}"

    listing = Call((moves, apply, cost), _lister, (length, largest), RANKS, situation, writes=True)
    testing = Call((is_goal,), _tester, (goal,), RANKS, situation)
    message = np.zeros(length + MOST_MOVES * (_STATE + length), np.int64)
    return UserRules(Callback(listing, message), Callback(testing, np.zeros(length, np.int64)))


def _lister(moves: Any, apply: Any, cost: Any) -> Any:
    """The adapter that writes a row for each successor into the message, and counts the rows."""

    def list_successors(message: Array, constants: tuple[int, int]) -> int:
        length, largest = constants
        state = message[:length]
        count = 0
        for move in moves(state):
            if count == MOST_MOVES or move != int(move) or abs(move) >= 2**31:
                raise ValueError(_BAD_MOVE)
            width = _STATE + length
            row = message[length + count * width :][:width]
            move_cost = cost(state, move)
            if not LEAST_COST <= move_cost <= MOST_COST:
                raise ValueError(_BAD_COST)
            # Costs are rounded up, so a heuristic that is admissible under exact costs stays so.
            cost_steps = math.ceil(move_cost / COST_STEP)
            row[_MOVE] = move
            row[_COST] = cost_steps
            child = row[_STATE:]
            for index in range(length):
                child[index] = state[index]
            apply(child, move)
            for value in child:
                if not 0 <= value <= largest:
                    raise ValueError(_BAD_STATE)
            count += 1
        return count

    return list_successors


def _tester(is_goal: Any) -> Any:
    """The adapter for the goal test. Its only constant is the goal."""
    return lambda state, constants: 1 if is_goal(state, constants[0]) else 0
