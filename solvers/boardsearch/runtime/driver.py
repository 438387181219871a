"""Runs a solver on instances: set-up, the timed search, and the check of the answer."""

import time
from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from boardsearch.core.components import Instance, PreparedHeuristic, as_prepared
from boardsearch.core.errors import InputError, PluginError
from boardsearch.core.result import (
    ANSWERED,
    COUNTER_NAMES,
    NOT_COUNTED,
    Answer,
    Result,
    Status,
    WrongAnswerError,
)
from boardsearch.core.solver import Solver
from boardsearch.jit.compiling import struct_modules, while_compiling
from boardsearch.runtime.enumeration import Enumeration
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.run import FIRST_SLICE, LimitError, Limits, Observer, Run

DEFAULT_SEED = 2020103732
_WARM_UP_NODES = 64
_UNOBSERVED = Observer()


class Driver:
    """One solver under one set of limits. It keeps the heuristic prepared between runs."""

    def __init__(
        self, solver: Solver, limits: Limits, seed: int = DEFAULT_SEED, meter: Meter | None = None
    ) -> None:
        self._solver = solver
        self._limits = limits
        self._seed = seed
        self._meter = meter or Meter(solver.has_plugin)
        self._params = solver.algorithm.own(solver.params)
        self._modules: tuple[str, ...] = ()
        self._by_wall_clock = solver.threads > 1
        # A plug-in may be thousands of times slower than a built-in heuristic.
        self._first_slice = 8 if solver.has_plugin else FIRST_SLICE
        self._fresh_counters = np.full(len(COUNTER_NAMES), NOT_COUNTED)
        self._fresh_counters[list(solver.algorithm.counters)] = 0
        self._setting: Hashable = None
        self._prepared = PreparedHeuristic(None)
        self._warm = solver.algorithm.plugin_digest is not None

    def run(
        self, instance: Instance, repetition: int = 1, observer: Observer = _UNOBSERVED
    ) -> Result:
        """Solve one instance and check the answer. A plug-in's failure becomes an `error`."""
        meter, problem = self._meter, self._solver.problem
        setup = cpu = wall = 0.0
        listed = None
        try:
            if reason := problem.why_unsolvable(instance):
                self._clear()
                answer = Answer(Status.UNSOLVABLE, reason)
            else:
                setup = self._set_up(instance)
                if observer.solution and instance.task == "all":
                    verify = partial(problem.verify, instance)
                    listed = Enumeration(verify, observer.solution)
                    observer = replace(observer, solution=listed.pass_on)
                answer, cpu, wall = self._search(instance, repetition, observer, self._limits)
                setup += meter.seconds_paused
        except PluginError as error:
            self._clear()
            answer = Answer(Status.ERROR, str(error))
        verified = None
        if answer.status in ANSWERED:
            try:
                verified = problem.verify(instance, answer)
                if listed:
                    listed.check(answer.total)
            except WrongAnswerError as fault:
                answer = answer._replace(status=Status.INVALID, detail=str(fault))
        if answer.status is Status.INVALID:
            verified = False
        solution = answer.solution
        if isinstance(solution, np.ndarray):
            solution = solution.tolist()
        has_path = solution is not None and answer.status is Status.SOLVED
        counts = [None if count == NOT_COUNTED else count for count in meter.counters.tolist()]
        iterations, expanded, generated, backtracks, initial_h, _ = counts
        return Result(
            answer.status,
            answer.detail,
            iterations,
            expanded,
            generated,
            backtracks,
            initial_h,
            answer.total,
            answer.distinct,
            path_length=problem.path_length(instance, solution or ()) if has_path else None,
            solution=solution,
            claims_optimal=self._solver.claims_optimal,
            verified=verified,
            cpu_seconds=cpu,
            wall_seconds=wall,
            setup_seconds=setup,
            peak_memory_bytes=meter.peak_memory,
            compiled=self._prepared.compiled and self._solver.algorithm.plugin_digest is None,
        )

    def _clear(self) -> None:
        self._meter.peak_memory = 0
        self._meter.counters[:] = self._fresh_counters

    def _set_up(self, instance: Instance) -> float:
        """Prepare the heuristic and warm the code up, if need be. Returns the seconds it took."""
        setting = instance.setting
        if setting == self._setting and self._warm:
            return 0.0
        began, solver = time.monotonic(), self._solver
        self._clear()  # a supervisor reports the counters if the set-up crashes
        if setting != self._setting:
            if reason := solver.unsupported(instance):
                raise InputError(reason)
            if heuristic := solver.heuristic:
                self._prepared = as_prepared(
                    heuristic.prepare(instance, **heuristic.own(solver.params))
                )
                self._modules = struct_modules(self._prepared.struct)
            elif solver.algorithm.prepare:
                self._prepared = PreparedHeuristic(
                    solver.algorithm.prepare(instance, **self._params)
                )
            self._setting = setting
        if not self._warm:
            self._search(instance, 0, _UNOBSERVED, replace(self._limits, nodes=_WARM_UP_NODES))
            self._warm = True
        return time.monotonic() - began

    def _search(
        self, instance: Instance, repetition: int, observer: Observer, limits: Limits
    ) -> tuple[Answer, float, float]:
        meter, search = self._meter, self._solver.algorithm.search
        self._clear()
        seed = (self._seed, instance.identity, repetition)
        run = Run(
            meter, limits, observer, self._modules, seed, self._first_slice, self._by_wall_clock
        )
        run.after_slice += self._prepared.checks
        token = while_compiling.set(meter.paused)
        meter.start()
        try:
            answer = search(instance, self._prepared.struct, run, **self._params)
            for check in self._prepared.checks:
                check()
        except LimitError as limit:
            answer = Answer(limit.status, limits.reason(limit.status))
        except MemoryError:
            answer = Answer(Status.MEMORY_LIMIT, "the machine refused more memory")
        except WrongAnswerError as fault:
            answer = Answer(Status.INVALID, str(fault))
        except PluginError as error:
            answer = Answer(Status.ERROR, str(error))
        finally:
            cpu, wall = meter.stop()
            while_compiling.reset(token)
        # An answer that came after a limit does not count, or luck with the slices would.
        if answer.status in ANSWERED:
            if limits.time is not None and (wall if self._by_wall_clock else cpu) > limits.time:
                answer = Answer(Status.TIME_LIMIT, limits.reason(Status.TIME_LIMIT))
            elif limits.memory is not None and meter.peak_memory > limits.memory:
                answer = Answer(Status.MEMORY_LIMIT, limits.reason(Status.MEMORY_LIMIT))
        return answer, cpu, wall
