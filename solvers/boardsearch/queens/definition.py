"""N-queens as a problem."""

from boardsearch.core.problem import Attempt, Problem
from boardsearch.queens import text, verifier
from boardsearch.queens.instance import Queens


def _attempts(queens: Queens) -> list[Attempt]:
    """The solvers to try in turn when the user names none."""
    systematic = Attempt("forward_checking", "mrv_centre")
    if queens.task != "first":
        if queens.placed:
            return [systematic]
        return [Attempt("fast_count" if queens.task == "count" else "bitmask")]
    if queens.n <= 12:
        return [systematic]
    if not queens.placed:
        return [Attempt("min_conflicts")]
    # Only the systematic search can show that there is no completion, but it can take very long.
    brief = systematic._replace(nodes=max(1, 20_000_000 // queens.n))
    return [brief, Attempt("min_conflicts"), systematic]


PROBLEM = Problem(
    name="queens",
    title="N-queens",
    modules=(__name__,),
    description="Place n queens on an n×n board so that none attacks another.",
    instance_type=Queens,
    verify=verifier.verify,
    attempts=_attempts,
    default_algorithm="forward_checking",
    render=text.render,
    setup_arguments=lambda setup, queens: (queens.n,),
)
