"""Runs a solver on instances: set-up, the timed search, and the check of the answer."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from boardsearch.base.errors import InputError, PluginError
from boardsearch.core.components import TUNED, Instance, Prepared
from boardsearch.core.result import (
    ANSWERED,
    COUNTER_NAMES,
    FAULTY,
    ITERATIONS,
    LIMIT_OF,
    NOT_COUNTED,
    Answer,
    Result,
    Status,
    WrongAnswerError,
    solved,
)
from boardsearch.core.solver import Solver
from boardsearch.jit.compiling import modules_of, while_compiling
from boardsearch.runtime.anytime import Incumbent
from boardsearch.runtime.enumeration import Enumeration
from boardsearch.runtime.helpers import prefer_helpers_of
from boardsearch.runtime.meter import Meter
from boardsearch.runtime.randomness import derive_seed
from boardsearch.runtime.run import FIRST_SLICE, LimitError, Limits, Observer, Run
from boardsearch.runtime.seeding import Draws, RandomSource, generators_in, restoring, seeded

DEFAULT_SEED = 2020103732
_WARM_UP_NODES = 64
_UNOBSERVED = Observer()


class _Search(NamedTuple):
    function: Callable[..., Answer]
    given: Any  # its second argument
    modules: tuple[str, ...]  # that define the structs in `given`
    compiled: bool
    tuned: bool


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
        self._twin = solver.twin if self._params.pop(TUNED.name, False) else None
        self._by_wall_clock = solver.threads > 1
        # A plug-in may be thousands of times slower than a built-in heuristic.
        self._first_slice = 8 if solver.has_plugin else FIRST_SLICE
        self._fresh_counters = np.full(len(COUNTER_NAMES), NOT_COUNTED)
        self._fresh_counters[list(solver.algorithm.counters)] = 0
        self._setting: Hashable = None
        self._heuristic = Prepared(None)
        # By whether it is the twin: the search that is ready for this setting, and if it has run.
        self._ready: dict[bool, _Search] = {}
        self._warm: set[bool] = set()
        # The generator objects of a plug-in, and what its set-up for this setting drew and made.
        self._generators: list[RandomSource] = []
        self._set_up_draws = Draws()
        self._has_run = False

    def run(
        self, instance: Instance, repetition: int = 1, observer: Observer = _UNOBSERVED
    ) -> Result:
        """Solve one instance and check the answer. A plug-in's failure becomes an `error`."""
        meter = self._meter
        problem = self._solver.problem
        setup = cpu = wall = 0.0
        listed = search = estimate = limit = None
        random = self._solver.random
        algorithm = self._solver.algorithm
        cut_short = False
        incumbent = (
            Incumbent(partial(self._checked_cost, instance)) if problem.has_shortest else None
        )
        try:
            if reason := problem.why_unsolvable(instance):
                self._clear()
                answer = Answer(Status.UNSOLVABLE, reason)
            else:
                search, setup = self._set_up(instance)
                if observer.solution and instance.task == "all":
                    verify = partial(problem.verify, instance)
                    listed = Enumeration(verify, observer.solution)
                    observer = replace(observer, solution=listed.pass_on)
                run = self._new_run(search, instance, repetition, observer, self._limits)
                run.incumbent = incumbent
                with self._seeded(lambda: run.seed, self._generators) as draws:
                    answer, cpu, wall = self._search(search, instance, run)
                random |= draws.drew or self._set_up_draws.drew
                if not self._has_run:  # a plug-in may make a generator when it first needs one
                    random |= self._find_generators()
                    self._has_run = True
                limit = LIMIT_OF.get(answer.status)
                if incumbent and incumbent.solution is not None:
                    answer, cut_short = self._with_incumbent(answer, incumbent, run, cpu)
                estimate = run.initial_h
                setup += meter.seconds_paused
        except PluginError as error:
            self._clear()
            answer = Answer(Status.ERROR, str(error))
            random |= self._set_up_draws.drew
        verified = None
        if answer.status in ANSWERED:
            try:
                verified = problem.verify(instance, answer)
                if listed:
                    listed.check(answer.total)
            except WrongAnswerError as fault:
                answer = answer._replace(status=Status.INVALID, detail=str(fault))
            except PluginError as error:  # from the rules of a user's problem
                answer = Answer(Status.ERROR, str(error))
        if answer.status is Status.INVALID:
            verified = False
        solution = answer.solution
        if isinstance(solution, np.ndarray):
            solution = solution.tolist()
        length = cost = None
        if solution is not None and answer.status is Status.SOLVED:
            length = problem.path_length(instance, solution)
            cost = None if length is None else self._cost(instance, solution, length)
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
            path_length=length,
            solution=solution,
            claims_optimal=False if cut_short else self._solver.claims_optimal,
            verified=verified,
            cpu_seconds=cpu,
            wall_seconds=wall,
            setup_seconds=setup,
            peak_memory_bytes=meter.peak_memory,
            compiled=search.compiled if search else not algorithm.opaque,
            path_cost=cost,
            bound=None if cut_short else self._solver.bound,
            improvements=incumbent.improvements if incumbent and algorithm.anytime else None,
            tuned=bool(search and search.tuned),
            initial_estimate=float(initial_h)
            if estimate is None and initial_h is not None
            else estimate,
            limit=limit,
            random=random,
        )

    def _cost(self, instance: Instance, solution: Sequence[int], length: int) -> float:
        path_cost = self._solver.problem.path_cost
        return float(path_cost(instance, solution) if instance.weighted and path_cost else length)

    def _checked_cost(self, instance: Instance, solution: list[int]) -> float:
        self._solver.problem.verify(instance, solved(solution))
        return self._cost(instance, solution, len(solution))

    def _with_incumbent(
        self, answer: Answer, incumbent: Incumbent, run: Run, seconds: float
    ) -> tuple[Answer, bool]:
        """The answer of a run that has reported paths, and whether it was cut short."""
        if answer.status is Status.SOLVED:
            if answer.solution is not None:
                try:
                    incumbent.offer(answer.solution, seconds, run.counters.item(ITERATIONS))
                except WrongAnswerError:
                    return answer, False
            return solved(incumbent.solution or []), False
        if answer.status in FAULTY or not self._solver.algorithm.anytime:
            return answer, False
        return Answer(Status.SOLVED, answer.detail, incumbent.solution), True

    def _clear(self) -> None:
        self._meter.peak_memory = 0
        self._meter.counters[:] = self._fresh_counters

    def _set_up(self, instance: Instance) -> tuple[_Search, float]:
        """Prepare the heuristic and compile the search, if need be; with the seconds taken."""
        began = time.monotonic()
        solver = self._solver
        if instance.setting != self._setting:
            self._clear()  # a supervisor reports the counters if the set-up crashes
            if reason := solver.unsupported(instance):
                raise InputError(reason)
            self._setting = None
            self._ready = {}
            self._set_up_draws = Draws()
            with self._setting_up(instance, "heuristic"):
                self._heuristic = self._heuristic_for(instance)
            self._setting = instance.setting
        twin = None if instance.weighted else self._twin
        tuned = bool(twin and twin.applies(instance, self._heuristic, **self._params))
        if tuned not in self._ready:
            self._clear()
            with self._setting_up(instance, "algorithm"):
                self._ready[tuned] = self._prepare(instance, tuned)
        search = self._ready[tuned]
        if tuned not in self._warm and not solver.algorithm.opaque:
            brief = replace(self._limits, nodes=_WARM_UP_NODES)
            run = self._new_run(search, instance, 0, _UNOBSERVED, brief)
            with self._seeded(lambda: run.seed, self._generators):
                self._search(search, instance, run)
            self._warm.add(tuned)
            self._find_generators()
        return search, time.monotonic() - began

    def _seeded(
        self, seed: Callable[[], int], own: Sequence[RandomSource]
    ) -> AbstractContextManager[Draws]:
        """Built-in solvers draw from their run's own generator, so they are spared this."""
        return seeded(seed(), own) if self._solver.has_plugin else nullcontext(Draws())

    @contextmanager
    def _setting_up(self, instance: Instance, part: str) -> Iterator[None]:
        """Seed a part's set-up, which many runs share. Its own generators keep their seeds."""
        functions = self._solver.functions if self._solver.has_plugin else []
        prefer_helpers_of(functions)
        seed = partial(derive_seed, self._seed, instance.setting, part)
        with restoring(generators_in(functions)), self._seeded(seed, ()) as draws:
            yield
        self._set_up_draws.drew |= draws.drew
        self._set_up_draws.kept += draws.kept
        self._find_generators()

    def _find_generators(self) -> bool:
        """Look for a plug-in's generator objects, and say whether there are new ones."""
        known = len(self._generators)
        if self._solver.has_plugin:
            self._generators = generators_in([*self._solver.functions, *self._set_up_draws.kept])
        return len(self._generators) > known

    def _heuristic_for(self, instance: Instance) -> Prepared:
        heuristic = self._solver.heuristic
        if heuristic is None or instance.setting == self._setting:
            return self._heuristic
        return heuristic.prepared(instance, self._solver.params)

    def _prepare(self, instance: Instance, tuned: bool) -> _Search:
        algorithm = self._solver.algorithm
        heuristic = self._heuristic
        if algorithm.prepare and not tuned:
            own = algorithm.prepare(instance, self._heuristic_for, **self._params)
            return _Search(
                algorithm.search, own.value, (), own.compiled and heuristic.compiled, False
            )
        function = self._twin.search if self._twin and tuned else algorithm.search
        modules = modules_of(heuristic.value)
        return _Search(function, heuristic.value, modules, heuristic.compiled, tuned)

    def _new_run(
        self,
        search: _Search,
        instance: Instance,
        repetition: int,
        observer: Observer,
        limits: Limits,
    ) -> Run:
        seed = (self._seed, instance.identity, repetition)
        return Run(
            self._meter,
            limits,
            observer,
            search.modules,
            seed,
            self._first_slice,
            self._by_wall_clock,
        )

    def _search(self, search: _Search, instance: Instance, run: Run) -> tuple[Answer, float, float]:
        meter = self._meter
        limits = run.limits
        finished = False
        self._clear()
        token = while_compiling.set(meter.paused)
        meter.start()
        try:
            answer = search.function(instance, search.given, run, **self._params)
            finished = True
        except LimitError as limit:
            answer = Answer(limit.status, limit.reason or limits.reason(limit.status))
        except MemoryError:
            answer = Answer(Status.MEMORY_LIMIT, "the machine refused more memory")
        except WrongAnswerError as fault:
            answer = Answer(Status.INVALID, str(fault))
        except PluginError as error:
            answer = Answer(Status.ERROR, str(error))
        finally:
            cpu, wall = meter.stop(at_mark=finished)
            while_compiling.reset(token)
        # An answer that came after a limit does not count, or luck with the slices would.
        if answer.status in ANSWERED:
            if limits.time is not None and (wall if self._by_wall_clock else cpu) > limits.time:
                answer = Answer(Status.TIME_LIMIT, limits.reason(Status.TIME_LIMIT))
            elif limits.memory is not None and meter.peak_memory > limits.memory:
                answer = Answer(Status.MEMORY_LIMIT, limits.reason(Status.MEMORY_LIMIT))
        return answer, cpu, wall
