"""What every kind of queue does alike."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from boardsearch.jit.compiling import Array, inlined, unsigned
from boardsearch.jit.intrinsics import is_less
from boardsearch.jit.objects import Fixed, Object, in_python
from boardsearch.search.state_table import StateTable

# Priorities are rounded to nine decimals, so that 0.1 + 0.2 ties with 0.3.
SCALE = 1e9
# A row of a heap: a node or a bucket, and the three values that order it. Those are unsigned
# integers, which are quicker to compare than real numbers.
RANK = np.dtype([("key", "u8"), ("tie", "u8"), ("age", "u8"), ("item", "u8")], align=True)
NONE = 0  # in place of an entry; entry 0 is never handed out
FIRST_AGE = 2**62
FIRST_LENGTH = 640

OnPush = Callable[["Queue", int, float, float], None]  # takes the queue, node, key and tie


class Queue(Object, ABC):
    """Nodes come out by the lowest key, then the lowest tie, then the oldest or the newest.

    All kinds of queue give the nodes in the same order.
    """

    table: Fixed[StateTable]
    newest_first: bool
    count: int
    age: int  # of the newest row; it counts down if the newest go first
    entry_of: Array  # [node]: where the queue keeps the node, or NONE
    # A push of this node or a later one first calls `prepare_push`. It is the length of `entry_of`,
    # or 0 while the queue is watched, so watching adds no test to a push.
    first_unready: int

    def __init__(self, table: StateTable, growing: dict[str, Array], **fixed: Array) -> None:
        """`growing` has the arrays that a search may replace with longer ones."""
        self._small = growing
        zeros = dict.fromkeys(self._fields, 0)  # for all the other fields
        super().__init__(**(zeros | {"table": table} | growing | fixed))
        self.watch_pushes(None)

    def __len__(self) -> int:
        return self.size()

    def __contains__(self, node: int) -> bool:
        return self.contains(node)

    def empty(self) -> bool:
        """Whether the queue has no node."""
        return self.count == 0

    def size(self) -> int:
        """How many nodes are in the queue."""
        return self.count

    def contains(self, node: int) -> bool:
        """Whether this node is in the queue."""
        return bool(0 <= node < len(self.entry_of) and self.entry_of[unsigned(node)] != NONE)

    @abstractmethod
    def push(self, node: int, key: float = 0.0, tie: float = 0.0) -> None:
        """Add a node. If the node is in the queue already, the new priority replaces the old."""

    @abstractmethod
    def remove(self, node: int) -> None:
        """Take a node out, if it is there."""

    @abstractmethod
    def peek(self) -> int:
        """The best node, which stays in the queue."""

    @abstractmethod
    def pop(self) -> int:
        """Take out the best node, and return it."""

    @abstractmethod
    def min_key(self) -> float:
        """The key of the best node; infinite if there is none."""

    @abstractmethod
    def key_of(self, node: int) -> float:
        """The key of a node; infinite if the node is not in the queue."""

    @abstractmethod
    def reset(self, newest_first: bool) -> None:
        """Start a new or released queue, and set the order among nodes of equal priority."""

    @abstractmethod
    def lengths_needed(self) -> dict[str, int]:
        """The least length of each array that grows, for one more push."""

    def check_push(self, node: int, key: float, tie: float) -> None:
        if not (0 <= node < self.table.size and key == key and tie == tie):  # NaN is not == itself
            self.refuse_push(node)

    def next_age(self) -> int:
        self.age += -1 if self.newest_first else 1
        return unsigned(self.age)

    @in_python
    def watch_pushes(self, on_push: OnPush | None) -> None:
        """Report each push, or with None stop that."""
        self._on_push = on_push
        self.set_first_unready()

    @in_python
    def set_first_unready(self) -> None:
        self.first_unready = 0 if self._on_push else len(self.entry_of)

    @in_python
    def prepare_push(self, node: int, rounded_key: float, rounded_tie: float) -> None:
        """Tell any watcher of a push, and lengthen the arrays that are full."""
        if self._on_push:
            self._on_push(self, node, rounded_key / SCALE, rounded_tie / SCALE)
        for name, length in (self.lengths_needed() | {"entry_of": self.table.size}).items():
            array = getattr(self, name)
            if length > len(array):
                # Pages cost nothing until they are filled, and long strides save copies.
                longer = length * (64 if length < 2**22 else 2)
                setattr(self, name, self.table.run.grown(array, longer))
        self.set_first_unready()

    @in_python
    def release(self) -> None:
        """Give back the memory that a search took. Call `reset` before the next search."""
        for name, array in self._small.items():
            if getattr(self, name) is not array:
                setattr(self, name, array)
                self.set_first_unready()
        self.entry_of[: self.table.size] = NONE

    @in_python
    def refuse_push(self, node: int) -> NoReturn:
        if 0 <= node < self.table.size:
            raise ValueError("a priority is NaN")
        raise ValueError(f"{node} is not a node; push takes the node first, then its key")

    @in_python
    def refuse_pop(self) -> NoReturn:
        raise IndexError("the queue is empty")


def first_room(table: StateTable, is_kept: bool) -> int:
    """For how many nodes a new queue has room. One that is kept for later searches has more."""
    return max(FIRST_LENGTH, table.ready_nodes if is_kept else 0)


@inlined
def rounded(priority: float) -> float:
    """A priority, scaled so that its ninth decimal is the units."""
    return float(np.rint(priority * SCALE) + 0.0)  # adding 0 turns -0 into 0


@inlined
def in_order(number: float) -> int:
    """A real number's bits, changed so that as unsigned integers they have the numbers' order."""
    bits = np.float64(number).view(np.int64)
    return unsigned(bits ^ ((bits >> 63) | np.int64(-(2**63))))


@inlined
def from_order(ordered: int) -> float:
    """The real number that `in_order` turns into these bits."""
    bits = np.uint64(ordered).view(np.int64)
    return float(np.int64(bits ^ ((~bits >> 63) | np.int64(-(2**63)))).view(np.float64))


@inlined
def is_before(key: int, tie: int, age: int, row: Any) -> bool:
    """Whether (key, tie, age) is less than a row's."""
    return bool(is_less((key, tie, age), (row["key"], row["tie"], row["age"])))


@inlined
def write_rank(row: Any, key: int, tie: int, age: int, item: int) -> None:
    """Fill in a RANK row."""
    row["key"] = key
    row["tie"] = tie
    row["age"] = age
    row["item"] = item
