"""Sliding tiles as a problem."""

from boardsearch.core.problem import Attempt, Problem
from boardsearch.search.heuristics import maximum
from boardsearch.tiles import parity, text, verifier
from boardsearch.tiles.domain import domain_of
from boardsearch.tiles.instance import Puzzle
from boardsearch.tiles.user_heuristics import home_and_cols

_SECONDS = 10  # for an anytime search, unless the user gives a time limit


def _attempts(puzzle: Puzzle) -> list[Attempt]:
    """The solvers to try in turn when the user names none.

    They find a shortest path on 4x4, an optimal path on any other board where that takes only
    seconds, and otherwise a good path.
    """
    cells = len(puzzle.board)
    short = Attempt("wide_beam", time=_SECONDS)
    if puzzle.weighted:
        cheapest = Attempt("astar", "linear_conflict", nodes=2_000_000)
        return [cheapest, short] if cells <= 25 else [short]
    if cells > 25:
        return [Attempt("idastar", "manhattan", nodes=10_000_000), short]
    quick = Attempt("idastar_batched", "manhattan", nodes=100_000_000)
    if puzzle.rows == puzzle.cols == 4:
        return [quick, Attempt("idastar_batched", "pdb")]
    if cells <= 16:
        return [quick, Attempt("idastar_batched", "pdb", nodes=50_000_000), short]
    return [quick, short]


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
    setup_arguments=lambda setup, puzzle: home_and_cols(puzzle),
    domain=domain_of,
    why_no_pruning=lambda puzzle: "can prune only tiles at unit cost" if puzzle.weighted else None,
    path_cost=verifier.path_cost,
    lower_bound="linear_conflict",
    reversible=True,
    default_heuristic="manhattan",
    maximum=maximum,
)
