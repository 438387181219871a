"""Short paths on large boards: beam searches, ever wider, under a score made for the purpose.

The score is not a distance. It adds each tile's distance to a power above 1, so that no tile is
left far from home, and a penalty for each pair of tiles that are reversed in their goal line. The
distance lies between Manhattan's and Euclid's, since a tile moves more cheaply along a diagonal.
It takes no account of move costs: the run keeps the cheapest of the short paths that it meets.

Why it is fast: only two layers of boards are kept, with four bytes for each earlier node to trace
the path. A child is scored from its parent, and built only if a histogram of the scores says that
it is among the best. Repeats are recognised by a hash, in a table that forgets old entries.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from boardsearch.core.registry import algorithm
from boardsearch.core.result import (
    EXHAUSTED,
    EXPANDED,
    FOUND,
    GENERATED,
    ITERATIONS,
    PAUSED,
    Answer,
    solved,
)
from boardsearch.jit.compiling import Array, inlined, kernel, signed, unsigned
from boardsearch.jit.intrinsics import prefetch
from boardsearch.runtime.randomness import scramble
from boardsearch.runtime.run import Run
from boardsearch.tiles.algorithms.reduction import row_by_row, slide
from boardsearch.tiles.geometry import (
    UNINFORMED_COUNTERS,
    Geometry,
    distances_home,
    geometry_of,
    next_move,
)
from boardsearch.tiles.instance import Board, Puzzle

_FIRST_WIDTH = 250
_WIDEST = 2**22
_PATIENCE = 3  # a beam is stuck after this many layers for each cell without a better score
_SCALE = 16  # scores are integers, in sixteenths of a move
_STRIDE = 128  # more than any board has cells, so tile or node × _STRIDE + cell is one number
_SPAN = 4096  # the histogram's size; a child that is further from the layer's best is never kept
_NODE = np.dtype([("hash", "u8"), ("score", "i4"), ("blank", "u2"), ("previous", "u2")])
# A child's origin is its parent × _STRIDE + the cell of its blank.
_CHILD = np.dtype([("hash", "u8"), ("score", "i4"), ("origin", "u4")])
# `Beam.state`: the layer's depth and size, its next node, its children so far and its lowest score;
# then the lowest score of the whole search, and where that node is.
_DEPTH, _SIZE, _NEXT, _CHILDREN, _LOWEST, _RECORD, _RECORD_DEPTH, _RECORD_NODE = range(8)


class Scoring(NamedTuple):
    """The tables of the score. The first three are flat, by tile × _STRIDE + cell."""

    score: Array
    key: Array  # a random word; a board's hash is the exclusive or of its tiles' words
    home_lines: Array  # bit 0 if the cell is in the tile's goal row, and bit 1 for its goal column
    place: Array  # [along a row or a column, tile]: its goal line × 16 + its place in that line
    line_of: Array  # [row or column, cell]: the line's first cell
    rows: int
    cols: int
    penalty: int


class Beam(NamedTuple):
    """The arrays of one search. Layers take turns in the two halves of `nodes` and `boards`."""

    nodes: Array
    boards: Array
    words: Array  # the same memory as `boards`, to copy eight cells at a time
    children: Array
    histogram: Array
    seen: Array
    origins: Array  # [depth, node]
    state: Array


@algorithm(title="Wide beam", counters=UNINFORMED_COUNTERS, anytime=True)
def wide_beam(puzzle: Puzzle, _: None, run: Run) -> Answer:
    """Ever wider beams for large boards. It has a path at once, and shortens it until a limit."""
    geometry = geometry_of(*puzzle.shape_and_goal)
    scoring = _scoring(*puzzle.shape_and_goal)
    best = row_by_row(puzzle, run)
    width = _FIRST_WIDTH
    run.report(best)
    steps_home = distances_home(*puzzle.shape_and_goal)
    manhattan = steps_home[puzzle.board, range(len(puzzle.goal))].sum()  # no path is shorter
    while len(best) > manhattan and width <= _WIDEST:
        path, filled = _search_once(puzzle, geometry, scoring, width, len(best) - 2, run)
        run.report(path)  # under move costs, a longer path may be the cheaper
        best = min(best, path, key=len)
        if not filled:
            break
        width *= 2
    return solved(best)


def _search_once(
    puzzle: Puzzle, geometry: Geometry, scoring: Scoring, width: int, deepest: int, run: Run
) -> tuple[list[int], bool]:
    """A path, and whether any layer came near the width, so that a wider beam could differ.

    A beam that is stuck, or has reached `deepest`, is finished row by row from its best board.
    """
    cells = len(puzzle.goal)
    padded_cells = 8 * math.ceil(cells / 8)
    boards = run.zeros((2, width, padded_cells), np.uint8)
    beam = Beam(
        nodes=run.zeros((2, width), _NODE),
        boards=boards,
        words=boards.view(np.uint64),
        children=run.zeros(4 * width, _CHILD),
        histogram=np.zeros(_SPAN, np.int64),
        seen=run.zeros(8 << width.bit_length(), np.uint32),
        origins=run.zeros((deepest + 1, width), np.uint32, lazy=True),
        state=np.zeros(8, np.int64),
    )
    boards[0, 0, :cells] = puzzle.board
    _begin(scoring, beam)
    signal = run.drive(_advance, geometry, scoring, beam, _PATIENCE * cells)
    node = beam.state.item(_RECORD_NODE)
    sources = []
    for depth in range(beam.state[_RECORD_DEPTH], 0, -1):
        node, source = divmod(beam.origins.item(depth, node), _STRIDE)
        sources.append(source)
    board = list(puzzle.board)
    tiles = slide(board, [board.index(0), *reversed(sources)])
    if signal != FOUND:
        tiles += row_by_row(replace(puzzle, board=tuple(board)), run)
    last_quarter = beam.origins[: beam.state[_DEPTH] + 1, -width // 4 :]
    return tiles, bool(last_quarter.any())


@lru_cache(maxsize=8)
def _scoring(rows: int, cols: int, goal: Board) -> Scoring:
    """The tables of the score for one shape and goal.

    The constants were fitted to uniform 5×5, 7×7 and 10×10 boards. Nearby values do as well.
    """
    side = (rows * cols) ** 0.5
    power = 1.5 + 0.06 * max(side - 7, 0)
    norm = 1.35 + 0.2 * max(side - 7, 0)
    penalty = 1.5 + 0.22 * side
    discount = 0.35
    cells = len(goal)
    lines = np.array(np.divmod(np.arange(cells), cols))  # [row or column, cell]
    home = lines[:, np.argsort(goal)]
    score, home_lines = np.zeros((2, cells, _STRIDE), np.int32)
    offsets = abs(home[:, :, None] - lines[:, None])  # [row or column, tile, cell]
    length = (offsets**norm).sum(axis=0) ** (1 / norm)
    each = length**power - discount * (length > 0)
    score[1:, :cells] = np.round(_SCALE * each[1:])
    in_goal_row = home[0, :, None] == lines[0]
    in_goal_col = home[1, :, None] == lines[1]
    home_lines[:, :cells] = in_goal_row + 2 * in_goal_col
    # Tiles share a goal line if their places agree in the high half. The low half orders them.
    place = home << 4 | home[::-1]
    place[:, 0] = -1
    key = np.zeros(cells * _STRIDE, np.uint64)
    _fill_keys(key)
    firsts = np.array([lines[0] * cols, lines[1]])
    return Scoring(
        score.ravel(),
        key,
        home_lines.astype(np.uint8).ravel(),
        place,
        firsts,
        rows,
        cols,
        round(_SCALE * penalty),
    )


@kernel
def _fill_keys(key: Array) -> None:
    for index in range(_STRIDE, len(key)):  # the blank's keys stay 0
        key[index] = scramble(unsigned(index) * unsigned(0x9E3779B97F4A7C15))


@inlined
def _reversals(scoring: Scoring, board: Array, tile: int, cell: int, axis: int) -> int:
    """How many tiles of a goal row (axis 0) or column are reversed with a tile put in this cell."""
    step, length = (1, scoring.cols) if axis == 0 else (scoring.cols, scoring.rows)
    places = scoring.place[axis]
    other = scoring.line_of[axis, cell]
    count = 0
    own = places[unsigned(tile)]
    for _ in range(length):
        theirs = places[board[unsigned(other)]]
        same_line = theirs >> 4 == own >> 4
        is_reversed = (theirs < own) == (other > cell)
        count += same_line & (theirs != own) & is_reversed
        other += step
    return count


@kernel
def _begin(scoring: Scoring, beam: Beam) -> None:
    """Score and hash the start board, and make it the only node of the first layer."""
    root = beam.nodes[0, 0]
    board = beam.boards[0, 0]
    pairs = 0
    for cell in range(scoring.rows * scoring.cols):
        entry = board[cell] * _STRIDE + cell
        root["score"] += scoring.score[entry]
        root["hash"] ^= scoring.key[entry]
        if board[cell] == 0:
            root["blank"] = root["previous"] = cell
        for axis in range(2):
            if board[cell] and scoring.home_lines[entry] >> axis & 1:
                pairs += _reversals(scoring, board, board[cell], cell, axis)
    root["score"] += scoring.penalty * pairs // 2
    score = root["score"]
    beam.state[_SIZE] = 1
    beam.state[_LOWEST] = score
    beam.state[_RECORD] = score


@kernel
def _advance(
    geometry: Geometry, scoring: Scoring, beam: Beam, patience: int, counters: Array, stop: int
) -> int:
    state = beam.state
    while counters[ITERATIONS] < stop:
        if state[_RECORD] == 0:
            return FOUND
        stuck = state[_DEPTH] - state[_RECORD_DEPTH] > patience
        if stuck or state[_SIZE] == 0 or state[_DEPTH] + 1 >= len(beam.origins):
            return EXHAUSTED
        count = min(state[_SIZE] - state[_NEXT], stop - counters[ITERATIONS])
        before = state[_CHILDREN]
        _score_children(geometry, scoring, beam, state[_NEXT], state[_NEXT] + count)
        state[_NEXT] += count
        counters[ITERATIONS] += count
        counters[EXPANDED] += count
        counters[GENERATED] += state[_CHILDREN] - before
        if state[_NEXT] == state[_SIZE]:
            _next_layer(beam)
    return PAUSED


@inlined
def _score_children(
    geometry: Geometry, scoring: Scoring, beam: Beam, first: int, last: int
) -> None:
    half = beam.state[_DEPTH] & 1
    made = beam.state[_CHILDREN]
    nodes = beam.nodes[half]
    boards = beam.boards[half]
    for index in range(first, last):
        node = nodes[unsigned(index)]
        board = boards[unsigned(index)]
        blank = signed(node["blank"])
        onward = geometry.moves_from(blank, node["previous"])
        while onward:
            cell, onward = next_move(onward)
            tile = signed(board[unsigned(cell)])
            before = unsigned(tile * _STRIDE + cell)
            after = unsigned(tile * _STRIDE + blank)
            score = node["score"] + scoring.score[after] - scoring.score[before]
            # A move can take a tile into or out of at most one of its goal lines.
            crossed = signed(scoring.home_lines[before] ^ scoring.home_lines[after])
            if crossed:
                entering = scoring.home_lines[after] & crossed != 0
                pairs = _reversals(scoring, board, tile, blank if entering else cell, crossed >> 1)
                score += scoring.penalty * (pairs if entering else -pairs)
            child = beam.children[unsigned(made)]
            child["hash"] = node["hash"] ^ scoring.key[before] ^ scoring.key[after]
            child["score"] = score
            child["origin"] = index * _STRIDE + cell
            made += 1
    beam.state[_CHILDREN] = made


@inlined
def _next_layer(beam: Beam) -> None:
    """Build the best of the children that are not repeats."""
    state = beam.state
    children = beam.children[: beam.state[_CHILDREN]]
    histogram = beam.histogram
    floor = state[_LOWEST] - _SPAN // 2
    width = beam.nodes.shape[1]
    seen = beam.seen
    for bucket in range(_SPAN):
        histogram[bucket] = 0
    # Drop the repeats, and count the scores of the other children.
    fresh = 0
    for index in range(len(children)):
        hash_ahead = children[min(index + 16, len(children) - 1)]["hash"]
        prefetch(seen, signed(hash_ahead >> unsigned(32)) & len(seen) - 1)
        child = children[index]
        slot = child["hash"] >> unsigned(32) & unsigned(len(seen) - 1)
        tag = np.uint32(child["hash"])
        is_new = seen[slot] != tag
        seen[slot] = tag
        histogram[unsigned(min(max(child["score"] - floor, 0), _SPAN - 1))] += is_new
        children[unsigned(fresh)] = child
        fresh += is_new
    # Find the score at which the layer is full, and keep the children up to that score.
    cutoff = 0
    below = 0
    while cutoff < _SPAN - 1 and below + histogram[cutoff] < width:
        below += histogram[cutoff]
        cutoff += 1
    ties = width - below  # how many of the children at the cutoff may stay
    kept = 0
    for index in range(fresh):
        bucket = min(children[index]["score"] - floor, _SPAN - 1)
        tied = (bucket == cutoff) & (ties > 0)
        children[unsigned(kept)] = children[index]
        ties -= tied
        kept += (bucket < cutoff) | tied
    # Build the boards of the children that are kept.
    depth = state[_DEPTH] + 1
    lowest = 2**62
    old = unsigned(depth + 1 & 1)
    new = unsigned(depth & 1)
    for index in range(min(kept, width)):
        child = children[index]
        node = beam.nodes[new, index]
        parent, cell = divmod(unsigned(child["origin"]), unsigned(_STRIDE))
        for word in range(beam.words.shape[2]):
            beam.words[new, index, word] = beam.words[old, parent, word]
        blank = beam.nodes[old, parent]["blank"]
        board = beam.boards[new, index]
        board[blank] = beam.boards[old, parent, cell]
        board[cell] = 0
        child_hash = child["hash"]
        child_score = child["score"]
        node["hash"] = child_hash
        node["score"] = child_score
        node["blank"] = cell
        node["previous"] = blank
        beam.origins[depth, index] = child["origin"]
        lowest = min(lowest, child["score"])
        if child["score"] < state[_RECORD]:
            state[_RECORD] = child["score"]
            state[_RECORD_DEPTH] = depth
            state[_RECORD_NODE] = index
    state[_DEPTH] = depth
    state[_SIZE] = min(kept, width)
    state[_LOWEST] = lowest
    state[_NEXT] = state[_CHILDREN] = 0
