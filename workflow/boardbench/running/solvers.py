"""Makes a planned solver again inside a job."""

from boardbench.planning.plan import SolverSpec
from boardbench.running.supervisor import WorkerLimits
from boardsearch import load_plugin
from boardsearch.base.errors import InputError
from boardsearch.core.problem import find_problem
from boardsearch.core.solver import Solver, find_components
from boardsearch.runtime.run import Limits


def load_solver(spec: SolverSpec) -> Solver:
    """Rebuild a solver. Refuse if its code changed since planning, as its hash would be stale."""
    for file in spec.plugins:
        load_plugin(file)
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
