"""The tuned twin of `idastar` on tiles.

Why it is fast: the recursion is unrolled into one loop with a stack of its own, and g, h and the
threshold are integers.
"""

import numpy as np

from boardsearch.core.registry import twin
from boardsearch.core.result import (
    EXHAUSTED,
    EXPANDED,
    FOUND,
    GENERATED,
    INITIAL_H,
    ITERATIONS,
    PAUSED,
    Answer,
    Status,
    solved,
)
from boardsearch.jit.compiling import Array, kernel, unsigned
from boardsearch.runtime.run import Run
from boardsearch.search.domain import USUAL_DEPTH
from boardsearch.tiles.geometry import (
    Geometry,
    TileHeuristic,
    as_array,
    geometry_of,
    next_move,
    same_board,
)
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.pruning import Pruner, new_pruner

# The recursion's stack, with a record for each depth.
_LEVEL = np.dtype([(name, np.int64) for name in ("blank", "h", "untried", "tile")])
_DEPTH, _THRESHOLD, _NEXT_THRESHOLD, _GOAL_H = range(4)  # slots of `state`
_NO_THRESHOLD = 2**62


@twin(applies=lambda puzzle, heuristic, weight, prune: heuristic.integer and weight == 1)
def idastar(
    puzzle: Puzzle, heuristic: TileHeuristic, run: Run, weight: float, prune: bool
) -> Answer:
    geometry = geometry_of(*puzzle.shape_and_goal)
    board = as_array(puzzle.board)
    moves = new_pruner(puzzle.rows, puzzle.cols, added=1) if prune else geometry
    stack = np.empty(USUAL_DEPTH + 2, _LEVEL)
    state = np.zeros(4, np.int64)
    stack["blank"][0] = puzzle.board.index(0)
    run.counters[GENERATED] = 1
    thresholds = run.meter.counter("thresholds")
    while state[_NEXT_THRESHOLD] <= USUAL_DEPTH:
        state[_DEPTH] = -1
        thresholds[0] += 1
        if run.drive(_advance, geometry.goal, moves, heuristic, board, stack, state) == FOUND:
            return solved(stack["tile"][: state[_DEPTH]].tolist())
    return Answer(Status.GAVE_UP, f"the threshold passed {USUAL_DEPTH:,} moves")


@kernel
def _advance(
    goal: Array,
    moves: Geometry | Pruner,
    heuristic: TileHeuristic,
    board: Array,
    stack: Array,
    state: Array,
    counters: Array,
    stop: int,
) -> int:
    """Search within one threshold. A depth of -1 in `state` starts the next threshold."""
    if state[_DEPTH] < 0:
        state[_GOAL_H] = heuristic.initial(goal)
        stack[0]["h"] = counters[INITIAL_H] = heuristic.initial(board)
        stack[0]["untried"] = moves.moves_at(0, stack[0]["blank"], stack[0]["blank"])
        state[_DEPTH] = 0
        state[_THRESHOLD] = max(state[_NEXT_THRESHOLD], stack[0]["h"])
        state[_NEXT_THRESHOLD] = _NO_THRESHOLD
        counters[ITERATIONS] += 1
        if same_board(board, goal):
            return FOUND
        if state[_THRESHOLD] > USUAL_DEPTH:
            return EXHAUSTED
        counters[EXPANDED] += 1

    depth = state[_DEPTH]
    threshold = state[_THRESHOLD]
    goal_h = state[_GOAL_H]
    blank = stack[depth]["blank"]
    h = stack[depth]["h"]
    untried = stack[depth]["untried"]
    next_threshold = state[_NEXT_THRESHOLD]
    generated = 0
    budget = stop - counters[ITERATIONS]
    left = budget
    signal = PAUSED
    while left:
        cell, untried = next_move(untried)
        generated += 1
        child_h = heuristic.update(board, depth, h, (cell, blank))
        if child_h < threshold - depth:  # the child's f is within the threshold, so descend
            level = stack[unsigned(depth)]
            tile = board[cell]
            level["blank"] = blank
            level["h"] = h
            level["untried"] = untried
            level["tile"] = tile
            board[unsigned(blank)] = tile
            board[cell] = 0
            untried = moves.moves_at(depth + 1, cell, blank)
            depth = depth + 1
            blank = cell
            h = child_h
            left -= 1
            if h == goal_h and same_board(board, goal):
                signal = FOUND
                break
            if not moves.is_dead_end(untried):
                continue
        else:
            next_threshold = min(next_threshold, depth + 1 + child_h)
        while not untried and depth:  # undo moves, back to a node that has a move left
            depth -= 1
            level = stack[unsigned(depth)]
            board[unsigned(blank)] = level["tile"]
            blank = level["blank"]
            h = level["h"]
            untried = level["untried"]
            board[unsigned(blank)] = 0
        if not untried:
            signal = EXHAUSTED
            break

    stack[depth]["blank"] = blank
    stack[depth]["h"] = h
    stack[depth]["untried"] = untried
    state[_DEPTH] = depth
    state[_NEXT_THRESHOLD] = next_threshold
    counters[ITERATIONS] += budget - left
    counters[EXPANDED] += budget - left - (signal == FOUND)
    counters[GENERATED] += generated
    return signal
