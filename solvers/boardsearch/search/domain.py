"""The contract between a domain, its heuristics, and the graph and position that search it.

A state is a fixed-length array of small non-negative integers. A move is a 32-bit integer, and its
cost is a positive real number. Heuristics are described in `heuristics.py`.
"""

from typing import Any, NamedTuple, Protocol

from boardsearch.jit.compiling import Array, unsigned
from boardsearch.jit.structs import struct

# The most moves that a position can be from its start, and so the depth of a heuristic's memo.
DEEPEST = 2048
# Costs are integer multiples of this. Their sums are then exact, in whatever order they are added.
COST_STEP = 2.0**-32

MOVED_AWAY = "the position has moved since this loop began; each make(move) needs one undo()"

# How far a loop over a state's moves has come. The first number is 0 once no move is left.
Cursor = tuple[int, int]


@struct
class Packing(NamedTuple):
    """Where each element of a state lies among the 64-bit words of its key."""

    first_bit: Array  # [element]: its lowest bit, counted from the start of the key
    bits: int  # for each element
    per_word: int  # elements in each word

    def toggle_element(self, key: Array, index: int, value: int) -> None:
        """Put a value into an empty place of a key, or take that value out again."""
        bit = self.first_bit[unsigned(index)]
        key[bit >> 6] ^= unsigned(value) << (bit & 63)

    def pack_state(self, state: Array, key: Array) -> None:
        for word in range(len(key)):
            key[word] = 0
        for index in range(len(state)):
            self.toggle_element(key, index, state[index])

    def unpack_state(self, key: Array, state: Array) -> None:
        first = 0
        mask = unsigned((1 << self.bits) - 1)
        for word in key:
            last = min(first + self.per_word, len(state))
            for index in range(first, last):
                state[unsigned(index)] = word & mask
                word >>= unsigned(self.bits)
            first = last


class Rules(Protocol):
    """A domain as compiled code sees it: a `struct` or an `Object` with these methods.

    `depth` is the number of moves that a position has made; a graph always passes 0. The methods
    that take a move, except `undo`, are called only for the move that `next_successor` gave last.
    """

    def dummy_move(self, state: Array) -> int:
        """A dummy last move for the start state, which has none."""

    def successors(self, state: Array, depth: int, last: int) -> Cursor:
        """A cursor over the moves from a state. It may leave out the move that undoes `last`."""

    def next_successor(self, state: Array, depth: int, cursor: Cursor) -> tuple[int, float, Cursor]:
        """The move at a cursor, its cost, and the cursor after it."""

    def apply(self, state: Array, depth: int, move: int) -> None:
        """Make a move in place."""

    def undo(self, state: Array, depth: int, move: int) -> None:
        """Undo the move that was applied at this depth."""

    def move_key(self, packing: Packing, state: Array, move: int, key: Array) -> None:
        """Turn the key of a state into the key of the state after a move."""

    def look_ahead(self, table: Any, state: Array, move: int, key: Array) -> None:
        """If the state after a move is likely to be expanded next, prefetch for its children.

        `key` is the key of the state after the move. This is only for speed, and may do nothing.
        """

    def estimate_after(self, heuristic: Any, state: Array, depth: int, h: Any, move: int) -> Any:
        """The heuristic's value after a move, given its value `h` before."""

    def at_goal(self, state: Array) -> bool:
        """The goal test."""

    def solution_move(self, state: Array, move: int) -> int:
        """The number that represents a move from this state in a solution."""


class Domain(NamedTuple):
    """The rules of one size and goal, and what Python must know of them."""

    rules: Rules
    goal: Array  # a goal state; every state has its length and element type
    largest: int  # the largest value that an element of a state can have
    single_goal: bool = True  # whether `goal` is the only state that passes the goal test
    least_cost: float = 1.0  # no move costs less
    compiled: bool = True  # False if some of a user's rules run as plain Python
