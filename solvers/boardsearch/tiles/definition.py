"""Sliding tiles as a problem."""

from boardsearch.problem import Attempt, Problem
from boardsearch.tiles import maximum, parity, text, verifier
from boardsearch.tiles.instance import Puzzle


def _attempts(puzzle: Puzzle) -> list[Attempt]:
    """A shortest path where it is cheap or the board is small, and otherwise any path."""
    cells = len(puzzle.board)
    if cells <= 12:
        return [Attempt("idastar_batched", "manhattan")]
    if cells <= 16:
        # Building the tables pays only on the boards that Manhattan cannot finish in seconds.
        first = Attempt("idastar_batched", "manhattan", nodes=200_000_000)
        return [first, Attempt("idastar_batched", "pdb")]
    if cells <= 25:
        return [Attempt("idastar_batched", "manhattan", nodes=100_000_000), Attempt("reduction")]
    return [Attempt("idastar", "manhattan", nodes=10_000_000), Attempt("reduction")]


PROBLEM = Problem(
    name="tiles",
    description="Slide tiles into the blank until the board is the goal.",
    instance_type=Puzzle,
    verify=verifier.verify,
    path_length=verifier.path_length,
    obstacle=parity.obstacle,
    attempts=_attempts,
    render=text.render,
    has_shortest=True,
    maximum=maximum.combine,
)
