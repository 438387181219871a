"""Wraps a problem's functions into the few calls that a search makes, each compiled as a whole.

A search calls these through their addresses, so every algorithm is compiled once for all problems.
The problem's own functions are inlined into them. They also run as plain Python, unchanged.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from boardsearch.jit.compiling import Array, compiled_as, inlined, unsigned
from boardsearch.jit.views import MOST_LOCAL, array_at, copy_array, local_integers, read_only
from boardsearch.plugins.callbacks import ESTIMATES
from boardsearch.plugins.loading import requires_argument
from boardsearch.search.defining.definition import LEAST_COST, MOST_COST, Plain
from boardsearch.search.domain import COST_STEP, EDGE, NO_MOVE
from boardsearch.search.updates import is_estimate

MOST_MOVES = 4096  # from one state
BATCH = 16  # the most children that are made before the first of them is evaluated
# What a search writes before a call. All but `move`, `h` and `count` are addresses of arrays.
MESSAGE = np.dtype(
    [
        ("state", "i8"),
        ("move", "i8"),
        ("h", "f8"),
        ("other", "i8"),  # a second state: the previous one, a goal, or where a child is to go
        ("edges", "i8"),
        ("keys", "i8"),
        ("count", "i8"),  # of the edges
    ]
)

_BAD_MOVE = f"a move must be a whole number under 2**31, and a state may have {MOST_MOVES:,} moves"
_BAD_COST = f"a move must cost from {LEAST_COST:g}, or the problem's `least_cost`, to {MOST_COST:g}"
_BAD_ESTIMATE = f"an estimate must be {ESTIMATES.words}"
_BAD_STATE = (
    "a move left a number in the state that is negative, or more than the problem's `largest`"
)

Adapted = Callable[[Array, Any], Any]  # takes a message and the constants


class Frame(NamedTuple):
    """The constants of these calls."""

    world: Any
    child: Array  # room for one state
    largest: int
    least_cost: float
    bits: int  # for each element of a key
    words: int  # in a key


def built_in_length(length: int) -> int:
    """The argument `length` of the adapters below. It is 0 if the code is to serve any length.

    A short state's length is built in, since setting up a loop would take longer than running it.
    """
    return length if length <= MOST_LOCAL else 0


def child_lister(
    length: int, moves: Plain, apply: Plain, cost: Plain, inverse: Plain, *, bits: int
) -> Adapted:
    """For a graph: write each move, its cost and its child's key, and count the moves.

    `bits` is built into the code in place of the frame's, unless it is 0.
    """
    moves = _given_world(moves, 1)
    apply = _given_world(apply, 2)
    cost = _given_world(cost, 2)
    inverse = _given_world(inverse, 1)

    def list_children(message: Array, frame: Frame) -> int:
        child = local_integers(length) if length else frame.child
        state = read_only(array_at(message[0]["state"], len(child), np.int64))
        edges = array_at(message[0]["edges"], MOST_MOVES, EDGE)
        keys = array_at(message[0]["keys"], MOST_MOVES * frame.words, np.uint64)
        last = message[0]["move"]
        back = NO_MOVE if last == NO_MOVE else inverse(last, frame.world)
        count = 0
        for listed in moves(state, frame.world):
            move = _checked_move(listed, count)
            if move == back:
                continue
            _write_edge(edges, count, move, cost(state, move, frame.world), frame.least_cost)
            copy_array(state, child)
            apply(child, move, frame.world)
            _pack(child, frame.largest, bits if bits else frame.bits, keys, count * frame.words)
            count += 1
        return count

    return list_children


def move_lister(
    length: int, moves: Plain, apply: Plain, cost: Plain, inverse: Plain, skip: Plain
) -> Adapted:
    """For a position: write each move and its cost, and count the moves.

    Without an `inverse`, the way back is found by making each move on a copy of the state.
    """
    has_inverse = inverse is not no_inverse
    moves = _given_world(moves, 1)
    apply = _given_world(apply, 2)
    cost = _given_world(cost, 2)
    inverse = _given_world(inverse, 1)
    skip = _given_world(skip, 2)

    def list_moves(message: Array, frame: Frame) -> int:
        child = local_integers(length) if length else frame.child
        state = read_only(array_at(message[0]["state"], len(child), np.int64))
        previous = array_at(message[0]["other"], len(child), np.int64)
        edges = array_at(message[0]["edges"], MOST_MOVES, EDGE)
        last = message[0]["move"]
        has_moved = last != NO_MOVE
        back = inverse(last, frame.world) if has_moved else NO_MOVE
        count = 0
        for listed in moves(state, frame.world):
            move = _checked_move(listed, count)
            if move == back or (has_moved and skip(last, move, frame.world)):
                continue
            if has_moved and not has_inverse:
                copy_array(state, child)
                apply(child, move, frame.world)
                if same_state(child, previous):
                    continue
            _write_edge(edges, count, move, cost(state, move, frame.world), frame.least_cost)
            count += 1
        return count

    return list_moves


def mover(length: int, apply: Plain) -> Adapted:
    """For a position: make a move on the other state, which is a copy of the state."""
    apply = _given_world(apply, 2)

    def make_move(message: Array, frame: Frame) -> int:
        elements = length if length else len(frame.child)
        child = array_at(message[0]["other"], elements, np.int64)
        _restore(array_at(message[0]["state"], elements, np.int64), child)
        apply(child, message[0]["move"], frame.world)
        _check_state(child, frame.largest)
        return 0

    return make_move


def goal_tester(length: int, is_goal: Plain) -> Adapted:
    """Return 1 if the state passes the goal test. The other state is the instance's goal."""
    is_goal = _given_world(is_goal, 2)

    def test_goal(message: Array, frame: Frame) -> int:
        elements = length if length else len(frame.child)
        state = read_only(array_at(message[0]["state"], elements, np.int64))
        goal = read_only(array_at(message[0]["other"], elements, np.int64))
        return 1 if is_goal(state, goal, frame.world) else 0

    return test_goal


def coster(length: int, cost: Plain) -> Adapted:
    """Return the cost of a move. It is compiled only to learn whether costs are integers."""
    cost = _given_world(cost, 2)

    def cost_of_move(message: Array, frame: Frame) -> Any:
        state = read_only(array_at(message[0]["state"], len(frame.child), np.int64))
        return cost(state, message[0]["move"], frame.world)

    return cost_of_move


# The next three are for heuristics. Their constants are the world, the largest value of a state,
# room for BATCH states, room for the move that is being evaluated, which an error will name, and
# the heuristic's own arguments.


def evaluator(length: int, heuristic: Plain) -> Adapted:
    """Return the estimate for a state."""

    def evaluate(message: Array, constants: Any) -> Any:
        _, _, room, _, arguments = constants
        state = array_at(message[0]["state"], length if length else room.shape[1], np.int64)
        return heuristic(read_only(state), *arguments)

    return evaluate


def child_evaluator(length: int, heuristic: Plain, apply: Plain) -> Adapted:
    """Write the estimate after each edge's move, by making the move on a copy of the state.

    Several children are made before any is evaluated, since reading a state that has only just
    been written stalls the processor.
    """
    apply = _given_world(apply, 2)

    def evaluate_children(message: Array, constants: Any) -> int:
        world, largest, room, current_move, arguments = constants
        elements = length if length else room.shape[1]
        state = array_at(message[0]["state"], elements, np.int64)
        edges = array_at(message[0]["edges"], message[0]["count"], EDGE)
        for first in range(0, len(edges), BATCH):
            batch = edges[first : first + BATCH]
            for index in range(len(batch)):
                child = array_at(room[index].ctypes.data, elements, np.int64)
                _note(current_move, batch[index]["move"])
                copy_array(state, child)
                apply(child, batch[index]["move"], world)
                _check_in_python(child, largest)
            for index in range(len(batch)):
                child = array_at(room[index].ctypes.data, elements, np.int64)
                _note(current_move, batch[index]["move"])
                _raise_estimate(batch[index], heuristic(read_only(child), *arguments))
        return 0

    return evaluate_children


def updater(length: int, number: type, update: Plain) -> Adapted:
    """Write the estimate after each edge's move, from the state's own, which is a `number`."""

    def update_estimates(message: Array, constants: Any) -> int:
        _, _, room, current_move, arguments = constants
        state = array_at(message[0]["state"], length if length else room.shape[1], np.int64)
        h = number(message[0]["h"])
        for edge in array_at(message[0]["edges"], message[0]["count"], EDGE):
            _note(current_move, edge["move"])
            _raise_estimate(edge, update(read_only(state), h, edge["move"], *arguments))
        return 0

    return update_estimates


# What stands in for a function that a problem does not declare.


def unit_cost(state: Array, move: int) -> int:
    """Every move costs 1."""
    return 1


def no_inverse(move: int) -> int:
    """No move is known to undo another."""
    return NO_MOVE


def no_skip(last: int, move: int) -> bool:
    """No move is skipped."""
    return False


def _given_world(function: Plain, arguments: int) -> Plain:
    """The function, as one that takes the world after its one or two other arguments."""
    if requires_argument(function, arguments, "world"):
        return function
    if arguments == 1:
        return lambda first, world: function(first)
    return lambda first, second, world: function(first, second)


@inlined
def same_state(state: Array, other: Array) -> bool:
    """Whether two states are equal."""
    index = 0
    while index < len(state) and state[unsigned(index)] == other[unsigned(index)]:
        index += 1
    return index == len(state)


@inlined
def _checked_move(move: Any, count: int) -> int:
    if count == MOST_MOVES or move != int(move) or not NO_MOVE < move < 2**31:
        raise ValueError(_BAD_MOVE)
    return int(move)


@inlined
def _write_edge(edges: Array, index: int, move: int, cost: Any, least_cost: float) -> None:
    if not least_cost <= cost <= MOST_COST:
        raise ValueError(_BAD_COST)
    edge = edges[unsigned(index)]
    edge["move"] = move
    edge["cost"] = rounded_cost(cost)
    edge["h"] = 0


@compiled_as(lambda current_move, move: None)
def _note(current_move: Array, move: int) -> None:
    """Only Python notes the move, since a compiled call that fails is made again in Python."""
    current_move[0] = move


@compiled_as(lambda state, copy: None)
def _restore(state: Array, copy: Array) -> None:
    """Only Python needs this, since a compiled call that failed may have changed the copy."""
    copy[:] = state


@compiled_as(lambda state, largest: None)
def _check_in_python(state: Array, largest: int) -> None:
    """If a heuristic fails on a state, this finds out whether the move is to blame."""
    _check_state(state, largest)


@inlined
def _raise_estimate(edge: Any, h: Any) -> None:
    if not is_estimate(h):
        raise ValueError(_BAD_ESTIMATE)
    edge["h"] = max(edge["h"], np.float64(h))  # Numba's `float` refuses a boolean


@inlined
def rounded_cost(cost: float) -> float:
    """A cost as a search adds it: rounded up, so that an admissible heuristic stays admissible."""
    return float(np.ceil(cost / COST_STEP) * COST_STEP)


@inlined
def _check_state(state: Array, largest: int) -> None:
    signs = 0  # becomes negative if any number is out of range, and takes no branch for each
    for index in range(len(state)):
        signs |= state[index] | (largest - state[index])
    if signs < 0:
        raise ValueError(_BAD_STATE)


@inlined
def _pack(state: Array, largest: int, bits: int, keys: Array, word: int) -> None:
    """Write a state's key into `keys`, from a word on, as `Packing.pack_state` would."""
    _check_state(state, largest)
    key = unsigned(0)
    if len(state) * bits <= 64:  # one word, for which the loop needs no branch
        for index in range(len(state)):
            key |= unsigned(state[index]) << unsigned(index * bits)
        keys[unsigned(word)] = key
        return
    shift = 0
    for index in range(len(state)):
        if shift + bits > 64:
            keys[unsigned(word)] = key
            word += 1
            key = unsigned(0)
            shift = 0
        key |= unsigned(state[index]) << unsigned(shift)
        shift += bits
    keys[unsigned(word)] = key
