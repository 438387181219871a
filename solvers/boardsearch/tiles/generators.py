"""Seeded boards. Each depends on the seed, the settings and its own index alone."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import count

from boardsearch.base.errors import InputError
from boardsearch.core.problem import built_in_problem
from boardsearch.core.solver import make_solver
from boardsearch.runtime.driver import Driver
from boardsearch.runtime.randomness import Stream
from boardsearch.runtime.run import Limits
from boardsearch.tiles.geometry import CLASSIC_ORDER, neighbours
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.layers import EXHAUSTIVE_CELLS, layers_around
from boardsearch.tiles.parity import is_solvable

# Beyond the breadth-first layers, IDA* proves a board's depth. These limits, by number of cells,
# keep that to about a second per board.
_DEEPEST_SEARCHED = {12: 45, 16: 50}
_DEEPEST_SEARCHED_ELSEWHERE = 40


class JavaRandom:
    """The generator that `java.util.Random` is specified to be."""

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ 0x5DEECE66D) % 2**48

    def below(self, bound: int) -> int:
        """`nextInt(bound)`."""
        while True:
            self._state = (self._state * 0x5DEECE66D + 11) % 2**48
            bits = self._state >> 17
            if bound.bit_count() == 1:
                return bound * bits >> 31
            if bits - bits % bound + bound <= 2**31:
                return bits % bound


def random_walks(
    solved: Puzzle, seed: int, steps: int, undo: bool = True, rng: str = "default", first: int = 0
) -> Iterator[Puzzle]:
    """The ends of random walks from the goal. With `undo`, a step may undo the last step."""
    for index in count(first):
        draws: Stream | JavaRandom
        if rng == "java":
            draws = JavaRandom(seed + index)
        else:
            draws = Stream(seed, "walk", solved.shape_and_goal, steps, index)
        yield _walk(solved, steps, undo, draws)


def uniform_boards(solved: Puzzle, seed: int, first: int = 0) -> Iterator[Puzzle]:
    """Boards drawn evenly from all that are solvable."""
    for index in count(first):
        draws = Stream(seed, "uniform", solved.shape_and_goal, index)
        board = tuple(draws.shuffled(len(solved.goal)))
        puzzle = Puzzle(solved.rows, solved.cols, board, solved.goal)
        if not is_solvable(puzzle):
            # Swapping tiles 1 and 2 pairs the unsolvable boards with the solvable, one to one.
            board = tuple(3 - tile if tile in (1, 2) else tile for tile in board)
            puzzle = Puzzle(solved.rows, solved.cols, board, solved.goal)
        yield puzzle


def boards_available(solved: Puzzle, depth: int) -> int:
    """How many boards `boards_at_depth` can give. Refuses an impossible or too costly depth."""
    layers = layers_around(*solved.shape_and_goal)
    shape = f"{solved.rows}x{solved.cols}"
    if depth <= layers.deepest:
        return layers.sizes()[depth]
    if len(solved.goal) <= EXHAUSTIVE_CELLS:
        raise InputError(
            f"no {shape} board is {depth} moves from this goal; the most is {layers.deepest}"
        )
    deepest = _DEEPEST_SEARCHED.get(len(solved.goal), _DEEPEST_SEARCHED_ELSEWHERE)
    if depth > deepest:
        raise InputError(f"depth {depth} is too costly to prove on {shape}; the limit is {deepest}")
    return layers.sizes()[-1]  # deeper layers, within the limit, are larger


def boards_at_depth(solved: Puzzle, seed: int, depth: int) -> Iterator[Puzzle]:
    """Distinct boards exactly `depth` moves from the goal.

    They are drawn evenly from a breadth-first layer where there is one. Otherwise a random walk
    is repeatedly extended by `depth` minus its true distance, which can never overshoot.
    """
    available = boards_available(solved, depth)
    layers = layers_around(*solved.shape_and_goal)
    draws = Stream(seed, "depth", solved.shape_and_goal, depth)
    if depth <= layers.deepest:
        boards = layers.boards_at(depth)
        for index in draws.shuffled(available):
            yield replace(solved, board=tuple(boards[index].tolist()))
        return
    driver = exact_solver()
    seen = set[Puzzle]()
    while len(seen) < available:
        puzzle = solved
        distance = 0
        while distance < depth:
            puzzle = _walk(puzzle, depth - distance, False, draws)
            distance = driver.run(puzzle).path_length or 0
        if puzzle not in seen:
            seen.add(puzzle)
            yield puzzle


def exact_solver() -> Driver:
    """An optimal solver, for true distances.

    It is looked up by name rather than imported, so that its code is not part of the generators'
    source hash. Optimal distances do not depend on that code.
    """
    return Driver(make_solver(built_in_problem("tiles"), "idastar", "linear_conflict"), Limits())


@cache
def _onward(rows: int, cols: int, undo: bool) -> list[dict[int, list[int]]]:
    """The cells that the blank may step to, indexed by [blank][previous cell]."""
    onward = []
    for blank, cells in enumerate(neighbours(rows, cols, CLASSIC_ORDER)):
        by_previous = {}
        for previous in (blank, *cells):
            by_previous[previous] = [cell for cell in cells if undo or cell != previous]
        onward.append(by_previous)
    return onward


def _walk(puzzle: Puzzle, steps: int, undo: bool, draws: Stream | JavaRandom) -> Puzzle:
    onward = _onward(puzzle.rows, puzzle.cols, undo)
    board = list(puzzle.board)
    blank = previous = board.index(0)
    for _ in range(steps):
        cells = onward[blank][previous]
        previous = blank
        blank = cells[draws.below(len(cells))]
        board[previous] = board[blank]
        board[blank] = 0
    return Puzzle(puzzle.rows, puzzle.cols, tuple(board), puzzle.goal)
