"""What the rules run: `python -m boardbench.steps PARENT_PID PLAN_FILE STEP ID [ARGUMENTS]`.

Each step imports its own libraries, since most jobs are over in a second. With `launcher SOCKET
RULES...` for arguments, this is the process that `launcher/` describes.
"""

from __future__ import annotations

import gc
import importlib
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from boardbench.launcher import server

if TYPE_CHECKING:
    from collections.abc import Callable

    from boardbench.planning.plan import AuditJob, Plan, RunJob, Shard, TimingJob
    from boardbench.store.layout import Layout
    from boardsearch.cache.tables import LookupTable

_MODULES = {
    "generate": "shards",
    "audit": "auditing",
    "run": "job",
    "time": "timing.job",
    "aggregate": "aggregation",
}


def _generate(shard: Shard, layout: Layout) -> None:
    from boardbench.running.shards import write_shard

    gc.disable()  # it would only walk the growing list of instances, again and again
    write_shard(shard, layout)


def _build(table: LookupTable, layout: Layout, threads: str) -> None:
    from boardbench.running.tables import build_table

    build_table(table, int(threads))


def _audit(job: AuditJob, layout: Layout) -> None:
    from boardbench.running.auditing import run_audit

    run_audit(job, layout)


def _run(job: RunJob, layout: Layout, since: str) -> None:
    from boardbench.running.job import run_job

    gc.disable()  # the supervisor makes many objects but no garbage; the worker re-enables it
    run_job(job, layout, int(since))


def _time(job: TimingJob, layout: Layout, is_forced: str) -> None:
    from boardbench.running.timing.job import run_timing
    from boardsearch.jit.compiling import start_compiler

    start_compiler()  # once, for all the workers
    run_timing(job, layout, bool(int(is_forced)))


def _aggregate(plan: Plan, layout: Layout) -> None:
    from boardbench.running.aggregation import aggregate

    aggregate(plan, layout)


def _report(plan: Plan, layout: Layout, threads: str) -> None:
    from boardbench.presentation.reading import StoredStudy
    from boardbench.report.writing import write_report

    def show(step: str) -> None:
        layout.report_status.write_text(step, encoding="utf-8")

    layout.report_status.parent.mkdir(parents=True, exist_ok=True)
    write_report(StoredStudy(layout), int(threads), show, gallery=True)
    layout.report_status.unlink()


_STEPS: dict[str, Callable[..., None]] = {
    "generate": _generate,
    "build": _build,
    "audit": _audit,
    "run": _run,
    "time": _time,
    "aggregate": _aggregate,
    "report": _report,
}


def _die_with(parent: int) -> None:
    """After `kill -9`, Snakemake cannot stop its jobs, so each looks for itself."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os.kill(os.getpid(), signal.SIGKILL)


def _prepare(plan_file: str, step: str, name: str, *extra: str) -> None:
    """In the launcher: load what this job and later ones need, but no code of the user's."""
    from boardbench.planning import handover
    from boardsearch.jit.compiling import start_compiler

    if step in _MODULES:
        importlib.import_module(f"boardbench.running.{_MODULES[step]}")
    if step in ("generate", "audit", "run"):
        start_compiler()
        part = handover.load(Path(plan_file), name)[1]
        if step != "generate" and not part.solver.plugins:
            from boardbench.running.solvers import load_solver

            load_solver(part.solver)
    gc.freeze()  # or each job's collector would copy every page


def _do(plan_file: str, step: str, name: str, *extra: str) -> int:
    from boardbench.planning import handover
    from boardbench.store.layout import Layout
    from boardbench.supervision.output import logging_to
    from boardsearch.base.errors import InputError

    gc.enable()  # the launcher runs without it
    try:
        results, part = handover.load(Path(plan_file), name)
        layout = Layout(Path(results))
        # An error leaves this block before it is printed, so it reaches the terminal too.
        with logging_to(layout.log(step if name == handover.WHOLE_PLAN else name)):
            _STEPS[step](part, layout, *extra)
    except (InputError, OSError) as error:
        print(f"boardbench: {error}", file=sys.stderr)
        return 1
    return 0


def _serve(listening: str, *rules: str) -> None:
    # Idle threads of a linear algebra library spin, and would count as a run's CPU time.
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"
    gc.disable()  # importing makes many objects and little garbage

    def look_ahead(plan_file: str, step: str, *rest: str) -> None:
        if step == "aggregate" and "write_report" in rules:  # a CPU is free meanwhile
            importlib.import_module("boardbench.report.writing")
            gc.freeze()

    server.serve(int(listening), _prepare, _do, look_ahead)


def main(parent: str, *arguments: str) -> int:
    """Run one step, and return the exit status."""
    if parent == "launcher":
        _serve(*arguments)
        return 0
    threading.Thread(target=_die_with, args=(int(parent),), daemon=True).start()
    return _do(*arguments)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # all that is finished is on disk already
    status = main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(status)  # taking the interpreter down in good order would cost a tenth of a short job
