"""The position that a depth-first algorithm moves in place.

It needs memory only for the current path. Like the graph, it counts nodes and stops the search at a
limit. docs/algorithms.md lists the methods for users.
"""

from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np

from boardsearch.base.machine import enlarge_stack, stack_bytes
from boardsearch.core.components import Prepared
from boardsearch.core.result import Status
from boardsearch.jit.compiling import Array, unsigned
from boardsearch.jit.iteration import iterate
from boardsearch.jit.objects import Fixed, in_python
from boardsearch.jit.views import copy_array
from boardsearch.runtime.run import LimitError
from boardsearch.search.counts import NodeCounts
from boardsearch.search.domain import (
    MOVED_AWAY,
    NO_MOVE,
    USUAL_DEPTH,
    Cursor,
    Domain,
    PositionRules,
)

_BYTES_A_MOVE = 512  # of the stack, for one level of a recursive search


class Position(NodeCounts):
    """A state, and the moves that led to it from the start."""

    least_cost: Fixed[float]  # no move costs less
    rules: Fixed[PositionRules]
    heuristic: Fixed[Any]
    state: Fixed[Array]
    goal: Fixed[Array]
    depth: int
    last_move: int
    path: Fixed[Array]  # [depth]: `last_move` and `last_h` as they were at that depth
    last_h: Any  # the h of `state`: an integer or a real number, as the heuristic's values are
    # The move that `expand` gave last, and the h after it. A heuristic that keeps a memo for each
    # depth has then written the memo for this move.
    offered: int
    offered_h: Any
    goal_h: Fixed[Any]  # no state with a greater h is a goal, which makes most goal tests quick

    def __init__(self, domain: Domain, heuristic: Prepared) -> None:
        integer = heuristic.integer
        if domain.deepest > USUAL_DEPTH:
            enlarge_stack()
        deepest = max(USUAL_DEPTH, min(domain.deepest, stack_bytes() // _BYTES_A_MOVE))
        super().__init__(
            least_cost=domain.least_cost,
            rules=domain.rules,
            heuristic=heuristic.value,
            state=domain.goal.copy(),
            goal=domain.goal.copy(),
            depth=0,
            last_move=0,
            last_h=0 if integer else 0.0,
            path=np.zeros(deepest, [("move", "i4"), ("h", "i4" if integer else "f8")]),
            offered=NO_MOVE,
            offered_h=0 if integer else 0.0,
            goal_h=2**62 if integer else np.inf,
        )

    def h(self) -> float:
        """The heuristic's estimate for the current state."""
        return float(self.last_h)

    def is_goal(self) -> bool:
        """The goal test."""
        return self.last_h <= self.goal_h and self.rules.at_goal(self.state, self.goal)

    def expand(self) -> Iterator[tuple[int, float]]:
        """Each move from here, except back to the last state, with its cost."""
        self.count_expansion()
        return iterate(self, (self.first_cursor(), self.last_move))

    def h_after(self, move: int) -> float:
        """The estimate after a move, without making it."""
        if move != self.offered:
            self.offer_again(move)
        return float(self.offered_h)

    def make(self, move: int) -> None:
        """Make a move."""
        if move != self.offered:
            self.offer_again(move)
        depth = self.depth
        if depth == len(self.path):
            self.give_up()
        move_before = self.last_move
        h_before = self.last_h
        self.depth = depth + 1
        self.last_move = move
        self.last_h = self.offered_h
        self.offered = NO_MOVE
        step = self.path[unsigned(depth)]
        step["move"] = move_before
        step["h"] = h_before
        self.rules.apply(self.state, depth, move)

    def undo(self) -> None:
        """Undo the last move."""
        depth = self.depth
        if depth == 0:
            self.refuse_undo()
        self.rules.undo(self.state, depth - 1, self.last_move)
        step = self.path[unsigned(depth - 1)]
        self.last_move = step["move"]
        self.last_h = step["h"]
        self.depth = depth - 1
        self.offered = NO_MOVE

    @in_python
    def report(self) -> None:
        """Report the path to this goal as a solution, without ending the search."""
        self.on_report(True)

    # The rest serves the methods above.

    def first_cursor(self) -> Cursor:
        return self.rules.successors(
            self.heuristic, self.state, self.depth, self.last_move, self.last_h
        )

    def has_next(self, loop: tuple[Cursor, int]) -> bool:
        """For the loop over `expand`, whose state is (cursor, `last_move` when the loop began)."""
        cursor = loop[0]
        return cursor[0] != 0

    def take_next(self, loop: tuple[Cursor, int]) -> tuple[tuple[int, float], tuple[Cursor, int]]:
        cursor, arrived_by = loop
        depth = self.depth
        if arrived_by != self.last_move:
            self.refuse_loop()
        move, cost, cursor = self.rules.next_successor(self.state, depth, cursor)
        self.offer(depth, move, cursor)
        self.generated += 1
        return (move, cost), (cursor, arrived_by)

    def offer(self, depth: int, move: int, cursor: Cursor) -> None:
        """Evaluate the state after a move, and keep the move and its h for `h_after` and `make`."""
        h = self.rules.estimate_after(self.heuristic, self.state, depth, self.last_h, move, cursor)
        self.offered = move
        self.offered_h = h

    def offer_again(self, wanted: int) -> None:
        """Offer a move again after its turn in the loop, as when an algorithm sorts its moves."""
        cursor = self.first_cursor()
        while cursor[0]:
            move, _, cursor = self.rules.next_successor(self.state, self.depth, cursor)
            if move == wanted:
                self.offer(self.depth, move, cursor)
                return
        self.refuse_move(wanted)

    def begin(self) -> float:
        """Make `state` the start, and return its h."""
        dummy_move = self.rules.dummy_move(self.state)
        self.rules.forget_path()
        self.depth = 0
        self.offered = NO_MOVE
        self.last_move = dummy_move
        self.last_h = self.heuristic.initial(self.state)
        return self.h()

    def write_moves(self, solution: Array) -> None:
        """Write the moves that led here into `solution`, in the form that solutions use.

        That form depends on the state before each move, so the moves are undone and made again.
        """
        while self.depth:
            solution[self.depth - 1] = self.last_move
            self.undo()
        for depth in range(len(solution)):
            move = solution[depth]
            solution[depth] = self.rules.solution_move(self.state, move)
            self.make(move)

    # The next three serve a watcher. They leave the position where it is, and count nothing.

    def write_path(self, steps: Array, states: Array) -> None:
        """For each depth up to this one, write its state and the EDGE that led to it."""
        last = self.depth
        copy_array(self.state, states[last])
        steps[last]["move"] = self.last_move
        steps[last]["h"] = self.last_h
        for depth in range(last - 1, -1, -1):
            state = states[depth]
            step = self.path[depth]
            made = steps[depth + 1]
            steps[depth]["move"] = step["move"]
            steps[depth]["h"] = step["h"]
            copy_array(states[depth + 1], state)
            self.rules.undo(state, depth, made["move"])
            cursor = self.rules.successors(self.heuristic, state, depth, step["move"], step["h"])
            while cursor[0]:
                move, cost, cursor = self.rules.next_successor(state, depth, cursor)
                if move == made["move"]:
                    made["cost"] = cost

    def write_children(self, edges: Array, states: Array) -> int:
        """Write each move from here, its cost and the state after it. Returns their number."""
        count = 0
        cursor = self.first_cursor()
        while cursor[0] and self.depth < len(self.path):
            move, cost, cursor = self.rules.next_successor(self.state, self.depth, cursor)
            edges[count]["move"] = move
            edges[count]["cost"] = cost
            copy_array(self.state, states[count])
            self.rules.apply(states[count], self.depth, move)
            count += 1
        return count

    def write_estimates(self, edges: Array) -> None:
        """Add the h after each move to the edges that `write_children` has written."""
        cursor = self.first_cursor()
        for index in range(len(edges)):
            move, _, cursor = self.rules.next_successor(self.state, self.depth, cursor)
            self.offer(self.depth, move, cursor)
            edges[index]["h"] = self.offered_h
            self.offered = NO_MOVE

    @in_python
    def aim(self, domain: Domain, heuristic: Prepared) -> None:
        """Search towards another goal of the same world."""
        self.rules = domain.rules
        self.heuristic = heuristic.value
        self.goal[:] = domain.goal
        if heuristic.integer and heuristic.compiled and domain.single_goal:
            self.state[:] = domain.goal
            self.goal_h = int(self.begin())

    @in_python
    def give_up(self) -> NoReturn:
        raise LimitError(Status.GAVE_UP, f"the path passed {len(self.path):,} moves")

    @in_python
    def refuse_undo(self) -> NoReturn:
        raise IndexError("there is no move to undo")

    @in_python
    def refuse_loop(self) -> NoReturn:
        raise ValueError(MOVED_AWAY)

    @in_python
    def refuse_move(self, move: int) -> NoReturn:
        raise ValueError(f"{move} is not one of the moves that position.expand() gives here")
