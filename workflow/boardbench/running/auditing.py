"""The job that tests a heuristic's claim to be admissible."""

import json
import warnings
from dataclasses import replace

from boardbench.contract import recorder_of
from boardbench.planning.plan import AuditJob
from boardbench.running.imports import ImportLog, read_log
from boardbench.running.solvers import load_solver
from boardbench.running.supervisor import ATTEMPTS, Finished, MachineFault, Rules, supervise
from boardbench.store.layout import Layout
from boardbench.store.receipts import write_receipt
from boardsearch.cache.storage import replacing
from boardsearch.core.errors import PluginError
from boardsearch.core.solver import Solver
from boardsearch.plugins.callbacks import PlainPythonWarning
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import Limits

# These limits apply to each block of a few hundred boards. Only a heuristic that hangs should reach
# the time limit.
AUDIT_RULES = Rules(Limits(time=10, memory=4 * 10**9))


def run_audit(job: AuditJob, layout: Layout) -> None:
    """Write the verdict: a `counterexample`, a `failure` of the heuristic itself, or neither."""
    path, receipt = layout.audit(job.id), layout.receipt(job.id)
    with ImportLog() as imports:
        solver = load_solver(job.solver)
        imports.follow(solver.plugin_files, log := receipt.with_suffix(".imports"))
        verdict = _verdict(job, solver)
    solver.check_unedited()
    with replacing(path) as draft:
        draft.write_text(json.dumps(verdict))
    write_receipt(receipt, [path], read_log(log))


def _verdict(job: AuditJob, solver: Solver) -> dict[str, str | None]:
    audit = recorder_of(job.solver.problem).audit
    assert audit is not None
    consistent = solver.heuristic and solver.heuristic.is_consistent(solver.params)

    def work(meter: Meter) -> dict[str, str]:
        warnings.simplefilter("ignore", PlainPythonWarning)  # the runs report it
        faults: dict[str, str] = {}
        for example in job.examples:
            found = audit(solver.heuristic, solver.params, example, heartbeat=meter.start)
            if over := found.counterexample:
                noun, state = "board" if example.rows else "state", " ".join(map(str, over.board))
                distance = "the true distance is" if found.exact else "a path from it costs"
                truth = f"{distance} {over.distance:.9g}"
                return {
                    "counterexample": f"on the {noun} {state} it gives {over.h:.9g}, but {truth}"
                }
            if consistent and (jump := found.inconsistency):
                faults["inconsistency"] = (
                    f"one move from {' '.join(map(str, jump.board))} takes it from {jump.h:.9g} "
                    f"to {jump.neighbour_h:.9g}"
                )
            meter.stop()
        return faults

    verdict: dict[str, str | None] = dict.fromkeys(("counterexample", "inconsistency", "failure"))
    try:
        for _ in range(ATTEMPTS):
            outcome = supervise(work, replace(AUDIT_RULES, setup_time=job.setup_time))
            if not isinstance(outcome, MachineFault):
                break
        if isinstance(outcome, Finished):
            verdict |= outcome.value
        else:
            verdict["failure"] = outcome.detail
    except PluginError as error:
        verdict["failure"] = str(error)
    return verdict
