"""The contract between a domain and the graph and position that search it.

A state is a fixed-length array of small non-negative integers. A move is a 32-bit integer, and its
cost is a positive real number. The rules know of a world, such as a size or a map, but of no goal.
`search.problem` makes rules from plain functions. Heuristics are described in `heuristics.py`.
"""

from enum import Enum
from typing import Any, NamedTuple, Protocol

import numpy as np

from boardsearch.jit.compiling import Array, unsigned
from boardsearch.jit.structs import struct

# Limits on the moves that a position can be from its start. The first fits any thread's stack.
USUAL_DEPTH = 2048
GREATEST_DEPTH = 200_000
# Costs are integer multiples of this. Their sums are then exact, in whatever order they are added.
COST_STEP = 2.0**-32

# A move from the state that is being expanded. A graph fills in `child`, and a position `h`.
EDGE = np.dtype([("child", "i8"), ("move", "i8"), ("cost", "f8"), ("h", "f8")], align=True)
NO_MOVE = -(2**31)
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


def packing_of(length: int, largest: int) -> Packing:
    """The packing of states with this many elements, none of which is above `largest`."""
    bits = max(1, largest.bit_length())
    per_word = 64 // bits
    word, place = np.divmod(np.arange(length), per_word)
    return Packing((64 * word + bits * place).astype(np.uint32), bits, per_word)


class Rules(Protocol):
    """A domain as compiled code sees it: a `struct` or an `Object` with these methods."""

    def dummy_move(self, state: Array) -> int:
        """A dummy last move for the start state, which has none."""

    def at_goal(self, state: Array, goal: Array) -> bool:
        """The goal test."""

    def solution_move(self, state: Array, move: int) -> int:
        """The number that represents a move from this state in a solution."""


class GraphRules(Rules, Protocol):
    """What a graph needs too."""

    def list_children(
        self, table: Any, state: Array, key: Array, last: int, edges: Array, child_keys: Array
    ) -> int:
        """Write each move and its cost into `edges`, and its child's key into `child_keys`.

        Returns the number of moves. It may leave out the move that undoes `last`. It should have
        the `StateTable` prefetch each child's slot.
        """

    def heuristic_move(self, move: int) -> Any:
        """A move in the form in which a heuristic's `update` takes it."""


class PositionRules(Rules, Protocol):
    """What a position needs too. `depth` is the number of moves that the position has made."""

    def forget_path(self) -> None:
        """Make ready for a new start."""

    def successors(self, heuristic: Any, state: Array, depth: int, last: int, h: Any) -> Cursor:
        """A cursor over the moves from a state whose value is `h`, without those that lead back."""

    def next_successor(self, state: Array, depth: int, cursor: Cursor) -> tuple[int, float, Cursor]:
        """The move at a cursor, its cost, and the cursor after it."""

    def estimate_after(
        self, heuristic: Any, state: Array, depth: int, h: Any, move: int, cursor: Cursor
    ) -> Any:
        """The heuristic's value after the move that `next_successor` has given with this cursor."""

    def apply(self, state: Array, depth: int, move: int) -> None:
        """Make a move in place."""

    def undo(self, state: Array, depth: int, move: int) -> None:
        """Undo the move that was applied at this depth."""


class Use(Enum):
    """What a domain is wanted for, so that only those rules need be compiled."""

    GRAPH = "graph"
    POSITION = "position"
    PRUNED = "a position that skips duplicate move sequences"


class Domain(NamedTuple):
    """The rules of one world, an instance's goal, and what Python must know of them."""

    rules: Any  # `GraphRules` or `PositionRules`. They have one type for all the goals of a world
    goal: Array  # a goal state; every state has its length and element type
    largest: int  # the largest value that an element of a state can have
    most_moves: int  # from one state
    single_goal: bool = True  # whether `goal` is the only state that passes the goal test
    dense: bool = False  # whether most arrays of values up to `largest` are states
    least_cost: float = 1.0  # no move costs less
    integer_costs: bool = True  # whether every move's cost is known to be an integer
    deepest: int = USUAL_DEPTH  # a position gives up if its path gets longer than this
    compiled: bool = True  # False if some of a user's rules run as plain Python
