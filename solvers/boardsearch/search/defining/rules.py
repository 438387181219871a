"""A problem's functions as the `Rules` of a domain."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NoReturn

import numpy as np

from boardsearch.jit.compiling import Array, signed, unsigned
from boardsearch.jit.objects import Fixed, Object, in_python
from boardsearch.jit.views import array_at, copy_array
from boardsearch.plugins.callbacks import NUMBERS, RANKS, Accepted, Call, Callback
from boardsearch.search.defining import adapters
from boardsearch.search.defining.adapters import MESSAGE, MOST_MOVES, same_state
from boardsearch.search.defining.definition import Definition, Plain
from boardsearch.search.defining.world import World, words
from boardsearch.search.domain import (
    EDGE,
    GREATEST_DEPTH,
    MOVED_AWAY,
    NO_MOVE,
    Cursor,
    Domain,
    Use,
    packing_of,
)
from boardsearch.search.state_table import StateTable

_FIRST_DEPTH = 256
_NOT_LISTED = -1


class FunctionRules(Object):
    """What the rules for a graph and those for a position share."""

    lister: Fixed[Callback]
    goal_test: Fixed[Callback]
    has_goal_test: Fixed[bool]  # if not, the goal is the one state that passes

    def dummy_move(self, state: Array) -> int:
        return NO_MOVE

    def at_goal(self, state: Array, goal: Array) -> bool:
        if not self.has_goal_test:
            return same_state(state, goal)
        message = self.goal_test.message[0]
        message["state"] = state.ctypes.data
        message["other"] = goal.ctypes.data
        return bool(self.goal_test.ask())

    def solution_move(self, state: Array, move: int) -> int:
        return move


class GraphFunctions(FunctionRules):
    """The `GraphRules` of a problem's functions."""

    def list_children(
        self,
        table: StateTable,
        state: Array,
        key: Array,
        last: int,
        edges: Array,
        child_keys: Array,
    ) -> int:
        message = self.lister.message[0]
        message["state"] = state.ctypes.data
        message["move"] = last
        message["edges"] = edges.ctypes.data
        message["keys"] = child_keys.ctypes.data
        count: int = self.lister.ask()
        for index in range(count):
            table.prefetch_slot(child_keys[index])
        return count

    def heuristic_move(self, move: int) -> int:
        return move


class PositionFunctions(FunctionRules):
    """The `PositionRules` of a problem's functions. A cursor is (moves left, the next edge)."""

    mover: Fixed[Callback]
    edges: Array  # the moves from each state on the path, one state's after another's
    # [depth]: where the moves from the state at that depth start, and those of the last depth end.
    # It is _NOT_LISTED until they are listed.
    first_edge: Fixed[Array]
    earlier: Array  # [depth]: the state at that depth, which `undo` restores

    def forget_path(self) -> None:
        self.first_edge[1] = _NOT_LISTED

    def successors(self, heuristic: Any, state: Array, depth: int, last: int, h: float) -> Cursor:
        first = self.first_edge[unsigned(depth)]
        if self.first_edge[unsigned(depth + 1)] == _NOT_LISTED:
            end = first + self.list_moves(state, depth, last)
            heuristic.evaluate_moves(state, h, self.edges[first:end])
            self.first_edge[unsigned(depth + 1)] = end
        return self.first_edge[unsigned(depth + 1)] - first, first

    def list_moves(self, state: Array, depth: int, last: int) -> int:
        """Write the edges from the state at a depth, and return their number."""
        first = self.first_edge[unsigned(depth)]
        if first + MOST_MOVES > len(self.edges) or depth == len(self.earlier):
            self.grow(depth)
        message = self.lister.message[0]
        message["state"] = state.ctypes.data
        message["move"] = last
        message["other"] = self.earlier[unsigned(max(depth - 1, 0))].ctypes.data
        message["edges"] = self.edges[unsigned(first) :].ctypes.data
        return signed(self.lister.ask())

    def next_successor(self, state: Array, depth: int, cursor: Cursor) -> tuple[int, float, Cursor]:
        left, index = cursor
        if index + left != self.first_edge[unsigned(depth + 1)]:
            self.refuse_cursor()
        edge = self.edges[unsigned(index)]
        return signed(edge["move"]), float(edge["cost"]), (left - 1, index + 1)

    def estimate_after(
        self, heuristic: Any, state: Array, depth: int, h: float, move: int, cursor: Cursor
    ) -> float:
        return float(self.edges[unsigned(cursor[1] - 1)]["h"])

    def apply(self, state: Array, depth: int, move: int) -> None:
        self.first_edge[unsigned(depth + 2)] = _NOT_LISTED
        before = self.earlier[unsigned(depth)]
        copy_array(state, before)
        message = self.mover.message[0]
        message["state"] = before.ctypes.data
        message["move"] = move
        message["other"] = state.ctypes.data
        self.mover.ask()

    def undo(self, state: Array, depth: int, move: int) -> None:
        copy_array(self.earlier[unsigned(depth)], state)

    @in_python
    def refuse_cursor(self) -> NoReturn:
        raise ValueError(MOVED_AWAY)

    @in_python
    def grow(self, depth: int) -> None:
        """Make room for the state at a depth, and for its moves."""
        if self.first_edge[depth] + MOST_MOVES > len(self.edges):
            self.edges = np.concatenate([self.edges, self.edges])
        if depth == len(self.earlier):
            self.earlier = np.concatenate([self.earlier, self.earlier])


def describe_state(message: Array, length: int) -> str:
    """The state that a message points to, for an error."""
    return words(array_at(message[0]["state"], length, np.int64).tolist())


@lru_cache(maxsize=16)
def domain_in(definition: Definition, world: World, length: int, use: Use) -> Domain:
    """The compiled rules of a world, for states of a length. The domain's goal is a dummy."""
    largest = definition.largest_in(world)
    least_cost = definition.least_cost_in(world)
    packing = packing_of(length, largest)
    key_words = int(packing.first_bit[-1]) // 64 + 1
    child = np.zeros(length, np.int64)
    frame = adapters.Frame(world.argument, child, largest, least_cost, packing.bits, key_words)

    def situation(message: Array) -> str:
        return f"on the state {describe_state(message, length)}"

    def callback(
        adapter: Callable[..., Any], *functions: Plain, used: bool = True, values: Accepted = RANKS
    ) -> Callback:
        adapt = partial(adapter, adapters.built_in_length(length))
        call = Call(functions, adapt, frame, values, situation, specialised=False)
        return Callback(call, np.zeros(1, MESSAGE), compile=used)

    cost = adapters.unit_cost if definition.cost is None or world.unit_cost else definition.cost
    functions = definition.moves, definition.apply, cost, definition.inverse or adapters.no_inverse
    has_goal_test = definition.is_goal is not None
    goal_test = callback(adapters.goal_tester, definition.is_goal or same_state, used=has_goal_test)
    shared = {"goal_test": goal_test, "has_goal_test": has_goal_test}
    rules: FunctionRules
    if use is Use.GRAPH:
        # If a problem has worlds, such as maps, one lister serves them all, whatever their `bits`.
        is_sized = adapters.built_in_length(length) and definition.world is None
        child_lister = partial(adapters.child_lister, bits=packing.bits if is_sized else 0)
        rules = GraphFunctions(lister=callback(child_lister, *functions), **shared)
    else:
        skip = definition.skip if use is Use.PRUNED and definition.skip else adapters.no_skip
        lister = callback(adapters.move_lister, *functions, skip)
        rules = PositionFunctions(
            lister=lister,
            mover=callback(adapters.mover, definition.apply, used=lister.compiled),
            edges=np.zeros(2 * MOST_MOVES, EDGE),
            first_edge=np.zeros(GREATEST_DEPTH + 2, np.int64),
            earlier=np.zeros((_FIRST_DEPTH, length), np.int64),
            **shared,
        )
    integer_costs = cost is adapters.unit_cost
    if rules.lister.compiled and not integer_costs:
        integer_costs = callback(adapters.coster, cost, values=NUMBERS).gives_integers
    return Domain(
        rules,
        goal=np.zeros(length, np.int64),
        largest=largest,
        most_moves=MOST_MOVES,
        single_goal=not has_goal_test,
        dense=definition.dense,
        least_cost=float(np.ceil(least_cost)) if integer_costs else least_cost,
        integer_costs=integer_costs,
        deepest=min((largest + 1) ** length, GREATEST_DEPTH),  # a longer path has a cycle
        compiled=rules.lister.compiled and (goal_test.compiled or not has_goal_test),
    )
