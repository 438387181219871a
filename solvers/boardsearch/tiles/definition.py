"""Sliding tiles as a problem."""

from boardsearch.core.problem import Attempt, Problem
from boardsearch.search.heuristics import maximum
from boardsearch.tiles import parity, text, verifier
from boardsearch.tiles.domain import domain_of
from boardsearch.tiles.instance import Puzzle


def _attempts(puzzle: Puzzle) -> list[Attempt]:
    """A shortest path on 4x4 and wherever else it takes only seconds; otherwise any path."""
    cells = len(puzzle.board)
    if cells > 25:
        return [Attempt("idastar", "manhattan", nodes=10_000_000), Attempt("reduction")]
    quick = Attempt("idastar_batched", "manhattan", nodes=100_000_000)
    if puzzle.rows == puzzle.cols == 4:
        return [quick, Attempt("idastar_batched", "pdb")]
    with_tables = [Attempt("idastar_batched", "pdb", nodes=50_000_000)] if cells <= 16 else []
    return [quick, *with_tables, Attempt("reduction")]


PROBLEM = Problem(
    name="tiles",
    title="Sliding tiles",
    modules=(__name__,),
    description="Slide tiles into the blank until the board is the goal.",
    instance_type=Puzzle,
    verify=verifier.verify,
    path_length=verifier.path_length,
    why_unsolvable=parity.why_unsolvable,
    attempts=_attempts,
    render=text.render,
    domain=domain_of,
    reversible=True,
    default_heuristic="manhattan",
    maximum=maximum,
)
