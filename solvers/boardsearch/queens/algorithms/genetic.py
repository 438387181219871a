"""A genetic algorithm (Holland, 1975), with the boards and crossover of Russell and Norvig.

Parents are chosen by tournament. In proportion to fitness, as in the book, there is almost no
selection: a random board of 8 queens already has about 20 non-attacking pairs, of 28.
"""

from typing import NamedTuple

import numpy as np

from boardsearch.base.notation import format_count, parse_integer, parse_number
from boardsearch.core.components import Parameter
from boardsearch.core.registry import algorithm
from boardsearch.core.result import Answer
from boardsearch.jit.compiling import Array, kernel
from boardsearch.jit.structs import struct
from boardsearch.queens.instance import Queens, up_to
from boardsearch.queens.local import COUNTERS, Board, improve
from boardsearch.runtime.randomness import Rng
from boardsearch.runtime.run import Run

_PARAMETERS = (
    Parameter(
        "population", 100, lambda value: parse_integer(value, 2, 10**6), "boards in a generation"
    ),
    Parameter(
        "generations",
        1000,
        lambda value: parse_integer(value, least=1),
        "how many it breeds before it gives up",
        as_limit="iterations",
    ),
    Parameter(
        "mutation",
        0.8,
        lambda value: parse_number(value, 0, 1),
        "the probability that a child makes a random move",
    ),
    Parameter(
        "tournament",
        3,
        lambda value: parse_integer(value, 1, 1000),
        "a parent is the best of this many random boards",
    ),
)


@struct
class Population(NamedTuple):
    """The boards of one generation."""

    rows: Array  # [board, column]
    conflicts: Array

    def keep(self, index: int, board: Board) -> None:
        for column in range(len(board.row)):
            self.rows[index, column] = board.row[column]
        self.conflicts[index] = board.conflicts

    def load_best(self, board: Board) -> None:
        board.load(self.rows[self.conflicts.argmin()])

    def select(self, rng: Rng, tournament: int) -> int:
        winner = rng.below(len(self.rows))
        for _ in range(tournament - 1):
            rival = rng.below(len(self.rows))
            winner = rival if self.conflicts[rival] < self.conflicts[winner] else winner
        return winner


@algorithm(
    title="Genetic algorithm",
    parameters=_PARAMETERS,
    tasks=("first",),
    counters=COUNTERS,
    complete=False,
    random=True,
    unsupported=up_to(1000),
)
def genetic(
    queens: Queens,
    _: None,
    run: Run,
    population: int,
    generations: int,
    mutation: float,
    tournament: int,
) -> Answer:
    """Breed boards by crossover and mutation. The best of each generation lives on unchanged."""
    parents, children = (
        Population(run.zeros((population, queens.n), np.int32), run.zeros(population, np.int32))
        for _ in range(2)
    )
    ending = f"it bred {format_count(generations, 'generation')}"
    return improve(
        queens, run, _search, ending, parents, children, generations, mutation, tournament
    )


@kernel
def _search(
    board: Board,
    rng: Rng,
    parents: Population,
    children: Population,
    generations: int,
    mutation: float,
    tournament: int,
) -> None:
    n = len(board.row)
    size = len(parents.rows)
    parents.keep(0, board)
    for index in range(1, size):
        board.scatter(rng)
        parents.keep(index, board)
    parents.load_best(board)
    while board.conflicts and board.iterations() < generations:
        board.step()
        children.keep(0, board)
        for index in range(1, size):
            mother = parents.select(rng, tournament)
            father = parents.select(rng, tournament)
            cut = 1 + rng.below(n - 1)
            for column in range(n):
                board.row[column] = parents.rows[mother if column < cut else father, column]
            board.evaluate()
            if rng.uniform() < mutation:
                board.make(rng.below(board.moves))
            children.keep(index, board)
        parents, children = children, parents
        parents.load_best(board)
