"""Makes a planned solver again inside a job."""

import traceback

from boardbench.planning.plan import SolverSpec
from boardbench.planning.plugins import load_quietly
from boardbench.supervision.watch import WorkerLimits
from boardsearch.base.errors import InputError
from boardsearch.core.problem import find_problem
from boardsearch.core.registry import use_planned_names
from boardsearch.core.result import Result, Status
from boardsearch.core.solver import Solver, find_components
from boardsearch.runtime.run import Limits


def load_solver(spec: SolverSpec) -> Solver:
    """Rebuild a solver. Refuse if its code changed since planning, as its hash would be stale."""
    load_quietly(spec.plugins)
    use_planned_names(spec.names)
    problem = find_problem(spec.problem)
    algorithm, heuristic = find_components(problem, spec.algorithm, spec.heuristic)
    solver = Solver(problem, algorithm, heuristic, spec.params)
    if solver.code != spec.code:
        raise InputError(
            f"the code of {solver.label} changed while the workflow ran; start it again"
        )
    return solver


def worker_limits_for(
    solver: Solver, limits: Limits, setup_time: float | None = None
) -> WorkerLimits:
    """The limits that the supervisor enforces on a worker that runs this solver."""
    return WorkerLimits(limits, setup_time, solver.threads > 1, solver.has_plugin)


def result_of_error(solver: Solver, error: Exception) -> Result:
    """The result of a run that raised an exception, whose traceback goes to the job's log."""
    if isinstance(error, OSError):
        raise error  # a system error, such as a full disk, must not be blamed on the solver
    traceback.print_exception(error)
    return solver.with_claims(Result(Status.ERROR, f"{type(error).__name__}: {error}"))
